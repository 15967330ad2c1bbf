"""Markdown is read as it is shown, by way of HTML."""

import re

from markdown_it import MarkdownIt

from labeller.core.markdown_limits import parse_markdown
from labeller.ingest import limits
from labeller.ingest.file_text import FileText
from labeller.ingest.html import read_html

# A placeholder such as <Tenant name> is part of the contract, though CommonMark takes it for a tag.
_NOT_A_TAG = re.compile(
    r"<(?!/?(?:a|b|i|u|s|p|br|hr|em|strong|span|div|sup|sub|ins|del|mark|small|font|center|img|label|input|code"
    r"|pre|h[1-6]|[oud]l|li|d[td]|table|thead|tbody|t[rdh]|details|summary|blockquote|script|style)[\s/>]"
    r"|!--|[^\s<>]{1,200}[:@])(?=/?[a-z])",
    re.IGNORECASE,
)


def read_markdown(source: str, name: str) -> FileText:
    limits.check(name, source.count("["), limits.BRACKETS, "square brackets")
    parser = MarkdownIt("commonmark", {"maxNesting": limits.NESTING}).enable(["table", "strikethrough"])
    # Contracts indent their clauses, and do not mean code by it.
    parser.disable("code")
    tokens = parse_markdown(parser, _NOT_A_TAG.sub("&lt;", source), name)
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
    return read_html(parser.renderer.render(tokens, parser.options, {}), name)
