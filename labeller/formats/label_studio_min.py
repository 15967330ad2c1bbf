"""Label Studio's JSON-MIN, which has a flat row for each annotation, as the task that it was made from."""

from typing import Any

from labeller.formats import keys
from labeller.formats.entry_collector import EntryCollector
from labeller.formats.label_studio_results import LABELS, VALUES, gives_value, objects
from labeller.formats.label_studio_texts import paragraphs_of

_ABOUT = ("id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time", "agreement")


def is_row(record: dict[str, Any]) -> bool:
    return {"annotator", "annotation_id", "lead_time"} <= record.keys()


def task_of(row: dict[str, Any], collector: EntryCollector) -> dict[str, Any]:
    """A row has the task's data, then `id`, the controls and `annotator`, unless a program sorted it."""
    order = list(row)
    is_in_order = "id" in row and order.index("id") < order.index("annotator")
    given = set(order[: order.index("id")]) if is_in_order else set()
    data, results = {}, []
    for key, value in row.items():
        if key in _ABOUT:
            continue
        items = value if isinstance(value, list) else [value]
        is_result = key not in given and row["annotation_id"] is not None
        if is_result and _is_control(key, value, collector, is_placed=bool(given)):
            results += [{"from_name": key, "value": _value(item)} for item in items]
        else:
            data[key] = value
            if collector.field(key):
                collector.warnings.add("these are the tasks' own data, and no labels", key)
    annotation = {"completed_by": row["annotator"], "result": _with_regions(results, collector)}
    annotations = [] if row["annotation_id"] is None else [annotation]
    return {"id": row.get("id"), "data": data, "annotations": annotations}


def _is_control(key: str, value: Any, collector: EntryCollector, *, is_placed: bool) -> bool:
    if collector.field(key) or gives_value(key):
        return True
    if paragraphs_of(value):
        return False
    if any(not item.keys().isdisjoint((*LABELS, *VALUES)) for item in objects(value) or objects([value])):
        return True
    # Data with an `id` of its own may go on after it.
    is_data = keys.fold(key) in (*keys.TEXTS, *keys.ANY_IDS, *keys.TYPES)
    if is_placed and not is_data and collector.schema and keys.fold(key) not in (*keys.ASIDES, "rules"):
        collector.warnings.add("not in schema.toml, so kept with the document and not as labels", key)
    return is_placed and not is_data and collector.schema is None


def _value(item: Any) -> dict[str, Any]:
    """A single choice or line of text stands bare."""
    return item if isinstance(item, dict) else {"text": [item]}


def _with_regions(results: list[dict[str, Any]], collector: EntryCollector) -> list[dict[str, Any]]:
    """A bare value has lost its region's offsets, so it is that region's only where there is just one."""
    regions = [each["value"] for each in results if not each["value"].keys().isdisjoint(LABELS)]
    kept = []
    for result in results:
        name = result["from_name"]
        if gives_value(name) and not collector.field(name) and "start" not in result["value"]:
            if len(regions) != 1:
                collector.warnings.add(
                    "JSON-MIN does not say which regions these controls belong to, so the marked words were "
                    "read instead; export as JSON",
                    name,
                )
                continue
            ends = {key: each for key, each in regions[0].items() if key not in (*LABELS, "text")}
            result["value"] = ends | result["value"]
        kept.append(result)
    return kept
