"""Look things up in Word's XML."""

from typing import Any

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"


def descendant(element: Any, *path: str) -> Any:
    for tag in path:
        if element is None:
            break
        element = next(element.iterchildren(W + tag), None)
    return element


def setting(element: Any, *path: str) -> str | None:
    """The value of a descendant: "" if it has none, and None if it is absent."""
    element = descendant(element, *path)
    return None if element is None else str(element.get(W + "val", ""))


def is_on(value: str | None) -> bool:
    return value not in (None, "0", "false", "off")


def integer(value: str | None, default: int) -> int:
    return int(value) if value and value.isdecimal() and len(value) < 10 else default
