"""Reading speed on one core, and outlines against ../shared. Run: python benchmarks/ingest.py"""

import json
import os
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from labeller.ingest import freeze_text, read_document

CORPORA = Path(__file__).resolve().parents[2] / "shared" / "corpora"
SENTENCE = "The Tenant pays €950 under Section 2 by 3 March, and keeps the boathouse dry and locked. "


def seconds(work: Callable[[], object]) -> float:
    """CPU time, with that of child processes, the best of three."""
    times = []
    for _ in range(3):
        start = sum(os.times()[:4])
        work()
        times.append(sum(os.times()[:4]) - start)
    return min(times)


def contract(clauses: int) -> str:
    return "".join(f"{number % 99 + 1}. Rent and Keys\n{SENTENCE * 3}\n\n" for number in range(clauses))


def text_speed() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "lease.txt"
        path.write_text(contract(9), "utf-8")
        taken = seconds(lambda: [read_document(path) for _ in range(500)]) / 500
        print(f"text: {path.stat().st_size:,} bytes read and cut in {taken * 1000:.2f} ms")
    for shape, text in (("clauses", contract(7000)), ("one line", contract(7000).replace("\n", " "))):
        whole, tenth = (seconds(lambda t=text[:size]: freeze_text(t)) for size in (2_000_000, 200_000))
        print(f"text: 2 MB as {shape} in {whole:.2f} s, {whole / tenth:.1f} times a tenth of it")


def pdf_speed() -> None:
    paths = sorted((CORPORA / "kleister-nda" / "documents").glob("*.pdf"))
    pages = sum(len(read_document(path).frozen.pages) for path in paths)
    taken = seconds(lambda: [read_document(path) for path in paths])
    print(f"PDF: {pages / taken:.0f} pages a second ({len(paths)} files, {pages} pages)")


def outlines() -> None:
    found: Counter[tuple[str, str | None, str]] = Counter()
    expected: Counter[tuple[str, str | None, str]] = Counter()
    for document in json.loads((CORPORA / "outlines.json").read_text("utf-8"))["documents"]:
        name = document["path"]
        clauses = read_document(CORPORA / name).frozen.clauses
        found.update((name, c.number, (c.heading or "").casefold()) for c in clauses if c.level == 1)
        expected.update((name, e["number"], (e["heading"] or "").casefold()) for e in document["outline"])
    for what, width in (("numbers", 2), ("numbers with headings", 3)):
        ours, theirs = (Counter(key[:width] for key in side.elements()) for side in (found, expected))
        same = (ours & theirs).total()
        print(f"top-level {what}: precision {same}/{ours.total()}, recall {same}/{theirs.total()}")


if __name__ == "__main__":
    text_speed()
    if not CORPORA.is_dir():
        sys.exit("The PDF and outline figures need ../shared/corpora.")
    pdf_speed()
    outlines()
