"""How soon learned candidates are drawn, and what one more label costs: `python -m benchmarks.candidates`."""

import json
import tempfile
from pathlib import Path
from statistics import median
from time import perf_counter

from benchmarks.learning import contracts_with_all_categories
from benchmarks.lists import spread
from benchmarks.screen import answer, peak_megabytes
from labeller.core.parts import targets_of
from labeller.workspace.learning import Learner
from tests.driving import Project, new_project
from tests.learning.test_candidates import SCHEMA, contract
from tests.terminal import Terminal, labeller

FIELDS = 12
DRAWN = "likely place"


def import_gold(project: Project, rows: list[dict[str, object]]) -> None:
    path = project.root.parent / "gold.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    project.attempt("import", "gold", path)


def long_contract(folder: Path) -> str:
    """The longest CUAD contract, unlabelled, after the other eleven have taught its commonest fields."""
    *teachers, longest = sorted(
        contracts_with_all_categories(), key=lambda each: len(each.finder.frozen.text)
    )
    names = sorted(longest.gold, key=lambda name: (-sum(name in each.gold for each in teachers), name))[
        :FIELDS
    ]
    fields = "".join(f'{name} = {{ type = "passages" }}\n' for name in names)
    (folder / "schema.toml").write_text(f"[types.deal.fields]\n{fields}")
    project = new_project(folder / "ws", "--schema", folder / "schema.toml")
    for number, each in enumerate([*teachers, longest]):
        (folder / f"{number:02}.txt").write_text(each.finder.frozen.text)
    project("add", *sorted(folder.glob("*.txt")))
    golds = ({name: each.gold[name][0] for name in names if name in each.gold} for each in teachers)
    import_gold(project, [{"doc_id": f"{number:02}.txt", **gold} for number, gold in enumerate(golds)])
    project("show", "11.txt", "--candidates")
    with Terminal(labeller(project.root, "review", "10.txt")) as terminal:
        terminal.wait_for("10.txt").settle(1)
        first = answer(terminal, "]", DRAWN)
        others = [answer(terminal.settle(0.3), "j", DRAWN) for _ in names[1:]]
        return (
            f"{len(longest.finder.frozen.text):,} characters: first field {first:.0f} ms; "
            f"each other {spread(others)}; {peak_megabytes(terminal):.0f} MB"
        )


def one_more_label(folder: Path, size: int) -> float:
    """Milliseconds from a new label to what the next document has learned from it and the others."""
    (folder / "schema.toml").write_text(SCHEMA)
    project = new_project(folder / "ws", "--schema", folder / "schema.toml")
    (folder / "texts").mkdir()
    for number in range(size + 20):
        (folder / "texts" / f"{number}.txt").write_text(f"{contract(0)}\nCopy {number}.\n")
    project("add", folder / "texts")
    import_gold(project, [{"doc_id": f"{number}.txt", "forum": "Ohio"} for number in range(size)])
    times = []
    with project.open() as ws:
        learner, target = Learner(ws), targets_of(ws.schema.types["deal"])["forum"]
        for number in range(size, size + 19):
            project("label", f"{number}.txt", "forum", "--value", "Ohio")
            since = perf_counter()
            learner.learned(f"{number + 1}.txt", "deal", target).surroundings_score(())
            learner.save()
            times.append((perf_counter() - since) * 1000)
    return median(times[1:])


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        print(long_contract(Path(folder)))
    for size in (30, 3000, 30_000):
        with tempfile.TemporaryDirectory() as folder:
            print(f"one more label after {size:,}: {one_more_label(Path(folder), size):.1f} ms")


if __name__ == "__main__":
    main()
