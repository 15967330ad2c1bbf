"""Refusing Markdown that would take the parser minutes, before it has."""

import re
from typing import TYPE_CHECKING

from labeller.core.errors import LabellerError

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_core import StateCore
    from markdown_it.token import Token

MOST_MARKUP = 400_000
_SIGNS = "\n\\`*_~[]<&"
_BLOCK = 4
"""A line, a table's cell or a paragraph takes as long as this many signs."""
_LONG_PARAGRAPH = 50_000
"""The parser copies or searches a paragraph at each sign, which at this length doubles the sign's cost."""


def parse_markdown(parser: "MarkdownIt", source: str, name: str) -> list["Token"]:
    def check(markup: float) -> None:
        if markup > MOST_MARKUP:
            raise LabellerError(f"{name}: has too much Markdown markup; split it or save a simpler copy")

    def check_paragraphs(state: "StateCore") -> None:
        deepest = parser.options["maxNesting"]
        check(sum(_markup(token.content, deepest) for token in state.tokens if token.type == "inline"))

    check(_BLOCK * (source.count("\n") + source.count("|")) + source.count(">"))
    parser.core.ruler.after("block", "limits", check_paragraphs)
    return parser.parse(source)


def _markup(paragraph: str, deepest: int) -> float:
    """A bracket is tried as a link once for each bracket that is open around it."""
    signs, depth = sum(map(paragraph.count, _SIGNS)), 0
    for bracket in re.findall(r"[][]", paragraph):
        depth = max(0, depth + (1 if bracket == "[" else -1))
        signs += min(depth, deepest)
    return _BLOCK + signs * (1 + len(paragraph) / _LONG_PARAGRAPH)
