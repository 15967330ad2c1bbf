import pytest
from hypothesis import given
from hypothesis import strategies as st

from labeller.ingest import freeze_text
from tests.ingest.files import assert_tiles, paths

BODY = "The tenant keeps the boathouse dry and returns it as it was found, fair wear excepted. "
DE = "Der Mieter hält das Bootshaus trocken und gibt es so zurück, wie er es vorgefunden hat. "


def outline(text):
    """Each path, with its level where that is not 1."""
    frozen = freeze_text(text.replace("~", BODY).replace("^", DE))
    assert_tiles(frozen)
    return " ".join(c.path if c.level == 1 else f"{c.path}:{c.level}" for c in frozen.clauses)


CASES = {
    "French": (
        "Bail\nPréambule\n~\nArticle premier - Objet du bail\n~\nArticle 2 : Durée\n~\n\nAnnexe 1 - Plan\n~",
        "front-matter:0 praeambel:0 art-1 art-2 anlage-1:0",
    ),
    "French with an ending": ("Article 1er - Objet\n~\nArticle 2 - Durée\n~", "art-1 art-2"),
    "Spanish ordinals": (
        "Contrato\nEXPONEN\n~\nPRIMERA.- Objeto\n~\nSEGUNDA.- Duración\n~\nTERCERA. Renta\n~\n\nANEXO I\n~",
        "front-matter:0 praeambel:0 clause-1 clause-2 clause-3 anlage-i:0",
    ),
    "Spanish digits": ("1.- Objeto\n~\n2.- Duración\n~\n3.- Renta\n~", "1 2 3"),
    "Italian": (
        "Articolo 1 - Oggetto\n~\nArticolo 2 - Durata del contratto\n~\n\nAllegato A\n~",
        "art-1 art-2 anlage-a:0",
    ),
    "Portuguese ordinals": (
        "CLÁUSULA DÉCIMA - DO OBJETO\n~\nCLÁUSULA DÉCIMA PRIMEIRA - DO PRAZO\n~\nCláusula 12.ª Renda\n~",
        "clause-10 clause-11 clause-12",
    ),
    "Portuguese articles": ("Artigo 1.º\nObjeto\n~\nArtigo 2.º\nPrazo\n~", "art-1 art-2"),
    "Dutch": ("Artikel 1 Huur\n~\nArtikel 2 Duur\n~\n\nBijlage 1: Tekening\n~", "art-1 art-2 anlage-1:0"),
    "paragraph signs": (
        "Vertrag\nPräambel\n^\n§ 1 Miete\n^\n§ 1a Strom\n^\n§2 Dauer\n^",
        "front-matter:0 praeambel:0 §1 §1a §2",
    ),
    "articles": (
        "ARTICLE I\nRENT\nSection 1.1 Sum. ~\nSection 1.2 Day. ~\nArticle II - Keys\n~",
        "art-i sec-1.1:2 sec-1.2:2 art-ii",
    ),
    "articles in words": ("ARTICLE ONE\nRENT\n~\nARTICLE TWO\nKEYS\n~", "art-one art-two"),
    "sections that count on": (
        "ARTICLE I RENT\nSection 1. Sum. ~\nSection 2. Day. ~\n"
        "ARTICLE II KEYS\nSection 3. Loss. ~\nSection 4. Copy. ~",
        "art-i sec-1:2 sec-2:2 art-ii sec-3:2 sec-4:2",
    ),
    "ziffer": ("Ziffer 1 Miete\n^\nZiff. 2 Dauer\n^", "ziffer-1 ziffer-2"),
    "roman": ("I. Rent\n~\nII. Keys\n~\nIII. End\n~", "i ii iii"),
    "letters": ("A. Rent\n~\nB. Keys\n~\nC. End\n~", "a b c"),
    "japanese": ("第１条（賃料）\n借主は支払う。\n第２条（鍵）\n貸主は渡す。", "art-1 art-2"),
    "alone on a line": ("1.\nRent\n. ~\n2\n2.\nKeys\n. ~", "1 2"),
    "alone with no stop": ("1\nRent\n~\n2\nKeys\n~\n3\nEnd\n~", "1 2 3"),
    "one line": ("They agree: 1. Rent. ~2. Keys. ~3. End. ~", "front-matter:0 1 2 3"),
    "one line, weakly marked": ("".join(f"{n}) ~" for n in range(1, 8)), "1 2 3 4 5 6 7"),
    "no parents": ("1.1 Sum. ~\n1.2 Day. ~\n2.1 Loss. ~\n2.1.1 ~", "1.1 1.2 2.1 2.1.1:2"),
    "point zero": ("1.0 Rent\n1.1 ~\n2.0 Keys\n~", "1.0 1.1:2 2.0"),
    "a gap": ("1. Rent\n~\n2. Keys\n~\n4. End\n~", "1 2 4"),
    "an extract": ("§ 7 Miete\n^\n§ 8 Dauer\n^", "§7 §8"),
    "a number used twice": ("1. Rent\n~\n2. Keys\n~\n2. Boats\n~\n3. End\n~", "1 2 2-2 3"),
    "a typing slip": ("1. Rent\n~\n2. Keys\n~\n20. End\n~\n21. Law\n~", "1 2 20 21"),
    "one clause": ("Lease\n\n1. Rent\n~", "front-matter:0 1"),
    "contents": (
        "Contents\n1. Rent .... 1\n2. Keys .... 2\n3. End .... 2\nExhibit A Plan\n\n"
        "1. Rent\n~\n2. Keys\n~\n3. End\n~\n\nExhibit A\nPlan\n~",
        "front-matter:0 1 2 3 anlage-a:0",
    ),
    "short contents": ("Inhalt\n§ 1 Miete\n§ 2 Dauer\n\n§ 1 Miete\n^\n§ 2 Dauer\n^", "front-matter:0 §1 §2"),
    "references": (
        "1. Rent\n~See Section\n2. The rest is in\nSection 3 of the Act.\n2. Keys\n~\nSection 3 applies.",
        "1 2",
    ),
    "statutes": ("§ 1 Miete\n^Es gilt\n§ 2 Abs. 1 des Gesetzes.\n§ 3 BGB gilt.\n§ 2 Dauer\n^", "§1 §2"),
    "dates": (
        "1. Miete\n^Beginn:\n2. Januar 2027\n2. Dauer\n^\n3. März 2028 ist Schluss.\n03.04.2028 Berlin",
        "1 2",
    ),
    "amounts": (
        "1. Rent\n~\n1.500 Euro a month.\n1.5 times the rent.\n2. Keys\n~\n3 Harbour Road\nKiel",
        "1 2",
    ),
    "an inner list": ("1. Rent\n~\n2. Keys\nThese:\n1. Gate\n2. Door\n3. Shed\n4. Boat\n3. End\n~", "1 2 3"),
    "lists in each": ("§ 1 Miete\n1. ^\n2. ^\n3. ^\n4. ^\n§ 2 Dauer\n(1) ^\n(2) ^", "§1 §2"),
    "parties": ("Between\n1. Holt Ltd\n2. Brook LLC\n\n1. Rent\n~\n2. Keys\n~", "front-matter:0 1 2"),
    "page numbers": ("~\n1\nHolt Lease\n~\n2\nHolt Lease\n~\n3\nHolt Lease\n~", "seq-1"),
    "annexes": (
        "Exhibit 10.1\n\n1. Rent\n~\n\nAnlage 1 – Boote\n1. Zahl\n^\n2. Art\n2.1 ^\n\nSchedule 1\n~",
        "front-matter:0 1 anlage-1:0 anlage-1/1:2 anlage-1/2:2 anlage-1/2.1:3 anlage-1-2:0",
    ),
    "an annex mentioned": ("1. Rent\n~It is in\nExhibit A\nhereto.\nExhibit B shows it.\n2. Keys\n~", "1 2"),
    "a banner": ("EXHIBIT A\n\nLEASE\n\n1. Rent\n~\n2. Keys\n~", "front-matter:0 1 2"),
    "typed headings": ("Rent\n~\n\nKeys and Locks\n~\n\nEnd\n~", "seq-1 seq-2 seq-3"),
}


@pytest.mark.parametrize("case", CASES)
def test_outline(case):
    text, expected = CASES[case]
    assert outline(text) == expected


def test_an_inner_list_does_not_lend_its_numbers():
    frozen = freeze_text(CASES["an inner list"][0].replace("~", BODY))
    assert [clause.heading for clause in frozen.clauses] == ["Rent", "Keys", "End"]


@pytest.mark.parametrize(
    ("opening", "number", "heading"),
    [
        ("ARTICLE I\n\nRENT AND COSTS\n\n", "I", "RENT AND COSTS"),
        ("Section 1. Use of the U.S. Flag. ", "1", "Use of the U.S. Flag"),
        ("§ 1 Beginn des neuen Mietverhältnisses\n", "1", "Beginn des neuen Mietverhältnisses"),
        ("1.\nBoat\nStorage\n. ", "1", "Boat Storage"),
        ("1. Keys     ", "1", "Keys"),
        ("1. Governing law: ", "1", "Governing law"),
        ("1. ", "1", None),
    ],
)
def test_number_and_heading(opening, number, heading):
    second = opening.replace("1", "2").replace("E I\n", "E II\n")
    first = freeze_text(f"{opening}{BODY}\n\n{second}{BODY}").clauses[0]
    assert (first.number, first.heading) == (number, heading)


@pytest.mark.parametrize(
    "text", [BODY * 200, (BODY + "\n\n") * 200, "x" * 20_000], ids=["line", "paragraphs", "word"]
)
def test_text_with_no_structure_is_cut_into_passages(text):
    frozen = freeze_text(text)
    assert paths(frozen)[:2] == ["seq-1", "seq-2"]
    assert all(300 < clause.end - clause.start <= 2000 for clause in frozen.clauses[:-1])


PIECES = [
    *(
        "1.",
        "2.",
        "3",
        "1.1",
        "2.1",
        "1a.",
        "(1)",
        "I.",
        "II.",
        "A.",
        "§",
        "§ 2",
        "Article",
        "Section 1",
        "第2条",
    ),
    *("Exhibit A", "ANNEX 1", "Anlage 1-2", "Anlage 1", "Recitals", "Rent", "Keys.", "/s/", BODY, BODY * 9),
    *(" ", "   ", "\n", "\n", "\n\n", "\r\n", "\t"),
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=80), st.sampled_from(["", " ", "\n"]))
def test_clauses_tile_any_text(pieces, between):
    text = between.join(pieces)
    frozen = freeze_text(text, verbatim=True)
    assert frozen.text == text
    assert_tiles(frozen)
