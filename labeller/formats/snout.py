"""Snout: a benchmark of cases without text, and a verdict for each control."""

from collections.abc import Iterable

from labeller.core.errors import LabellerError
from labeller.formats import keys, plain_json
from labeller.formats.format import Format
from labeller.formats.json_records import Record
from labeller.formats.reading import Reading

VERDICTS = ("supported", "partial", "unsupported", "unknown")


def _fits(record: Record) -> bool:
    data = record.data
    if record.key:
        return any(isinstance(cell, dict) and keys.find(cell, ["verdict"]) for cell in data.values())
    if keys.find(data, keys.IDS) or not keys.find(data, ["domain"]):
        return False
    return keys.find(data, ["inkb", "expected"]) is not None


def _read(records: Iterable[Record], reading: Reading) -> None:
    for record in records:
        data, place = record.data, record.place
        if record.key:
            plain_json.put_cells(data, reading.document(record.key, place), reading, place)
            continue
        keys.refuse_misspelt(data, ("expected", "domain", "inKb"), place)
        document = reading.document(keys.get(data, "domain"), place)
        expected = keys.get(data, "expected")
        if not isinstance(expected, dict):
            raise LabellerError(f'{place}: has no verdicts; give "expected" as an object of controls')
        # Snout skips a null verdict, so it is no label.
        verdicts = {control: verdict for control, verdict in expected.items() if verdict is not None}
        plain_json.put_cells(verdicts, document, reading, place)
        document.held_out = keys.get(data, "inKb") is False
        document.carried |= {key: data[key] for key in data if keys.fold(key) not in ("domain", "expected")}


FORMAT = Format("snout", _fits, _read)
