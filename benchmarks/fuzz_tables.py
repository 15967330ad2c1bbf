"""Documents with tables, and workbooks, damaged inside their containers."""

import datetime
from collections.abc import Callable
from pathlib import Path
from random import Random

from benchmarks.fuzz_damage import damaged, damaged_markup, with_damaged_part
from tests.formats.test_fuzz import read_every_way
from tests.formats.test_tables import saved_workbook
from tests.ingest.files import assert_tiles, paragraph, pdf, read, word

_ROWS = [["Year", "From", "Rent"], ["1", "1 May 2031", "$950.00"], ["2", "1 May 2032", "$1,000.00"]]
_ROWS += [["3", "", "$1,050.00"], ["Total", "", "$3,000.00"]]
_HTML = b"""<h1>1. Rent</h1><table><caption>Steps</caption><thead><tr><th rowspan="2">Year</th>
<th colspan="2">Rent</th></tr><tr><th>Month</th><th style="display:none">Year</th></tr></thead><tbody><tr>
<td>1</td><td><del>$900</del><ins>$950</ins></td><td><ol start="3"><li>a</li></ol></td></tr><tr><td>2</td>
<td colspan="2"><table><tr><td>$</td><td>1,000<sup>1</sup></td></tr></table></td></tr></tbody></table>"""
_MARKDOWN = b"# 1. Rent\n\n| Year | Rent |\n|:--|--:|\n| 1 | ~~$900~~ $950 |\n| 2 | a \\| b |\n| 3 |\n"


def _cell(content: str, properties: str = "") -> str:
    return f"<w:tc><w:tcPr>{properties}</w:tcPr>{content}</w:tc>"


def _word_table() -> bytes:
    plain = "".join(f"<w:tr>{''.join(_cell(paragraph(text)) for text in row)}</w:tr>" for row in _ROWS)
    struck = paragraph('<w:del w:id="1"><w:r><w:delText>900</w:delText></w:r></w:del>')
    merged = [
        '<w:trPr><w:tblHeader w:val="1"/></w:trPr>'
        + _cell(paragraph("Term"), '<w:vMerge w:val="restart"/>')
        + _cell(paragraph("Sums"), '<w:gridSpan w:val="2"/>'),
        _cell(struck, "<w:vMerge/>") + _cell(f"<w:tbl>{plain}</w:tbl>"),
        '<w:trPr><w:gridBefore w:val="1"/></w:trPr>' + _cell(struck),
    ]
    rows = "".join(f"<w:tr>{row}</w:tr>" for row in merged)
    return word(f"{paragraph('1. Rent')}<w:tbl>{rows}{plain}</w:tbl>")


def _pdf_table(chance: Random) -> bytes:
    """Over two pages, with some cells and rules out of place."""

    def near(place: int) -> int:
        return place + (chance.choice([-900, -60, -7, 3, 11, 60, 9000]) if chance.random() < 0.08 else 0)

    def page() -> list[tuple[int, int, str]]:
        return [
            (near(72 + 140 * x), near(700 - 20 * y), text * chance.choice([0, 5, *[1] * 20]))
            for y, row in enumerate(_ROWS)
            for x, text in enumerate(row)
        ]

    rules = [f"{near(66)} {near(714 - 20 * y)} m {near(486)} {714 - 20 * y} l S" for y in range(6)]
    rules += [f"{near(66 + 140 * x)} {near(614)} 0.5 {near(100)} re f" for x in range(4)]
    return pdf([page(), page()], transform="\n".join(rules[: chance.choice([0, 6, 10])]))


def document_table(folder: Path) -> Callable[[Random], None]:
    sound = _word_table()
    makers: dict[str, Callable[[Random], bytes]] = {
        "a.docx": lambda chance: with_damaged_part(sound, "word/document.xml", chance),
        "a.html": lambda chance: damaged_markup(_HTML, chance),
        "a.md": lambda chance: damaged(_MARKDOWN, chance),
        "a.pdf": _pdf_table,
    }

    def round(chance: Random) -> None:
        name = chance.choice(list(makers))
        assert_tiles(read(folder, name, makers[name](chance)).frozen)

    return round


def workbook(folder: Path) -> Callable[[Random], None]:
    row = ["a", datetime.datetime(2024, 3, 4), "=1+1", 0.125, 2500.5]
    formats = [("B4", "mmm yyyy"), ("D4", "0.0%"), ("E4", '"$"#,##0.00,"k";[Red](0)')]
    sound = saved_workbook(path := folder / "g.xlsx", row, formats).read_bytes()
    parts = ["xl/worksheets/sheet2.xml"] * 3 + ["xl/styles.xml", "xl/workbook.xml"]

    def round(chance: Random) -> None:
        path.write_bytes(with_damaged_part(sound, chance.choice(parts), chance))
        read_every_way(path)

    return round
