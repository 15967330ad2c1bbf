"""What a Word file holds that its text does not."""

from collections import Counter
from enum import Enum


class Omission(Enum):
    """Each with its words for one, and for several."""

    PICTURE = ("picture was not read", "pictures were not read")
    OBJECT = ("chart or embedded object was not read", "charts or embedded objects were not read")
    DOCUMENT = (
        "embedded document was not read; open the file in Word and save it again",
        "embedded documents were not read; open the file in Word and save it again",
    )
    COMMENT = ("comment is left out", "comments are left out")
    HIDDEN = ("passage of hidden text is left out", "passages of hidden text are left out")
    WATERMARK = ("watermark is left out", "watermarks are left out")
    SYMBOL = ("symbol is not known, and stands as \ufffd", "symbols are not known, and stand as \ufffd")
    FIELD = ("field could not be read", "fields could not be read")
    PROMPT = (
        "field is not filled in, so its prompt stands in the text",
        "fields are not filled in, so their prompts stand in the text",
    )


def notices_of(omissions: Counter[Omission]) -> tuple[str, ...]:
    return tuple(f"{count:,} {kind.value[count > 1]}" for kind in Omission if (count := omissions[kind]))
