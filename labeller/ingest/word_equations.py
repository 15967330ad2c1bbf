"""Word's equations, written out on one line."""

import re
from collections.abc import Iterator
from typing import Any

M = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_TERM = re.compile(r"[\w.,%$€£]*")
_SCRIPTS = {M + "sub": "_", M + "sup": "^", M + "lim": "_"}
_SEPARATORS = {M + "eqArr": "; ", M + "m": "; ", M + "mr": ", "}
STRUCTURES = frozenset(M + tag for tag in ("f", "d", "rad", "nary", "func")) | {*_SCRIPTS, *_SEPARATORS}


def written_out(element: Any) -> Iterator[Any]:
    """One of STRUCTURES as signs, which are strings, and the elements that stand between them."""
    tag = element.tag
    if tag == M + "f":
        yield from _term(element.find(M + "num"))
        yield "/"
        yield from _term(element.find(M + "den"))
    elif tag in _SCRIPTS:
        if _text(element):
            yield _SCRIPTS[tag]
            yield from _term(element)
    elif tag == M + "d":
        yield _sign(element, "begChr", "(")
        yield from _joined(element.findall(M + "e"), _sign(element, "sepChr", "|"))
        yield _sign(element, "endChr", ")")
    elif tag == M + "rad":
        degree = _text(element.find(M + "deg"))
        yield {"": "√", "2": "√", "3": "∛", "4": "∜"}.get(degree, f"({degree})√")
        yield from _term(element.find(M + "e"))
    elif tag == M + "nary":
        yield _sign(element, "chr", "∫")
        yield from element.iterchildren(M + "sub", M + "sup")
        yield " "
        yield from element.findall(M + "e")
    elif tag == M + "func":
        yield from _joined(element.iterchildren(M + "fName", M + "e"), " ")
    else:
        yield from _joined(element.iterchildren(M + "e", M + "mr"), _SEPARATORS[tag])


def _text(element: Any) -> str:
    return "" if element is None else "".join(text.text or "" for text in element.iter(M + "t"))


def _term(element: Any) -> list[Any]:
    if element is None:
        return []
    simple = _TERM.fullmatch(_text(element)) and element.find(f".//{M}f") is None
    bracketed = [child.tag for child in element if child.tag != M + "ctrlPr"] == [M + "d"]
    return list(element) if simple or bracketed else ["(", *element, ")"]


def _sign(element: Any, name: str, usual: str) -> str:
    sign = element.find(f"{element.tag}Pr/{M}{name}")
    return usual if sign is None else str(sign.get(M + "val", ""))


def _joined(elements: Any, separator: str) -> list[Any]:
    return [piece for element in elements for piece in (separator, element)][1:]
