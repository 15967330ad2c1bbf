import json
import os
import sys
import threading

import pytest

from labeller.core.exact_json import loads
from labeller.workspace.inputs import reading_pool
from tests.ingest.files import column, pdf

OLD = "1. Parties\nThe tenant is Fern Ltd.\n\n2. Rent\nThe rent is $900 a month.\n"
NEW = "Amended lease\n\n" + OLD.replace("$900", "$950")


def test_a_pool_reads_pdfs_and_lists_the_bad_ones(project, save, monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    for number in range(10):
        save(f"in/sub/{number}.pdf", pdf([column([f"This is lease number {number}."])]))
    save("in/~$open.docx", "lock")
    save("in/scan.pdf", pdf([[]]))
    folder = save("in/cut.pdf", b"%PDF-1.4 and no more").parent
    for outcome in ("added", "unchanged"):
        attempt = project.attempt("add", folder, "--json")
        result = loads(attempt.out)
        assert (attempt.code, result[outcome]) == (2, 10)
        assert [line.partition(":")[0] for line in result["failed"]] == ["cut.pdf", "scan.pdf"]
        assert "scan.pdf: has no text" in attempt.err
    assert project.json("show", "7")["text"] == "This is lease number 7."


def test_an_unreadable_image_fails_only_if_it_was_named_or_is_all_there_is(project, save):
    logo = save("in/logo.png", b"not a picture")
    assert project.attempt("add", logo.parent).code == 2
    save("in/lease.txt", OLD)
    attempt = project.attempt("add", logo.parent)
    assert attempt.code == 0 and "logo.png: damaged" in attempt.err
    assert project.attempt("add", logo.parent, logo).code == 2


@pytest.mark.skipif(sys.platform != "linux", reason="only a forked worker sees the patched reader")
def test_a_crashing_reader_costs_only_its_own_file(save, monkeypatch):
    monkeypatch.setattr(threading, "active_count", lambda: 1)
    read = reading_pool.open_document
    monkeypatch.setattr(
        reading_pool, "open_document", lambda p, *rest: os._exit(9) if p.stem == "4" else read(p, *rest)
    )
    paths = [save(f"{number}.md", "A lease.") for number in range(10)]
    results = list(reading_pool.read_all(paths, 2))
    assert [path for path, _ in results] == paths
    assert [path.stem for path, result in results if isinstance(result, str)] == ["4"]


def test_replacing_carries_a_label_whose_quote_is_found_and_queues_the_rest(project, save):
    project("add", save("a.txt", OLD))
    project("label", "a", "tenant_name", "--value", "Fern Ltd", "--quote", "Fern Ltd")
    project("label", "a", "base_rent_amount", "--value", "900", "--quote", "$900")
    path = save("a.txt", NEW)
    assert "--replace" in project.refused("add", path)
    assert project.json("show", "a")["text"] == OLD
    result = project.json("add", path, "--replace")
    assert (result["replaced"], result["labels_carried"], result["labels_stale"]) == (1, 1, 1)
    fields = project.json("show", "a")["fields"]
    assert (fields["tenant_name"]["state"], fields["base_rent_amount"]["state"]) == ("gold", "stale")
    assert fields["tenant_name"]["evidence"][0]["start"] == NEW.index("Fern Ltd")
    assert project.json("add", path, "--replace")["unchanged"] == 1


def test_two_files_of_one_name_never_replace_each_other(project, save):
    paths = save("x/a.txt", OLD), save("y/a.txt", NEW)
    for _ in range(2):
        assert "rename one" in project.refused("add", *paths, "--replace")
        assert project.json("show", "a")["text"] == OLD


def test_a_text_attaches_to_gold_that_came_first(project, save):
    def gold(value):
        return save("g.jsonl", json.dumps({"id": "a", "tenant_name": {"value": value, "quote": "Fern Ltd"}}))

    assert project.json("import", "gold", gold("Fern Ltd"))["warnings"] == []
    assert project.json("add", save("a.txt", OLD))["attached"] == 1
    cell = project.json("show", "a.txt")["fields"]["tenant_name"]
    assert (cell["state"], cell["evidence"][0]["start"]) == ("gold", OLD.index("Fern Ltd"))
    assert project.json("import", "gold", gold("Fern Ltd"))["written"] == 0
    project("import", "gold", gold("Fern"))
    assert project.json("show", "a")["fields"]["tenant_name"]["value"] == "Fern"


def test_a_row_without_text_costs_only_itself(project, save):
    assert "line 2" in project.refused("add", save("rows.csv", f'id,text\nb,\na,"{OLD}"\n'))
    assert [clause["path"] for clause in project.json("show", "a")["clauses"]] == ["1", "2"]


def test_another_parsers_clauses_are_kept(project, save):
    rows = [{"doc": "a.pdf", "clause_path": path, "text": "Words."} for path in ("x/1", "x/2")]
    path = save("clauses.jsonl", "\n".join(map(json.dumps, rows)))
    project("import", "clauses", path)
    assert [clause["path"] for clause in project.json("show", "a")["clauses"]] == ["x/1", "x/2"]
    assert project.json("import", "clauses", path)["unchanged"] == 1
