"""Candidates that learn from the gold, with a schema that has no search terms."""

import json
import sqlite3
from contextlib import closing

import pytest

from labeller.core.parts import targets_of
from labeller.workspace import learning
from labeller.workspace.review.blind_review import BlindReview
from tests.driving import new_project
from tests.screen.keyboard import reviewing, showing

SCHEMA = """
locale = "en_US"
[types.deal.fields]
forum = { type = "text" }
expiry = { type = "date" }
exit = { type = "passages" }
rolls = { type = "boolean" }
sums = { type = "object", keys = { held = { type = "money" } } }
bills = { type = "list", of = { type = "object", keys = { amount = { type = "money" } } } }
"""
PLACES = ["Ohio", "Texas", "Nevada", "Oregon", "Vermont", "Alaska"]
EXIT = "Either party may terminate this agreement without cause on {} days of written notice."
ROLLS = "This agreement renews automatically for successive periods."


def contract(n):
    return (
        f"This deal is made on January {n + 1}, 2020 by Quill Supply LLC and Heron Books Inc.\n\n"
        f"Force Majeure excuses delay. The price is $9,{n}00.00 in all. Goods are packed in crates.\n\n"
        f"The buyer pays a deposit in escrow of ${n + 1}50.00. Each monthly instalment is ${n + 1}7.00.\n\n"
        f"{EXIT.format(30 + n)} Headings are for convenience only.\n\n"
        f"All obligations lapse and come to an end on March {n + 1}, 2025. {ROLLS}\n\n"
        f"Disputes are settled in the courts of {PLACES[n]}, and nowhere else.\n"
    )


@pytest.fixture
def project(tmp_path):
    (tmp_path / "schema.toml").write_text(SCHEMA)
    project = new_project(tmp_path / "ws", "--schema", tmp_path / "schema.toml")
    (tmp_path / "texts").mkdir()
    for n in range(len(PLACES)):
        (tmp_path / "texts" / f"{n}.txt").write_text(contract(n))
    (tmp_path / "texts" / "9.txt").write_text(
        "Minutes\n\nMoody's Investor Service sent Apologies for lunch.\n"
    )
    project("add", *sorted((tmp_path / "texts").iterdir()))
    return project


def label_forum(project, *numbers):
    for n in numbers:
        project("label", f"{n}.txt", "forum", "--value", PLACES[n])


def fields(project, doc):
    return project.json("show", doc, "--candidates")["fields"]


def offered(project, doc, name="forum"):
    return [each["value"] for each in fields(project, doc)[name]["candidates"]]


def on_screen(screen):
    return [each.value for each in screen.session.findings().candidates]


def kept(project):
    with closing(sqlite3.connect(project.root / "labeller.db")) as db:
        return sorted(doc for (doc,) in db.execute("SELECT doc FROM examples"))


def test_one_label_teaches_each_kind_of_field(project):
    assert offered(project, "1.txt", "expiry")[0] == "2020-01-02"
    assert offered(project, "1.txt", "exit") == offered(project, "1.txt", "rolls") == []
    label_forum(project, 0)
    project("label", "0.txt", "expiry", "--value", "2025-03-01")
    project("label", "0.txt", "exit", "--value", json.dumps([EXIT.format(30)]))
    project("label", "0.txt", "rolls", "--value", "yes", "--quote", ROLLS)
    project("label", "0.txt", "sums.held", "--value", "150")
    found = fields(project, "1.txt")
    found["held"] = found["sums"]["keys"]["held"]
    firsts = {name: each["candidates"][0] for name, each in found.items() if each["candidates"]}
    assert {
        name: (each["value"], contract(1)[each["start"] : each["end"]]) for name, each in firsts.items()
    } == {
        "forum": ("Texas", "Texas"),
        "expiry": ("2025-03-02", "March 2, 2025"),
        "exit": (EXIT.format(31), EXIT.format(31)),
        "rolls": (True, ROLLS),
        "held": (250, "$250.00"),
    }
    assert "1 Texas" in project("show", "1.txt", "--candidates")
    assert "candidates" not in project.json("show", "1.txt")["fields"]["forum"]


def test_a_label_on_the_screen_helps_the_next_document_and_its_hits(project):
    with reviewing(project, field="forum") as screen:
        screen.type("cOhio").press("enter", "enter")
        assert screen.place == ("1.txt", "forum")
        assert on_screen(screen)[0] == "Texas"
        assert on_screen(screen) == offered(project, "1.txt")
        assert "likely place" in screen
        assert screen.press("n").session.hits.current.start >= contract(1).index("Disputes")


def test_a_column_of_a_table_learns(project):
    project("label", "0.txt", "bills", "--value", '[{"amount": 17}]')
    with reviewing(project, doc="1.txt", field="bills") as screen:
        grid = screen.press("c", "o").session.modes[1]
        assert grid.places.candidates(grid.column)[0].value == 27


def test_the_screen_says_when_nothing_is_plausible(project):
    label_forum(project, 0, 1, 2)
    assert offered(project, "9.txt") == []
    with reviewing(project, doc="9.txt") as screen:
        assert "No plausible candidate" in screen


def test_a_documents_own_labels_do_not_shape_its_candidates(project):
    label_forum(project, 0)
    before = offered(project, "1.txt")
    project("label", "1.txt", "forum", "--value", "Force Majeure")
    assert offered(project, "1.txt") == before


def test_only_standing_gold_teaches(project):
    before = offered(project, "1.txt")
    label_forum(project, 0)
    with reviewing(project, doc="1.txt") as screen:
        assert on_screen(screen) != before
        project.by("bob")("label", "0.txt", "forum", "--flag", "--reason", "unsure")
        assert on_screen(screen.press("j", "k")) == before


def test_a_blind_pass_learns_nothing_from_its_documents(project):
    before = offered(project, "1.txt")
    label_forum(project, 0, 1)
    assert offered(project, "2.txt")[0] == "Nevada"
    project("blind", "start", "--after", "0s", "--docs", "2")
    with project.open() as ws, showing(BlindReview(ws, "1.txt")) as screen:
        assert on_screen(screen) == before
    assert "Nevada" not in offered(project, "2.txt")[:1]
    assert offered(project.by("bob"), "2.txt")[0] == "Nevada"


def test_anothers_hidden_label_does_not_teach(project):
    before = offered(project, "1.txt")
    project("assign", "ann", "bob", "--doc", "0.txt", "--overlap", "1")
    label_forum(project.by("bob"), 0)
    assert offered(project.by("lead"), "1.txt")[0] == "Texas"
    assert offered(project, "1.txt") == before


def test_a_purge_forgets_what_was_learned(project):
    before = offered(project, "1.txt")
    label_forum(project, 0)
    with project.open() as ws:
        late = learning.Learner(ws)
        assert late.learned("1.txt", "deal", targets_of(ws.schema.types["deal"])["forum"]).examples
        assert (offered(project, "1.txt")[0], kept(project)) == ("Texas", ["0.txt"])
        project("purge", "0.txt", "--reason", "asked", "--yes")
        late.save()
    assert (offered(project, "1.txt"), kept(project)) == (before, [])
    assert b"ohio" not in (project.root / "labeller.db").read_bytes().lower()


def test_damaged_examples_are_learned_again(project):
    label_forum(project, 0)
    before = offered(project, "1.txt")
    with closing(sqlite3.connect(project.root / "labeller.db")) as db, db:
        db.execute("UPDATE examples SET body = x'c1'")
    assert offered(project, "1.txt") == before


def test_only_the_latest_labels_are_read(project, monkeypatch):
    monkeypatch.setattr(learning, "MOST_TEACHERS", 2)
    label_forum(project, 3, 0, 2, 1)
    assert (offered(project, "5.txt")[0], kept(project)) == ("Alaska", ["1.txt", "2.txt"])


def test_the_screen_does_not_wait_for_all_of_a_large_import(project, monkeypatch):
    monkeypatch.setattr(learning, "_AWAITED_CHARACTERS", 10)
    label_forum(project, 0, 1, 2)
    with reviewing(project, doc="5.txt") as screen:
        assert len(screen.session.findings().learned.examples) == 1
        while learn := screen.session.review.learner.backlog():
            learn()
        assert len(screen.press("j", "k").session.findings().learned.examples) == 3


def test_the_next_field_learns_from_the_text_that_is_scanned_and_waits_for_no_other(project, monkeypatch):
    monkeypatch.setattr(learning, "_AWAITED_CHARACTERS", 10)
    label_forum(project, 0, 1, 2)
    for n in (2, 1, 0):
        project("label", f"{n}.txt", "expiry", "--value", f"2025-03-0{n + 1}")
    with reviewing(project, doc="5.txt") as screen:
        assert on_screen(screen)[0] == "Alaska"
        assert on_screen(screen.press("j"))[0] == "2025-03-06"
        screen.session.review.learner.save()
    assert kept(project) == ["2.txt", "2.txt"]


def test_the_audit_finds_an_overlooked_value_with_no_run(project):
    label_forum(project, 0, 1, 2, 3)
    for doc in ("4.txt", "9.txt"):
        project("label", doc, "forum", "--absent")
    [suspect] = project.json("audit")["suspects"]
    assert (suspect["doc"], suspect["signals"]) == ("4.txt", ["overlooked"])
    assert "Vermont" in suspect["reasons"][0]


def test_the_nda_pack_finds_a_law_that_shall_govern(tmp_path):
    project = new_project(tmp_path / "ws", "--pack", "nda")
    (tmp_path / "a.txt").write_text("Keep it secret.\n\nThe law of the State of Illinois shall govern.\n")
    project("add", tmp_path / "a.txt")
    assert offered(project, "a.txt", "jurisdiction")[0] == "Illinois"


def test_a_long_name_does_not_make_sentences_into_names(tmp_path):
    (tmp_path / "schema.toml").write_text('[types.deal.fields]\nowner = { type = "name" }')
    project = new_project(tmp_path / "ws", "--schema", tmp_path / "schema.toml")
    names = ["Board of Regents for and on behalf of the University of New Avalon", "Gull Supply LLC"]
    for n, name in enumerate(names):
        (tmp_path / f"{n}.txt").write_text(f"This deed is made by {name}, as the owner of the land.")
        project("add", tmp_path / f"{n}.txt")
    project("label", "0.txt", "owner", "--value", names[0])
    found = offered(project, "1.txt", "owner")
    assert found[0] == names[1] and not any("owner" in each for each in found)


def test_a_passage_is_no_evidence_for_a_choice_that_it_does_not_name(project):
    choice = 'forum = { type = "choice", choices = ["Ohio", "Nevada"] }'
    (project.root / "schema.toml").write_text(SCHEMA.replace('forum = { type = "text" }', choice))
    label_forum(project, 0)
    assert (offered(project, "1.txt"), offered(project, "2.txt")) == ([], ["Nevada"])


def test_the_deciding_passage_stands_beside_both_yes_and_no(project):
    project("label", "0.txt", "rolls", "--value", "no", "--quote", ROLLS)
    with reviewing(project, doc="1.txt", field="rolls") as screen:
        assert [each.evidence[0].quote for each in screen.session.findings().candidates] == [ROLLS, ROLLS]
