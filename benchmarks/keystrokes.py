"""The keys needed to get from llm_structured to the LeaseLens gold: `python -m benchmarks.keystrokes`.

The script knows each answer, so this is a floor: it counts no key spent on reading.
"""

import tempfile
from collections import Counter
from pathlib import Path

from labeller.core.field_types import editable
from tests.driving import new_project
from tests.screen.keyboard import reviewing
from tests.shared_data import LEASELENS


def with_leases(folder):
    project = new_project(folder)
    project("add", LEASELENS / "documents")
    return project


def alike(cell_view, one, other):
    """The gold's capitals and commas are not always the text's."""
    if isinstance(one, str) and isinstance(other, str):
        return [*filter(str.isalnum, one.lower())] == [*filter(str.isalnum, other.lower())]
    return cell_view.same(one, other)


def label_cell(screen, gold, counts):
    cell_view, candidates = screen.session.focus.cell_view, screen.session.findings().candidates
    if cell_view.shown and alike(cell_view, cell_view.shown.value, gold):
        counts["accepted"] += 1
        return screen.press("a")
    if gold is None:
        counts["not stated"] += 1
        return screen.press("x")
    number = next(
        (n for n, candidate in enumerate(candidates, 1) if alike(cell_view, candidate.value, gold)), None
    )
    if cell_view.field.type != "choice" and screen.session.finder.states(cell_view.field, gold):
        counts["wrong or missing, and stated by the text (choices aside)"] += 1
        counts["of those, among the first five candidates"] += number is not None and number <= 5
    counts["taken by a digit" if number else "typed"] += 1
    if number:
        return screen.press(str(number), "enter")
    return screen.type("c" + editable(cell_view.field, gold)).press("enter", "enter")


def main():
    with tempfile.TemporaryDirectory() as folder:
        answers = with_leases(Path(folder, "gold"))
        answers("import", "gold", LEASELENS / "gold")
        for run in ("llm_structured", None):
            project, counts = with_leases(Path(folder, run or "none")), Counter()
            if run:
                project("import", "predictions", LEASELENS / "predictions" / f"{run}.json")
            with reviewing(project) as screen:
                while screen.session.left:
                    doc, field = screen.place
                    label_cell(screen, answers.json("show", doc)["fields"][field]["value"], counts)
            stated = [event for event in project.json("log") if event["value"] is not None]
            cells = len(project.json("log"))
            print(f"With {run or 'no predictions'}: {screen.keys_pressed} keys for {cells} cells")
            print(
                f"  with evidence: {sum(bool(event['evidence']) for event in stated)} of {len(stated)} values"
            )
            for words, count in counts.items():
                print(f"  {words}: {count}")


if __name__ == "__main__":
    main()
