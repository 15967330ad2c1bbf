"""Numbers as they are written, in any language: where each ends, and its sign and point."""

import unicodedata
from functools import lru_cache

from labeller.core.scanning.folding import Place, is_whole
from labeller.core.values.spelling import even, lazy

_REACH = 60
"""How far from an edge a number or word that it cuts may run."""
_FRACTION_SIGNS = "¼-¾⅐-⅞"
_HAN_NUMERALS = "〇零一二三四五六七八九十百千万萬億亿兆"

_written = lazy(
    r"(?:(?<![^\s(\[=:])[-+±][$€£¥₹]?)?(?:(?<![\w.])\.)?"
    r"(?:\d{1,3}(?: \d{3})+(?!\d|,\d{3})|\d+)(?:[.,'/⁄．，]\d+)*"
    rf"(?:[ -]\d{{1,2}}[/⁄]\d{{1,3}}(?![\d/])| ?[{_FRACTION_SIGNS}])?"
    rf"(?:[{_HAN_NUMERALS}][\d{_HAN_NUMERALS}]*)?|[{_HAN_NUMERALS}][\d{_HAN_NUMERALS}]+"
)
_fraction_sign = lazy(rf"(?<=\d)(?=[{_FRACTION_SIGNS}])")
_SHARE = r"[\d.,/ ]{1,20}(?:%|‰|per ?cent|bps?\b|basis)"
# A dash also joins and separates, so one that stands apart is a minus only before a rate, outside a range.
_sign = lazy(
    rf"(?P<sign>(?<![^ (\[=:])-(?=[$€£¥₹]?\.?\d)|(?<![\d%])(?<![\d%] )- ?(?=\.?\d)(?={_SHARE})"
    r"|[+±] ?(?=[$€£¥₹]?\.?\d))(?P<currency>[$€£¥₹]?)"
)
_leading_point = lazy(r"(?<![\w.)])\.(?=\d)")
NUMBER = r"[−+±]?(?:(?<![\d/])\d+/\d+(?![\d/]|[.,]\d)|\d+(?:[.,]\d+)*)"
"""A pattern for one number of a text that has been through `with_plain_numbers`."""
_number = lazy(NUMBER)
_thousands = lazy(r",(?=\d{3}(?!\d))")


def whole_place(text: str, start: int, end: int) -> Place:
    """A place, widened over any number or word that it cuts."""
    return _around(text, start)[0], _around(text, end)[1]


def _around(text: str, edge: int) -> Place:
    first, last = max(0, edge - _REACH), min(len(text), edge + _REACH)
    start = end = edge
    # A tab parts the cells of a table, and so never groups digits.
    for found in _written().finditer(even(text[first:last].replace("\t", "\n"))):
        if first + found.start() < edge < first + found.end():
            start, end = first + found.start(), first + found.end()
    while start > first and not is_whole(text, start, 0):
        start -= 1
    while end < last and not is_whole(text, 0, end):
        end += 1
    return start, end


def with_plain_numbers(text: str) -> str:
    """In lower case, with each sign joined to its digits, "−" for a minus and a 0 before a bare point."""
    text = unicodedata.normalize("NFKC", _fraction_sign().sub(" ", even(text))).casefold()
    text = _leading_point().sub("0.", " ".join(text.replace("⁄", "/").split()))
    text = _sign().sub(lambda found: f"{found['currency']} {found['sign'].strip().replace('-', '−')}", text)
    return text.strip().removeprefix("+")


@lru_cache(maxsize=4096)
def numbers_in(text: str) -> frozenset[str]:
    """With their signs and points, and without the commas between thousands."""
    if not any(map(str.isnumeric, text)):
        return frozenset()
    return frozenset(_thousands().sub("", number) for number in _number().findall(with_plain_numbers(text)))


def differ_in_sign_or_point(one: str, other: str) -> bool:
    """Whether each has a number that the other writes with the same digits, and another sign or point."""
    ours, theirs = numbers_in(one), numbers_in(other)
    return not set(map(_digits, ours - theirs)).isdisjoint(map(_digits, theirs - ours))


def _digits(number: str) -> str:
    return "".join(filter(str.isdecimal, number)).lstrip("0")
