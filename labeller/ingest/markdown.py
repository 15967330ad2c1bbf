"""Markdown is read as it is shown, by way of HTML."""

import re

from markdown_it import MarkdownIt

from labeller.ingest import limits
from labeller.ingest.html import read_html
from labeller.ingest.layout import Layout

# A placeholder such as <Tenant name> is part of the contract, though CommonMark takes it for a tag.
_NOT_A_TAG = re.compile(
    r"<(?!/?(?:a|b|i|u|s|p|br|hr|em|strong|span|div|sup|sub|ins|del|mark|small|font|center|img|label|input|code"
    r"|pre|h[1-6]|[oud]l|li|d[td]|table|thead|tbody|t[rdh]|details|summary|blockquote|script|style)[\s/>]"
    r"|!--|[^\s<>]{1,200}[:@])(?=/?[a-z])",
    re.IGNORECASE,
)


def read_markdown(source: str, name: str) -> Layout:
    parser = MarkdownIt("commonmark", {"maxNesting": limits.NESTING}).enable(["table", "strikethrough"])
    # Contracts indent their clauses, and do not mean code by it.
    parser.disable("code")
    return read_html(parser.render(_NOT_A_TAG.sub("&lt;", source)), name)
