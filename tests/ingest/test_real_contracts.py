import json
from functools import cache

from lxml import html

from labeller.core.errors import LabellerError
from labeller.ingest import read_document, tesseract
from tests.ingest.files import assert_tiles, paths
from tests.shared_data import CONTRACTIX, CORPORA, LEASELENS, needs_shared

pytestmark = needs_shared


@cache
def frozen(path):
    return read_document(path).frozen


def records(name):
    return [json.loads(line) for line in (CONTRACTIX / name).read_text("utf-8").splitlines()]


def test_contractix_clause_paths_are_the_same():
    expected = {}
    for clause in records("clauses.jsonl"):
        expected.setdefault(clause["doc"], []).append(clause["clause_path"])
    assert {name: paths(frozen(CONTRACTIX / "documents" / name)) for name in expected} == expected
    assert all(
        set(line.get("citations", ())) <= set(expected[line["doc"]])
        for line in records("gold/extraction.jsonl")
    )


def test_contractix_anchors_are_in_the_same_clauses():
    fields = {line["doc"]: line["fields"] for line in records("predictions.jsonl")}
    found = 0
    for anchor in records("expected_anchors.jsonl"):
        document = frozen(CONTRACTIX / "documents" / anchor["doc"])
        quote = " ".join(fields[anchor["doc"]][anchor["field"]]["verbatim_anchor"].split())
        for span in anchor["spans"]:
            clause = document.clauses[paths(document).index(span["clause_path"])]
            assert quote in " ".join(document.text[clause.start : clause.end].split())
            found += 1
    assert found >= 81


def test_offsets_into_plain_text_hold():
    for path in (LEASELENS / "documents").iterdir():
        gold = json.loads((LEASELENS / "gold" / f"{path.stem}.json").read_text("utf-8"))
        assert len(frozen(path).text) == gold["slices"]["doc_chars"]
    for path in (CORPORA / "cuad" / "texts").iterdir():
        assert frozen(path).text == path.read_bytes().decode()


def test_every_contract_with_text_is_read(monkeypatch):
    monkeypatch.setattr(tesseract, "is_installed", lambda: False)
    refused = set()
    for path in CORPORA.glob("*/**/*"):
        if path.suffix in (".pdf", ".docx", ".htm", ".md"):
            try:
                assert_tiles(frozen(path))
            except LabellerError:
                refused.add(path.name)
    assert refused == {"images-only.htm", "cia-memo-no-text-layer.pdf"}


def test_top_level_numbers_agree_with_the_outlines():
    for document in json.loads((CORPORA / "outlines.json").read_text("utf-8"))["documents"]:
        numbers = [
            clause.number for clause in frozen(CORPORA / document["path"]).clauses if clause.level == 1
        ]
        assert numbers == [entry["number"] for entry in document["outline"]], document["path"]


def test_a_conformed_copy_has_no_struck_word_live_and_its_grid_is_a_table():
    path = CORPORA / "edgar-html" / "kimco-amendment-redline.htm"
    text, layout = frozen(path).text, frozen(path).layout
    printed = "".join(html.parse(path).xpath("//strike//text()"))
    set_aside = "".join(passage.text for passage in layout.struck).replace(", 4th Floor", ", 4 Floor")
    assert "".join(set_aside.split()) == "".join(printed.split())
    assert "550 S. Tryon Street Charlotte" in text
    assert layout.table_at(text.index("Money Market Loans\t0.700%\t0.725%")).header_rows == 1
