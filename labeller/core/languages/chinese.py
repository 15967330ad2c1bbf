from labeller.core.languages.table import Language, meaning, words

TABLE = Language(
    codes=("zh",),
    locales=("zh",),
    # Characters that Japanese does not use.
    script=("[为应这们个约赁务违币议签订應與這幣將]",),
    short_scales={
        "千": 10**3,
        **meaning(10**4, "万 萬"),
        **meaning(10**6, "百万 百萬"),
        **meaning(10**7, "千万 千萬"),
        **meaning(10**8, "亿 億"),
    },
    ranges=words("~ ～ 至 到"),
    signs=words("负 負"),
    negatives=words("负 負"),
    changers=words("十 百 兆 成 分之 半 多 余 餘"),
    about=words("约 約"),
    currencies={
        **meaning("CNY", "元 人民币 人民幣 元人民币"),
        **meaning("USD", "美元"),
        **meaning("EUR", "欧元 歐元"),
        **meaning("HKD", "港元 港币 港幣"),
        "日元": "JPY",
    },
    references=words("第"),
    date_marks=words("年 月 日 号 號"),
    eras=meaning(1912, "民國 民国 中華民國"),
    annex_words=words("附件"),
    lone_annex_words=words("附件"),
)
