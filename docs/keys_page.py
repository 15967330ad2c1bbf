"""The text of `keys.md`, from the table of keys."""

from labeller.tui.bindings import DEFAULTS, TITLES


def keys_page():
    parts = [
        "# Keys\n\n`?` lists the keys that work where you are, and so does F1 while you type.\n"
        "Ctrl+C and Ctrl+Q quit from anywhere, after a warning if something typed is not saved.\n"
        "In typed text, the arrows, Home, End, Ctrl+W, Ctrl+U and Ctrl+K work as in a shell.\n"
        "Alt (Option on a Mac) with ←, →, B or F moves by a word, and with Backspace or D deletes one.\n",
        "To [choose your own keys](annotating.md#your-own-keys), use the modes' and actions' names below.\n",
    ]
    for context, bindings in DEFAULTS.items():
        rows = "".join(
            f"| {' '.join(f'`{key}`' for key in b.shown.split())} | {b.help} | `{b.action}` |\n"
            for b in bindings
        )
        head = f"| Key | Does | Action in `[{context}]` |\n|---|---|---|"
        parts.append(f"## {TITLES[context]}\n\n{head}\n{rows}")
    return "\n".join(parts)
