"""Every key. The router, the footer, the help, the palette and `docs/keys.md` all read this one table.

`DEFAULTS` is the table as it ships, and `BINDINGS` the one in use, with the user's own keys.
"""

from typing import NamedTuple

from labeller.words.keys import OWN_KEYS

DIGITS = tuple("123456789")
QUIT_KEYS = ("ctrl+c", "ctrl+q")
TYPING = ("value", "part", "reason", "reply", "prompt")
"""The modes in which text is typed."""


class Binding(NamedTuple):
    keys: tuple[str, ...]
    action: str
    """The name of a method of the mode. Users' key files name it too, so a new name breaks them."""
    help: str
    hint: str = ""
    """For the footer, which shows as many hints as fit, in this order."""

    @property
    def shown(self) -> str:
        return "1-9" if self.action in NUMBERED else " ".join(map(key_name, self.keys))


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
_NEXT_TEXT = _bind("F", "next_text", "go to the next text of the document's family")
_SCROLLING = [
    _bind("pagedown ctrl+d", "page_down", "scroll the text down"),
    _bind("pageup ctrl+b", "page_up", "scroll the text up"),
]
_LOOK_UP = "show a term's definition or a cited clause, beside the text"
_JUMPING = [
    _bind("ctrl+g", "follow_reference", "jump to the definition or the cited clause"),
    _bind("ctrl+o", "retrace", "go back from the last jump"),
]
_REFERENCES = [_bind("ctrl+t", "look_up", _LOOK_UP), *_JUMPING]
_MOVING = [
    _bind("j down", "down", "move down"),
    _bind("k up", "up", "move up"),
    _bind("pagedown ctrl+d", "page_down", "move a page down"),
    _bind("pageup ctrl+b", "page_up", "move a page up"),
    _bind("home", "first", "go to the start"),
    _bind("end G", "last", "go to the end"),
]
_SELECTING = [
    _bind("h left", "shrink", "pull the end back by a word"),
    _bind("H shift+left", "grow_start", "extend the start by a word"),
    _bind("L shift+right", "shrink_start", "pull the start in by a word"),
    _bind(">", "grow_letter", "extend the end by a character"),
    _bind("<", "shrink_letter", "pull the end back by a character"),
    _bind("(", "grow_start_letter", "extend the start by a character"),
    _bind(")", "shrink_start_letter", "pull the start in by a character"),
    _bind("b", "previous_word", "move to the previous word"),
    _bind("n", "next_hit", "select the next hit"),
    _bind("N", "previous_hit", "select the previous hit"),
    _NEXT_TEXT,
    _bind("p", "paragraph", "take the paragraph; again, the next one too"),
    _bind("]", "grow_sentence", "extend the end by a sentence"),
    _bind("[", "shrink_sentence", "pull the end back by a sentence"),
    _bind("{", "grow_start_sentence", "extend the start by a sentence"),
    _bind("}", "shrink_start_sentence", "pull the start in by a sentence"),
]
_BY_ROW = [_bind("j down", "down", "move a row down"), _bind("k up", "up", "move a row up")]
_CLAUSE = _bind("c", "clause", "take the clause; again, the next one too", "clause")
_SENTENCE = _bind("s", "sentence", "take the sentence; again, the next one too", "sentence")
_SELECT_HIT = _bind("/", "search", "search, and select the hit", "search")
_PAGES = [
    _NEXT_TEXT,
    _bind("P", "page", "show the original's page in place of the text, or the text again", "page"),
    _bind("}", "next_page", "turn to the next page"),
    _bind("{", "previous_page", "turn to the previous page"),
    _bind("z", "zoom_in", "zoom in on the page's picture"),
    _bind("Z", "zoom_out", "zoom out, as far as the whole page"),
    _bind("I", "pictures", "switch pictures of pages off or on; without them a page is laid out as text"),
    _bind("V", "viewer", "open the original in the system's viewer"),
]
_IN_ROWS = [
    _bind("enter", "done", "go to what is still to check, or to the last step; there, save", "finish"),
    _bind("u", "undo", "undo my last change to this list", "undo"),
    _bind("/", "search", "search the document", "search"),
    _bind("j down", "down", "next row"),
    _bind("k up", "up", "previous row"),
    _bind("tab", "next_open", "skip to the next row that is still to check"),
    _bind("pagedown ctrl+d", "rows_down", "a page of rows down"),
    _bind("pageup ctrl+b", "rows_up", "a page of rows up"),
    _bind("home", "first", "go to the first row"),
    _bind("end G", "last", "go to the last step"),
    _bind(">", "move_down", "move the row down"),
    _bind("<", "move_up", "move the row up"),
    _bind("v", "contest", "show the row as each run or annotator has it; a digit takes one"),
    _bind(".", "next_place", "next span of the row's evidence"),
    _bind("n", "next_hit", "next hit of the search"),
    _bind("N", "previous_hit", "previous hit"),
    _bind("J", "line_down", "scroll the text a line down"),
    _bind("K", "line_up", "scroll the text a line up"),
    _bind("L shift+right", "table_right", "scroll a wide table of the text, or the page, to the right"),
    _bind("H shift+left", "table_left", "scroll it to the left"),
    _bind("space", "page_down", "scroll the text down"),
    _bind("b", "page_up", "scroll the text up"),
    *_REFERENCES,
    *_PAGES,
    _bind("g", "guidelines", "read and search the guidelines"),
    _bind("ctrl+z", "restart", "drop the draft, and start again from what the cell shows"),
    _bind("escape", "back", "clear the search, or else go back and keep the draft", "back"),
    _HELP,
]

TITLES = {
    "review": "Reviewing",
    "value": "Typing a value",
    "grid": "Checking a list or a table",
    "part": "Typing a value of a row",
    "select_rows": "Selecting for a list or a table",
    "passages": "Checking passages",
    "select_passage": "Selecting a passage",
    "checklist": "Editing a checklist",
    "rule": "Citing a rule",
    "reason": "Giving a reason or a note",
    "reply": "Replying to a flag",
    "lesson": "Reading the gold in training",
    "select": "Selecting evidence",
    "reference": "Looking up a term or a cited clause",
    "contest": "Settling a disagreement",
    "list": "In a list",
    "scoreboard": "On the scoreboard",
    "page": "Reading a page",
    "prompt": "At a prompt",
    "confirm": "Confirming",
    "wait": "Waiting for a score, an audit or a release",
}

DEFAULTS: dict[str, list[Binding]] = {
    "review": [
        _bind("a", "accept", "accept what is shown, and go to the next open cell", "accept"),
        _bind("1-9", "take", "correct to that candidate, with its evidence", "take"),
        _bind("c", "correct", "correct by typing", "correct"),
        _bind("x", "not_stated", "the document does not state it", "not stated"),
        _bind("f", "flag", "flag for another look", "flag"),
        _bind("e", "select", "select evidence; a mouse drag does the same", "evidence"),
        _bind("u", "undo", "undo my last decision", "undo"),
        _bind("/", "search", "search the document", "search"),
        _bind("d ctrl+t", "look_up", _LOOK_UP, "define"),
        *_JUMPING,
        _bind("j down", "next_field", "next field", "next field"),
        _bind("k up", "previous_field", "previous field"),
        _bind("]", "next_document", "next document", "next document"),
        _bind("[", "previous_document", "previous document"),
        _bind("tab", "next_open", "skip to the next cell of the queue", "skip"),
        _bind("n", "next_hit", "next hit of the search, or the field's next likely place"),
        _bind("N", "previous_hit", "previous hit"),
        _bind(".", "next_place", "next span of the evidence, or next place that could be it"),
        _bind(",", "previous_place", "previous span or place"),
        _bind("t", "take_anchor", "take an approximate or ambiguous anchor as evidence"),
        _bind("+", "add_span", "select one more span of evidence"),
        _bind("-", "remove_span", "remove the span in focus, or reject the anchor"),
        _bind("escape", "back", "clear the search, or else the unsaved evidence"),
        _bind("w", "cite", "cite a rule first, to go with accepting or “not stated”"),
        _bind("M", "reply", "reply to the flag, or hand it to someone, without deciding"),
        _bind("W", "inbox", "walk what waits for me: answers, and changes to my labels or the rules"),
        _bind("A", "accept_also", "the run's answer is right too, beside the gold; again, it is not"),
        _bind("v", "contest", "see the contenders side by side"),
        _bind("J", "line_down", "scroll the text a line down"),
        _bind("K", "line_up", "scroll the text a line up"),
        _bind("right L", "table_right", "scroll a wide table of the text, or the page, to the right"),
        _bind("left H", "table_left", "scroll it to the left"),
        _bind("space pagedown ctrl+d", "page_down", "scroll the text down"),
        _bind("b pageup ctrl+b", "page_up", "scroll the text up"),
        _bind("home", "text_start", "go to the start of the text"),
        _bind("end G", "text_end", "go to the end of the text"),
        *_PAGES,
        _bind("g", "guidelines", "read and search the guidelines", "guidelines"),
        _bind("p", "precedents", "precedents under this field's rules"),
        _bind("h", "history", "this cell's history", "history"),
        _bind("i", "notices", "what was left out of this document, or could not be read"),
        _bind("o", "outline", "clause outline", "outline"),
        _bind("l", "documents", "document list", "documents"),
        _bind("s", "search_corpus", "search every document"),
        _bind("m", "marks", "notes, tags, held-out mark, exclusion and family of this document"),
        _bind("Q", "queues", "choose a queue, or one field across all documents", "queues"),
        _bind("r", "runs", "choose the run to review"),
        _bind("S", "scoreboard", "scoreboard, and from there the failing cells"),
        _bind("U", "people", "each person's pace, and how often their labels were changed"),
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
        *_REFERENCES,
        _BACK,
    ],
    "grid": [
        _bind("a", "accept", "accept the row, and go to the next that is still to check", "accept"),
        _bind("c", "correct", "correct the value in focus by typing", "correct"),
        _bind("x d", "reject", "reject the row; accepting brings it back", "reject"),
        _bind("o", "insert_below", "type a new row below", "new row"),
        _bind("e", "select", "select the value in focus, or rows of a table, in the text", "select"),
        _bind("1-9", "take", "take that candidate, or that side of a disputed row", "take"),
        _bind("l right", "right", "next column"),
        _bind("h left", "left", "previous column"),
        _bind("O", "insert_above", "type a new row above"),
        _bind("+", "add_span", "select one more item, or more rows, in the text"),
        _bind("-", "remove_span", "remove the evidence of the value in focus"),
        _bind("X", "not_stated", "the document does not state the value in focus"),
        *_IN_ROWS,
    ],
    "part": [
        _bind("enter", "done", "use the value as the preview shows it", "next"),
        _bind("tab", "next_place", "take the next place that states it as evidence", "other place"),
        _bind("down", "next_suggestion", "fill in the next candidate or choice", "suggest"),
        _bind("up", "previous_suggestion", "fill in the previous one"),
        *_SCROLLING,
        *_REFERENCES,
        _BACK,
    ],
    "select_rows": [
        _bind("enter", "done", "take the value or the rows that the preview shows", "take"),
        _bind("r", "take_rows", "take each selected line as a row", "rows"),
        _bind("J shift+down", "grow_line", "extend the end by a line", "line"),
        _bind("l right", "grow", "extend the end by a word", "extend"),
        _bind("w", "next_word", "move to the next word", "word"),
        _bind("a", "accept", "keep the value in focus, with this as its evidence", "as evidence"),
        _bind("K shift+up", "shrink_line", "pull the end back by a line"),
        _SELECT_HIT,
        _SENTENCE,
        _CLAUSE,
        *_SELECTING,
        *_BY_ROW,
        *_SCROLLING,
        *_REFERENCES,
        _BACK,
        _HELP,
    ],
    "passages": [
        _bind("a", "accept", "accept the passage, and go to the next that is still to check", "accept"),
        _bind("x d", "reject", "reject the passage; accepting brings it back", "reject"),
        _bind("e c", "select", "move the passage's ends", "ends"),
        _bind("o +", "add_span", "select one more passage", "add"),
        _bind("1-9", "take", "add that candidate, or take that side of a disputed passage", "take"),
        *_IN_ROWS,
    ],
    "select_passage": [
        _bind("enter", "done", "use the selection as the passage", "use"),
        _bind("j down", "down", "move to the next sentence", "next"),
        _bind("k up", "up", "move to the previous sentence"),
        _SENTENCE,
        _CLAUSE,
        _SELECT_HIT,
        _bind("l right", "grow", "extend the end by a word", "extend"),
        _bind("w", "next_word", "move to the next word"),
        *_SELECTING,
        *_SCROLLING,
        *_REFERENCES,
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
        *_REFERENCES,
        _BACK,
        _HELP,
    ],
    "rule": [
        _bind("enter", "choose", "cite the marked rule, at first the field's own", "cite"),
        _bind("1-9", "by_position", "cite the rule at that position", "by position"),
        _bind("0", "no_rule", "no rule covers this", "no rule covers this"),
        _bind("n", "new_rule", "write a new rule in my own editor, and cite it", "new rule"),
        _bind("/", "filter", "filter all the rules", "filter"),
        _bind("j down", "down", "next rule, with its text and precedents"),
        _bind("k up", "up", "previous rule"),
        *_SCROLLING,
        *_REFERENCES,
        _BACK,
        _HELP,
    ],
    "reason": [
        _bind("enter", "done", "save", "save"),
        _bind("tab", "cite", "cite a rule", "rule"),
        _bind("up", "recall", "bring back an earlier reason", "earlier reason"),
        *_SCROLLING,
        *_REFERENCES,
        _BACK,
    ],
    "reply": [
        _bind("enter", "done", "save the reply", "save"),
        _bind("tab", "cite", "cite a rule, or write one", "rule"),
        *_SCROLLING,
        *_REFERENCES,
        _BACK,
    ],
    "lesson": [
        _bind("enter space escape", "back", "go on to the next cell", "next"),
        _bind("j down", "down", "scroll down", "scroll"),
        _bind("k up", "up", "scroll up"),
        _HELP,
    ],
    "select": [
        _bind("enter", "done", "read the value from the selection", "use as value"),
        _bind("a", "accept", "accept the shown value with this evidence", "accept with it"),
        _bind("l right", "grow", "extend the end by a word", "extend"),
        _bind("w", "next_word", "move to the next word", "word"),
        _SENTENCE,
        _CLAUSE,
        _SELECT_HIT,
        _bind("space +", "keep", "keep this span, and select another", "one more"),
        *_SELECTING,
        *_BY_ROW,
        _bind("x", "not_stated", "not stated, with this as the evidence"),
        *_SCROLLING,
        *_REFERENCES,
        _BACK,
        _HELP,
    ],
    "reference": [
        _bind("enter ctrl+g", "follow_reference", "jump there in the text", "jump"),
        _bind("j down tab d ctrl+t", "down", "next term or cross-reference in view", "next"),
        _bind("k up shift+tab", "up", "previous one", "previous"),
        _bind("space pagedown ctrl+d", "page_down", "scroll the definition or the clause down", "more"),
        _bind("b pageup ctrl+b", "page_up", "scroll it up"),
        _bind("/", "filter", "find any defined term by its name", "any term"),
        _JUMPING[1],
        _bind("escape q", "back", "close it", "close"),
        _HELP,
    ],
    "contest": [
        _bind("1-9", "pick", "pick that contender, then give any rule and reason that it needs", "pick"),
        _bind(
            "c",
            "correct",
            "neither: type the value, or open a list to take each row from either side",
            "edit",
        ),
        _bind("x", "not_stated", "the document does not state it", "not stated"),
        _bind("f", "flag", "flag for another look", "flag"),
        _bind("tab", "next_open", "skip to the next disagreement", "skip"),
        _bind("u", "undo", "undo my last decision", "undo"),
        _bind("g", "guidelines", "read and search the guidelines"),
        _bind("j down", "down", "go to the next part that differs, or scroll the texts down"),
        _bind("k up", "up", "go to the one before, or scroll them up"),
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
    "scoreboard": [
        _bind("enter", "choose", "make a queue of the cells that fail on this line", "failing cells"),
        _bind("c", "compare", "what the newer of two runs fixed and broke, each as a queue", "compare"),
        _bind("/", "filter", "filter the list", "filter"),
        _bind("tab", "switch", "move down"),
        *_MOVING,
        _bind("escape q", "back", "go back", "back"),
        _HELP,
    ],
    "page": [
        _bind("/", "search", "search the page", "search"),
        _bind("n", "next_hit", "next hit", "next hit"),
        _bind("N", "previous_hit", "previous hit"),
        _bind("space pagedown ctrl+d", "page_down", "move a page down", "more"),
        *(each for each in _MOVING if each.action != "page_down"),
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

NUMBERED = {each.action for bindings in DEFAULTS.values() for each in bindings if each.keys == DIGITS}
"""The actions that are given the digit that was pressed."""
BINDINGS: dict[str, list[Binding]] = {}
ACTIONS: dict[str, dict[str, str]] = {}


def use(table: dict[str, list[Binding]]) -> None:
    BINDINGS.update(table)
    for context, bindings in table.items():
        ACTIONS[context] = {key: binding.action for binding in bindings for key in binding.keys}
        if table is not DEFAULTS or OWN_KEYS:
            OWN_KEYS.update({(context, each.action): key_for(each.action, context) for each in bindings})


def key_for(action: str, context: str = "review") -> str:
    """The key to name in a hint."""
    keys = next(binding.keys for binding in BINDINGS[context] if binding.action == action)
    return key_name(keys[0]) if keys else "(no key)"


use(DEFAULTS)
