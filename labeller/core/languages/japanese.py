from labeller.core.languages.table import Language, meaning, words

TABLE = Language(
    codes=("ja",),
    locales=("ja",),
    script=("[ぁ-ん円]",),
    short_scales={"千": 10**3, "万": 10**4, "百万": 10**6, "千万": 10**7, "億": 10**8, "兆": 10**12},
    ranges=words("~ 〜 ～ から"),
    signs=words("△ ▲ マイナス"),
    negatives=words("マイナス"),
    changers=words("十 百 割 分の 半"),
    about=words("約 金"),
    currencies={**meaning("JPY", "円"), "ドル": "$", "米ドル": "USD", "ユーロ": "EUR"},
    references=words("第"),
    date_marks=words("年 月 日"),
    eras={"昭和": 1926, "平成": 1989, "令和": 2019},
    first_years=words("元"),
    annex_words=words("別紙"),
    lone_annex_words=words("別紙"),
)
