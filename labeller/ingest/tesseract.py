"""The Tesseract program: whether it is here, which languages it has, and the lines that it reads."""

import os
import re
import shutil
import subprocess
import sys
from io import BytesIO
from typing import TYPE_CHECKING, Any, NamedTuple

from labeller.core.errors import LabellerError
from labeller.ingest import limits

if TYPE_CHECKING:
    from PIL.Image import Image

_DEFAULT_LANGUAGE = "eng"
_LANGUAGES = """
    ar ara arabic, bg bul bulgarian, ca cat catalan, cs ces czech cze, da dan danish, de deu german ger,
    el ell greek gre, en eng english, es spa spanish, et est estonian, fi fin finnish, fr fra french fre,
    he heb hebrew, hi hin hindi, hr hrv croatian, hu hun hungarian, id ind indonesian, it ita italian,
    ja jpn japanese, ko kor korean, lt lit lithuanian, lv lav latvian, nl nld dutch dut, no nor norwegian nb,
    pl pol polish, pt por portuguese, ro ron romanian, ru rus russian, sk slk slovak, sl slv slovenian,
    sr srp serbian, sv swe swedish, th tha thai, tr tur turkish, uk ukr ukrainian, vi vie vietnamese,
    zh chi_sim chinese, zh_tw chi_tra zh_hk zh_hant
"""
_CODES = {name: names.split()[1] for names in _LANGUAGES.split(",") for name in names.split()}


class SeenWord(NamedTuple):
    text: str
    left: float
    right: float
    confidence: int


class SeenLine(NamedTuple):
    """In pixels, from the top left."""

    words: list[SeenWord]
    baseline: float
    size: float
    """From the descenders to the ascenders."""
    level: bool
    """False where Tesseract read it up or down the page."""


def is_installed() -> bool:
    return shutil.which("tesseract") is not None


def how_to_install(language: str | None = None) -> str:
    if sys.platform == "win32":
        what = f"add {language}.traineddata to Tesseract's tessdata folder"
        return what if language else "run `winget install UB-Mannheim.TesseractOCR` and put it on the PATH"
    if sys.platform == "darwin":
        return f"run `brew install tesseract{'-lang' if language else ''}`"
    if shutil.which("dnf"):
        return f"run `sudo dnf install tesseract{f'-langpack-{language}' if language else ''}`"
    return f"run `sudo apt install tesseract-ocr{'-' + language.replace('_', '-') if language else ''}`"


def languages(asked: str | None, name: str) -> str:
    """`de, en-GB` as Tesseract takes it: `deu+eng`."""
    installed = {code.lower(): code for code in _run(["--list-langs"]).stdout.decode().splitlines()[1:]}
    installed.pop("osd", None)
    codes = []
    for given in re.findall(r"[^+,\s]+", asked or "") or [_DEFAULT_LANGUAGE]:
        key = given.lower().replace("-", "_")
        code = key if key in installed else _CODES.get(key) or _CODES.get(key.partition("_")[0], key)
        if code not in installed:
            here = f"choose from {', '.join(installed.values())}" if installed else "check TESSDATA_PREFIX"
            if re.fullmatch(r"[a-z]{3}(_[a-z]+)*", code):
                raise LabellerError(
                    f"{name}: Tesseract lacks the language {code}; {how_to_install(code)}, or {here}"
                )
            raise LabellerError(f"{name}: --language {given} is not a language's code; {here}")
        codes.append(installed[code])
    return "+".join(dict.fromkeys(codes))


def read_lines(
    picture: "Image", dpi: int, language: str, name: str, *, as_one_block: bool = False
) -> list[SeenLine]:
    from lxml import etree

    file = BytesIO()
    picture.save(file, "PPM")
    # hOCR is the one output that has baselines. Asked for like this, it needs no configuration file.
    arguments = ["stdin", "stdout", "-l", language, "--dpi", str(dpi), "-c", "tessedit_create_hocr=1"]
    done = _run([*arguments, "--psm", "6" if as_one_block else "3"], file.getvalue())
    if done.returncode < 0:
        raise LabellerError(
            f"{name}: OCR of a page needs more than {limits.PDF_SECONDS} seconds or "
            f"{limits.PDF_MEMORY // limits.MB:,} MB; scan it again, or pass --no-ocr"
        )
    if done.returncode:
        said = " ".join(done.stderr.decode(errors="replace").split())[:200]
        raise LabellerError(f"{name}: Tesseract failed ({said}); install it again, or pass --no-ocr")
    page = etree.fromstring(done.stdout, etree.XMLParser(recover=True, resolve_entities=False))
    lines = map(_line, page.xpath("//*[*[@class='ocrx_word']]"))
    return [line for line in lines if line.words]


def _run(arguments: list[str], given: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    # Its own threads are slower than one process for each core.
    environment = {**os.environ, "OMP_THREAD_LIMIT": "1"}
    return subprocess.run(["tesseract", *arguments], input=given, capture_output=True, env=environment)


def _line(element: Any) -> SeenLine:
    words = []
    for word in element:
        if text := "".join(word.itertext()).strip():
            known = _properties(word)
            words.append(SeenWord(text, known["bbox"][0], known["bbox"][2], int(known["x_wconf"][0])))
    known = _properties(element)
    left, top, right, bottom = known["bbox"]
    slope, offset = known.get("baseline", (0.0, 0.0))
    [size] = known.get("x_size", [bottom - top])
    baseline, level = bottom + offset + slope * (right - left) / 2, "textangle" not in known
    return SeenLine(_apart(words, size), baseline, size, level)


def _apart(words: list[SeenWord], size: float) -> list[SeenWord]:
    """Now and then Tesseract stretches a word's box over its neighbours. Their order is right."""
    space, placed = size / 4, list(words)
    if not words or words[0].left > words[-1].left:
        return words
    for index, after in enumerate(words[1:]):
        word = placed[index]
        if after.left < word.right:
            if after.left - word.left > space * (len(word.text) + 1):
                placed[index] = word._replace(right=after.left - space)
            elif word.right + space < after.right:
                placed[index + 1] = after._replace(left=word.right + space)
    return placed


def _properties(element: Any) -> dict[str, list[float]]:
    parts = (part.split() for part in element.get("title").split(";"))
    return {key: [float(number) for number in numbers] for key, *numbers in parts}
