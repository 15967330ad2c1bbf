"""Every key. The router, the footer, the help, the palette and `docs/keys.md` all read this one table."""

from typing import NamedTuple

DIGITS = tuple("123456789")


class Binding(NamedTuple):
    keys: tuple[str, ...]
    action: str
    """The name of a method of the mode."""
    help: str
    hint: str = ""
    """For the footer, which shows as many hints as fit, in this order."""

    @property
    def shown(self) -> str:
        return "1-9" if self.keys == DIGITS else " ".join(map(key_name, self.keys))


def key_name(key: str) -> str:
    names = {
        "up": "↑", "down": "↓", "left": "←", "right": "→", "escape": "Esc",
        "pageup": "PgUp", "pagedown": "PgDn",
    }  # fmt: skip
    return key if len(key) == 1 else "+".join(names.get(part, part.capitalize()) for part in key.split("+"))


def _bind(keys: str, action: str, help: str, hint: str = "") -> Binding:
    return Binding(DIGITS if keys == "1-9" else tuple(keys.split()), action, help, hint)


_BACK = _bind("escape", "back", "go back", "back")
_RESTART = _bind("ctrl+z", "restart", "drop what was typed, and start again from what the cell shows")
_HELP = _bind("? f1", "help", "show these keys")
_SCROLLING = [
    _bind("pagedown ctrl+d", "page_down", "scroll the text down"),
    _bind("pageup ctrl+b", "page_up", "scroll the text up"),
]
_MOVING = [
    _bind("j down", "down", "move down"),
    _bind("k up", "up", "move up"),
    _bind("pagedown ctrl+d", "page_down", "move a page down"),
    _bind("pageup ctrl+b", "page_up", "move a page up"),
    _bind("home", "first", "go to the start"),
    _bind("end G", "last", "go to the end"),
]

TITLES = {
    "review": "Reviewing",
    "value": "Typing a value",
    "form": "Editing an object or a list",
    "items": "Gathering a list",
    "checklist": "Editing a checklist",
    "rule": "Citing a rule",
    "reason": "Giving a reason or a note",
    "select": "Selecting evidence",
    "contest": "Settling a disagreement",
    "list": "In a list",
    "page": "Reading a page",
    "prompt": "At a prompt",
    "confirm": "Confirming",
    "wait": "Waiting for a score, an audit or a release",
}

BINDINGS: dict[str, list[Binding]] = {
    "review": [
        _bind("a", "accept", "accept what is shown, and go to the next open cell", "accept"),
        _bind("1-9", "take", "correct to that candidate, with its evidence", "take"),
        _bind("c", "correct", "correct by typing", "correct"),
        _bind("x", "not_stated", "the document does not state it", "not stated"),
        _bind("f", "flag", "flag for another look", "flag"),
        _bind("e", "select", "select evidence; a mouse drag does the same", "evidence"),
        _bind("u", "undo", "undo my last decision", "undo"),
        _bind("/", "search", "search the document", "search"),
        _bind("j down", "next_field", "next field", "next field"),
        _bind("k up", "previous_field", "previous field"),
        _bind("]", "next_document", "next document", "next document"),
        _bind("[", "previous_document", "previous document"),
        _bind("tab", "next_open", "skip to the next cell of the queue", "skip"),
        _bind("n", "next_hit", "next hit of the search, or of the field's search terms"),
        _bind("N", "previous_hit", "previous hit"),
        _bind(".", "next_place", "next span of the evidence, or next place that could be it"),
        _bind(",", "previous_place", "previous span or place"),
        _bind("t", "take_anchor", "take an approximate or ambiguous anchor as evidence"),
        _bind("+", "add_span", "select one more span of evidence"),
        _bind("-", "remove_span", "remove the span in focus, or reject the anchor"),
        _bind("escape", "back", "clear the search, or else the unsaved evidence"),
        _bind("v", "contest", "see the contenders side by side"),
        _bind("J", "line_down", "scroll the text a line down"),
        _bind("K", "line_up", "scroll the text a line up"),
        _bind("space pagedown ctrl+d", "page_down", "scroll the text down"),
        _bind("b pageup ctrl+b", "page_up", "scroll the text up"),
        _bind("home", "text_start", "go to the start of the text"),
        _bind("end G", "text_end", "go to the end of the text"),
        _bind("g", "guidelines", "read and search the guidelines", "guidelines"),
        _bind("p", "precedents", "precedents under this field's rules"),
        _bind("h", "history", "this cell's history", "history"),
        _bind("o", "outline", "clause outline", "outline"),
        _bind("l", "documents", "document list", "documents"),
        _bind("s", "search_corpus", "search every document"),
        _bind("m", "marks", "notes, tags, held-out mark and exclusion of this document"),
        _bind("Q", "queues", "choose a queue, or one field across all documents", "queues"),
        _bind("r", "runs", "choose the run to review"),
        _bind("S", "scoreboard", "scoreboard; Enter there opens the failing cells"),
        _bind("R", "release", "release the gold"),
        _bind("C", "changelog", "read the changelog"),
        _bind("T", "theme", "switch between the dark, light and plain themes"),
        _bind("ctrl+p :", "palette", "command palette", "palette"),
        _HELP,
        _bind("q", "quit", "quit; every decision is already saved", "quit"),
    ],
    "value": [
        _bind("enter", "done", "use the value as the preview shows it", "next"),
        _bind("tab", "next_place", "take the next place that states it as evidence", "other place"),
        _bind("down", "next_suggestion", "fill in the next candidate or choice", "suggest"),
        _bind("up", "previous_suggestion", "fill in the previous one"),
        _RESTART,
        *_SCROLLING,
        _BACK,
    ],
    "form": [
        _bind("enter", "done", "use the value as the preview shows it", "done"),
        _bind("tab down", "down", "next key or item", "next"),
        _bind("shift+tab up", "up", "previous key or item"),
        _bind("ctrl+n", "suggest", "fill in the next candidate or choice", "suggest"),
        _bind("ctrl+x", "not_stated", "the document does not state this key", "not stated"),
        _bind("ctrl+r", "remove", "leave this key out, or remove this item", "remove"),
        _RESTART,
        *_SCROLLING,
        _BACK,
    ],
    "items": [
        _bind("1-9", "toggle", "add that candidate to the list, or take it out", "add or remove"),
        _bind("enter", "done", "use this list", "next"),
        _bind("-", "clear", "empty the list", "empty"),
        _bind("c", "edit", "edit the list by typing", "edit"),
        *_SCROLLING,
        _BACK,
        _HELP,
    ],
    "checklist": [
        _bind("y", "expected", "expected, with its usual severity", "expected"),
        _bind("1-9", "severity", "expected, with that severity", "severity"),
        _bind("x 0", "not_expected", "not expected", "not expected"),
        _bind("- backspace", "unlabelled", "leave the item unlabelled", "unlabel"),
        _bind("enter", "done", "use this checklist", "done"),
        _bind("space", "cycle", "go round expected, not expected and unlabelled"),
        _bind("j down tab", "down", "next item"),
        _bind("k up shift+tab", "up", "previous item"),
        _RESTART,
        *_SCROLLING,
        _BACK,
        _HELP,
    ],
    "rule": [
        _bind("enter", "choose", "cite the marked rule, at first the field's own", "cite"),
        _bind("1-9", "by_position", "cite the rule at that position", "by position"),
        _bind("0", "no_rule", "no rule covers this", "no rule covers this"),
        _bind("/", "filter", "filter all the rules", "filter"),
        _bind("j down", "down", "next rule, with its text and precedents"),
        _bind("k up", "up", "previous rule"),
        *_SCROLLING,
        _BACK,
        _HELP,
    ],
    "reason": [
        _bind("enter", "done", "save", "save"),
        _bind("tab", "cite", "cite a rule", "rule"),
        _bind("up", "recall", "bring back an earlier reason", "earlier reason"),
        *_SCROLLING,
        _BACK,
    ],
    "select": [
        _bind("enter", "done", "read the value from the selection", "use as value"),
        _bind("a", "accept", "accept the shown value with this evidence", "accept with it"),
        _bind("l right", "grow", "extend the end by a word", "extend"),
        _bind("w", "next_word", "move to the next word", "word"),
        _bind("s", "sentence", "take the sentence; again, the next one too", "sentence"),
        _bind("c", "clause", "take the clause; again, the next one too", "clause"),
        _bind("/", "search", "search, and select the hit", "search"),
        _bind("space +", "keep", "keep this span, and select another", "one more"),
        _bind("h left", "shrink", "pull the end back by a word"),
        _bind("H shift+left", "grow_start", "extend the start by a word"),
        _bind("L shift+right", "shrink_start", "pull the start in by a word"),
        _bind(">", "grow_letter", "extend the end by a character"),
        _bind("<", "shrink_letter", "pull the end back by a character"),
        _bind("(", "grow_start_letter", "extend the start by a character"),
        _bind(")", "shrink_start_letter", "pull the start in by a character"),
        _bind("b", "previous_word", "move to the previous word"),
        _bind("j down", "down", "move a row down"),
        _bind("k up", "up", "move a row up"),
        _bind("n", "next_hit", "select the next hit"),
        _bind("N", "previous_hit", "select the previous hit"),
        _bind("x", "not_stated", "not stated, with this as the evidence"),
        *_SCROLLING,
        _BACK,
        _HELP,
    ],
    "contest": [
        _bind("1-9", "pick", "pick that contender, then give the rule and the reason", "pick"),
        _bind("c", "correct", "neither: type the value", "neither"),
        _bind("x", "not_stated", "the document does not state it", "not stated"),
        _bind("f", "flag", "flag for another look", "flag"),
        _bind("tab", "next_open", "skip to the next disagreement", "skip"),
        _bind("u", "undo", "undo my last decision", "undo"),
        _bind("g", "guidelines", "read and search the guidelines"),
        _bind("j down", "down", "scroll the contenders' texts down"),
        _bind("k up", "up", "scroll them up"),
        _bind("escape v", "back", "go to the full review screen", "review"),
        _HELP,
        _bind("q", "quit", "quit; every decision is already saved", "quit"),
    ],
    "list": [
        _bind("enter", "choose", "choose the marked line", "choose"),
        _bind("/", "filter", "filter the list", "filter"),
        _bind("tab", "switch", "in the document list: all, open, done, blocked, no text or excluded"),
        *_MOVING,
        _bind("escape q", "back", "go back", "back"),
        _HELP,
    ],
    "page": [
        _bind("/", "search", "search the page", "search"),
        _bind("n", "next_hit", "next hit", "next hit"),
        _bind("N", "previous_hit", "previous hit"),
        *_MOVING,
        _bind("space", "page_down", "move a page down", "more"),
        _bind("escape q enter", "back", "go back", "back"),
    ],
    "prompt": [
        _bind("enter", "done", "go ahead", "done"),
        _bind("down", "down", "move down the list"),
        _bind("up", "up", "move up the list"),
        _BACK,
    ],
    "confirm": [
        _bind("y", "yes", "go ahead", "yes"),
        _bind("n escape", "back", "go back", "no"),
    ],
    "wait": [_bind("escape", "back", "cancel", "cancel")],
}

ACTIONS = {
    context: {key: binding.action for binding in bindings for key in binding.keys}
    for context, bindings in BINDINGS.items()
}


def manual() -> str:
    """The text of `docs/keys.md`. `python -m docs.build` writes it."""
    parts = [
        "# Keys\n\n`?` lists the keys that work where you are, and so does F1 while you type.\n"
        "Ctrl+C and Ctrl+Q quit from anywhere, after a warning if something typed is not saved.\n"
        "In typed text, the arrows, Home, End, Ctrl+W, Ctrl+U and Ctrl+K work as in a shell.\n"
        "Alt (Option on a Mac) with ←, →, B or F moves by a word, and with Backspace or D deletes one.\n"
    ]
    for context, bindings in BINDINGS.items():
        rows = (f"| {' '.join(f'`{key}`' for key in b.shown.split())} | {b.help} |\n" for b in bindings)
        parts.append(f"## {TITLES[context]}\n\n| Key | Does |\n|---|---|\n{''.join(rows)}")
    return "\n".join(parts)
