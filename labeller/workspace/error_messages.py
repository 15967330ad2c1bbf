"""What to tell the user about an error, in a command or in the screen."""

from msgspec import DecodeError

from labeller.core.errors import LabellerError
from labeller.db.connection import DatabaseError, explain


def explained(error: Exception) -> str | None:
    """None for an error that only a defect of ours can cause."""
    if isinstance(error, LabellerError):
        return str(error)
    if isinstance(error, OSError):
        place = f"{error.filename}: " if error.filename else ""
        return f"{place}{error.strerror or error}; check the path, its permissions and the free space"
    if isinstance(error, DatabaseError):
        return f"labeller.db: {explain(error)}"
    if isinstance(error, DecodeError):  # Each reader of users' files words its own errors.
        return f"labeller.db: a stored row cannot be read ({error}); run `labeller verify`"
    if isinstance(error, UnicodeEncodeError):
        return "an argument is not valid text in this terminal's encoding; type it again in UTF-8"
    return None
