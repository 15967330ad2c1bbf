"""What the monkey does to a screen. Each move returns words for the trail."""

from collections.abc import Callable
from random import Random

from textual import events

from labeller.tui.bindings import Binding
from tests.screen.keyboard import Screen

_TEXTS = ["12", "$2,500.00", "1 May 2031", "monthly", "rent", "lease", "the", "yes", "3 years", "@bob why"]
_TEXTS += ["Gorse Optics", "[1]", '{"a": 1}', "[b]x[/]", "(*", '"', "1e999", "-0", "租金", "e\u0301👩‍🔬", " "]
_STRAY_KEYS = ["backspace", "delete", "left", "right", "home", "end", "ctrl+w", "ctrl+u", "ctrl+k", "f1"]
_STRAY_KEYS += ["shift+tab", "escape", "ctrl+c", "f9", "é"]
_SIZES = [(140, 40), (100, 30), (80, 24), (80, 24), (60, 18), (220, 60)]
_OFTEN_OPENED = ("page", "prompt", "reference")
"""So many keys open these that they would take most of the moves."""


def _weight(binding: Binding, context: str) -> float:
    """The footer's keys do the work, and lead to the deeper modes."""
    back = 14 if context in _OFTEN_OPENED else 2
    weights = {"quit": 0.1, "help": 0.3, "search": 1, "back": back, "done": 12, "choose": 8, "correct": 8}
    return weights.get(binding.action, 3 if binding.hint else 1)


def _bound_key(screen: Screen, chance: Random) -> str:
    mode = screen.session.mode
    [binding] = chance.choices(mode.bindings(), [_weight(each, mode.context) for each in mode.bindings()])
    # Of nine digits, the first few are the likeliest to stand for something.
    return chance.choice(binding.keys[: chance.choice([2, 9])])


def key(screen: Screen, chance: Random) -> str:
    screen.press(name := _bound_key(screen, chance))
    return name


def _keys_for(screen: Screen, action: str) -> list[str]:
    return [each.keys[0] for each in screen.session.mode.bindings() if each.action == action]


def open_editor(screen: Screen, chance: Random) -> str:
    screen.press(*(keys := _keys_for(screen, "correct")))
    return " ".join(keys)


def hurry(screen: Screen, chance: Random) -> str:
    """Starts long work, and does not wait for it."""
    keys = _keys_for(screen, chance.choice(["scoreboard", "scoreboard", "release", "people", "new_rule"]))
    screen.press(*keys, after := chance.choice(["escape", "down", "down", "enter"]))
    return " ".join([*keys, after])


def burst(screen: Screen, chance: Random) -> str:
    """The later keys reach whatever mode the first has opened, before it is painted."""
    screen.press(*(names := [_bound_key(screen, chance) for _ in range(4)]))
    return " ".join(names)


def stray_key(screen: Screen, chance: Random) -> str:
    screen.press(name := chance.choice(_STRAY_KEYS))
    return name


def text(screen: Screen, chance: Random) -> str:
    if chance.random() < 0.5:
        screen.press("ctrl+u")
    screen.type(typed := chance.choice(_TEXTS))
    return repr(typed)


def paste(screen: Screen, chance: Random) -> str:
    screen.send(events.Paste(pasted := "\n".join(chance.choices(_TEXTS, k=chance.choice([1, 3, 60])))))
    return repr(pasted[:40])


def _point(screen: Screen, chance: Random) -> tuple[int, int]:
    return chance.randrange(screen.app.size.width), chance.randrange(screen.app.size.height)


def click(screen: Screen, chance: Random) -> str:
    at = _point(screen, chance)
    screen.mouse(events.MouseDown, *at).mouse(events.MouseUp, *at)
    return str(at)


def drag(screen: Screen, chance: Random) -> str:
    """The button may stay down through the moves that follow."""
    start, end = _point(screen, chance), _point(screen, chance)
    screen.mouse(events.MouseDown, *start).mouse(events.MouseMove, *end)
    if released := chance.random() < 0.7:
        screen.mouse(events.MouseUp, *end)
    return f"{start} to {end}{'' if released else ', held'}"


def wheel(screen: Screen, chance: Random) -> str:
    kind, at = chance.choice([events.MouseScrollDown, events.MouseScrollUp]), _point(screen, chance)
    screen.mouse(kind, *at)
    return f"{kind.__name__} {at}"


def resize(screen: Screen, chance: Random) -> str:
    small = chance.randint(1, chance.choice([8, 80])), chance.randint(1, chance.choice([5, 24]))
    screen.resize(*(size := small if chance.random() < 0.4 else chance.choice(_SIZES)))
    return str(size)


def rest(screen: Screen, chance: Random) -> str:
    """What the app does after half a second without a key, such as taking in what others wrote."""
    screen.app._last_input = 0.0
    screen.app.call_later(screen.app._between_keys)
    screen.send()
    return ""


def next_move(screen: Screen, chance: Random) -> Callable[[Screen, Random], str]:
    weights = {key: 62, burst: 5, stray_key: 4, paste: 1, click: 6, drag: 3, wheel: 3, resize: 5, rest: 6}
    weights[text] = 45 if screen.session.mode.editor else 1
    weights[hurry] = 6 if screen.session.mode.context in ("review", "rule") else 0
    if screen.session.review.queue.field and not screen.keys_pressed:
        weights[open_editor] = 300
    return chance.choices(list(weights), list(weights.values()))[0]
