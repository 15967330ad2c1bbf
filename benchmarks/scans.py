"""How well OCR reads poor scans of real contracts.

Run `python -m benchmarks.scans` in the checkout. With `--tuning` it takes the NDAs that OCR may be tuned on,
and prints each wrong word.
"""

import lzma
import os
import random
import re
import sys
import tempfile
from pathlib import Path
from time import perf_counter

import numpy as np
import pypdfium2 as pdfium
from PIL import Image, ImageFilter
from rapidfuzz.distance import Levenshtein

from benchmarks.locating import pack
from labeller.core.document import FrozenText
from labeller.core.field_types import read_value
from labeller.core.finding import Finder
from labeller.ingest import read_document
from labeller.workspace.inputs.reading_pool import read_all
from tests.shared_data import CORPORA

KLEISTER = CORPORA / "kleister-nda"
TUNING = ("6d64a41b", "7c829782", "7ee46791", "b20bcd63")
DPI = 200


def scan(source: Path, target: Path) -> None:
    """Each page askew, blurred, grainy and saved as a poor JPEG."""
    chance = random.Random(source.name)
    pictures = []
    for page in pdfium.PdfDocument(source):
        picture = page.render(DPI / 72, grayscale=True).to_pil()
        picture = picture.rotate(chance.choice((-0.8, 0.8)), Image.Resampling.BICUBIC, fillcolor=255)
        levels = np.asarray(picture.filter(ImageFilter.GaussianBlur(0.8))) * 0.85 + 20
        grain = np.random.default_rng(chance.getrandbits(32)).normal(0, 6, levels.shape)
        pictures.append(Image.fromarray((levels + grain).clip(0, 255).astype(np.uint8)))
    pictures[0].save(target, save_all=True, append_images=pictures[1:], resolution=DPI, quality=30)


def labels() -> dict[str, list[list[str]]]:
    rows = lzma.decompress((KLEISTER / "in.tsv.xz").read_bytes()).decode().rstrip("\n").split("\n")
    expected = (KLEISTER / "expected.tsv").read_text("utf-8").splitlines()
    return {
        row.partition("\t")[0]: [label.split("=") for label in line.split()]
        for row, line in zip(rows, expected, strict=True)
    }


def words(frozen: FrozenText) -> list[re.Match[str]]:
    """Runs of letters and digits. Case counts, and punctuation does not."""
    return list(re.finditer(r"[^\W_]+", frozen.text))


def main() -> None:
    tuning, known, fields = "--tuning" in sys.argv, labels(), pack("nda")
    paths = [path for path in (KLEISTER / "documents").iterdir() if path.name.startswith(TUNING) == tuning]
    paths = sorted(paths, key=lambda path: (len(pdfium.PdfDocument(path)), path.name))[:10]
    total = wrong = misread = marked = doubtful = located = stated = pages = 0
    with tempfile.TemporaryDirectory() as folder:
        scans = [Path(folder, path.name) for path in paths]
        for path, target in zip(paths, scans, strict=True):
            scan(path, target)
        start, before = perf_counter(), sum(os.times()[:4])
        results = list(read_all(scans, os.cpu_count() or 1))
        taken, used = perf_counter() - start, sum(os.times()[:4]) - before
    for path, (_, read) in zip(paths, results, strict=True):
        if isinstance(read, str):
            sys.exit(read)
        truth, seen = words(read_document(path).frozen), words(read.frozen)
        right, found = [word[0] for word in truth], [word[0] for word in seen]
        edits = Levenshtein.editops(right, found)
        places = [seen[edit.dest_pos].span() for edit in edits if edit.tag != "delete"]
        total, wrong, misread = total + len(right), wrong + len(edits), misread + len(places)
        marked += sum(bool(read.frozen.layout.doubtful_in(*place)) for place in places)
        doubtful += len(read.frozen.layout.doubtful)
        pages += len(read.ocr_pages)
        print(f"{path.name}: {len(edits)} of {len(right):,} words wrong")
        for kind, a, b, c, d in edits.as_opcodes() if tuning else ():
            if kind != "equal":
                print(f"    {' '.join(right[a:b])!r} -> {' '.join(found[c:d])!r}")
        finder = Finder(read.frozen)
        for name, raw in known[path.name]:
            stated += 1
            if finder.states(fields[name], read_value(fields[name], raw.replace("_", " "))):
                located += 1
            else:
                print(f"    missed {name} = {raw}")
    print(f"Words wrong: {wrong:,} of {total:,}, {wrong / total:.2%}")
    print(f"Labels located: {located} of {stated}, {located / stated:.1%}")
    print(f"Marked doubtful: {doubtful} words, and {marked} of the {misread} misread or added")
    print(f"{pages} pages in {taken:.0f} s, {used / pages:.1f} s of CPU a page")


if __name__ == "__main__":
    main()
