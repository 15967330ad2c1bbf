"""A program on the Python API. Each fixture keeps the copy that it was recorded with."""

import inspect
from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from pathlib import Path

import labeller


def described(thing):
    """As JSON, with every public attribute. Classes are internal, so none is named."""
    if thing is None or isinstance(thing, str | int | float):
        return thing
    if isinstance(thing, Decimal):
        return {"decimal": str(thing)}
    if isinstance(thing, Mapping):
        return {str(key): described(value) for key, value in thing.items()}
    if isinstance(thing, list | tuple):
        return [described(item) for item in thing]
    if isinstance(thing, set | frozenset):
        return sorted(thing)
    if callable(thing):
        return "callable"
    return {name: described(getattr(thing, name)) for name in dir(thing) if not name.startswith("_")}


def signature(call):
    given = inspect.signature(call).parameters.values()
    return {
        each.name: {
            "kind": each.kind.name,
            "place": None if each.kind is each.KEYWORD_ONLY else place,
            "default": None if each.default is each.empty else repr(each.default),
        }
        for place, each in enumerate(given)
    }


def signatures():
    calls = {name: getattr(labeller, name) for name in ("Cited", "create_workspace", "open_workspace")}
    for kind in ("Project", "ReleasedGold"):
        members = inspect.getmembers(getattr(labeller, kind), inspect.isfunction)
        calls |= {f"{kind}.{name}": call for name, call in members if not name.startswith("_")}
    return {
        "names": {name: hasattr(labeller, name) for name in labeller.__all__},
        "calls": {name: signature(call) for name, call in calls.items()},
    }


def refused(call, *arguments):
    try:
        call(*arguments)
    except labeller.LabellerError:
        return True
    return False


def reading():
    with labeller.open_workspace("ann", annotator="ann") as project:
        gold = project.read_release()
        score = project.score("model-a", release="1.0.0")
        return described(
            {
                "runs": project.runs(),
                "releases": project.releases(),
                "gold": gold,
                "is_released_gold": isinstance(gold, labeller.ReleasedGold),
                "field": gold.schema.type("lease").field("rent").name,
                "documents": list(gold.documents()),
                "texts": [gold.text(document) for document in gold.documents()],
                "values": gold.values(),
                "first_values": project.read_release("1.0.0").values(),
                "score": score,
                "words": [score.f1.words(), score.f1.words(".1%")],
                "current": project.score("model-b", rules="leaselens").tally,
                "refused": [refused(project.read_release, "9.9.9"), refused(project.score, "nobody")],
            }
        )


def writing():
    cited = labeller.Cited(2500.0, quote="$2,500.00 a month", clause=1, confidence=0.9)
    answers = {
        "base_rent_amount": cited,
        "rent_frequency": labeller.Cited("monthly", ["a month"], None, "high"),
        "lease_start_date": date(2018, 3, 1),
        "lease_end_date": "the thirty-second",
        "premises_area_sqft": None,
    }
    with labeller.create_workspace("packed", pack="lease", locale="en_US", annotator="ann") as project:
        text = "1. Rent. Tenant shall pay $2,500.00 a month."
        results = {
            "is_project": isinstance(project, labeller.Project),
            "cited": cited,
            "texts": project.add_texts({"one": text}),
            "again": project.add_texts({"one": text}, type="lease"),
            "replaced": project.add_texts({"one": text + " No more."}, replace=True),
            "files": project.add_files(Path("inputs/leases"), type="lease"),
            "predictions": project.add_predictions("model-1", {"one": answers, "unknown": answers}),
            "runs": project.runs(),
            "releases": project.releases(),
            "refused": [refused(project.add_texts, {"one": "Other."}), refused(project.read_release)],
        }
    project = labeller.create_workspace(
        "own", schemas="inputs/schema.toml", guidelines="inputs/guidelines.md", annotator="ann"
    )
    results["from_file"] = project.add_predictions("model-a", "inputs/model-a.jsonl")
    project.close()
    return described(results)
