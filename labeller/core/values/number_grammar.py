"""The patterns for numbers and what stands beside them, made from a language's words."""

import re
from collections.abc import Iterable
from functools import cache, cached_property

from labeller.core.languages import Language, every_language
from labeller.core.values.spelling import any_of
from labeller.core.values.units import CURRENCY_SIGNS, MONEY_SCALES, SCALED_SIGNS, UNIT_SIGNS

FRACTION_SIGNS = "¼½¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"
_LETTER = "[a-zß-öø-ž]"
"""Of a script that parts its words, so that no word ends in front of one."""
_EDGE = rf"(?:(?<!{_LETTER})|(?!{_LETTER}))"
_GAP = r"\s{0,6}+"
_NOTE = r"(?:\[[0-9a-z*†‡]{1,3}(?:, ?[0-9]{1,3}){0,4}\])?"
_SLASHED = r"[0-9]{1,3}(?:/| ?⁄ ?)[0-9]{1,4}(?![0-9]|[/.,][0-9])(?:ths?|rds?)?"
_DIGITS = (
    r"(?P<spaced>[1-9][0-9]{0,2}(?: [0-9]{3}){1,6}(?:[.,][0-9]{1,2})?(?![0-9]|[.,/][0-9]))"
    r"|[0-9]+(?:[.,'][0-9]+)*+"
)


def is_unspaced(word: str) -> bool:
    """Whether it is in a script that puts no spaces between words."""
    return word >= "\u3000"


def _any(words: Iterable[str]) -> str:
    """A line may break inside a phrase."""
    words = list(words)
    return any_of(words).replace(r"\ ", r"\s{1,3}") if words else "(?!)"


class NumberGrammar:
    """Each pattern is compiled when it is first needed."""

    def __init__(self, words: Language) -> None:
        self.words = words
        self.scales = {**MONEY_SCALES, **words.scales, **words.short_scales}
        # These are signs rather than words: a German company writes TEUR in English too.
        self.scaled_currencies = {**SCALED_SIGNS, **every_language().scaled_currencies}
        currencies = (*CURRENCY_SIGNS, *words.currencies, *self.scaled_currencies)
        self.currencies_by_end = {
            end: tuple(name for name in currencies if name[-1] == end)
            for end in {name[-1] for name in currencies}
        }
        self._currency = _any(currencies)
        self._unit = "(?:" + "|".join([*UNIT_SIGNS, *words.units.values()]) + ")"
        thousands = (word for word, scale in words.scales.items() if scale == 1000)
        self._stem = _any([*words.number_stems, *words.number_forms, *thousands])
        self._scale = _any(words.scales)
        self._and, self._article = _any(words.ands), _any(words.articles)
        self._and_a_half, self._denominator = _any(words.and_a_half), _any(words.fractions)
        self._half = _any(word for word, parts in words.fractions.items() if parts == 2)
        self._mere_articles = [word for word in words.articles if word not in words.number_stems]
        self._ending = _any(words.unit_endings)
        self._word_end = rf"(?:{_EDGE}|(?={self._ending}))"

    @cached_property
    def opening(self) -> re.Pattern[str]:
        """Where a number may start. Opening with a set of characters lets the search skip over letters."""
        words = self.words
        halves = (word for word, parts in words.fractions.items() if parts == 2)
        first = [*words.number_stems, *words.number_forms, *words.one_and_a_half, *halves]
        first += [word for word, scale in words.scales.items() if scale == 1000]
        counted = "|".join([self._half, self._scale, rf"[^\W\d]+\s{self._and_a_half}"])
        return re.compile(
            rf"[\W0-9{FRACTION_SIGNS}](?:(?<=[0-9])[0-9]*|(?<=[{FRACTION_SIGNS}])"
            rf"|(?={_any(first)}|{_any(self._mere_articles)}\s(?:{counted}))())"
        )

    @cached_property
    def number(self) -> re.Pattern[str]:
        words, link = self.words, _any(self.words.number_links)
        piece = _any([*words.number_stems, *words.number_forms, *words.scales])
        part = (
            rf"[\s-]{{0,3}}(?:{self._and_a_half}|{link}[\s-]{{1,3}}[^\W\d]+[\s-]{{1,3}}{self._denominator}\b)"
        )
        more = rf"(?:(?!{part})(?:{link}|,?[\s-]{{1,3}}(?:{link}[\s-]{{1,3}})?)?{piece}){{0,24}}"
        return re.compile(
            rf"(?P<slashed>{_SLASHED}|[{FRACTION_SIGNS}])|(?P<digits>{_DIGITS})|(?<!\w)(?:"
            rf"(?P<three_halves>{_any(words.one_and_a_half)}){self._word_end}"
            rf"|(?P<half>(?:{self._article}[\s-])?{self._half}){self._word_end}"
            rf"|(?:(?P<lone>{_any(self._mere_articles)})\s(?={self._scale}\b))?"
            rf"(?P<words>(?(lone){self._scale}|{self._stem}){more})"
            rf"(?:\b|(?={self._ending}|{self._and_a_half}|{self._denominator}{self._word_end}))"
            rf"|(?P<article>{self._article})(?=\s[^\W\d]+\s{self._and_a_half}\b))"
        )

    @cached_property
    def ending_mark(self) -> re.Pattern[str]:
        """What follows most numbers, and shows at once that nothing more belongs to them."""
        return re.compile(r"[,;:.]\s|\)|\t[0-9]|\n\n[0-9]| [0-9]+[ ,\n][^⁄]")

    @cached_property
    def before(self) -> re.Pattern[str]:
        return re.compile(
            rf"(?P<minus>(?<![\w)%.€])-|[▲△])?"
            rf"(?:{_EDGE}(?P<currency>{self._currency}){_GAP}(?P<sign>[-(] ?)?)?"
            r"(?:(?<![\w.)])(?P<point>\.))?\Z"
        )

    @cached_property
    def part(self) -> re.Pattern[str]:
        """What finishes a whole number: a fraction, decimals in words, or a mark that there are no cents."""
        word = rf"(?:{self._stem}[\s-]?){{1,3}}?"
        return re.compile(
            rf"[.,]--?(?![0-9])|/-|\s{{1,3}}{self._and}\s{{1,3}}(?:no|xx)/100(?:ths)?"
            rf"|(?:\s{{1,3}}{self._and}\s{{1,3}}|[ \n-]|(?![0-9]))(?P<slashed>{_SLASHED}|[{FRACTION_SIGNS}])"
            rf"|[\s-]{{0,3}}(?P<half>{self._and_a_half}){self._word_end}"
            rf"|(?:[\s-]{{1,3}}{self._and}[\s-]{{1,3}}(?:(?P<above>{word})|{self._article}[\s-])|(?P<alone>[\s-]?))"
            rf"(?P<below>{self._denominator}){self._word_end}"
            rf"|\s{_any(self.words.decimal_words)}(?P<decimals>(?:[\s-]{self._stem}\b){{1,8}})"
        )

    @cached_property
    def part_link(self) -> re.Pattern[str]:
        """In "half of one percent" and "half a year"."""
        link = _any(self.words.part_links)
        return re.compile(
            rf"(?:\s{{1,3}}{link})?(?:[\s-]{{1,3}}(?:{self._article}|{self._stem}(?:\s\(1\))?|1))?"
            rf"(?=[\s-]{{0,3}}(?:{self._unit}|{self._scale}){_EDGE})"
        )

    @cached_property
    def scale(self) -> re.Pattern[str]:
        return re.compile(
            rf"{_NOTE}(?:{_GAP}|-(?=[a-z]{{5}}))({_any([*self.scales, *self.words.currency_scales])})"
            rf"{_EDGE}(?:(?<!{_LETTER})|(?![0-9²]))"
        )

    @cached_property
    def measure(self) -> re.Pattern[str]:
        """A currency or a unit. A currency's sign in front of digits is theirs."""
        qualifier, link = _any(self.words.unit_qualifiers), _any(self.words.part_links)
        return re.compile(
            rf"{_NOTE}(?:{_GAP}(?:{link}\s?)??(?P<currency>{self._currency}){_EDGE}"
            rf"(?!\s?[0-9]+[.,][0-9]|(?<=[$£]){_GAP}[0-9])"
            rf"|[\s_-]{{0,6}}+(?:{qualifier},?\s{{1,3}}){{0,3}}(?P<unit>{self._unit}){_EDGE})"
        )

    @cached_property
    def added(self) -> re.Pattern[str]:
        """A fraction after the unit or the scale. With a unit or an object of its own, it may be no part."""
        return re.compile(
            rf"\s{{1,3}}(?:(?P<half>{self._and_a_half})|{self._and}\s{{1,3}}(?:(?P<slashed>{_SLASHED}|[{FRACTION_SIGNS}])"
            rf"|(?:(?P<above>{self._stem})|{self._article})[\s-](?P<below>{self._denominator}))){_EDGE}"
            rf"(?P<object>(?=-[^\W\d]|\s{{1,3}}(?:{_any(self.words.part_links)}|{self._article}|{self._unit}){_EDGE}))?"
        )

    @cached_property
    def cents(self) -> re.Pattern[str]:
        """What may lie between an amount and its cents."""
        link = _any([*self.words.ands, *self.words.cents_links])
        return re.compile(rf",?\s{{1,3}}(?:{link}\s{{1,3}})?(?:(?P<none>no\s)|(?=[0-9]|{self._stem}))")

    @cached_property
    def changer(self) -> re.Pattern[str]:
        """A word of any language that changes the number in front of it."""
        every = every_language()
        long = [word for word in (*every.scales, *every.short_scales) if len(word) > 2 or not word.isascii()]
        short = [*every.short_scales, *every.currency_scales, *MONEY_SCALES, "b"]
        changers = (*every.changers, *self.words.changers)
        scales = _any([*long, *changers])
        return re.compile(
            rf"{_NOTE}[ \n-]{{0,3}}+(?=[^\W\d])(?:(?P<half>{_any(every.and_a_half)})"
            rf"|(?P<scale>{scales}|(?:m|b|tr|quadr|z)il[lij]{{1,2}}(?:on|ón|ard)[a-z]{{0,3}})"
            rf"|(?P<rate>{every.units['per mille']})|(?P<short>{_any(short)})(?![.)]\s?[a-z]\b|\))){_EDGE}"
        )

    @cached_property
    def leading_changers(self) -> frozenset[str]:
        every = every_language()
        scales = (*every.scales, *every.short_scales, *self.words.changers)
        return frozenset(word for word in scales if len(word) > 3 or word in self.words.scales)

    @cached_property
    def leading_signs(self) -> tuple[str, ...]:
        """What changes the number after it, and needs no space in front."""
        every = every_language()
        changers = (word for word in every.changers if len(word) > 1)
        unspaced = (word for word in (*changers, *every.negatives) if is_unspaced(word))
        return ("±", "+/-", "+/", "+-", *unspaced)

    @cached_property
    def change(self) -> re.Pattern[str]:
        return re.compile(rf"\b{_any(self.words.change_stems)}[^.;]*\Z")


@cache
def grammar_of(words: Language) -> NumberGrammar:
    return NumberGrammar(words)
