"""Originals and notices are kept, and adding a file again never disturbs its text."""

import json
import random
import sqlite3
from contextlib import closing

import pytest

from labeller.core.alignment import Alignment
from labeller.db import originals
from labeller.ingest import read_document
from labeller.workspace.inputs import adding, reading_pool
from labeller.workspace.originals import boxes_of, original_of
from tests.driving import Project
from tests.ingest.files import column, pdf
from tests.inputs.older import frozen_by_older_reader

LINES = ["The Tenant shall pay the Landlord rent of $2,400 each month.", "", "The deposit is $2,400 as well."]
LEASE = pdf([column(LINES)])
OLD_TEXT = "COPY " + "\n\n".join(filter(None, LINES))


def kept(project, doc):
    with project.open() as ws:
        original = original_of(ws, doc)
        return original and original.data


def boxes_at(project, doc, words):
    start = project.json("show", doc)["text"].index(words)
    with project.open() as ws:
        return boxes_of(ws, doc).boxes(start, start + len(words))


def alter(project, sql):
    with closing(sqlite3.connect(project.root / "labeller.db")) as raw, raw:
        raw.execute(sql)


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.pdf", LEASE), ("a.html", b"<p>A lease."), ("a.txt", b"A lease."), ("a.txt", b"A\r\nlease.")],
    ids=["pdf", "html", "its own text", "crlf"],
)
def test_the_original_outlives_its_file_and_is_in_a_backup(
    project, save, tmp_path, monkeypatch, name, content
):
    monkeypatch.setattr(originals, "PART_BYTES", 100)
    project("add", save(name, content))
    (tmp_path / name).unlink()
    (tmp_path / "restored").mkdir()
    project("backup", tmp_path / "copy.db")
    (tmp_path / "copy.db").rename(tmp_path / "restored" / "labeller.db")
    assert kept(Project(tmp_path / "restored"), name) == content


def test_without_originals_the_boxes_stay_and_adding_again_attaches_it(project, save):
    project("add", save("a.pdf", LEASE), "--no-originals")
    assert not project.json("show", "a.pdf")["original"]["kept"]
    assert b"%PDF" not in (project.root / "labeller.db").read_bytes()
    assert boxes_at(project, "a.pdf", "deposit")
    assert project.json("add", save("a.pdf", LEASE))["originals_attached"] == 1
    assert kept(project, "a.pdf") == LEASE


def test_a_known_file_is_not_read_again(project, save, monkeypatch):
    project("add", save("a.pdf", LEASE))
    monkeypatch.setattr(reading_pool, "_read", lambda *_: pytest.fail("It was read."))
    assert project.json("add", save("a.pdf", LEASE))["unchanged"] == 1


def test_an_add_that_breaks_off_keeps_no_original(project, save, monkeypatch):
    def break_off(taken, *_):
        taken.batch.flush()
        raise KeyboardInterrupt

    monkeypatch.setattr(adding, "_add_rows", break_off)
    with project.open() as ws:
        with pytest.raises(KeyboardInterrupt):
            adding.add_documents(ws, [save("a.pdf", LEASE), save("rows.csv", "id,text")])
        assert ws.db.one("SELECT (SELECT count(*) FROM originals) + (SELECT count(*) FROM attachments)") == 0


def test_a_purge_wipes_the_original_once_no_document_has_it(project, save):
    content = b"<!-- a hidden remark --><p>A lease."
    project("add", save("a.html", content), save("b.html", content))
    assert "1 original" in project("purge", "a.html", "--reason", "asked", "--yes")
    assert kept(project, "b.html") == content
    project("purge", "b.html", "--reason", "asked", "--yes")
    assert not any(b"hidden remark" in file.read_bytes() for file in project.root.iterdir())
    project("verify")


@pytest.mark.parametrize(
    "sql", ["UPDATE originals SET bytes = x'00'", "UPDATE attachments SET boxes = x'00'"]
)
def test_a_damaged_original_is_found_dropped_and_attached_again(project, save, tmp_path, sql):
    project("add", save("a.pdf", LEASE))
    project("backup", tmp_path / "good.db")
    alter(project, sql)
    found = project.attempt("verify")
    assert (found.code, "a.pdf: its original" in found.out) == (1, True)
    assert "not replaced" in project.refused("backup", tmp_path / "good.db", "--replace")
    project("verify", "--repair")
    project("add", save("a.pdf", LEASE))
    assert project.json("verify")["checked"]["originals"] == 1
    assert kept(project, "a.pdf") == LEASE


def test_notices_name_the_file_and_stay_with_the_document(project, save, tmp_path):
    path = save("a.html", "<p>A lease of a shop.</p><img src=1.png><img src=2.png>")
    [notice] = read_document(path).notices
    for _ in range(2):
        assert f"a.html: {notice}" in project.attempt("add", path).err
    assert notice in project("show", "a.html")
    assert f"a.html: {notice}" in project("status")
    assert project.json("status")["notices"] == {"a.html": [notice]}
    project("label", "a.html", "base_rent_amount", "--absent")
    project("release")
    project("export", "--format", "native", "--out", tmp_path / "out")
    assert "## Notices from reading" in (tmp_path / "out" / "DATACARD.md").read_text()
    project("add", save("a.html", "<p>A lease of a shop, typed out.</p>"), "--replace")
    assert project.json("status")["notices"] == {}


def test_an_older_text_is_kept_and_gets_the_original_and_its_boxes(project, save):
    frozen_by_older_reader(project, "a.pdf", OLD_TEXT, (0,))
    project("add", save("new.pdf", LEASE))
    before = project.json("show", "a.pdf")
    assert "an older reader froze 1 document" in project("status")
    for _ in range(2):
        again = project.attempt("add", save("a.pdf", LEASE))
        assert again.code == 0
        assert 'a.pdf: would now read differently (first, without "COPY")' in again.err
        assert "--replace" in again.err
    assert project.json("show", "a.pdf") | {"original": None} == before
    assert kept(project, "a.pdf") == LEASE
    for words in ("rent of $2,400", "epos"):
        assert boxes_at(project, "a.pdf", words) == boxes_at(project, "new.pdf", words) != []
    assert boxes_at(project, "a.pdf", "COPY") == []
    assert project.json("status")["older_reader"] == 1
    project("verify")


def test_replace_carries_a_label_whose_quote_and_surroundings_repeat(project, save):
    line = "The Tenant shall pay the Landlord a rent of exactly $2,400 for each and every month of the term."
    frozen_by_older_reader(project, "a.md", f"COPY\n\n1. Shop. {line}\n\n2. Yard. {line}")
    project("label", "a.md", "base_rent_amount", "--value", "2400", "--quote", "$2,400", "--clause", "2")
    path = save("a.md", f"Shop. {line}\n\nYard. {line}")
    assert project.json("add", path, "--replace")["labels_carried"] == 1
    shown = project.json("show", "a.md")
    [span] = shown["fields"]["base_rent_amount"]["evidence"]
    assert span["start"] == shown["text"].rindex("$2,400")
    assert project.json("status")["older_reader"] == 0


def test_an_older_text_that_reads_the_same_is_no_longer_counted(project, save):
    frozen_by_older_reader(project, "a.html", "A lease.")
    frozen_by_older_reader(project, "b.txt", "A lease.")
    added = project.json("add", save("a.html", "<p>A lease."), save("b.txt", "A lease."))
    assert (added["unchanged"], added["read_differently"]) == (2, [])
    assert project.json("status")["older_reader"] == 0
    assert kept(project, "b.txt") == b"A lease."
    project("verify")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", OLD_TEXT.replace("rent of $2,400", "rent of $2,500")),
        ("a.md", "Each party keeps secret whatever it learns from the other one."),
        ("a.txt", OLD_TEXT + " More."),
        ("a.pdf", pdf([column(LINES), column(["Exhibit A"])])),
    ],
    ids=["reworded", "another contract", "plain text", "more pages"],
)
def test_another_file_under_an_older_name_is_still_refused(project, save, name, content):
    frozen_by_older_reader(project, name, OLD_TEXT, (0,) if name == "a.pdf" else ())
    assert "--replace" in project.refused("add", save(name, content))
    assert kept(project, name) is None


def test_a_changed_file_is_told_by_its_hash(project, save):
    project("add", save("a.md", OLD_TEXT))
    assert "--replace" in project.refused("add", save("a.md", OLD_TEXT + " More."))


def test_an_older_scan_that_is_now_refused_keeps_its_text(project, save):
    frozen_by_older_reader(project, "a.pdf", "Envelope 1", (0,))
    assert "a.pdf" in project.refused("add", save("a.pdf", LEASE[:100]))
    assert project.json("add", save("a.pdf", pdf([[]])), "--no-ocr")["read_differently"] == ["a.pdf"]
    assert kept(project, "a.pdf") == pdf([[]])


def test_an_aligned_span_has_the_same_words():
    chance, found = random.Random(1), 0
    for _ in range(200):
        words = chance.choices(["a", "the", "rent", "$1", "due"], k=30)
        old = " ".join(words)
        new = "".join(word + chance.choice(" \t\n") for word in words if chance.random() > 0.1)
        start = chance.randrange(len(old) - 12)
        if place := Alignment(old, new).in_new(start, start + 12):
            found += 1
            assert new[slice(*place)].split() == old[start : start + 12].split()
    assert found > 50


def test_another_cut_of_the_text_keeps_its_original_and_pages(project, save):
    project("add", save("a.pdf", LEASE))
    before = project.json("show", "a.pdf")
    clause = {"doc": "a.pdf", "clause_path": "whole", "text": before["text"]}
    project("import", "clauses", save("clauses.jsonl", json.dumps(clause)))
    after = project.json("show", "a.pdf")
    assert [clause["path"] for clause in after["clauses"]] == ["whole"]
    assert (after["original"], after["pages"], kept(project, "a.pdf")) == (before["original"], [0], LEASE)


@pytest.mark.parametrize(("old", "state"), [("A  lease of a shop.", "gold"), ("A lease of a", "stale")])
def test_a_label_without_quotes_is_carried_only_to_the_same_words(project, save, old, state):
    frozen_by_older_reader(project, "a.md", old)
    project("label", "a.md", "base_rent_amount", "--absent")
    project("add", save("a.md", "A lease of a shop."), "--replace")
    assert project.json("show", "a.md")["fields"]["base_rent_amount"]["state"] == state


def test_a_bad_option_is_refused_for_a_known_file_too(project, save):
    project("add", save("a.txt", "A lease."))
    assert "nonesuch" in project.refused("add", save("a.txt", "A lease."), "--encoding", "nonesuch")
