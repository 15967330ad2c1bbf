"""Snout: a benchmark of cases without text, and a verdict for each control."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from labeller.core.errors import LabellerError
from labeller.core.exact_json import dumps
from labeller.core.release import Gold, GoldDocument
from labeller.formats import keys, plain_json
from labeller.formats.entry_collector import EntryCollector
from labeller.formats.format import Format
from labeller.formats.grouped_warnings import GroupedWarnings
from labeller.formats.json_records import JsonRecord
from labeller.formats.writing import create, warn_of_unsaid, warn_of_withheld

VERDICTS = ("supported", "partial", "unsupported", "unknown")
_CONTROLS = ("sso", "ulm", "entitlements", "riskSignals", "logout", "tokenRevocation")


def _fits(record: JsonRecord) -> bool:
    data = record.data
    if record.key:
        return any(isinstance(cell, dict) and keys.find(cell, ["verdict"]) for cell in data.values())
    if {"vendor", "domain", "expected"} <= data.keys():
        return True
    if keys.find(data, keys.IDS) or not keys.find(data, ["domain"]):
        return False
    return keys.find(data, ["inkb", "expected"]) is not None


def _read(records: Iterable[JsonRecord], collector: EntryCollector) -> None:
    for record in records:
        data, place = record.data, record.place
        if record.key:
            plain_json.put_cells(data, collector.document(record.key, place), collector, place)
            continue
        keys.refuse_misspelt(data, ("expected", "domain", "inKb"), place)
        document = collector.document(keys.get(data, "domain"), place)
        expected = keys.get(data, "expected")
        if not isinstance(expected, dict):
            raise LabellerError(f'{place}: has no verdicts; give "expected" as an object of controls')
        # Snout skips a null verdict, so it is no label.
        verdicts = {control: verdict for control, verdict in expected.items() if verdict is not None}
        plain_json.put_cells(verdicts, document, collector, place)
        document.held_out = keys.get(data, "inKb") is False
        document.carried |= {key: data[key] for key in data if keys.fold(key) not in ("domain", "expected")}


def _case(document: GoldDocument, warnings: GroupedWarnings) -> dict[str, Any]:
    case = {"vendor": document.spelling, "domain": document.spelling}
    rest = {
        key: part for key, part in document.carried.items() if keys.fold(key) not in ("domain", "expected")
    }
    # The mark may have changed since the import, and only a literal `"inKb": false` holds a case out.
    imported = keys.find(rest, ["inkb"])
    if document.held_out or (imported and rest[imported] is False):
        rest.pop(imported or "", None)
        rest["inKb"] = not document.held_out
    expected = {}
    for name, label in document.labels.items():
        cell = f"{document.spelling} {name}"
        if label.value is None:
            warnings.add("left out, since Snout cannot say 'not stated' and 'unknown' is a verdict", cell)
            continue
        expected[name] = label.value
        if name not in _CONTROLS:
            warnings.add("Snout skips a field that is none of its six controls, and its own test fails", name)
        elif label.value not in VERDICTS:
            warnings.add(f"Snout's scorer crashes on a verdict other than {', '.join(VERDICTS)}", cell)
    return case | rest | {"expected": expected}


def _write(gold: Gold, folder: Path) -> list[str]:
    warnings = GroupedWarnings()
    warn_of_unsaid("Snout", "evidence, rules, reasons, who labelled, notes or tags", warnings)
    with create(folder / "benchmark.json") as file:
        file.write("[")
        for index, document in enumerate(gold.documents()):
            case = _case(document, warnings)
            file.write(f"{',' if index else ''}\n  {dumps(case)}")
            warn_of_withheld(document, warnings)
            if "unknown" in case["expected"].values():
                warnings.add(
                    "Snout counts a missing prediction as 'unknown', so silence is right on those cells"
                )
        file.write("\n]\n")
    return warnings.lines()


FORMAT = Format("snout", _fits, _read, _write)
