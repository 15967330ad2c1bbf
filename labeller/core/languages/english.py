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
    and_a_half=words("and_a_half and_one_half and_one-half and_a-half and_half_a"),
    half_year=words("half_a_year"),
    ands=words("and"),
    ranges=words("to or through"),
    signs=words("minus plus less negative"),
    part_links=words("of"),
    decimal_words=words("point"),
    choices=words("or"),
    range_leads=words("between"),
    change_stems=words(
        "increas decreas reduc rais lower chang amend adjust extend shorten rise rose fell grew grow"
    ),
    negatives=words("minus negative"),
    period_names=words("year month week day hour"),
    changers=words("dozen dozens hundreds thousands billions bil bln tn mill thou several few"),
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
        "basis points": r"basis\spoints?|bps?",
        "per mille": r"per[\s-]?mill?e?|per\sthousand",
        "cents": r"cents?",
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
    currency_scales=meaning(("INR", 10**7), "cr cr. crs"),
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
    clause_words={**meaning("art-", "article art."), **meaning("sec-", "section sec."), "clause": "clause-"},
    clause_references=words(
        "exhibit schedule annex appendix "
        "sections subsection subsections articles subarticle clauses subclause subclauses paragraph "
        "paragraphs subparagraph subparagraphs rule item suite ex ex- no. nos."
    ),
    not_headings=words("Million"),
    annex_words=words("annexure annex appendix exhibit schedule attachment addendum"),
    lone_annex_words=words("annex appendix"),
    annex_links=words("to"),
    recitals=words("preamble recitals"),
    signatures=words("signature by:"),
    small_words=words(
        "a after against among an and as at be before between by during etc for from if in into its no "
        "not of on or other over per re regarding than the this through to under upon v vs via with "
        "within without"
    ),
    verbs=words("shall will must may is are means has have agree agrees hereby"),
    page_words=words("page p. pg."),
    page_links=words("of"),
    hyphen_links=words("and or"),
    yes_and_no={**meaning(True, "true yes y"), **meaning(False, "false no n")},
    not_stated=words(
        "none null not_stated not_found not_specified not_applicable not_mentioned not_provided"
    ),
    negations=words("no not non never without"),
    company_forms=(
        r"(?i:inc|corp|co|ltd|l\.l\.c|l\.l\.p|l\.p|n\.a|p\.c|jr|sr)\b\.?",
        r"(?i:incorporated|corporation|company|limited|llc|llp|lllp|lp|plc|pllc)\b",
    ),
    other_name_leads=(r"formerly(?:\sknown\sas)?", r"[fa]/?k/?a", r"d/?b/?a", "c/o", r"interest\sto"),
    legal_forms=words("inc corp ltd llc llp lp plc"),
    definition_leads=words("as called"),
    name_particles=words("de van"),
    name_leads=words("between mr. mrs. ms. dr. dear name: by:"),
    name_abbreviations=words("st mt ft bros"),
    name_titles=words("mr mrs ms"),
    name_links=words("of the is laws state commonwealth"),
    name_articles=words("the a an"),
    name_descriptions=words("residing"),
    short_name_leads=words("the hereinafter"),
    field_units={
        **{unit: unit for unit in ("months", "days", "years", "weeks", "hours")},
        **meaning("sqft", "sqft sf rsf"),
        **meaning("sqm", "sqm m2"),
    },
    field_kinds={
        **meaning("code", "id no number code zip postcode phone iban isin account reference ref version"),
        **meaning("percent", "percent percentage pct"),
        **meaning("count", "count num quantity qty units shares seats spaces headcount year"),
        **meaning("date", "date dated deadline expiry expiration"),
        **meaning("address", "address"),
        **meaning(
            "money",
            "amount price rent salary fee fees cost deposit valuation payment compensation bonus wage usd"
            " eur gbp chf",
        ),
        **meaning("duration", "term duration period length notice"),
        **meaning("category", "type kind category frequency status class basis mode level verdict"),
        **meaning(
            "name",
            "name names party parties landlord tenant lessor lessee employer employee company buyer "
            "seller vendor supplier customer client licensor licensee borrower lender guarantor signatory"
            " counterparty",
        ),
        **meaning(
            "open",
            "law jurisdiction venue city state country currency title location region description summary",
        ),
    },
    periods={
        **meaning("year", "annual annually yearly per_year per_annum"),
        **meaning("quarter", "quarterly per_quarter"),
        **meaning("month", "monthly per_month"),
    },
    defining_verbs=words(
        "means mean shall_mean will_mean refers_to shall_refer_to is_defined_as shall_be_defined_as "
        "includes shall_include"
    ),
    pointing_verbs=words(
        "has_the_meaning have_the_meaning shall_have_the_meaning has_the_meanings have_the_meanings "
        "is_defined_in"
    ),
    linking_verbs=words("is are shall_be will_be"),
    naming_words=words(
        "referred_to_as referred_to_herein_as herein_as called hereinafter known_as collectively"
    ),
    term_citations=words("definition_of definitions_of meaning_of marked entitled titled"),
    section_words=words(
        "section sections subsection subsections clause clauses paragraph paragraphs subparagraph sec. § §§"
    ),
    article_words=words("article articles art."),
    annex_plurals=words("exhibits schedules"),
    of_words=words("of under"),
    the_words=words("the that such said any"),
    this_words=words("this these"),
    here_words=words("hereof herein hereto above below hereunder attached_hereto"),
    there_words=words("thereof therein thereto thereunder"),
    amended_words=words("original existing"),
    amendment_words=words("amendment addendum modification supplement"),
)
