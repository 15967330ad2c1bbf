"""How well `labeller audit` ranks errors. Run it in the checkout:

python -m benchmarks.audit history          LeaseLens's first gold, against its later corrections
python -m benchmarks.audit planted [SEEDS]  errors of every kind, planted in the ten leases with text
"""

import json
import shutil
import sys
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from statistics import mean, median

from benchmarks.planting import plant, targets_of
from labeller.core.document import stem
from labeller.workspace.auditing import audit
from labeller.workspace.opening import open_workspace
from tests.driving import new_project
from tests.shared_data import LEASELENS

ALL_RUNS = ("regex_baseline", "ner_hybrid", "llm_structured")
RUN_SETS = (ALL_RUNS, ALL_RUNS[2:])
FIRST_GOLD = LEASELENS / "history" / "v1-first-15"
BUDGET = 30


def leaselens(root: Path, gold: Path, start: str, texts: bool, runs: Sequence[str]) -> Path:
    project = new_project(root, *(("--pack", "lease") if start == "pack" else ("--from", gold)))
    if texts:
        project("add", LEASELENS / "documents")
    project("import", "gold", gold)
    for run in runs:
        project("import", "predictions", LEASELENS / "predictions" / f"{run}.json", "--name", run)
    return root


def later_corrected(root: Path) -> tuple[int, float, int]:
    """Among the first suspects, and among as many gold cells in random order; then all suspects."""
    listed = json.loads((FIRST_GOLD / "corrections.json").read_text("utf-8"))
    corrected = {(each["doc"], each["field"]) for each in listed}
    with open_workspace(root, "ann") as ws:
        found = audit(ws)
    hits = sum((stem(each.doc), each.field) in corrected for each in found.suspects[:BUDGET])
    return hits, BUDGET * len(corrected) / (found.cells + found.unsettled), len(found.suspects)


def history(scratch: Path) -> None:
    for number, way in enumerate(product(("pack", "from"), (True, False), RUN_SETS)):
        hits, by_chance, suspects = later_corrected(
            leaselens(scratch / str(number), FIRST_GOLD / "gold", *way)
        )
        print(
            f"--{way[0]}, {'with' if way[1] else 'no'} texts, {len(way[2])} of the runs: {hits} of the first "
            f"{BUDGET} were later corrected (random order: {by_chance:.1f}); {suspects} suspects in all"
        )


@dataclass
class Trial:
    cells: int
    before: int
    """Suspects before anything was planted."""
    suspects: list[int] = field(default_factory=list)
    ranks: dict[str, list[int | None]] = field(default_factory=lambda: defaultdict(list))

    @property
    def all_ranks(self) -> list[int | None]:
        return [rank for ranks in self.ranks.values() for rank in ranks]


def trial(scratch: Path, seeds: int, start: str = "pack", runs: Sequence[str] = ALL_RUNS) -> Trial:
    gold, copy = scratch / "gold", scratch / "copy"
    gold.mkdir(parents=True)
    texts = sorted((LEASELENS / "documents").glob("*.txt"))
    for text in texts:
        shutil.copy(LEASELENS / "gold" / f"{text.stem}.json", gold)
    clean = leaselens(scratch / "clean", gold, start, True, runs)
    with open_workspace(clean, "ann") as ws:
        targets, found = targets_of(ws, [text.name for text in texts]), audit(ws)
    result = Trial(found.cells, len(found.suspects))
    for seed in range(seeds):
        with open_workspace(shutil.copytree(clean, copy), "ann") as ws:
            errors = list(plant(ws, targets, seed))
            ranks = {(each.doc, each.field): rank for rank, each in enumerate(audit(ws).suspects, 1)}
        shutil.rmtree(copy)
        result.suspects.append(len(ranks))
        for kind, doc, name in errors:
            result.ranks[kind].append(ranks.get((doc, name)))
    return result


def planted(scratch: Path, seeds: int = 100) -> None:
    for number, (start, runs) in enumerate(product(("pack", "from"), RUN_SETS)):
        result = trial(scratch / str(number), seeds, start, runs)
        print(
            f"--{start}, {len(runs)} of the runs, {seeds} seeds: {mean(result.suspects):.1f} of "
            f"{result.cells} cells are suspects ({result.before} before planting)"
        )
        for kind, ranks in (result.ranks | {"all": result.all_ranks}).items():
            found = sorted(rank for rank in ranks if rank)
            places = f"median rank {median(found):g}, 90% by {found[len(found) * 9 // 10]}" if found else ""
            print(f"    {kind:15} {len(found):4} of {len(ranks):4} {len(found) / len(ranks):7.1%}  {places}")
        sys.stdout.flush()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        if sys.argv[1:2] == ["history"]:
            history(Path(folder))
        elif sys.argv[1:2] == ["planted"]:
            planted(Path(folder), *map(int, sys.argv[2:3]))
        else:
            sys.exit(__doc__)
