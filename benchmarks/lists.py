"""A key in a long list, and among 41 passage fields, in a pseudo-terminal: `python -m benchmarks.lists`."""

import json
import sys
import tempfile
from pathlib import Path
from statistics import median, quantiles

from benchmarks.screen import BARE, answer
from tests.driving import Project, new_project
from tests.shared_data import SHARED
from tests.terminal import Terminal, labeller

SCHEMA = """
[types.loan.fields.payments]
type = "list"
of = { type = "object", keys = { date = "date", amount = "money", payee = "name" } }
"""


def predict(project: Project, run: str, fields: dict[str, object]) -> None:
    path = project.root.parent / f"{run}.jsonl"
    path.write_text(json.dumps({"doc_id": "a.txt", **fields}))
    project("import", "predictions", path)


def long_list(folder: Path, size: int) -> Path:
    """A second run has every tenth amount otherwise."""
    rows = [
        {"date": f"{2000 + n // 12}-{n % 12 + 1:02}-01", "amount": 1000 + 7 * n, "payee": f"Gull {n} Ltd"}
        for n in range(size)
    ]
    (folder / "schema.toml").write_text(SCHEMA)
    (folder / "a.txt").write_text("".join(f"{r['date']}  ${r['amount']:,}  {r['payee']}\n" for r in rows))
    project = new_project(folder / "ws", "--schema", folder / "schema.toml")
    project("add", folder / "a.txt")
    others = [row | {"amount": 1} if n % 10 == 0 else row for n, row in enumerate(rows)]
    predict(project, "other", {"payments": others})
    predict(project, "reviewed", {"payments": rows})
    return folder / "ws"


def many_passages(folder: Path) -> Path:
    """The longest CUAD contract at hand, with three passages predicted for each field."""
    text = max((path.read_text() for path in (SHARED / "corpora/cuad/texts").iterdir()), key=len)
    (folder / "a.txt").write_text(text)
    project = new_project(folder / "ws", "--pack", "cuad")
    project("add", folder / "a.txt")
    lines = [line.strip() for line in text.splitlines() if 100 < len(line) < 600 and text.count(line) == 1]
    names = list(project.json("show", "a.txt")["fields"])
    predict(project, "model", {name: lines[n :: len(names)][:3] for n, name in enumerate(names)})
    return folder / "ws"


def spread(times: list[float]) -> str:
    return f"p50 {median(times):.0f} ms, p95 {quantiles(times, n=20)[-1]:.0f}"


def grid_times(root: Path) -> str:
    with Terminal(labeller(root, "review")) as terminal:
        terminal.wait_for("payments").settle(1)
        opening = answer(terminal, "c", "to check")
        accepts = [answer(terminal, "a") for _ in range(40)]
        moves = [answer(terminal, key) for key in "jklh" * 10]
        answer(terminal, "c")
        typed = [answer(terminal, key) for key in ["1", "\x7f"] * 15]
    return f"opening {opening:.0f} ms; accept {spread(accepts)}; move {spread(moves)}; type {spread(typed)}"


def passage_times(root: Path) -> str:
    openings, accepts, saves = [], [], []
    with Terminal(labeller(root, "review")) as terminal:
        terminal.wait_for("a.txt").settle(1)
        for _ in range(40):
            openings.append(answer(terminal.settle(0.2), "c", "to check"))
            while "to check" in terminal.settle(0.025).text:
                accepts.append(answer(terminal, "a"))
            saves.append(answer(terminal, "\r", "Saved"))
    return f"opening {spread(openings)}; accept {spread(accepts)}; save {spread(saves)}"


def main() -> None:
    with Terminal([sys.executable, "-c", BARE]) as bare:
        bare.wait_for("ready")
        print(f"bare key: {spread([answer(bare, 'a', 'key') for _ in range(40)])}")
    for size in (50, 500, 5000):
        with tempfile.TemporaryDirectory() as folder:
            print(f"{size:,} rows: {grid_times(long_list(Path(folder), size))}")
    with tempfile.TemporaryDirectory() as folder:
        print(f"41 passage fields: {passage_times(many_passages(Path(folder)))}")


if __name__ == "__main__":
    main()
