"""An HTML file's characters, and what it declares about them before any is shown."""

import codecs
import re
from typing import Any

import webencodings
from lxml import etree

from labeller.ingest.css import is_for_screen
from labeller.ingest.plain_text import Decoded, decoded

_WRAPPER = re.compile(r"<(?:TYPE|SEQUENCE|FILENAME|DESCRIPTION)>[^<\n]*|</?(?:DOCUMENT|TEXT)>")
_CLOSERS = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)
_STRIKE = re.compile(r"<(?:s|strike)[\s/>]", re.IGNORECASE)
_STRIKE_CLOSER = re.compile(r"</(?:s|strike)\s*>", re.IGNORECASE)
STRIKE_END = "strike-end"
_CHARSET = re.compile(r"(?:charset|encoding)\s*=\s*[\"']?([\w:.-]+)", re.IGNORECASE)
_BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


class Declarations:
    """Receives the parser's events."""

    def __init__(self) -> None:
        self.charset = ""
        self.sheets: list[str] = []
        self.links_a_sheet = False
        self._sheet: list[str] | None = None

    def start(self, tag: str, attributes: Any) -> None:
        if tag == "meta" and not self.charset:
            self.charset = attributes.get("charset", "")
            if attributes.get("http-equiv", "").lower() == "content-type":
                self._find_charset(attributes.get("content", ""))
        elif tag in ("style", "link") and is_for_screen(attributes.get("media", "")):
            self._sheet = [] if tag == "style" else None
            self.links_a_sheet |= "stylesheet" in attributes.get("rel", "").lower()

    def end(self, tag: str) -> None:
        if self._sheet is not None:
            self.sheets.append("".join(self._sheet))
            self._sheet = None

    def data(self, text: str) -> None:
        if self._sheet is not None:
            self._sheet.append(text)

    def comment(self, text: str) -> None:
        # HTML takes XHTML's declaration for a comment.
        if text.startswith("?xml"):
            self._find_charset(text)

    def close(self) -> None:
        pass

    def _find_charset(self, text: str) -> None:
        if not self.charset and (found := _CHARSET.search(text)):
            self.charset = found[1]


def decoded_html(data: bytes, name: str, encoding: str | None) -> Decoded:
    """The parser finds the declaration in the bytes, but does not decode them.

    libxml2 ends a page at the first byte that does not fit, and takes iso-8859-1 at its word where browsers
    read Windows-1252.
    """
    if encoding or data.startswith(_BYTE_ORDER_MARKS):
        return decoded(data, name, encoding)
    declarations = Declarations()
    etree.fromstring(b"<html>" + data[:65536], _parser(declarations, "iso-8859-1"))
    declared = webencodings.lookup(declarations.charset)
    # A declaration that could be read byte by byte is not in UTF-16, whatever it says.
    if declared is None or declared.name.startswith("utf-16"):
        return decoded(data, name, None)
    text = declared.codec_info.decode(data, "replace")[0]
    fits = text.count("\ufffd") <= data.count("\ufffd".encode())
    if not fits:
        trouble = "some of its characters are not, and read as \ufffd"
    elif declared.name != "utf-8" and not data.isascii() and data.decode(errors="ignore").encode() == data:
        trouble = "looks like UTF-8"
    else:
        return Decoded(text)
    return Decoded(text, (f"says that it is {declared.name}, but {trouble}; --encoding names another",))


def unwrapped(source: str) -> str:
    """Without EDGAR's SGML wrapper."""
    if "<TEXT>" in source:
        source = _WRAPPER.sub("", source)
        if not re.search(r"<(?:html|p|div|br)\b", source, re.IGNORECASE):
            return f"<pre>{source}</pre>"
    return source


def with_strike_ends(source: str) -> str | None:
    """With an element at each </s>, or None where the tags do not pair up.

    libxml2 ends <s> at the next paragraph and then ignores </s>. Browsers strike all that lies between.
    """
    marked, count = _STRIKE_CLOSER.subn(rf"\g<0><{STRIKE_END}></{STRIKE_END}>", source)
    return marked if count and count == len(_STRIKE.findall(source)) else None


def parse(source: str, target: object) -> None:
    """Events rather than a tree: libxml2 silently drops whatever a tree would nest too deeply."""
    etree.fromstring(f"<html>{_CLOSERS.sub('', source)}".encode(), _parser(target, "utf-8"))


def _parser(target: Any, encoding: str) -> Any:
    return etree.HTMLParser(target=target, encoding=encoding, huge_tree=True, no_network=True)
