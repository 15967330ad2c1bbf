"""The errors that a user can cause and mend."""


class LabellerError(Exception):
    """A refusal. Its message is one line that names the file, the place and the remedy."""


class Unreadable(LabellerError):
    """A value that its field's type cannot read. The message says why."""


class BrokenCell(Unreadable):
    """A spreadsheet's error, or a list that is cut off."""


class Ambiguous(Unreadable):
    """A value that could be read two ways, with nothing to choose between them. The message names both."""


class NotSaved(LabellerError):
    """The store could not take a write. Nothing of it was kept."""


def suggestion(word: str, known: list[str]) -> str:
    """A clause for the end of a message: the nearest known word, or else a few of them."""
    from difflib import get_close_matches

    if near := get_close_matches(word, known, n=1):
        return f"did you mean {near[0]!r}?"
    if not known:
        return "there are none yet"
    return "use one of " + ", ".join(known[:12]) + (", …" if len(known) > 12 else "")
