"""Postal addresses: finding a given one by its parts, and listing those that a text holds."""

from collections.abc import Iterator
from itertools import islice

from labeller.core.languages import vocabulary
from labeller.core.scanning.folding import Folded, Place
from labeller.core.scanning.phrases import find_phrase
from labeller.core.values.spelling import any_of, lazy, matches

_WORDS = vocabulary()
_STREETS = (
    "street=st avenue=ave boulevard=blvd road=rd drive=dr lane=ln court=ct circle=cir highway=hwy "
    "parkway=pkwy place=pl square=sq expressway=expy freeway=fwy terrace=ter turnpike=tpke trail=trl"
)
_OTHERS = (
    "suite=ste suites=ste floor=fl building=bldg north=n south=s east=e west=w northwest=nw northeast=ne "
    "southwest=sw southeast=se"
)
_STATES = (
    "alabama=al alaska=ak arizona=az arkansas=ar california=ca colorado=co connecticut=ct delaware=de "
    "florida=fl georgia=ga hawaii=hi idaho=id illinois=il indiana=in iowa=ia kansas=ks kentucky=ky "
    "louisiana=la maine=me maryland=md massachusetts=ma michigan=mi minnesota=mn mississippi=ms missouri=mo "
    "montana=mt nebraska=ne nevada=nv new_hampshire=nh new_jersey=nj new_mexico=nm new_york=ny "
    "north_carolina=nc north_dakota=nd ohio=oh oklahoma=ok oregon=or pennsylvania=pa rhode_island=ri "
    "south_carolina=sc south_dakota=sd tennessee=tn texas=tx utah=ut vermont=vt virginia=va washington=wa "
    "west_virginia=wv wisconsin=wi wyoming=wy"
)
_SHORT = dict(pair.split("=") for pair in f"{_STREETS} {_OTHERS} {_STATES}".split())
_FILLERS = frozenset(("the", "of", "at", *_WORDS.ands))
_AROUND = 250
_LONGEST_SKIP = 4

_TWO_WORD_STATES = "|".join(state.replace("_", r"\s+") for state in _SHORT if "_" in state)
address_token = lazy(rf"(?:{_TWO_WORD_STATES})\b|(?:[^\W\d_]\.){{2}}|[^\W_]+")
_street_ending = lazy(rf"{any_of(_WORDS.street_endings)}$")

_KIND = "|".join([*_STREETS.replace("=", " ").split(), "way", "plaza", "loop", "pike", "broadway", "row"])
_STATE = "|".join(pair.split("=")[0].replace("_", r"\s") for pair in _STATES.split())
_NAME = r"[A-ZÀ-ÖØ-Þ][\w.'-]{0,30}"
_TOWN_LINK = any_of(_WORDS.town_links).replace(r"\ ", r"\s")
_UNIT = (
    r"(?:,?\s{1,3}(?i:(?:suites?|ste\.?|units?|building|floor|#)\s?#?(?:[0-9][\w-]{0,5}|[a-z](?:-?[0-9]+)?)\b"
    r"(?:\s(?:and|&)\s[0-9]+)?|\w{3,9}\sfloor))"
)
_address = lazy(
    rf"\b(?<![0-9][,.])[0-9]{{1,6}}(?!\s+[0-9]+\s)[A-Z]?(?:(?:-|,\s|\sand\s)[0-9]{{1,6}}){{0,3}}\s{{1,3}}(?:(?:{_NAME}|[0-9]{{1,3}}\w{{0,2}})\s{{1,3}}){{0,4}}"
    rf"(?=[A-Z])(?i:{_KIND})\b(?!\s+(?i:f[eo]+t))(?:\.(?=,))?(?:\s[NSEW]{{1,2}}\b)?{_UNIT}{{0,2}}"
    rf"(?:\.?,?\s{{1,3}}(?:in\s(?:the\s[Cc]ity\sof\s)?)?(?:{_NAME},?\s{{1,3}}){{1,5}}?(?:(?i:{_STATE})|[A-Z]{{2}})\b"
    r"(?:[,.]?\s{1,3}[0-9]{5}(?:-[0-9]{4})?\b)?"
    rf"|,\s{_NAME}(?:\s{_NAME})?,?\s[A-Z]{{1,2}}[0-9]\w?\s[0-9][A-Z]{{2}})?"
    rf"|\b(?:[A-ZÀ-ÖØ-Þ][\w-]{{0,30}}{any_of(_WORDS.street_endings)}"
    rf"|{_NAME}\s{any_of(map(str.capitalize, _WORDS.street_words))})\s[0-9]{{1,4}}[a-z]?\b"
    r"(?:,?\s(?:in\s)?[0-9]{4,5}\s[A-ZÀ-ÖØ-Þ][\w-]{1,30}"
    rf"(?:\s{_TOWN_LINK}\s[A-ZÀ-ÖØ-Þ]\w+)?)?"
)


def addresses(text: str) -> Iterator[Place]:
    return (found.span() for found in matches(_address(), text))


def address_part(word: str) -> str:
    word = "_".join(word.replace(".", "").split())
    return _SHORT.get(word) or _street_ending().sub(lambda found: _WORDS.street_endings[found[0]], word)


def find_address(text: str, folded: Folded, address: str) -> list[Place]:
    """Places with the street and most other parts. What a place lacks must stand elsewhere in the text."""
    if whole := list(islice(find_phrase(text, folded, address), 1000)):
        return whole
    parts = [
        part for part in map(address_part, address_token().findall(address.lower())) if part not in _FILLERS
    ]
    if len(parts) < 2:
        return []
    # The house number and the word beside it tell this address from its neighbours.
    index = next((n for n, part in enumerate(parts) if part.isdigit()), 0)
    beside = {parts[n] for n in (index - 1, index + 1) if 0 <= n < len(parts)}
    wanted = set(parts)
    found = []
    for start, _ in islice(find_phrase(text, folded, parts[index]), 200):
        tokens = list(address_token().finditer(text, max(0, start - _AROUND), start + _AROUND))
        near = [address_part(token[0]) for token in tokens]
        at = next((n for n, token in enumerate(tokens) if token.start() == start), None)
        if at is not None and beside.intersection(near[max(0, at - 1) : at + 2]):
            first, last = (
                _reach(near, at, -1, set(parts[:index])),
                _reach(near, at, 1, set(parts[index + 1 :])),
            )
            found.append(
                (wanted.difference(near[first : last + 1]), tokens[first].start(), tokens[last].end())
            )
    if not found:
        return []
    fewest = min((lacking for lacking, _, _ in found), key=len)
    if len(wanted) - len(fewest) < min(3, len(wanted)) or not all(
        _is_in(text, folded, part) for part in fewest
    ):
        return []
    return [(start, end) for lacking, start, end in found if len(lacking) == len(fewest)]


def _reach(near: list[str], at: int, step: int, wanted: set[str]) -> int:
    """How far the address runs from its house number, skipping a few other words at a time."""
    last = at
    while 0 <= (at := at + step) < len(near) and abs(at - last) <= _LONGEST_SKIP:
        if near[at] in wanted:
            wanted.remove(near[at])
            last = at
    return last


def _is_in(text: str, folded: Folded, part: str) -> bool:
    spellings = [part, *(long for long, short in _SHORT.items() if short == part)]
    return any(next(find_phrase(text, folded, spelling), None) for spelling in spellings)
