import random
from datetime import date, timedelta

import pytest
from babel.dates import format_date

from labeller.core.errors import Ambiguous, Unreadable
from labeller.core.field_types.base import read_value
from labeller.core.scanning.scans import Scans
from labeller.core.schema import Field
from labeller.core.values import Conventions

DATE = Field(type="date")
PROSE = {
    "en": "The tenant shall pay the rent to the landlord, and this is for the term.",
    "de": "Der Mieter zahlt die Miete und das Entgelt, mit dem die Frist beginnt.",
    "fr": "Le loyer est payable dans les locaux et sur le compte du bailleur.",
    "es": "El arrendatario pagará la renta y los gastos hasta el fin del plazo.",
    "it": "Il canone di locazione è dovuto nel rispetto della legge che lo regola.",
    "pt": "O inquilino paga a renda ao senhorio até ao fim do prazo, em uma conta.",
    "nl": "De huurder zal het bedrag van deze overeenkomst aan verhuurder betalen.",
    "ja": "賃借人は、賃料をその月の末日までに支払うものとする。",
    "zh": "双方签订本协议，承租人应按约定支付租金。",
}


def mentioned(text, locale=None):
    return [found.value for found in Scans(text, Conventions.of_locale(locale)).mentions.dates()]


@pytest.mark.parametrize(
    ("raw", "day"),
    [
        ("15 août 2025", "2025-08-15"),
        ("le 1er janvier 2025", "2025-01-01"),
        ("vingt et un mars 2025", "2025-03-21"),
        ("3 sept. 2025", "2025-09-03"),
        ("15-août-2025", "2025-08-15"),
        ("12 de marzo de 2025", "2025-03-12"),
        ("quince (15) de marzo del 2025", "2025-03-15"),
        ("marzo de 2025", "2025-03"),
        ("1° luglio 2025", "2025-07-01"),
        ("segunda-feira, 1.º de setembro de 2025", "2025-09-01"),
        ("3 mrt. 2025", "2025-03-03"),
        ("am fünfzehnten März 2025", "2025-03-15"),
        ("twenty first March 2025", "2025-03-21"),
        ("March the 2nd, 2025", "2025-03-02"),
        ("2025年4月1日", "2025-04-01"),
        ("２０２５年 ４月 １日", "2025-04-01"),
        ("2025年4月1号", "2025-04-01"),
        ("2025年4月", "2025-04"),
        ("2025年", "2025"),
        ("令和7年4月1日", "2025-04-01"),
        ("令和元年5月1日", "2019-05-01"),
        ("民國114年4月1日", "2025-04-01"),
    ],
)
def test_a_date_with_no_document_reads_in_any_language(raw, day):
    assert read_value(DATE, raw) == day


@pytest.mark.parametrize(
    "raw",
    [
        "7年4月1日",
        "2025年4月末日",
        "2025年2月30日",
        "fin août 2025",
        "1-15 août 2025",
        "tenth (11th) May 2025",
    ],
)
def test_part_of_a_date_is_not_taken_for_it(raw):
    with pytest.raises(Unreadable):
        read_value(DATE, raw)


@pytest.mark.parametrize(
    "text", ["2025年4月末日", "2025年4月十五日", "see 2.1 March 2025", "part 1-03-04-20", "in May 2000.50"]
)
def test_part_of_something_else_is_no_mention(text):
    assert mentioned(text) == []


@pytest.mark.parametrize(
    ("locale", "raw", "day"),
    [
        ("ja_JP", "25/04/01", "2025-04-01"),
        ("zh_CN", "25/4/1", "2025-04-01"),
        ("ko_KR", "25. 04. 01.", "2025-04-01"),
        ("hu", "2025. 04. 01.", "2025-04-01"),
        ("sv_SE", "25-04-01", "2025-04-01"),
        ("ja_JP", "12/31/24", "2024-12-31"),
        ("sv_SE", "03/04/2025", "2025-04-03"),
        ("en_ZA", "03/04/2025", "2025-04-03"),
        ("en_US", "03/04/25", "2025-03-04"),
        ("en_DE", "03/04/25", "2025-04-03"),
        ("de_DE", "25.04.01", "2001-04-25"),
    ],
)
def test_a_locale_orders_the_digits(locale, raw, day):
    assert read_value(DATE, raw, Conventions.of_locale(locale)) == day


@pytest.mark.parametrize(
    ("locale", "raw"),
    [("en_ZA", "25/04/01"), ("en_CA", "03/04/2025"), ("en", "03/04/2025"), ("xx", "3/4/25")],
)
def test_a_locale_with_two_orders_settles_nothing(locale, raw):
    with pytest.raises(Ambiguous):
        read_value(DATE, raw, Conventions.of_locale(locale))


def test_a_japanese_document_puts_the_year_first():
    assert mentioned(PROSE["ja"] + " 25/04/01") == ["2025-04-01"]


@pytest.mark.parametrize("code", PROSE)
def test_a_date_among_other_words_is_the_right_day_or_nothing(code):
    rng = random.Random(code)
    neighbours = ["", "", "(", "no. 7", "§ 2.", "1", "12,", "3/", "$5", "4-", "of", "de", "2024", "mai", "."]
    for _ in range(150):
        day = date(1990, 1, 1) + timedelta(rng.randrange(20_000))
        length = rng.choice(["short", "medium", "long", "full"])
        spelt = format_date(day, length, code)
        spelt = rng.choice([str, str.upper, lambda text: text.replace(" ", "\xa0")])(spelt)
        conventions = Conventions.of_locale("en_US" if code == "en" else code)
        if length != "full":
            assert read_value(DATE, spelt, conventions) == day.isoformat(), spelt
        assert mentioned(f"{PROSE[code]} {spelt} {PROSE[code]}", "en_US" if code == "en" else code) == [
            day.isoformat()
        ], spelt
        before, after = rng.choices(neighbours, k=2)
        try:
            value = read_value(DATE, f"{before} {spelt} {after}", conventions)
        except Unreadable:
            value = day.isoformat()
        assert value == day.isoformat(), (before, spelt, after)
        found = mentioned(f"{PROSE[code]} {before} {spelt} {after}", "en_US" if code == "en" else code)
        # "mai 2024" beside it is a date of its own.
        assert set(found) - {"2024-05"} <= {day.isoformat()}, (before, spelt, after)
