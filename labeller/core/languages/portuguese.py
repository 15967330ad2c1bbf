from labeller.core.languages.table import Language, counted, meaning, words

_ONE_TO_NINE = "um dois três quatro cinco seis sete oito nove"
_FIRST_NINE = (
    "primeira/primeiro segunda/segundo terceira/terceiro quarta/quarto "
    "quinta/quinto sexta/sexto sétima/sétimo oitava/oitavo nona/nono"
)

TABLE = Language(
    codes=("pt",),
    locales=("pt",),
    common_words=words("não são ao aos pelo pela uma um em os com é até prazo renda aluguel anos qualquer"),
    number_stems=words(
        "zero um uma dois duas três quatro cinco seis sete oito nove dez onze doze treze catorze quatorze "
        "quinze dezasseis dezesseis dezassete dezessete dezoito dezanove dezenove vinte trinta quarenta "
        "cinquenta sessenta setenta oitenta noventa cem cento centos centas duzentos duzentas trezentos "
        "trezentas quinhentos quinhentas"
    ),
    number_links=words("e"),
    articles=words("um uma"),
    scales={"mil": 10**3, **meaning(10**6, "milhão milhões"), **meaning(10**9, "bilhão bilhões mil_milhões")},
    short_scales={"mi": 10**6, "bi": 10**9},
    fractions={
        **counted("meio/meia terço/terços quarto/quartos quinto/quintos sexto/sextos", 2),
        **meaning(10, "décimo décimos"),
    },
    and_a_half=words("e_meio e_meia"),
    half_year=words("meio_ano um_semestre"),
    ands=words("e"),
    cents_links=words("com"),
    ranges=words("a ou até"),
    signs=words("menos mais"),
    part_links=words("de"),
    decimal_words=words("vírgula"),
    choices=words("ou"),
    range_leads=words("entre"),
    change_stems=words("aument reduz passa alter"),
    negatives=words("menos"),
    period_names=words("ano mês"),
    changers=words("dúzia dúzias milhares bilião biliões vários"),
    about=words("aproximadamente aprox. cerca_de"),
    per=words("por ao cada"),
    rates=words("mensal mensais anual anuais bruto brutos líquido líquidos"),
    units={
        "years": r"anos?",
        "months": r"meses|m[êe]s",
        "weeks": r"semanas?",
        "business days": r"dias?\s{1,3}[úu]t(?:il|eis)",
        "days": r"dias?(?:\s{1,3}corridos)?",
        "hours": r"horas?",
        "sqm": r"metros?\s{1,3}quadrados?",
        "percent": r"por\s?cento",
        "basis points": r"pontos?[\s-]base",
        "per mille": r"por\smil",
        "cents": r"c[êe]ntimos?|centavos?",
    },
    currencies={
        **meaning("EUR", "euro euros de_euros"),
        **meaning("BRL", "r$ reais de_reais"),
        **meaning("$", "dólar dólares de_dólares"),
    },
    references=words("artigo artigos art. cláusula parágrafo anexo página n.º nº"),
    ordinals={"primeiro": 1},
    days={
        **counted(_ONE_TO_NINE),
        **counted(
            "dez onze doze treze catorze/quatorze quinze dezasseis/dezesseis dezassete/dezessete dezoito "
            "dezanove/dezenove vinte",
            10,
        ),
        **{f"vinte e {word}": n for word, n in counted(_ONE_TO_NINE, 21).items()},
        **counted("trinta trinta_e_um", 30),
    },
    ordinal_endings=words("º ° .º"),
    date_links=words("de dias_do_mês_de do_ano_de"),
    date_leads=words("em a aos no dia"),
    clause_words={
        **meaning("art-", "artigo art."),
        **meaning("sec-", "secção seção"),
        **meaning("clause-", "cláusula clausula"),
    },
    clause_ordinals={
        **counted(_FIRST_NINE),
        **{
            f"{ten}{gap}{word}": number
            for word, number in counted(_FIRST_NINE, 11).items()
            for ten in words("décima décimo")
            for gap in ("", " ")
        },
        **meaning(10, "décima décimo"),
        **meaning(20, "vigésima vigésimo"),
    },
    clause_references=words("parágrafo anexo"),
    annex_words=words("anexo apêndice"),
    lone_annex_words=words("anexo"),
    annex_links=words("ao"),
    recitals=words("preâmbulo considerandos"),
    signatures=words("assinatura"),
    small_words=words("ao com da das de dos e em na ou para por"),
    verbs=words("é são será deverá"),
    page_words=words("página pág."),
    page_links=words("de"),
    hyphen_links=words("ou"),
    yes_and_no={**meaning(True, "sim verdadeiro"), **meaning(False, "não nao falso")},
    defining_verbs=words("significa"),
    naming_words=words("doravante"),
    section_words=words("cláusula cláusulas"),
    article_words=words("artigo artigos"),
    of_words=words("do da"),
    this_words=words("este deste desta"),
    amendment_words=words("aditivo aditamento"),
)
