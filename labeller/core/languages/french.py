from labeller.core.languages.table import Language, counted, meaning, words

_ONE_TO_NINE = "un deux trois quatre cinq six sept huit neuf"

TABLE = Language(
    codes=("fr",),
    locales=("fr",),
    common_words=words("les est une dans sur au aux et sont être sera cette qui du durée le loyer contrat"),
    number_stems=words(
        "zéro un une deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze seize "
        "vingt vingts trente quarante cinquante soixante septante huitante octante nonante cent cents"
    ),
    number_links=words("et"),
    articles=words("un une"),
    scales={"mille": 10**3, **meaning(10**6, "million millions"), **meaning(10**9, "milliard milliards")},
    short_scales={"k": 10**3, **meaning(10**6, "mio mio."), **meaning(10**9, "md mds mrd")},
    false_scales=words("billion billions trillion"),
    fractions={
        **counted("demi/demie tiers quart/quarts cinquième/cinquièmes sixième/sixièmes", 2),
        **meaning(10, "dixième dixièmes"),
        **meaning(12, "douzième douzièmes"),
    },
    and_a_half=words("et_demi et_demie"),
    half_year=words("un_semestre une_demi-année"),
    ands=words("et"),
    ranges=words("à ou"),
    signs=words("moins plus"),
    changers=words("douzaine douzaines dizaines centaines milliers pour_mille virgule"),
    about=words("environ env."),
    per=words("par"),
    rates=words("mensuel mensuels annuel annuels brut bruts net nets ht ttc hors_taxes"),
    units={
        "years": r"ann[ée]es?|ans?",
        "months": r"mois",
        "weeks": r"semaines?",
        "business days": r"jours?\s{1,3}ouvr(?:és?|ables?)",
        "days": r"jours?(?:\s{1,3}calendaires?)?",
        "hours": r"heures?",
        "sqft": r"pieds?\s{1,3}carrés?",
        "sqm": r"mètres?\s{1,3}carrés?",
        "percent": r"pour\s?cent",
        "basis points": r"points?\sde\sbase",
    },
    currencies={
        **meaning("EUR", "euro euros d'euros"),
        **meaning("CHF", "francs_suisses de_francs_suisses fr."),
        **meaning("$", "dollar dollars de_dollars"),
        "livres sterling": "GBP",
    },
    scaled_currencies={**meaning(("EUR", 10**3), "k€ keur"), **meaning(("EUR", 10**6), "m€ meur")},
    references=words("article articles art. alinéa paragraphe annexe page n°"),
    months={"fevrier": 2, "fév": 2, "aout": 8, "decembre": 12},
    ordinals={"premier": 1},
    days={
        **counted(_ONE_TO_NINE),
        **counted(
            "dix onze douze treize quatorze quinze seize dix-sept/dix_sept dix-huit/dix_huit "
            "dix-neuf/dix_neuf "
            "vingt",
            10,
        ),
        **{f"vingt{gap}{word}": n for word, n in counted(_ONE_TO_NINE, 21).items() for gap in "- "},
        **meaning(21, "vingt_et_un vingt-et-un"),
        **counted("trente trente_et_un/trente-et-un", 30),
    },
    ordinal_endings=words("er"),
    date_leads=words("le du au ce"),
    clause_words={**meaning("art-", "article art."), "section": "sec-", "clause": "clause-"},
    first_clauses=words("premier"),
    clause_references=words("l'article l’article alinéa annexe l'annexe l’annexe"),
    annex_words=words("annexe"),
    lone_annex_words=words("annexe"),
    annex_links=words("au"),
    recitals=words("préambule exposé_préalable"),
    signatures=words("signature"),
    small_words=words("à au aux de des du en et la le les ou par pour sur"),
    verbs=words("est sont sera doit"),
    page_words=words("page"),
    page_links=words("sur de"),
    hyphen_links=words("et ou"),
    yes_and_no={**meaning(True, "oui vrai"), **meaning(False, "non faux")},
    company_forms=(r"(?i:s\.a)\b\.?",),
)
