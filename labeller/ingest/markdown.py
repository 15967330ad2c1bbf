"""Markdown is read as it is shown, by way of HTML."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block.table import escapedSplit
from markdown_it.token import Token

from labeller.core.markdown_limits import parse_markdown
from labeller.ingest import limits
from labeller.ingest.file_text import FileText
from labeller.ingest.html import read_html

# A placeholder such as <Tenant name> is part of the contract, though CommonMark takes it for a tag.
_NOT_A_TAG = re.compile(
    r"<(?!/?(?:a|b|i|u|s|p|br|hr|em|strong|span|div|sup|sub|ins|del|mark|small|font|center|img|label|input|code"
    r"|pre|h[1-6]|[oud]l|li|d[td]|table|thead|tbody|t[rdh]|details|summary|blockquote|script|style"
    r"|tfoot|caption|colgroup|col|textarea)[\s/>]"
    r"|(?-i:/?(?:strike|select|option)(?:>|\s(?:selected|multiple|[\w-]+=)))"
    r"|!--|[^\s<>]{1,200}[:@])(?=/?[a-z])",
    re.IGNORECASE,
)
# CommonMark would take a note for a link's address, and drop it.
_NOTE = re.compile(r"\[\^([\w-]{1,40})\]")
_TASK = re.compile(r"\[([ xX])\](?=\s)")


def read_markdown(source: str, name: str, notices: tuple[str, ...] = ()) -> FileText:
    limits.check(name, source.count("["), limits.BRACKETS, "square brackets")
    parser = MarkdownIt("commonmark", {"maxNesting": limits.NESTING}).enable(["table", "strikethrough"])
    # Contracts indent their clauses, and do not mean code by it.
    parser.disable("code")
    source = _NOTE.sub(r"\\[\1\\]", _NOT_A_TAG.sub("&lt;", source))
    tokens = parse_markdown(parser, source, name)
    _tick_tasks(tokens)
    notices += _cut_rows(tokens, source.split("\n"))
    typed: dict[int, int] = {}
    for token in tokens:
        # markdown-it would leave out whatever lies deeper, and say nothing.
        limits.check(name, token.level + 2, limits.NESTING, "quotes or lists inside one another")
        if token.type == "ordered_list_open":
            typed[token.level + 1] = -1
        elif token.type == "list_item_open" and token.info:
            token.attrSet("data-stop", token.markup)
            # Cross-references use the numbers as typed, unless every item is typed as 1.
            if int(token.info) > typed[token.level]:
                typed[token.level] = int(token.info)
                token.attrSet("value", token.info)
    return read_html(parser.renderer.render(tokens, parser.options, {}), name, notices)


def _tick_tasks(tokens: list[Token]) -> None:
    for item, inline in zip(tokens, tokens[2:], strict=False):
        if item.type == "list_item_open" and inline.children and (task := _TASK.match(inline.content)):
            first = inline.children[0]
            if first.content.startswith(task[0]):
                first.content = ("☐" if task[1] == " " else "☒") + first.content[3:]
                if not item.info:
                    item.attrSet("style", "list-style: none")


def _cut_rows(tokens: list[Token], lines: list[str]) -> tuple[str, ...]:
    """Markdown shows no more cells in a row than the header has."""
    width, cut = 0, []
    for token in tokens:
        width = 0 if token.type == "table_open" else width + (token.type == "th_open")
        if token.type == "tr_open" and token.map and width:
            cells = escapedSplit(lines[token.map[0]].lstrip("> \t").removeprefix("|"))
            if any(cell.strip() for cell in cells[width:]):
                cut.append(token.map[0] + 1)
    if not cut:
        return ()
    return (
        f"cells beyond a table's header are left out, first on line {cut[0]}; give the header more cells",
    )
