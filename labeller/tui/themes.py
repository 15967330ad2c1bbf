"""The screen's Textual themes, and what each named style is in them."""

from functools import cache
from string import Template

from rich.style import Style as RichStyle
from textual.style import Style
from textual.theme import BUILTIN_THEMES, Theme

_DARK = Theme(
    "dark",
    primary="#7fb2ff",
    secondary="#cfa8ff",
    success="#84d196",
    warning="#f0c36b",
    error="#ff8f8a",
    foreground="#d5dae5",
    background="#161a22",
    panel="#222836",
    variables={
        "strong": "#f4f6fb",
        "faint": "#8891a4",
        "border": "#414a5e",
        "cursor": "#2b3850",
        "cursor-style": "none",
        "replaced": "#36507e",
        "evidence": "#275137",
        "hit": "#5d4a1c",
    },
)
_LIGHT = Theme(
    "light",
    dark=False,
    primary="#0a5fc2",
    secondary="#6f35c2",
    success="#19702f",
    warning="#8a5a00",
    error="#bf1f2c",
    foreground="#24292f",
    background="#fbfaf7",
    panel="#ebe9e3",
    variables={
        "strong": "#0d1117",
        "faint": "#656d78",
        "border": "#b9bdc4",
        "cursor": "#dbe7f8",
        "cursor-style": "none",
        "replaced": "#b8d4fb",
        "evidence": "#c6ecce",
        "hit": "#ffe9b0",
    },
)
_PLAIN = Theme(
    "plain",
    ansi=True,
    primary="ansi_default",
    foreground="ansi_default",
    background="ansi_default",
    variables={
        **BUILTIN_THEMES["ansi-dark"].variables,
        "cursor": "ansi_default",
        "cursor-style": "underline",
    },
)
THEMES = {theme.name: theme for theme in (_DARK, _LIGHT, _PLAIN)}

_STYLES = {
    # name: in colour, and in the plain theme, which must tell things apart by other means
    "base": ("$foreground on $background", ""),
    "dim": ("$faint", "dim"),
    "strong": ("bold $strong", "bold"),
    "italic": ("italic", "italic"),
    "border": ("$border", "dim"),
    "accent": ("$primary", ""),
    "key": ("bold $primary", "bold"),
    "good": ("$success", ""),
    "warn": ("$warning", "bold"),
    "bad": ("$error", "bold"),
    "band": ("on $panel", ""),
    "cursor": ("on $cursor", "reverse"),
    "caret": ("reverse", "reverse"),
    "replaced": ("on $replaced", "underline"),
    "evidence": ("$strong on $evidence", "bold underline"),
    "focus": ("bold $background on $success", "bold reverse"),
    "unsure": ("$background on $warning", "reverse italic"),
    "rival": ("bold $background on $secondary", "bold italic underline"),
    "candidate": ("underline $secondary", "underline"),
    "badge": ("bold $secondary", "bold"),
    "term": ("$warning", "italic"),
    "reference": ("$primary", "dim underline"),
    "followed": ("on $cursor", "bold"),
    "hit": ("$strong on $hit", "bold italic"),
    "selection": ("bold $background on $primary", "reverse underline"),
    "struck": ("strike $error", "strike"),
    "quoted_struck": ("strike $background on $error", "strike reverse"),
    "doubtful": ("italic underline $warning", "dim italic underline"),
    "heading": ("bold underline $strong", "bold underline"),
}


def next_theme(name: str) -> str:
    names = list(THEMES)
    return names[(names.index(name) + 1) % len(names)]


@cache
def rich_style(theme: str, names: str) -> RichStyle:
    """The named styles, each laid over the one before."""
    colours = vars(THEMES[theme]) | THEMES[theme].variables
    column = 1 if theme == "plain" else 0
    definitions = (Template(_STYLES[name][column]).substitute(colours) for name in names.split())
    return sum(map(RichStyle.parse, definitions), RichStyle())


@cache
def text_style(theme: str, names: str) -> Style:
    return Style.from_rich_style(rich_style(theme, names))
