from labeller.core.languages.table import Language, counted, meaning, words

_FIRST_NINE = "first second third fourth fifth sixth seventh eighth ninth"

TABLE = Language(
    codes=("en",),
    locales=("en", "en_GB", "en_CA"),
    common_words=words("the and shall this with that which any by from are be for to or"),
    number_stems=words(
        "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
        "sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred"
    ),
    number_links=words("and"),
    articles=words("a an"),
    scales={"thousand": 10**3, **meaning(10**6, "million millions"), "billion": 10**9, "trillion": 10**12},
    short_scales={
        "k": 10**3,
        **meaning(10**5, "lakh lakhs lac lacs"),
        **meaning(10**6, "mn mln mio mio."),
        **meaning(10**7, "crore crores"),
        "bn": 10**9,
    },
    fractions={
        **counted("half/halves third/thirds quarter/quarters/fourth/fourths fifth/fifths sixth/sixths", 2),
        **counted("seventh/sevenths eighth/eighths ninth/ninths tenth/tenths", 7),
        **meaning(12, "twelfth twelfths"),
        **meaning(16, "sixteenth sixteenths"),
        **meaning(100, "hundredth hundredths"),
    },
    and_a_half=words("and_a_half and_one_half and_one-half and_a-half"),
    half_year=words("half_a_year"),
    ands=words("and"),
    ranges=words("to or through"),
    signs=words("minus plus negative"),
    changers=words("dozen dozens hundreds thousands billions per_mille per_mil permille per_thousand"),
    about=words("approx approx. approximately about ca ca. circa"),
    per=words("per a each"),
    rates=words("monthly yearly annually weekly gross net"),
    units={
        "years": r"years?|yrs?\.?",
        "months": r"months?|mos?\.?|mths?",
        "weeks": r"weeks?|wks?",
        "business days": r"(?:business|working)\s{1,3}days?",
        "days": r"days?",
        "hours": r"hours?|hrs?",
        "sqft": r"(?:square|sq\.?)[\s-]{0,3}(?:feet|foot|ft\.?)|[rug]?sf|r?\.?s\.f\.|ft[²2]",
        "sqm": r"(?:square|sq\.?)[\s-]{0,3}(?:met(?:er|re)s?|m)",
        "acres": r"acres?",
        "percent": r"per\s?cent|pct",
        "basis points": r"basis\spoints?|bps",
    },
    unit_qualifiers=words(
        "full whole complete calendar consecutive successive additional further lease contract rentable "
        "usable useable leasable gross net total contiguous vacation paid"
    ),
    currencies={
        **meaning("$", "dollar dollars"),
        **meaning("USD", "us_dollars u.s._dollars"),
        **meaning("EUR", "euro euros"),
        **meaning("GBP", "pounds pounds_sterling"),
        **meaning("INR", "rs. rs rupees"),
        **meaning("CNY", "rmb yuan"),
        **meaning("CHF", "swiss_francs"),
        "yen": "JPY",
    },
    references=words(
        "section sections article articles clause clauses paragraph paragraphs exhibit schedule annex "
        "appendix page suite suites no."
    ),
    ordinals={
        **counted(
            f"{_FIRST_NINE} tenth eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth "
            "eighteenth nineteenth twentieth"
        ),
        **{f"twenty{gap}{word}": n for word, n in counted(_FIRST_NINE, 21).items() for gap in "- "},
        **counted("thirtieth thirty-first/thirty_first", 30),
    },
    months={"sept": 9},
    ordinal_endings=words("st nd rd th"),
    date_links=words("of day day_of"),
    date_leads=words("on the this"),
    anniversaries=words("anniversary"),
)
