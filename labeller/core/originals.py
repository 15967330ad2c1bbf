"""What ties a frozen text to the file that it was read from."""

from msgspec import Struct

from labeller.core.boxes import PageBoxes

READER = 2
"""The readers' version. Raise it whenever a released one would give some file another text."""


class Source(Struct, frozen=True, omit_defaults=True):
    """What a text's mark says of its reading. Format 1 says none of it."""

    reader: int | None = None
    original: str | None = None
    """The file's hash. None for a text that came inside another file."""
    notices: tuple[str, ...] = ()
    """What was left out or could not be read."""


class Attachment(Struct, frozen=True):
    """This copy's record of the file that one text goes with. Its bytes need not be kept."""

    doc: str
    edition: str
    hash: str
    kind: str
    """The file's extension, in lower case and with its dot."""
    reader: int = READER
    differs: bool = False
    """Whether that reader made another text or layout of the file than the frozen one."""


def boxes_fit(boxes: PageBoxes, length: int) -> bool:
    """Whether each is on a page, and inside a text of this length."""
    return all(
        0 <= one.start <= one.end <= length
        and 1 <= one.box.page <= len(boxes.pages)
        and len(one.edges) in (0, one.end - one.start - 1)
        for one in boxes.text_boxes
    )
