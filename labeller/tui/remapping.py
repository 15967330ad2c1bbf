"""The table of bindings as a user's key file changes it."""

import re
import tomllib
from pathlib import Path

from labeller.core.decoding import decode
from labeller.core.errors import LabellerError, suggestion
from labeller.core.plain_text import one_line
from labeller.tui.bindings import DEFAULTS, NUMBERED, QUIT_KEYS, TYPING, Binding, key_name

Choices = dict[str, tuple[str, ...]]
"""The keys of each action."""

_SPELLINGS = {
    "↑": "up", "↓": "down", "←": "left", "→": "right", " ": "space", "esc": "escape", "return": "enter",
    "pgup": "pageup", "pgdn": "pagedown", "del": "delete", "ins": "insert",
    "control": "ctrl", "option": "alt",
}  # fmt: skip
_MODIFIABLE = {
    "up", "down", "left", "right", "home", "end", "pageup", "pagedown", "insert", "delete",
    *(f"f{number}" for number in range(1, 13)),
}  # fmt: skip
_BARE = {"enter", "escape", "tab", "space", "backspace"}
_SENT_AS = {"ctrl+h": "Backspace", "ctrl+i": "Tab", "ctrl+j": "Enter", "ctrl+m": "Enter"}


def remapped(file: Path) -> dict[str, list[Binding]]:
    try:
        return _table(tomllib.loads(decode(file.read_bytes(), "it")))
    except OSError as error:
        cause = f"the key file cannot be read: {error.strerror}"
    except (tomllib.TOMLDecodeError, LabellerError) as error:
        cause = str(error)
    raise LabellerError(f"{file}: {one_line(cause, 400)}")


def _table(written: dict[str, object]) -> dict[str, list[Binding]]:
    sections = {name: entry for name, entry in written.items() if isinstance(entry, dict)}
    for name in sections:
        if name not in DEFAULTS:
            raise LabellerError(f"there is no mode {name!r}; {suggestion(name, list(DEFAULTS))}")
    everywhere = _choices(
        {name: entry for name, entry in written.items() if name not in sections},
        [binding for bindings in DEFAULTS.values() for binding in bindings],
        "",
    )
    table = {}
    for context, bindings in DEFAULTS.items():
        chosen = everywhere | _choices(sections.get(context, {}), bindings, f" in [{context}]")
        table[context] = [each._replace(keys=chosen.get(each.action, each.keys)) for each in bindings]
        _check(context, table[context])
    return table


def _choices(entries: dict[str, object], bindings: list[Binding], where: str) -> Choices:
    actions = list(dict.fromkeys(binding.action for binding in bindings))
    choices = {}
    for action, entry in entries.items():
        if action not in actions:
            raise LabellerError(f"there is no action {action!r}{where}; {suggestion(action, actions)}")
        if action in NUMBERED:
            raise LabellerError(f"{action}{where} keeps the digits, since its choices are numbered on screen")
        keys = entry if isinstance(entry, list) else [entry]
        if not all(isinstance(key, str) for key in keys):
            raise LabellerError(f'{action}{where} needs a key in quotes, or a list such as ["y", "Ctrl+S"]')
        try:
            choices[action] = tuple(dict.fromkeys(_key(str(key)) for key in keys))
        except LabellerError as error:
            raise LabellerError(f"{action}{where}: {error}") from None
    return choices


def _key(written: str) -> str:
    """From a key as people write it to its name in the table."""
    *held, last = re.split(r"(?<=\w)[+-](?=.)", written)
    modifiers = sorted({_SPELLINGS.get(each.lower(), each.lower()) for each in held})
    name = _SPELLINGS.get(last.lower(), last.lower())
    key = "+".join([*modifiers, name])
    is_character = len(name) == 1 and name.isprintable()
    if is_character and not modifiers:
        return last
    if is_character and modifiers == ["shift"] and last.upper() != last.lower():
        return last.upper()
    if key in _SENT_AS:
        raise LabellerError(f"a terminal sends {key_name(key)} as {_SENT_AS[key]}; choose another key")
    if not ({*modifiers} <= {"alt", "ctrl", "shift"} and (is_character or name in _MODIFIABLE | _BARE)):
        raise LabellerError(f"{written!r} is not a key; write one like a, ?, Enter, PgDn, F2 or Ctrl+S")
    if name in _MODIFIABLE or not modifiers or re.fullmatch(r"ctrl\+[a-z]|shift\+tab", key):
        return key
    raise LabellerError(f"not every terminal sends {written!r} as a key of its own; choose another")


def _check(context: str, bindings: list[Binding]) -> None:
    actions: dict[str, str] = {}
    for binding in bindings:
        action = binding.action
        if not binding.keys and action in ("quit", "back"):
            raise LabellerError(f"{action} in [{context}] needs a key, since it is the way out")
        for key in binding.keys:
            if key in QUIT_KEYS or (key == "f1" and action != "help"):
                does = "shows the keys" if key == "f1" else "quits"
                raise LabellerError(
                    f"{action} in [{context}] cannot have {key_name(key)}, which always {does}"
                )
            if context in TYPING and (len(key) == 1 or key in ("space", "backspace")):
                raise LabellerError(
                    f"{action} in [{context}] cannot have {key_name(key)!r}, since text is typed there"
                )
            if actions.setdefault(key, action) != action:
                raise LabellerError(
                    f"{key_name(key)!r} is the key of both {actions[key]} and {action} in [{context}]; "
                    "give one of them another"
                )
