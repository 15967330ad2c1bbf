"""Numbers in digits and in words."""

from decimal import Context, Decimal

from labeller.core.values.spelling import any_of, lazy

Number = int | Decimal
MAX_DIGITS = 30
EXACT = Context(prec=200)


def _counted(words: str, first: int, step: int = 1) -> dict[str, int]:
    return {word: first + step * n for n, forms in enumerate(words.split()) for word in forms.split("/")}


_WORDS = {
    **_counted("zero one two three four five six seven eight nine ten eleven twelve thirteen", 0),
    **_counted("fourteen fifteen sixteen seventeen eighteen nineteen", 14),
    **_counted("twenty thirty forty fifty sixty seventy eighty ninety hundred", 20, 10),
    **_counted("ein/eins/eine/einem/einen/einer/eines zwei drei vier fünf/fuenf sechs sieben acht neun", 1),
    **_counted("zehn elf zwölf/zwoelf dreizehn vierzehn fünfzehn sechzehn siebzehn achtzehn neunzehn", 10),
    **_counted("zwanzig dreißig/dreissig vierzig fünfzig sechzig siebzig achtzig neunzig hundert", 20, 10),
}
SCALES = {
    **dict.fromkeys(("thousand", "tausend"), 10**3),
    **dict.fromkeys(("million", "millions", "millionen"), 10**6),
    **dict.fromkeys(("billion", "milliarde", "milliarden"), 10**9),
}
_WORD = any_of([*_WORDS, *SCALES])
FIRST_WORD = any_of(_WORDS)
IN_WORDS = rf"{FIRST_WORD}(?:(?:und|,?[\s-]{{1,3}}(?:and[\s-]{{1,3}})?)?{_WORD}){{0,24}}"
IN_DIGITS = r"[0-9]{1,3}(?: [0-9]{3}){1,6}(?:,[0-9]{1,2}(?![0-9])|(?= ?(?:€|eur)))|[0-9]+(?:[.,'][0-9]+)*+"

_word = lazy(rf"{_WORD}|and|und")
_grouped = lazy(r"[1-9][0-9]{0,2}(?:(?:_[0-9]{3})+|(?:_[0-9]{2})+_[0-9]{3})")


def from_words(words: str) -> int | None:
    """None for a run of words that is not one number, such as "two three" or "one and two"."""
    total = group = 0
    room = 100  # What the next plain word must stay below.
    last_scale = 10**12
    previous = ""
    for word in _word().findall(words):
        if word in SCALES:
            if SCALES[word] >= last_scale or not group:
                return None
            last_scale = SCALES[word]
            total, group, room = total + group * last_scale, 0, 100
        elif word == "and":
            if room != 100:
                return None
        elif word != "und":
            value = _WORDS[word]
            if value == 100:
                if group >= 100:
                    return None
                group, room = (group or 1) * 100, 100
            elif value < room:
                group, room = group + value, 10 if value >= 20 else 0
            elif previous == "und" and value >= 20 and group % 100 < 10:
                group += value
            else:
                return None
        previous = word
    return total + group


def from_digits(digits: str, decimal: str) -> Number | None:
    """The number under one decimal mark, or None if its groups do not fit that mark."""
    whole, mark, fraction = digits.partition(decimal)
    if len(digits) > 2 * MAX_DIGITS or (mark and not fraction.isdigit()):
        return None
    if whole and not whole.isdigit():
        separators = set(whole) - set("0123456789")
        if len(separators) > 1:
            return None
        whole = whole.replace(separators.pop(), "_")
        if not _grouped().fullmatch(whole):
            return None
        whole = whole.replace("_", "")
    return Decimal(f"{whole}.{fraction}") if mark else int(whole)


def tidy(number: Number) -> Number:
    """A computed number without the zeros that the arithmetic left."""
    if isinstance(number, int) or number == int(number):
        return int(number)
    return number.normalize(EXACT)


def times(number: Number, factor: Number) -> Number:
    return tidy(EXACT.multiply(number, factor))


def digits_of(number: Number) -> str:
    return format(number, "f") if isinstance(number, Decimal) else str(number)
