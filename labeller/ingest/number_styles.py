"""Counting in Roman numerals, letters and words."""

_ROMAN = (
    *((1000, "M"), (900, "CM"), (500, "D"), (400, "CD"), (100, "C"), (90, "XC")),
    *((50, "L"), (40, "XL"), (10, "X"), (9, "IX"), (5, "V"), (4, "IV"), (1, "I")),
)
_CARDINALS = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen twenty"
)
_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)


def roman(count: int) -> str:
    numeral = ""
    for value, digits in _ROMAN:
        times, count = divmod(count, value)
        numeral += digits * times
    return numeral


def _kanji(count: int) -> str:
    digits = ["", *"一二三四五六七八九"]
    tens, ones = divmod(count, 10)
    return (digits[tens] if tens > 1 else "") + ("十" if tens else "") + digits[ones]


_VALUES = {
    **{spell(count): count for spell in (roman, _kanji) for count in range(1, 100)},
    **{
        word: count
        for words in (_CARDINALS, _ORDINALS)
        for count, word in enumerate(words.upper().split(), 1)
    },
}


def value_of(numeral: str) -> int | None:
    return int(numeral) if numeral.isdecimal() else _VALUES.get(numeral.upper())


def spell(count: int, form: str) -> str:
    """A list item's number, in one of Word's formats. The rarer formats are shown as digits."""
    if not 0 < count < 4000:
        return str(count)
    if form in ("upperRoman", "lowerRoman", "upperLetter", "lowerLetter"):
        laps, letter = divmod(count - 1, 26)
        upper = roman(count) if form.endswith("Roman") else chr(ord("A") + letter) * (laps + 1)
        return upper if form.startswith("upper") else upper.lower()
    if form in ("cardinalText", "ordinalText") and count <= 20:
        return (_CARDINALS if form == "cardinalText" else _ORDINALS).split()[count - 1].capitalize()
    if form == "ordinal":
        ending = "th" if count % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(count % 10, "th")
        return f"{count}{ending}"
    if form == "decimalFullWidth":
        return "".join(chr(ord("０") + int(digit)) for digit in str(count))
    if form == "decimalEnclosedCircle" and count <= 20:
        return chr(ord("①") + count - 1)
    if form == "japaneseCounting" and count < 100:
        return _kanji(count)
    return f"{count:02}" if form == "decimalZero" else str(count)
