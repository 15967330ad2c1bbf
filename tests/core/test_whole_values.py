"""A number is read whole or not at all."""

import random
from decimal import Decimal as D

import pytest

from labeller.core.document import FrozenText
from labeller.core.errors import Ambiguous, Unreadable
from labeller.core.field_types import read_value, type_of, value_key
from labeller.core.finding import Finder
from labeller.core.schema import Field
from labeller.core.values import Conventions

MONEY, NUMBER, PERCENT = Field(type="money"), Field(type="number"), Field(type="percent")
DURATION, MONTHS = Field(type="duration"), Field(type="integer", unit="months")
DIGITS = ["two", "three", "four", "five", "six", "seven", "eight", "nine"]
SENTENCES = {
    "en": "The parties agree that this shall be {} for the lease.",
    "de": "Der Vertrag wird mit {} auf die Sache geschlossen und ist gültig.",
    "fr": "Le contrat est conclu pour {} dans les conditions qui sont dites.",
    "es": "El plazo y la renta es {} según el arrendatario.",
    "it": "Il canone della locazione è {} che sono nel contratto.",
    "pt": "O prazo é {} com os termos que são da renda.",
    "nl": "De huur van het pand bedraagt {} voor deze overeenkomst.",
    "ja": "賃料は{}とするものである。",
    "zh": "双方约定租赁费为{}，应于签订协议时支付。",
}

READ = [
    ("en", PERCENT, "4 3/8%", "4.375"),
    ("en", PERCENT, "4-3/8 percent", "4.375"),
    ("en", PERCENT, "4⅜%", "4.375"),
    ("en", PERCENT, "4 3⁄8%", "4.375"),
    ("en", PERCENT, "¾%", "0.75"),
    ("en", PERCENT, "1/2 of 1%", "0.5"),
    ("en", PERCENT, "one-half of one percent (0.5%)", "0.5"),
    ("en", PERCENT, "three-quarters of one percent", "0.75"),
    ("en", PERCENT, "two and one-half percent (2.5%)", "2.5"),
    ("en", PERCENT, "two and one-half percent (2½%)", "2.5"),
    ("en", PERCENT, "five and three quarters percent", "5.75"),
    ("en", PERCENT, "two point five percent", "2.5"),
    ("en", PERCENT, "thirty-three and one-third percent (33.33%)", "33.33"),
    ("en", PERCENT, "10% (ten percent)", "10"),
    ("en", PERCENT, "25 basis points", "0.25"),
    ("en", PERCENT, "5 per mille", "0.5"),
    ("en", PERCENT, "5‰", "0.5"),
    ("en", PERCENT, "-0.5%", "-0.5"),
    ("en", MONEY, "$1 million and a half", "1500000"),
    ("en", MONEY, "half a million dollars", "500000"),
    ("en", MONEY, "a thousand five hundred dollars", "1500"),
    ("en", MONEY, "five (5) million dollars", "5000000"),
    ("en", MONEY, "One Thousand Dollars and Fifty Cents ($1,000.50)", "1000.5"),
    ("en", MONEY, "Ten Dollars and No Cents ($10.00)", "10"),
    ("en", MONEY, "Ten and 00/100 Dollars ($10.00)", "10"),
    ("en", MONEY, "Two Thousand and 50/100 Dollars", "2000.5"),
    ("en", MONEY, "Rs. 4,50,000/-", "450000"),
    ("en", MONEY, "Rs. 2.5 Cr.", "25000000"),
    ("en", MONEY, "₹12 lakh", "1200000"),
    ("en", MONEY, "$(1,200)", "-1200"),
    ("en", MONEY, "$2,400[1]", "2400"),
    ("en", MONEY, "$2[1] million", "2000000"),
    ("en", MONEY, "EUR 10 000", "10000"),
    ("en", DURATION, "1 year and a half", "18 months"),
    ("en", DURATION, "a year and a half", "18 months"),
    ("en", DURATION, "one and a half years", "18 months"),
    ("en", DURATION, "half a year", "6 months"),
    ("en", DURATION, "2½ years", "30 months"),
    ("en", DURATION, "two and one-half (2 1/2) years", "30 months"),
    ("en", MONTHS, "1 year and a half", "18"),
    ("de", MONEY, "Fr. 2'300.–", "2300"),
    ("en", MONEY, "T€ 750", "750000"),
    ("de", MONEY, "T€ 750", "750000"),
    ("de", MONEY, "750 TEUR", "750000"),
    ("de", MONEY, "eine halbe Million Euro", "500000"),
    ("de", MONEY, "eine Million Euro", "1000000"),
    ("de", MONEY, "zweihundertfünfzigtausend Euro", "250000"),
    ("de", DURATION, "anderthalb Jahre", "18 months"),
    ("de", DURATION, "zweieinhalb Jahre", "30 months"),
    ("de", DURATION, "einem Monat", "1 month"),
    ("de", PERCENT, "3 Promille", "0.3"),
    ("fr", MONEY, "1 250 000 euros", "1250000"),
    ("fr", MONEY, "2,5 millions d'euros", "2500000"),
    ("fr", MONEY, "mille cinq cents euros", "1500"),
    ("fr", MONEY, "750 k€", "750000"),
    ("fr", DURATION, "un an et demi", "18 months"),
    ("fr", DURATION, "quatre-vingt-dix (90) jours", "90 days"),
    ("fr", PERCENT, "cinq pour cent (5 %)", "5"),
    ("es", MONEY, "EUR 6 millones", "6000000"),
    ("es", MONEY, "2 mil millones de euros", "2000000000"),
    ("es", MONEY, "mil doscientos euros (1.200 €)", "1200"),
    ("es", DURATION, "dos años y medio", "30 months"),
    ("es", DURATION, "treinta y seis meses", "36 months"),
    ("es", MONEY, "mil euros con cincuenta céntimos", "1000.5"),
    ("en", MONEY, "$1.125 million", "1125000"),
    ("it", MONEY, "duemilacinquecento euro", "2500"),
    ("it", MONEY, "3 milioni di euro", "3000000"),
    ("it", DURATION, "un anno e mezzo", "18 months"),
    ("it", DURATION, "6 (sei) mesi", "6 months"),
    ("pt", MONEY, "R$ 1.500,00 (mil e quinhentos reais)", "1500"),
    ("pt", MONEY, "R$ 5 mil", "5000"),
    ("pt", DURATION, "30 (trinta) dias", "30 days"),
    ("nl", MONEY, "€ 1.250,-", "1250"),
    ("nl", MONEY, "2 miljoen euro", "2000000"),
    ("nl", DURATION, "anderhalf jaar", "18 months"),
    ("nl", DURATION, "vierentwintig maanden", "24 months"),
    ("ja", MONEY, "350,000円", "350000"),
    ("ja", MONEY, "３５０，０００円", "350000"),
    ("ja", MONEY, "35万円", "350000"),
    ("ja", MONEY, "1億2,000万円", "120000000"),
    ("ja", MONEY, "1億2千500万3000円", "125003000"),
    ("ja", MONEY, "3万5千円", "35000"),
    ("ja", MONEY, "1,500千円", "1500000"),
    ("zh", MONEY, "人民币1.5亿元", "150000000"),
    ("zh", MONEY, "50万元", "500000"),
]
REFUSED = [
    ("en", PERCENT, "66 2/3%"),
    ("en", PERCENT, "sixty-six and two-thirds percent"),
    ("en", PERCENT, "two and one-half percent (3.5%)"),
    ("en", PERCENT, "10% (twelve percent)"),
    ("en", PERCENT, "3-5%"),
    ("en", PERCENT, "3% to 5%"),
    ("en", PERCENT, "between 3 and 5 percent"),
    ("en", PERCENT, "±5%"),
    ("en", MONEY, "Five Thousand Dollars ($6,000)"),
    ("en", MONEY, "Fifty Thousand ($60,000) Dollars"),
    ("en", MONEY, "$5 to $10 million"),
    ("en", MONEY, "$5-10"),
    ("en", MONEY, "EUR 6 millones"),
    ("en", MONEY, "$5 mil"),
    ("en", MONEY, "$5b"),
    ("en", MONEY, "$500 Cr"),
    ("en", MONEY, "$1, 000"),
    ("en", MONEY, "several hundred dollars"),
    ("en", MONEY, "50 cents"),
    ("en", NUMBER, "2 million 500 thousand"),
    ("en", NUMBER, "5 hundred"),
    ("en", NUMBER, "3 dozen"),
    ("en", NUMBER, "10²"),
    ("en", DURATION, "twelve (13) months"),
    ("en", DURATION, "10–15 days"),
    ("en", DURATION, "30/60 days"),
    ("en", DURATION, "two to three years"),
    ("en", DURATION, "2 years and 3-4 months"),
    ("en", DURATION, "1 year et demi"),
    ("de", MONEY, "1 Billion Euro"),
    ("de", DURATION, "drei bis sechs Monate"),
    ("fr", DURATION, "3 à 6 mois"),
    ("fr", MONEY, "12 € 50"),
    ("it", DURATION, "6+6 anni"),
    ("en", MONEY, "$1.5 bil."),
    ("en", MONEY, "Five Lakh Fifty Thousand"),
    ("zh", MONEY, "2万多元"),
    ("ja", MONEY, "1万5円"),
    ("ja", MONEY, "10〜20万円"),
]


def mentioned(field, text, language="en"):
    scans = Finder(FrozenText(text, ()), Conventions(written_in=(language,))).scans
    return {value_key(field, mention.value) for mention in type_of(field).mentions(scans, field)}


def key(field, value):
    return value_key(field, value if field is DURATION else D(value))


@pytest.mark.parametrize(("language", "field", "raw", "value"), READ, ids=[row[2] for row in READ])
def test_is_read_whole_when_typed_and_in_a_text(language, field, raw, value):
    for conventions in (Conventions(written_in=(language,)), Conventions()):
        assert value_key(field, read_value(field, raw, conventions)) == key(field, value)
    assert mentioned(field, SENTENCES[language].format(raw), language) == {key(field, value)}


@pytest.mark.parametrize(("language", "field", "raw"), REFUSED, ids=[row[2] for row in REFUSED])
def test_no_part_stands_for_what_cannot_be_read_whole(language, field, raw):
    with pytest.raises(Unreadable):
        read_value(field, raw, Conventions(written_in=(language,)))
    assert not mentioned(field, SENTENCES[language].format(raw), language)


@pytest.mark.parametrize(
    ("field", "text", "values"),
    [
        (MONEY, "The rent shall increase from $1,000 to $1,200.", ["1000", "1200"]),
        (MONEY, "Year Two ($5,000)", ["2", "5000"]),
        (MONEY, "Rent - $500", ["500"]),
        (MONEY, "$1,000 and one-half of the costs", ["1000"]),
        (MONEY, "a fee ($1,200) is due", ["1200"]),
        (MONEY, "Loss\t($1,200)\t$300", ["-1200", "300"]),
        (MONEY, "Rent\t2\t500,00 €", ["2", "500"]),
        (MONEY, "$2.50 per thousand", ["2.5"]),
        (MONEY, "$5 or $6 million", ["6000000"]),
        (NUMBER, "Butte 808 100 134 55 102", ["808", "100", "134", "55", "102"]),
        (DURATION, "Section 5 - 30 days", ["30 days"]),
        (DURATION, "within 30 days and a third party", ["30 days"]),
        (DURATION, "one year (12 months)", ["12 months"]),
        (DURATION, "one year less one day and the rest", []),
        (DURATION, "The rent is due once a year and for dos años.", []),
        (PERCENT, "Interest is paid at Chicago, IL 60603 or Boston, MA 02110.", []),
        (PERCENT, "a rate of minus 0.5%", []),
    ],
)
def test_neighbours_count_only_where_they_could_change_a_number(field, text, values):
    assert mentioned(field, text) == {key(field, value) for value in values}


@pytest.mark.parametrize(
    ("raw", "value"),
    [("1.500 millones de euros", 1_500_000_000), ("TEUR 1.125", 1_125_000), ("1.500 Mio. €", 1_500_000_000)],
)
def test_a_point_in_front_of_a_scale_may_group_thousands(raw, value):
    with pytest.raises(Ambiguous):
        read_value(MONEY, raw)
    assert read_value(MONEY, raw, Conventions(decimal=",")) == value


def _spelling(pick):
    """A field, a text, and its value: None where it has no one value."""
    whole, other = pick.randint(2, 9), pick.randint(11, 60)
    count = pick.choice([str(whole), DIGITS[whole - 2]])
    sign, slashed, spelt, part = pick.choice(
        [
            ("½", "1/2", "one-half", D("0.5")),
            ("½", "1/2", "a half", D("0.5")),
            ("¼", "1/4", "one quarter", D("0.25")),
            ("¾", "3/4", "three-fourths", D("0.75")),
            ("⅔", "2/3", "two-thirds", None),
        ]
    )
    mixed = part and whole + part
    grouped = f"{whole}{pick.choice([',', ' ', chr(0x202F), chr(39)])}0{other}"
    number, value = pick.choice(
        [
            (count, whole),
            (f"{whole}.{other}5{whole}", D(f"{whole}.{other}5{whole}")),
            (grouped + ".00", whole * 1000 + other),
            (f"{whole}{pick.choice(['', ' '])}{sign}", mixed),
            (f"{whole}{pick.choice([' ', '-', ' and '])}{slashed}", mixed),
            (f"{count} and {spelt}", mixed),
            (f"{count}{pick.choice(['-', '–', ' - ', ' to ', ' through '])}{other}", None),
            (f"between {count} and {other}", None),
            (f"{whole}/{other}/{whole}{other}", None),
            (f"twenty ({other + 10})", None),
            (f"twenty ({20})", 20),
        ]
    )
    kind = pick.choice([MONEY, PERCENT, MONTHS])
    if kind is MONEY:
        scale, size = pick.choice(
            [
                *[("", 1), (" million", 10**6), (" lakh", 10**5), (" crore", 10**7), (" bn", 10**9)],
                *[(" millones", 10**6), (" Mrd.", 10**9), (" miljoen", 10**6), ("万", 10**4), (" dozen", 12)],
            ]
        )
        shape = pick.choice(["{} dollars", "{} EUR", *(["${}", "USD {}"] if number[0].isdigit() else [])])
        return kind, shape.format(number + scale), value and value * size
    if kind is PERCENT:
        unit, size = pick.choice([("%", 1), (" per cent", 1), (" bps", D("0.01")), (" per mille", D("0.1"))])
        return kind, number + unit, value and value * size
    unit, size, added = pick.choice([(" months", 1, 0), (" years", 12, 0), (" years and a half", 12, 6)])
    if "⅔" in number or "2/3" in number or "thirds" in number:
        return kind, number + " years", whole * 12 + 8 if value is None and str(other) not in number else None
    return kind, number + unit, value and value * size + added


@pytest.mark.parametrize("seed", range(4))
def test_a_value_among_other_words_is_the_right_value_or_nothing(seed):
    pick = random.Random(seed)
    before = ["", "of ", "is: ", "not more than ", "(a) ", "Rent\t", "pay,\n", "up to ", "“"]
    after = ["", ".", ", and", " in all", " of the rent", "[a]", "\tdue", ";\n\n(b)", " and the costs", "”"]
    read = 0
    for _ in range(500):
        field, raw, value = _spelling(pick)
        text = SENTENCES["en"].format(pick.choice(before) + raw + pick.choice(after))
        found = mentioned(field, text)
        try:
            typed = {value_key(field, read_value(field, raw))}
        except Unreadable:
            typed = set()
        assert found | typed <= ({value_key(field, value)} if value else set()), text
        read += bool(found and typed)
    assert read > 150
