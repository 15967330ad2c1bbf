"""The short cuts that keep a large workspace quick give the answers that the long way would."""

import threading

import pytest

from benchmarks.synthetic import lease, write_corpus
from labeller.cli.printing import ProgressLine
from labeller.db import derived, inspecting, log, purging
from labeller.db.connection import Connection
from labeller.workspace.inputs import counting_pool
from labeller.workspace.inputs.importing import import_gold
from labeller.workspace.review.deciding import undo
from tests.driving import new_project


@pytest.fixture
def corpus(tmp_path):
    return write_corpus(tmp_path, 12)


@pytest.fixture
def project(tmp_path, corpus):
    project = new_project(tmp_path / "ws")
    project("add", corpus.documents)
    return project


def test_a_fields_share_of_a_queue_follows_each_decision(project):
    project("label", lease(3).id, "base_rent_amount", "--value", "1")
    project("label", lease(4).id, "base_rent_amount", "--flag", "--reason", "unclear")
    with project.open() as ws:
        for queue, field, size in [
            ("open", "base_rent_amount", 10),
            ("open", "tenant_name", 12),
            ("flagged", "base_rent_amount", 1),
            ("flagged", "tenant_name", 0),
        ]:
            docs = derived.queue_ids(ws.db, queue, field)
            assert derived.queue_size(ws.db, queue, field) == len(docs) == size
            assert derived.next_queued(ws.db, queue, field, "") == next(iter(docs), None)


@pytest.mark.parametrize("query", ["§", "§§", "€.", "合同 sets", "__ (", "租赁", "赁合", "€", "ค่าเช่า"])
def test_symbols_and_unspaced_scripts_are_found_in_the_texts_that_have_them(project, tmp_path, query):
    (tmp_path / "signs.txt").write_text("__ (§§ 4) the 租赁合同 sets ค่าเช่า at 90 €.\n", "utf-8")
    project("add", tmp_path / "signs.txt")
    assert [(hit["doc"], hit["quote"]) for hit in project.json("search", query)] == [("signs.txt", query)]
    assert project.json("search", "¶" + query) == []


def test_decisions_since_counts_imports_and_cancels_an_undo(project, corpus):
    project("label", lease(0).id, "tenant_name", "--value", "Before")
    with project.open() as ws:
        point = [log.last_seq(ws.db, "events"), ""]
        import_gold(ws, corpus.gold)
    project("label", lease(1).id, "tenant_name", "--value", "After", "--reason", "misread")
    with project.open() as ws:
        counts = [log.decisions_since(ws.db, point)]
        for _ in range(2):
            undo(ws)
            counts.append(log.decisions_since(ws.db, point))
        assert counts == [121, 120, 121]
        assert log.decisions_since(ws.db, [0, "9999"]) == 0


def test_counting_on_several_cores_gives_the_same_tallies(tmp_path, corpus, monkeypatch):
    monkeypatch.setattr(counting_pool, "DOCUMENTS_WORTH_A_POOL", 1)
    monkeypatch.setattr(counting_pool, "_SHARE", 1)
    tallies = []
    for workers in (1, 2):
        project, tasks = new_project(tmp_path / f"ws{workers}"), set()
        project("add", corpus.documents)
        with project.open() as ws:
            ws.progress = lambda task, done, total, tasks=tasks: tasks.add(task)
            import_gold(ws, corpus.gold, workers=workers)
            tallies.append(derived.tallies(ws.db))
        assert ("Anchoring and counting" in tasks) == (workers == 1)
    assert tallies[0] == tallies[1]


def test_a_release_stores_only_the_documents_that_changed(project, corpus):
    project("import", "gold", corpus.gold)
    project("release")
    project("label", lease(5).id, "base_rent_amount", "--value", "1", "--reason", "misread")
    project("release")
    with project.open() as ws:
        assert ws.db.column("SELECT doc FROM release_rows ORDER BY seq")[12:] == [lease(5).id]


@pytest.mark.usefixtures("progress_at_once")
def test_a_step_of_unknown_length_shows_itself_and_leaves_no_thread(project, capsys):
    threads, line, shown = threading.active_count(), ProgressLine(quiet=False), threading.Event()

    def progress(task, done, total):
        line(task, done, total)
        shown.set()

    with project.open() as ws:
        ws.progress = progress
        with ws.busy("Reading big.xlsx"):
            assert shown.wait(20)
    assert "Reading big.xlsx…" in capsys.readouterr().err
    assert threading.active_count() == threads


@pytest.mark.usefixtures("progress_at_once")
@pytest.mark.parametrize(
    ("owner", "step", "command", "task"),
    [
        (Connection, "copy_to", ["backup", "copy.db"], "Copying…"),
        (inspecting, "file_faults", ["verify"], "Checking the file…"),
        (purging, "wipe", ["purge", lease(1).id, "--reason", "asked", "--yes"], "Rewriting the file…"),
    ],
)
def test_a_long_step_inside_sqlite_shows_itself(project, tmp_path, monkeypatch, owner, step, command, task):
    real, shown = getattr(owner, step), threading.Event()

    def until_shown(*arguments):
        assert shown.wait(20)
        return real(*arguments)

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(owner, step, until_shown)
    monkeypatch.setattr("labeller.cli.printing.warn", lambda line: line == task and shown.set())
    project(*command)
    assert shown.is_set()
