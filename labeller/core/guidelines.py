"""Guidelines: Markdown whose numbered headings, bold numbered lead-ins and field headings are rules."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from labeller.core.errors import LabellerError, suggestion
from labeller.core.exact_json import digest
from labeller.core.markdown_limits import parse_markdown
from labeller.core.schema import Field

if TYPE_CHECKING:
    from markdown_it.token import Token

# 4, 4.9, 4.9a, A.1 or R3. A year is too long, and V1.0 is a version.
_ID = r"(?:[A-UW-Z][.-]?)?\d{1,3}(?:\.\d{1,3}){0,5}[a-z]?"
_WORD = r"(?:§|(?i:rule|section|regel))"
_NUMBERED = re.compile(rf"(?P<word>{_WORD} ?)?(?P<id>{_ID})(?:(?P<stop>[.):])(?!\d)|(?= |$))")
_REFERENCE = re.compile(rf"(?:§|\b(?i:see|rules?|sections?|regel)) ?({_ID}(?:(?:,| and| or) {_ID})*)\b")
_VERSION = re.compile(r"\b(?:v|version:? ?v?)(\d+(?:\.\d+)*)\b", re.IGNORECASE)
_UNSEEN_HTML = re.compile(r"\s*<(?:!--|/?a\b)")
_AFTER_LEAD_IN = re.compile(r"^ ?(?:[.:→–—-] )*")
# Markdown reads an underlined "4. Dates" as a list, but its writer meant a heading.
_UNDERLINED = re.compile(r"((?:\A|\n\r?\n)\d{1,3})(?=[.)] [^\n]*\n(?:={3,}|-{3,}) *\r?$)", re.MULTILINE)
# Lead-ins rank below the six levels of heading.
_LEAD_IN, _LIST_ITEM = 7, 8


@dataclass(frozen=True)
class Rule:
    id: str
    title: str
    text: str
    """Plain words, with one line for each paragraph or list item."""
    line: int


class _Block(NamedTuple):
    """A heading (level 1 to 6), a numbered lead-in or, at level 0, text."""

    level: int
    text: str
    line: int
    listed: str = ""
    """The number and bold first words of an item such as "4. **Dates** Keep…"."""


@dataclass(frozen=True)
class Guidelines:
    """Parsed on first use, since most commands need only the hash."""

    text: str
    field_names: tuple[str, ...]

    @cached_property
    def hash(self) -> str:
        return digest(self.text)

    @cached_property
    def title(self) -> str:
        """The opening heading, unless that is already a rule."""
        first = next((block for block in self._blocks if block.level), None)
        return first.text if first and all(rule.line != first.line for rule in self._found) else ""

    @property
    def version(self) -> str | None:
        return self._stated_version[0] if self._stated_version else None

    def with_version(self, text: str, version: str) -> str:
        """`text` starts as these guidelines do."""
        assert self._stated_version
        stated, line = self._stated_version
        lines = text.split("\n")
        rest = re.sub(
            rf"(?<![\d.]){re.escape(stated)}(?!\.?\d)", version, "\n".join(lines[line - 1 :]), count=1
        )
        return "\n".join([*lines[: line - 1], rest])

    @cached_property
    def _stated_version(self) -> tuple[str, int] | None:
        """With its line: above the first rule, or else on a line of its own."""
        first_rule = self._found[0].line if self._found else float("inf")
        for block in self._blocks:
            if found := (_VERSION.search if block.line < first_rule else _VERSION.fullmatch)(block.text):
                return found[1], block.line
        return None

    @cached_property
    def rules(self) -> dict[str, Rule]:
        first: dict[str, Rule] = {}
        for rule in self._found:
            first.setdefault(_key(rule.id), rule)
        return {rule.id: rule for rule in first.values()}

    @cached_property
    def warnings(self) -> tuple[str, ...]:
        return tuple(
            f"line {rule.line}: rule {rule.id} is already on line {first.line}, which is the one cited; "
            "give each rule its own id"
            for rule in self._found
            if (first := self._citable[_key(rule.id)]) is not rule
        )

    def rule(self, id: str) -> Rule:
        if found := self._citable.get(_key(id)):
            return found
        raise LabellerError(f"the guidelines have no rule {id!r}; {suggestion(_key(id), list(self.rules))}")

    def governing(self, field: Field) -> list[Rule]:
        """The rules to offer for a field, the most direct first."""
        # A key of an object is named by its path, and the rules of the object govern it too.
        names = tuple(dict.fromkeys((field.name, *field.was, *reversed(field.name.split(".")))))
        own = self._existing(names)
        lists = [listed for rule in own for listed in _REFERENCE.findall(rule.text)]
        referred = self._existing(re.findall(_ID, " ".join(lists)))
        # A key's own name, such as "tenant", is often an ordinary word.
        telling = (field.name, *field.was, field.name.partition(".")[0])
        mention = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, telling))})(?!\w)")
        mentioning = [rule for rule in self.rules.values() if mention.search(f"{rule.title}\n{rule.text}")]
        return list(dict.fromkeys([*self._existing(field.rules), *own, *referred, *mentioning]))

    def _existing(self, ids: Iterable[str]) -> list[Rule]:
        return [rule for id in ids if (rule := self._citable.get(_key(id)))]

    @cached_property
    def _blocks(self) -> list[_Block]:
        return list(_read_blocks(self.text))

    @cached_property
    def _found(self) -> list[Rule]:
        """Every rule in order, repeated ids included."""
        found: list[tuple[str, str, list[str], int]] = []
        enclosing: list[tuple[int, list[str]]] = []
        for level, text, line, listed in self._blocks:
            lines: list[str] = []
            # Inside another rule, a numbered list is that rule's steps.
            if listed and (not enclosing or enclosing[-1][0] == _LIST_ITEM):
                level, text, lines = _LIST_ITEM, listed, [_AFTER_LEAD_IN.sub("", text.removeprefix(listed))]
            while level and enclosing and enclosing[-1][0] >= level:
                enclosing.pop()
            if level and (head := self._id_and_title(text)):
                found.append((*head, lines, line))
                enclosing.append((level, lines))
            elif enclosing and text:
                enclosing[-1][1].append(text)
        return [Rule(id, title, "\n".join(lines).strip(), line) for id, title, lines, line in found]

    @cached_property
    def _citable(self) -> dict[str, Rule]:
        """Rules by id, and numbered rules also by the field that their title starts with."""
        citable = {_key(id): rule for id, rule in self.rules.items()}
        # "3.1 term" is the field's rule, even below "2.4 Term against survival".
        for rule in sorted(self.rules.values(), key=lambda rule: len(re.split("[(:]", rule.title)[0])):
            if name := self._field_named(rule.title):
                citable.setdefault(_key(name), rule)
        return citable

    @cached_property
    def _fields_by_key(self) -> dict[str, str]:
        return {_key(name): name for name in self.field_names}

    def _id_and_title(self, heading: str) -> tuple[str, str] | None:
        if numbered := _NUMBERED.match(heading):
            return numbered["id"], heading[numbered.end() :].lstrip(" :→–—-").rstrip(" .:")
        name = self._field_named(heading)
        return (name, heading) if name else None

    def _field_named(self, title: str) -> str | None:
        """The longest field name that the title starts with."""
        ends = [word.end() for word in re.finditer(r"\w+", title[:200])]
        names = (self._fields_by_key.get(_key(title[:end])) for end in reversed(ends))
        return next(filter(None, names), None)


def check_guidelines(markdown: str) -> None:
    """Rules are read only when asked for, which is too late to refuse a version that is kept for good."""
    list(_read_blocks(markdown))


def parse_guidelines(markdown: str, field_names: Iterable[str]) -> Guidelines:
    """Include the fields' earlier names, so that a heading which still uses one stays a rule."""
    return Guidelines(markdown, tuple(field_names))


def _key(id: str) -> str:
    """An id without the differences in how people type it."""
    id = " ".join(id.split())
    if numbered := _NUMBERED.fullmatch(id) or _NUMBERED.fullmatch(id.upper()):
        id = numbered["id"]
    return id.casefold().strip("§ .").replace(" ", "_")


def _read_blocks(markdown: str) -> Iterator[_Block]:
    from markdown_it import MarkdownIt

    markdown = _UNDERLINED.sub(r"\1\\", markdown.removeprefix("\ufeff"))
    tokens = parse_markdown(MarkdownIt("commonmark").enable("table"), markdown, "guidelines.md")
    marker = ""
    cells: list[str] = []
    for index, token in enumerate(tokens):
        line = token.map[0] + 1 if token.map else 0
        if token.type == "list_item_open":
            marker = f"{token.info}{token.markup} " if token.info else "- "
        elif token.type in ("fence", "code_block", "html_block"):
            if token.type != "html_block" or not _UNSEEN_HTML.match(token.content):
                yield _Block(0, token.content.rstrip(), line)
        elif token.type == "inline":
            opener, parts = tokens[index - 1], token.children or []
            if opener.type == "heading_open":
                yield _Block(int(opener.tag[1]), _plain(parts), line)
            elif opener.type == "paragraph_open":
                yield from _paragraph(parts, marker, line)
            else:
                cells.append(_plain(parts))
                if tokens[index + 2].type == "tr_close":
                    yield _Block(0, " | ".join(cells), line)
                    cells = []
            marker = ""


def _paragraph(parts: list["Token"], marker: str, line: int) -> Iterator[_Block]:
    """A paragraph's text and lead-ins. Lead-ins often follow each other without an empty line."""
    pending: list[Token] = []
    start, starts_line, after_lead_in = line, True, False

    def text() -> _Block:
        words = _plain(pending)
        if after_lead_in:
            return _Block(0, _AFTER_LEAD_IN.sub("", words), start)
        first = next((run for run in _runs(pending) if _plain(run)), None)
        listed = marker + _plain(first) if first and first[0].tag == "strong" and marker[:1].isdigit() else ""
        return _Block(0, words and marker + words, start, listed)

    for run in _runs(parts):
        if starts_line and run[0].type == "strong_open" and (lead := _lead_in(run)):
            yield text()
            yield _Block(_LEAD_IN, lead, line)
            pending, start, after_lead_in = [], line, True
        else:
            pending += run
        for part in run:
            breaks = part.type.endswith("break")
            line += breaks
            starts_line = breaks or (starts_line and not part.content)
    yield text()


def _runs(parts: list["Token"]) -> Iterator[list["Token"]]:
    """Each bold stretch whole, and every other part by itself."""
    run: list[Token] = []
    depth = 0
    for part in parts:
        run.append(part)
        depth += part.nesting if part.tag == "strong" else 0
        if not depth:
            yield run
            run = []


def _lead_in(run: list["Token"]) -> str | None:
    """Bold words such as "4.9 Signatory", "Rule 7" or "7. Dates", but not "12 months" or "1.5 times"."""
    bold = _plain(run)
    numbered = _NUMBERED.match(bold)
    if not numbered:
        return None
    first_word = bold[numbered.end() :].lstrip().partition(" ")[0]
    prose = first_word.isalpha() and first_word.islower() and all(p.type != "code_inline" for p in run)
    return bold if numbered["word"] or numbered["stop"] or not (numbered["id"].isdigit() or prose) else None


def _plain(parts: list["Token"]) -> str:
    seen = (part for part in parts if part.type != "html_inline" or not _UNSEEN_HTML.match(part.content))
    return " ".join("".join(" " if part.type.endswith("break") else part.content for part in seen).split())
