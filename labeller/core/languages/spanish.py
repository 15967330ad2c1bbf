from labeller.core.languages.table import Language, counted, meaning, words

_ONE_TO_NINE = "uno dos tres cuatro cinco seis siete ocho nueve"
_FIRST_NINE = (
    "primera/primero segunda/segundo tercera/tercero cuarta/cuarto "
    "quinta/quinto sexta/sexto séptima/séptimo/septima octava/octavo novena/noveno"
)

TABLE = Language(
    codes=("es",),
    locales=("es", "es_MX"),
    common_words=words(
        "el y sus días duración mensual arrendador hasta cualquier según arrendatario plazo renta años "
        "fecha es"
    ),
    number_stems=words(
        "cero un uno una dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce quince "
        "dieciséis dieciseis diecisiete dieciocho diecinueve veinte veintiún veintiuno veintiuna veintidós "
        "veintidos veintitrés veintitres veinticuatro veinticinco veintiséis veintiseis veintisiete "
        "veintiocho veintinueve treinta cuarenta cincuenta sesenta setenta ochenta noventa cien ciento "
        "cientos cientas quinientos quinientas setecientos setecientas novecientos novecientas"
    ),
    number_forms={"veintiún": 21, "veintidos": 22, "veintitres": 23, "veintiseis": 26},
    number_links=words("y"),
    articles=words("un una"),
    scales={"mil": 10**3, **meaning(10**6, "millón millon millones"), "mil millones": 10**9},
    short_scales=meaning(10**6, "mill."),
    fractions={
        **counted("medio/media tercio/tercios cuarto/cuartos quinto/quintos sexto/sextos", 2),
        **meaning(10, "décimo décimos"),
    },
    and_a_half=words("y_medio y_media"),
    half_year=words("medio_año un_semestre"),
    ands=words("y"),
    cents_links=words("con"),
    ranges=words("a o hasta"),
    signs=words("menos más"),
    part_links=words("de"),
    decimal_words=words("coma"),
    choices=words("o"),
    range_leads=words("entre"),
    change_stems=words("aument increment reduc pasa ampl"),
    negatives=words("menos"),
    period_names=words("año mes"),
    changers=words("docena docenas miles millardo millardos billón billones varios"),
    about=words("aproximadamente aprox. unos"),
    per=words("por al cada"),
    rates=words("mensual mensuales anual anuales bruto brutos neto netos"),
    units={
        "years": r"años?",
        "months": r"mes(?:es)?",
        "weeks": r"semanas?",
        "business days": r"d[ií]as?\s{1,3}(?:hábil(?:es)?|laborables?)",
        "days": r"d[ií]as?(?:\s{1,3}(?:natural(?:es)?|calendario|corridos))?",
        "hours": r"horas?",
        "sqm": r"metros?\s{1,3}cuadrados?",
        "percent": r"por\s?ciento",
        "basis points": r"puntos?\sbásicos?",
        "per mille": r"por\smil",
        "cents": r"céntimos?|centavos?",
    },
    currencies={
        **meaning("EUR", "euro euros de_euros"),
        **meaning("$", "dólar dólares de_dólares"),
        "pesos mexicanos": "MXN",
    },
    references=words("artículo artículos art. cláusula apartado anexo página núm. nº"),
    months={"setiembre": 9, "sep": 9},
    ordinals={"primero": 1},
    days={
        **counted(_ONE_TO_NINE),
        **counted(
            "diez once doce trece catorce quince dieciséis/dieciseis diecisiete dieciocho diecinueve veinte",
            10,
        ),
        **{f"veinti{word}": n for word, n in counted(_ONE_TO_NINE, 21).items()},
        "veintidós": 22,
        "veintitrés": 23,
        "veintiséis": 26,
        **counted("treinta treinta_y_uno", 30),
    },
    ordinal_endings=words("º ° .º ro"),
    date_links=words("de del días_del_mes_de del_año"),
    date_leads=words("el a día los"),
    clause_words={
        **meaning("art-", "artículo articulo art."),
        "sección": "sec-",
        **meaning("clause-", "cláusula clausula estipulación"),
    },
    clause_ordinals={
        **counted(_FIRST_NINE),
        **{
            f"{ten}{gap}{word}": number
            for word, number in counted(_FIRST_NINE, 11).items()
            for ten in words("décima décimo decima decimo")
            for gap in ("", " ")
        },
        **meaning(10, "décima décimo decima decimo"),
        **meaning(20, "vigésima vigésimo"),
        **counted("undécima/undécimo duodécima/duodécimo", 11),
        "decimoctava": 18,
    },
    clause_references=words("apartado anexo"),
    annex_words=words("anexo apéndice"),
    lone_annex_words=words("anexo"),
    annex_links=words("al"),
    recitals=words("preámbulo exponen antecedentes"),
    signatures=words("firma"),
    small_words=words("al con de del el en la las los o para por sobre y"),
    verbs=words("será deberá"),
    page_words=words("página pág."),
    page_links=words("de"),
    hyphen_links=words("y"),
    yes_and_no={**meaning(True, "sí si verdadero"), **meaning(False, "no falso")},
    defining_verbs=words("significa significará"),
    naming_words=words("en_adelante"),
    section_words=words("cláusula cláusulas sección"),
    article_words=words("artículo artículos"),
    of_words=words("de del"),
    the_words=words("la"),
    this_words=words("este del_presente"),
    amendment_words=words("adenda"),
)
