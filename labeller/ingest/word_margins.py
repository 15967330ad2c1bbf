"""Headers and footers, each once and without its page number. A letterhead may be all that names a party."""

import re
from bisect import bisect_left
from typing import Any

from labeller.ingest.file_text import PAGE_NUMBER, Paragraph, tidy
from labeller.ingest.outline_words import PAGE_LINK, PAGE_WORD
from labeller.ingest.word_blocks import BlockReader, Section
from labeller.ingest.word_package import Package
from labeller.ingest.word_runs import PAGE_FIELD
from labeller.ingest.word_xml import W, is_on, setting

_LINK = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
_PAGE = re.compile(
    rf"[-–—|\[( ]{{0,3}}(?:\b{PAGE_WORD} ?|\b[A-Z]-)?{PAGE_FIELD}"
    rf"(?: ?(?:/|{PAGE_LINK}) ?(?:{PAGE_FIELD}|\d{{1,4}}))?(?: ?[-–—|\])])?",
    re.IGNORECASE,
)


def with_margins(sections: list[Section], package: Package, reader: BlockReader) -> list[Paragraph]:
    """The header of a section's first page opens it. The others follow the body, and so split no sentence."""
    body = sorted(paragraph.text.casefold() for section in sections for paragraph in section.paragraphs)
    facing_pages = is_on(setting(package.part("settings"), "evenAndOddHeaders"))
    paragraphs: list[Paragraph] = []
    last: list[Paragraph] = []
    links: dict[tuple[str, str], str] = {}
    read: set[str] = set()
    kept: set[str] = set()
    for section in sections:
        # A section takes over whatever it does not set.
        links |= _links(section.properties)
        opening = "first" if is_on(setting(section.properties, "titlePg")) else "default"
        new_page = not paragraphs or setting(section.properties, "type") not in ("continuous", "nextColumn")
        for (margin, pages), link in sorted(links.items(), key=lambda item: item[0][1] != opening):
            if link in read or not (pages in (opening, "default") or (pages == "even" and facing_pages)):
                continue
            read.add(link)
            on_top = margin == "header" and pages == opening and new_page
            for line in _lines(reader.margin(package.linked(link))):
                if line not in kept and not _opens_any(line.casefold(), body):
                    kept.add(line)
                    (paragraphs if on_top else last).append(Paragraph(line))
        paragraphs += section.paragraphs
    return paragraphs + last


def _links(properties: Any) -> dict[tuple[str, str], str]:
    return {
        (margin, reference.get(W + "type", "default")): reference.get(_LINK, "")
        for margin in ("header", "footer")
        for reference in (() if properties is None else properties.iterchildren(f"{W}{margin}Reference"))
    }


def _lines(paragraphs: list[Paragraph]) -> list[str]:
    lines = (tidy(_PAGE.sub(" ", paragraph.text)) for paragraph in paragraphs)
    return [line for line in lines if any(map(str.isalnum, line)) and not PAGE_NUMBER.fullmatch(line)]


def _opens_any(line: str, ordered: list[str]) -> bool:
    """A margin that repeats "Exhibit A" would open a second exhibit."""
    index = bisect_left(ordered, line)
    following = ordered[index] if index < len(ordered) else ""
    return following.startswith(line) and not following[len(line) : len(line) + 1].isalnum()
