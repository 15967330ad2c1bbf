import json
from itertools import groupby

from labeller.core.anchors import resolve
from labeller.core.document import Clause, FrozenText
from labeller.core.entries import Quote
from labeller.core.finding import Finder
from labeller.core.schema import Field
from labeller.ingest import read_document
from tests.shared_data import CONTRACTIX, needs_shared

pytestmark = needs_shared


def lines(name):
    return [json.loads(line) for line in (CONTRACTIX / name).read_text("utf-8").splitlines()]


def anchors(texts):
    predictions = {row["doc"]: row["fields"] for row in lines("predictions.jsonl")}
    finders = {doc: Finder(frozen) for doc, frozen in texts.items()}
    for expected in lines("expected_anchors.jsonl"):
        cell = predictions[expected["doc"]][expected["field"]]
        if cell["verbatim_anchor"]:
            citations = [citation.split(":", 2)[-1] for citation in cell["citations"]]
            quotes = [Quote(cell["verbatim_anchor"])]
            yield expected, resolve(finders[expected["doc"]], Field(), None, quotes, citations)


def check_clauses(found):
    assert len(found) == 85
    assert [anchor.status for _, anchor in found].count("approximate") == 3
    for expected, anchor in found:
        assert anchor.status in ("exact", "folded", "approximate"), expected
        assert anchor.spans[0].clause == (expected["containing"] or expected["usable_hints"])[0], expected
        assert not anchor.note


def test_imported_clauses_give_the_published_offsets():
    texts = {}
    for doc, group in groupby(lines("clauses.jsonl"), key=lambda row: row["doc"]):
        rows = list(group)
        clauses = (
            Clause(row["clause_path"], None, None, 1, row["char_start"], row["char_end"]) for row in rows
        )
        texts[doc] = FrozenText("\n".join(row["text"] for row in rows), tuple(clauses))
    found = list(anchors(texts))
    check_clauses(found)
    for expected, anchor in found:
        for span in expected["spans"]:
            assert (anchor.spans[0].start, anchor.spans[0].end) == (span["char_start"], span["char_end"])
            assert anchor.status == expected["outcome"]


def test_our_own_parser_gives_the_same_clauses():
    texts = {path.name: read_document(path).frozen for path in (CONTRACTIX / "documents").iterdir()}
    check_clauses(list(anchors(texts)))
