from labeller.core.languages.table import Language, counted, meaning, words

_ONE_TO_NINE = "uno due tre quattro cinque sei sette otto nove"

TABLE = Language(
    codes=("it",),
    locales=("it",),
    common_words=words(
        "il di che durata mesi giorni della delle dei degli è nel nella alla dal sono gli contratto "
        "canone anni"
    ),
    number_stems=words(
        "zero un uno una due tre tré quattro cinque sei sette otto nove dieci undici dodici tredici "
        "quattordici quindici sedici diciassette diciotto diciannove venti ventuno ventotto trenta trentuno "
        "trentotto quaranta quarantuno quarantotto cinquanta cinquantuno cinquantotto sessanta sessantuno "
        "sessantotto settanta settantuno settantotto ottanta ottantuno ottantotto novanta novantuno "
        "novantotto cento centottanta mille"
    ),
    number_links=words("e"),
    articles=words("un uno una"),
    scales={"mila": 10**3, **meaning(10**6, "milione milioni"), **meaning(10**9, "miliardo miliardi")},
    short_scales={**meaning(10**6, "mln mio"), **meaning(10**9, "mld mrd")},
    fractions={
        **counted("mezzo/mezza terzo/terzi quarto/quarti quinto/quinti sesto/sesti", 2),
        **meaning(10, "decimo decimi"),
    },
    and_a_half=words("e_mezzo e_mezza"),
    half_year=words("mezzo_anno un_semestre"),
    ands=words("e"),
    ranges=words("a o"),
    signs=words("meno più"),
    part_links=words("di"),
    decimal_words=words("virgola"),
    choices=words("o"),
    range_leads=words("tra fra"),
    change_stems=words("aument ridott riduc passa elevat"),
    negatives=words("meno"),
    period_names=words("anno mese"),
    changers=words("dozzina dozzine migliaia bilione bilioni"),
    about=words("circa"),
    per=words("per al ogni"),
    rates=words("mensile mensili annuo annui annuali lordi netti"),
    units={
        "years": r"ann[oi]",
        "months": r"mes[ei]",
        "weeks": r"settiman[ae]",
        "business days": r"giorn[oi]\s{1,3}lavorativ[oi]",
        "days": r"giorn[oi]|gg\.?",
        "hours": r"or[ae]",
        "sqm": r"metr[oi]\s{1,3}quadr(?:at)?[oi]|mq",
        "percent": r"per\s?cento",
        "basis points": r"punt[oi]\sbase",
        "per mille": r"per\smille",
        "cents": r"centesim[oi]",
    },
    currencies={
        **meaning("EUR", "euro di_euro"),
        **meaning("$", "dollaro dollari di_dollari"),
        **meaning("CHF", "franchi_svizzeri fr."),
    },
    references=words("articolo articoli art. comma clausola allegato pagina n."),
    months={"sett": 9},
    ordinals={"primo": 1},
    days={
        **counted(_ONE_TO_NINE),
        **counted(
            "dieci undici dodici tredici quattordici quindici sedici diciassette diciotto diciannove venti",
            10,
        ),
        **counted("ventuno ventidue ventitré/ventitre ventiquattro venticinque ventisei ventisette", 21),
        **counted("ventotto ventinove trenta trentuno", 28),
    },
    ordinal_endings=words("º °"),
    date_links=words("del"),
    date_leads=words("il dal al lì in_data"),
    clause_words={**meaning("art-", "articolo art."), "sezione": "sec-", "clausola": "clause-"},
    first_clauses=words("primo"),
    clause_references=words(
        "l'articolo l’articolo all'articolo all’articolo dell'articolo dell’articolo comma allegato"
    ),
    annex_words=words("allegato"),
    lone_annex_words=words("allegato"),
    annex_links=words("al"),
    recitals=words("premessa premesse"),
    signatures=words("firma"),
    small_words=words("al alla con da dei del della delle di e ed il la o per"),
    verbs=words("è sono sarà deve"),
    page_words=words("pagina pag."),
    page_links=words("di"),
    yes_and_no={**meaning(True, "sì si vero"), **meaning(False, "no falso")},
    defining_verbs=words("indica significa"),
    naming_words=words("di_seguito"),
    article_words=words("articolo articoli art."),
    subdivision_words=words("comma"),
    of_words=words("del della di"),
    this_words=words("questo del_presente"),
    there_words=words("c.c. cod."),
)
