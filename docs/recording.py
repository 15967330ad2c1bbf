"""The README's recording: real keys pressed on the demo, each named under the frame that it gives."""

import io
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from labeller.tui.bindings import key_name

SIZE = 112, 28
_CELL_WIDTH = 9
_STRIP = 56
_COLOURS = 64


class Step(NamedTuple):
    key: str | None
    caption: str
    shows: str
    """Words that must then be on screen, so that a caption cannot outlive what it describes."""
    seconds: float = 2.5


STEPS = [
    Step(None, "A prediction, beside the words that it quotes", "Alder Yard Holdings, LLC", 3),
    Step("a", "Accept. The next is wrong: she only signed for the tenant", "Saved landlord_name", 3.5),
    Step("1", "Take the first candidate, with its evidence", "Which rule decides it?"),
    Step("2", "Cite the rule. The correction is saved", "Paper Heron Design, Inc. · rule 3.1"),
    *(
        Step("a", "Accept", f"Saved {field}", 0.8)
        for field in ("property_address", "property_type", "premises_area_sqft", "lease_start_date",
                      "lease_end_date")
    ),
    Step("a", "Accept. Next, the model gave the yearly rent", "Saved term_length_months", 3),
    Step("v", "See what each run says, and where", "Which is right for base_rent_amount?", 3.5),
    Step("escape", "Neither is the monthly rent, but a candidate is", "2 2,500.00"),
    Step("2", "Take it", "Which rule decides it?", 1.5),
    Step("2", "Cite the rule on monthly against annual rent", "2,500.00 · rule 3.3"),
    Step("S", "Score each run on the gold so far", "Scores on", 4),
]  # fmt: skip


def record(screen, picture_of, file):
    """`picture_of` gives the screen as the bytes of a PNG."""
    frames = []
    for step in STEPS:
        assert step.shows in (screen.press(step.key) if step.key else screen), (step, screen)
        frames.append(_captioned(Image.open(io.BytesIO(picture_of(screen, _CELL_WIDTH))), step))
    # With one palette, what stays the same between two frames is not stored again.
    width, height = frames[0].size
    sheet = Image.new("RGB", (width, height * len(frames)))
    for index, frame in enumerate(frames):
        sheet.paste(frame, (0, index * height))
    palette = sheet.quantize(_COLOURS, Image.Quantize.FASTOCTREE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    durations = [round(1000 * step.seconds) for step in STEPS]
    first.save(file, save_all=True, append_images=rest, duration=durations, loop=0, optimize=True)


def _captioned(picture, step):
    frame = Image.new("RGB", (picture.width, picture.height + _STRIP), "#292929")
    frame.paste(picture, mask=picture.convert("RGBA"))
    draw, font = ImageDraw.Draw(frame), ImageFont.load_default(22)
    left, middle = 16, picture.height + _STRIP // 2
    if step.key:
        name = key_name(step.key)
        width = max(40, draw.textlength(name, font) + 24)
        draw.rounded_rectangle((left, middle - 20, left + width, middle + 20), 7, "#f2c14e")
        draw.text((left + width / 2, middle), name, "black", font, "mm")
        left += width + 16
    draw.text((left, middle), step.caption, "white", font, "lm")
    return frame
