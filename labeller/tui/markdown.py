"""Markdown as paragraphs of a page. Rich renders each one when it first comes into view."""

from functools import cache
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode
from rich.console import Console
from rich.markdown import Markdown
from rich.segment import Segment
from rich.style import Style
from rich.theme import Theme

from labeller.core.plain_text import visible_lines
from labeller.tui.lines import Line

_STYLE_NAMES = {
    **{f"h{level}": "key" for level in range(1, 7)},
    "strong": "strong",
    "em": "italic",
    "s": "struck",
    "code": "accent",
    "link_url": "dim",
    "block_quote": "dim",
    "item.bullet": "dim",
    "item.number": "dim",
    "hr": "border",
    "table.border": "border",
    "table.header": "strong",
}


@cache
def _console() -> Console:
    """Its styles carry only our names for them, so no colour or link of Rich's reaches the screen."""
    styles = {f"markdown.{element}": Style(meta={"name": name}) for element, name in _STYLE_NAMES.items()}
    return Console(theme=Theme(styles), legacy_windows=False)


class MarkdownParagraph(NamedTuple):
    tokens: list[Token]
    line_number: int
    spaced: bool
    """Whether a blank row follows it."""

    @property
    def text(self) -> str:
        pieces = (piece for token in self.tokens for piece in (*(token.children or [token]), None))
        return " ".join(
            "".join(" " if p is None or p.type.endswith("break") else p.content for p in pieces).split()
        )

    def rows(self, width: int) -> list[Line]:
        markdown = Markdown("", hyperlinks=False, justify="left")
        markdown.parsed = self.tokens
        rendered = _console().render_lines(markdown, _console().options.update_width(width), pad=False)
        rows = [[(segment.text, _style_name(segment)) for segment in row] for row in rendered]
        filled = [y for y, row in enumerate(rows) if any(text.strip() for text, _ in row)] or [0]
        rows = rows[filled[0] : filled[-1] + 1]
        return [*rows, []] if self.spaced or not rows else rows


def _style_name(segment: Segment) -> str:
    return str(segment.style.meta.get("name", "")) if segment.style else ""


def markdown_paragraphs(text: str) -> list[MarkdownParagraph]:
    # Rich's own parser would take "<Tenant>" for HTML, and drop it.
    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    paragraphs = []
    for block in SyntaxTreeNode(parser.parse(visible_lines(text))).children:
        tokens = block.to_tokens()
        if block.type == "bullet_list":
            # A changelog's list can have thousands of items.
            paragraphs += [
                MarkdownParagraph(
                    [tokens[0], *item.to_tokens(), tokens[-1]], _line_number(item), item is block.children[-1]
                )
                for item in block.children
            ]
        else:
            paragraphs.append(MarkdownParagraph(tokens, _line_number(block), block.type != "heading"))
    return paragraphs


def _line_number(node: SyntaxTreeNode) -> int:
    return node.map[0] + 1 if node.map else 0
