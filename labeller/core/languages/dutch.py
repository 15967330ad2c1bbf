from labeller.core.languages.table import Language, counted, meaning, words

_ONE_TO_NINE = "een/één twee drie vier vijf zes zeven acht negen"

TABLE = Language(
    codes=("nl",),
    locales=("nl",),
    common_words=words("het een van voor niet zijn wordt deze aan bij uit zal bedraagt overeenkomst jaar"),
    number_stems=words(
        "nul een één twee drie vier vijf zes zeven acht negen tien elf twaalf dertien veertien vijftien "
        "zestien zeventien achttien negentien twintig dertig veertig vijftig zestig zeventig tachtig "
        "negentig honderd"
    ),
    number_links=words("en ën"),
    articles=words("een"),
    scales={"duizend": 10**3, "miljoen": 10**6, "miljard": 10**9},
    short_scales={"k": 10**3, **meaning(10**6, "mln mln."), **meaning(10**9, "mld mld.")},
    fractions={**counted("half/halve derde kwart/vierde vijfde zesde", 2), "tiende": 10, "twaalfde": 12},
    and_a_half=words("en_een_half eneenhalf ëneenhalf enhalf ënhalf"),
    half_year=words("half_jaar een_half_jaar"),
    ands=words("en"),
    ranges=words("tot à of"),
    signs=words("min minus plus"),
    one_and_a_half=words("anderhalf anderhalve"),
    part_links=words("van"),
    decimal_words=words("komma"),
    choices=words("of"),
    range_leads=words("tussen"),
    change_stems=words("verho verla stijg verleng wijzig"),
    negatives=words("min minus"),
    period_names=words("jaar maand"),
    changers=words("dozijn biljoen enkele"),
    about=words("ongeveer circa ca."),
    per=words("per"),
    rates=words("maandelijks jaarlijks bruto netto"),
    units={
        "years": r"(?:kalender)?ja(?:ar|ren)",
        "months": r"(?:kalender)?maand(?:en)?",
        "weeks": r"weken|week",
        "business days": r"werkdag(?:en)?",
        "days": r"(?:kalender|vakantie)?dag(?:en)?",
        "hours": r"uur|uren",
        "sqm": r"vierkante\s{1,3}meters?",
        "percent": r"procent",
        "basis points": r"basispunt(?:en)?",
        "per mille": r"promille",
        "cents": r"cent",
    },
    currencies={**meaning("EUR", "euro euro's"), "dollar": "$"},
    references=words("artikel art. lid bijlage pagina nr."),
    ordinals={"eerste": 1},
    days={
        **counted(_ONE_TO_NINE),
        **counted(
            "tien elf twaalf dertien veertien vijftien zestien zeventien achttien negentien twintig", 10
        ),
        **{
            f"{word}{link}twintig": n
            for word, n in counted(_ONE_TO_NINE, 21).items()
            for link in ("en", "ën")
        },
        **counted("dertig eenendertig", 30),
    },
    ordinal_endings=words("e ste de"),
    date_leads=words("op per de d.d."),
    clause_words={**meaning("art-", "artikel art.")},
    annex_words=words("bijlage"),
    lone_annex_words=words("bijlage"),
    annex_links=words("bij"),
    recitals=words("considerans overwegingen"),
    signatures=words("handtekening"),
    small_words=words("aan bij de en het op van voor"),
    verbs=words("zijn wordt zal"),
    page_words=words("pagina blz."),
    page_links=words("van"),
    hyphen_links=words("en"),
    joins_compounds=words("het van"),
    yes_and_no={**meaning(True, "ja waar"), **meaning(False, "nee onwaar")},
    company_forms=(r"(?i:b\.v|n\.v)\b\.?",),
    clause_references=words("bijlage"),
    defining_verbs=words("betekent"),
    naming_words=words("hierna"),
    article_words=words("artikel artikelen"),
    subdivision_words=words("lid"),
    of_words=words("van"),
    the_words=words("de het"),
    this_words=words("deze dit"),
)
