"""Fonts that draw a tick or a sign where others have a letter.

Each shape becomes the nearest character that terminals can draw, so all empty boxes are ☐.
"""

UNKNOWN_SYMBOL = "\ufffd"
_PRIVATE_USE = 0xF000
"""Word and PDFs often store a symbol's code with this added."""


def _from(first: int, characters: str) -> dict[int, str]:
    return dict(enumerate(characters, first))


_FONTS = {
    "symbol": {
        **_from(0x21, "!∀#∃%&∋()*+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾"),
        **_from(0x61, "αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼"),
        **_from(0xA0, "€ϒ′≤/∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…|—↵"),
        **_from(0xC0, "ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑"),
        **_from(0xF1, "⟩∫"),
    },
    "wingdings": {
        **_from(0x21, "✎✂✁"),
        **_from(0x28, "☎✆✉✉"),
        **_from(0x45, "☜☞"),
        **_from(0x4A, "☺"),
        **_from(0x4C, "☹"),
        **_from(0x6C, "●○■☐☐☐☐◆◆◆❖◆☒"),
        **_from(0x80, "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿"),
        **_from(0x9E, "·•▪○○○◉◎○▪☐"),
        **_from(0xAB, "★"),
        **_from(0xB2, "✧"),
        **_from(0xD8, "➢"),
        **_from(0xDF, "←→↑↓"),
        **_from(0xE7, "←→↑↓"),
        **_from(0xEF, "⇦⇨⇧⇩⇔"),
        **_from(0xFB, "✗✓☒☒"),
    },
    "wingdings2": {
        **_from(0x27, "☎"),
        **_from(0x2A, "☐"),
        **_from(0x4F, "✗✓☒☑☒☒⊗⊗"),
        **_from(0x69, "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿"),
        **_from(0x95, "•••●○○○○◉◉▪▪■■☐☐☐☐▣▣▣"),
        **_from(0xCD, "✗✗✗✗✗✗✗"),
    },
    "wingdings3": {0x75: "▶", 0x77: "▷", 0x7D: "▶", 0x84: "▶"},
    "webdings": {0x34: "▶", 0x3C: "■", 0x61: "✓", 0x63: "☐", 0x67: "■", 0x72: "✗"},
}


def _key(font: str) -> str:
    return font.lower().replace(" ", "").removesuffix("-regular").removesuffix("mt")


def is_symbol_font(font: str) -> bool:
    return _key(font) in _FONTS


def from_symbol_font(font: str, text: str) -> str:
    """What `text` shows in `font`, with UNKNOWN_SYMBOL for a shape that is not known."""
    shapes = _FONTS.get(_key(font))
    if shapes is None and text.isascii():
        return text
    return "".join(_shape(character, shapes) for character in text)


def _shape(character: str, shapes: dict[int, str] | None) -> str:
    code = ord(character)
    if _PRIVATE_USE <= code <= _PRIVATE_USE + 0xFF:
        code -= _PRIVATE_USE
    elif shapes is None or code > 0xFF or character.isspace():
        return character
    return " " if code == ord(" ") else (shapes or {}).get(code, UNKNOWN_SYMBOL)
