from labeller.core.languages.table import Language, counted, meaning, words

_ADJECTIVE = "(?:e[mnrs]?)?"
_DAYS = counted(
    "erst zweit dritt viert fünft sechst siebt/siebent acht neunt zehnt elft zwölft dreizehnt vierzehnt "
    "fünfzehnt sechzehnt siebzehnt achtzehnt neunzehnt zwanzigst einundzwanzigst zweiundzwanzigst "
    "dreiundzwanzigst vierundzwanzigst fünfundzwanzigst sechsundzwanzigst siebenundzwanzigst "
    "achtundzwanzigst neunundzwanzigst dreißigst/dreissigst einunddreißigst/einunddreissigst"
)

TABLE = Language(
    codes=("de",),
    locales=("de",),
    common_words=words(
        "der die und das ist wird dem von für mit nicht eine einer zum zur vom oder auf im beträgt werden"
    ),
    number_stems=words(
        "ein eins eine einem einen einer eines zwei drei vier fünf fuenf sechs sieben acht neun zehn elf "
        "zwölf zwoelf dreizehn vierzehn fünfzehn sechzehn siebzehn achtzehn neunzehn zwanzig dreißig "
        "dreissig vierzig fünfzig sechzig siebzig achtzig neunzig hundert"
    ),
    number_forms={**meaning(1, "eine einem einen einer eines"), "fuenf": 5, "zwoelf": 12, "dreissig": 30},
    number_links=words("und"),
    articles=words("ein eine einem einen einer eines"),
    scales={
        "tausend": 10**3,
        **meaning(10**6, "million millionen"),
        **meaning(10**9, "milliarde milliarden"),
    },
    short_scales={
        **meaning(10**3, "k tsd tsd."),
        **meaning(10**6, "mio mio. mill."),
        **meaning(10**9, "mrd mrd."),
    },
    false_scales=words("billion trillion"),
    fractions={
        **counted("halb/halbe/halben/halbes/halbem drittel viertel fünftel sechstel siebtel achtel", 2),
        **{"zehntel": 10, "zwölftel": 12, "hundertstel": 100},
    },
    and_a_half=words(
        "einhalb undeinhalb und_ein_halb und_ein_halbes und_einen_halben und_eine_halbe und_einem_halben"
    ),
    half_year=words("halbes_jahr ein_halbes_jahr"),
    ands=words("und"),
    ranges=words("bis oder"),
    signs=words("minus plus"),
    one_and_a_half=words("anderthalb"),
    decimal_words=words("komma"),
    choices=words("oder"),
    range_leads=words("zwischen"),
    change_stems=words("erhöh steig senk reduzier verlänger verkürz änder"),
    negatives=words("minus"),
    period_names=words("jahr monat tag"),
    changers=words("dutzend billionen mehrere einige"),
    about=words("ca ca. circa rund etwa"),
    per=words("pro je im"),
    rates=words("monatlich jährlich brutto netto"),
    units={
        "years": rf"(?:kalender|vertrags)?jahr(?:e[ns]?)?|jährig{_ADJECTIVE}",
        "months": rf"(?:kalender)?monat(?:e[ns]?|s|ig{_ADJECTIVE})?",
        "weeks": rf"(?:kalender)?wochen?|wöchig{_ADJECTIVE}",
        "business days": r"(?:werk|arbeits|bankarbeits)tag(?:e[ns]?)?",
        "days": rf"(?:kalender|urlaubs)?tag(?:e[ns]?)?|tägig{_ADJECTIVE}",
        "hours": r"(?:wochen)?stunden?|std\.?",
        "sqft": r"quadratfuß",
        "sqm": r"quadratmetern?|qm",
        "acres": r"acres",
        "percent": r"prozent|v\.\s?h\.",
        "basis points": r"basispunkte?n?",
        "per mille": r"promille|vom\stausend|v\.\s?t\.",
        "cents": r"cents?|rappen",
    },
    unit_qualifiers=words("weitere weiteren weiteres volle vollen volles"),
    unit_endings=words("jährig monatig wöchig tägig"),
    currencies={
        **meaning("EUR", "euro euros"),
        **meaning("CHF", "franken schweizer_franken fr. sfr. sfr"),
        **{"dollar": "$", "us-dollar": "USD", "yen": "JPY", "yuan": "CNY"},
    },
    scaled_currencies={
        **meaning(("EUR", 10**3), "t€ teur teuro"),
        **{"tchf": ("CHF", 10**3), "tusd": ("USD", 10**3)},
    },
    references=words("ziffer ziff. artikel art. absatz abs. anlage seite nr."),
    months={"jänner": 1, "jän": 1, "feber": 2, "maerz": 3, "mrz": 3},
    ordinals=meaning(1, "ersten erster"),
    days={stem + ending: day for stem, day in _DAYS.items() for ending in ("e", "en", "er")},
    date_leads=words("am zum den"),
    clause_words={
        **meaning("art-", "artikel art."),
        "abschnitt": "sec-",
        **meaning("ziffer-", "ziffer ziff."),
    },
    clause_references=words("anlage absatz satz nr. abs. vgl. gem."),
    not_headings=words(
        "Januar Jänner Februar März Mai Juni Juli Oktober Dezember Abs Absatz Satz Nr Euro Mio Million "
        "Millionen Prozent Uhr"
    ),
    annex_words=words("anlage anhang"),
    lone_annex_words=words("anlage anhang"),
    annex_links=words("zum zur zu"),
    recitals=words("präambel praeambel vorbemerkung vorbemerkungen"),
    signatures=words("unterschrift"),
    small_words=words(
        "am auf aus bei das dem den der des die durch für im mit nach oder und über vom von zu zum zur"
    ),
    verbs=words("ist sind wird hat"),
    page_words=words("seite s."),
    page_links=words("von"),
    hyphen_links=words("und oder bzw sowie"),
    joins_compounds=words("und der"),
    yes_and_no={**meaning(True, "ja j wahr"), **meaning(False, "nein falsch")},
    not_stated=words("keine_angabe k.a. k._a. nicht_angegeben"),
    negations=words("nicht kein keine ohne"),
    company_forms=(r"(?i:e\.v)\b\.?", r"(?i:gmbh|mbh)\b", r"(?:AG|SE|KG|UG|OHG|GbR)\b"),
    street_endings={
        **meaning("str", "straße strasse str."),
        **{ending: ending for ending in words("allee weg platz gasse damm ring ufer")},
    },
    other_name_leads=words("vormals"),
    legal_forms=words("gmbh ag kg se ug"),
    definition_leads=words("nachfolgend"),
    name_particles=words("von"),
    name_leads=words("zwischen"),
    name_titles=words("herr herrn frau"),
    name_links=words("des der ist"),
    name_articles=words("die der"),
    name_descriptions=words("wohnhaft geboren"),
    short_name_leads=words("nachfolgend im_folgenden"),
    street_words=words("straße strasse str. allee weg platz"),
    town_links=words("am an_der im"),
    field_units={
        "monate": "months",
        "tage": "days",
        "jahre": "years",
        "wochen": "weeks",
        "stunden": "hours",
        "qm": "sqm",
    },
    field_kinds={
        **meaning("code", "nr plz nummer"),
        **meaning("percent", "prozent"),
        **meaning("count", "anzahl"),
        **meaning("date", "datum beginn"),
        **meaning("address", "adresse anschrift"),
        **meaning("money", "betrag preis miete gehalt kaution"),
        **meaning("duration", "laufzeit dauer frist"),
        **meaning("category", "art typ"),
        **meaning("name", "vermieter mieter arbeitgeber arbeitnehmer"),
    },
    field_endings=words("datum miete betrag preis gehalt frist dauer nummer adresse"),
    periods={"jährlich": "year", "vierteljährlich": "quarter", "monatlich": "month"},
    file_columns=words("dokument datei dateiname"),
    contract_columns=words("vertrag"),
    page_columns=words("seite"),
    defining_verbs=words("bedeutet bezeichnet meint bedeuten bezeichnen"),
    pointing_verbs=words("hat_die_bedeutung hat_die_in"),
    linking_verbs=words("ist sind"),
    naming_words=words("nachfolgend nachstehend im_folgenden"),
    term_citations=words("definition_von"),
    section_words=words("§ §§ ziffer ziffern ziff. abschnitt"),
    article_words=words("artikel art."),
    annex_plurals=words("anlagen"),
    subdivision_words=words("abs. absatz satz s. nr. lit. buchst."),
    of_words=words("des der"),
    this_words=words("dieser dieses diesem diesen diese"),
    here_words=words("oben unten"),
    amendment_words=words("nachtrag änderung"),
)
