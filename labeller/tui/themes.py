"""What each style looks like. The plain theme has no colour, so it must tell things apart by other means."""

from functools import cache

from rich.style import Style

THEMES = ("dark", "light", "plain")

_STYLES = {
    # name: dark, light, plain
    "base": ("#d5dae5 on #161a22", "#24292f on #fbfaf7", "none"),
    "dim": ("#8891a4", "#656d78", "dim"),
    "strong": ("bold #f4f6fb", "bold #0d1117", "bold"),
    "border": ("#414a5e", "#b9bdc4", "dim"),
    "accent": ("#7fb2ff", "#0a5fc2", "none"),
    "key": ("bold #7fb2ff", "bold #0a5fc2", "bold"),
    "good": ("#84d196", "#19702f", "none"),
    "warn": ("#f0c36b", "#8a5a00", "bold"),
    "bad": ("#ff8f8a", "#bf1f2c", "bold"),
    "band": ("on #222836", "on #ebe9e3", "none"),
    "cursor": ("on #2b3850", "on #dbe7f8", "reverse"),
    "caret": ("reverse", "reverse", "reverse"),
    "replaced": ("on #36507e", "on #b8d4fb", "underline"),
    "evidence": ("#eafbee on #275137", "#0b2e14 on #c6ecce", "bold underline"),
    "focus": ("bold #0f1a12 on #84d196", "bold #ffffff on #23803b", "bold reverse"),
    "unsure": ("#1d1603 on #f0c36b", "#2b1d00 on #ffd77a", "reverse italic"),
    "rival": ("bold #1c1029 on #cfa8ff", "bold #ffffff on #7a43c9", "bold italic underline"),
    "candidate": ("underline #cfa8ff", "underline #6f35c2", "underline"),
    "badge": ("bold #cfa8ff", "bold #6f35c2", "bold"),
    "term": ("#f0c36b", "#8a5a00", "italic"),
    "hit": ("#fff3d6 on #5d4a1c", "#2b1d00 on #ffe9b0", "bold italic"),
    "selection": ("bold #0c1626 on #7fb2ff", "bold #ffffff on #0a5fc2", "reverse underline"),
    "struck": ("strike #ff8f8a", "strike #bf1f2c", "strike"),
}


@cache
def style_of(theme: str, names: str) -> Style:
    column = THEMES.index(theme)
    return Style.combine(Style.parse(_STYLES[name][column]) for name in ("base", *names.split()))
