"""The samples of a YAML dataset, one at a time. Every scalar is read as text, so `no` and `1.10` stay so."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from labeller.core.errors import LabellerError
from labeller.formats.files import MAX_NESTING, name_of, read_text
from labeller.formats.json_records import JsonRecord


def read_samples(path: Path) -> Iterator[JsonRecord]:
    name = name_of(path)
    try:
        yield from _samples(yaml.parse(read_text(path), yaml.CBaseLoader), name)
    except yaml.MarkedYAMLError as error:
        place = f"{name}, line {error.problem_mark.line + 1}" if error.problem_mark else name
        raise LabellerError(f"{place}: not valid YAML ({error.problem}); correct it there") from None
    except yaml.YAMLError:
        raise LabellerError(f"{name}: holds a control character, which YAML forbids; remove it") from None


def _samples(events: Iterator[Any], name: str) -> Iterator[JsonRecord]:
    for event in events:
        if isinstance(event, yaml.SequenceStartEvent):
            raise LabellerError(f"{name}: not an eval-harness dataset; put the list under `samples:`")
        if not isinstance(event, yaml.MappingStartEvent):
            continue
        for key in _until_end(events):
            is_samples = _value(key, events, name) == "samples"
            start = next(events)
            if not (is_samples and isinstance(start, yaml.SequenceStartEvent)):
                _value(start, events, name)
                continue
            for item in _until_end(events):
                sample = _value(item, events, name)
                if not isinstance(sample, dict):
                    raise LabellerError(f"{_place(item, name)}: not a sample; give it an id and an input")
                yield JsonRecord(sample, _place(item, name))


def _place(event: Any, name: str) -> str:
    return f"{name}, line {event.start_mark.line + 1}"


def _until_end(events: Iterator[Any]) -> Iterator[Any]:
    while not isinstance(event := next(events), yaml.CollectionEndEvent):
        yield event


def _value(event: Any, events: Iterator[Any], name: str, depth: int = 0) -> Any:
    if isinstance(event, yaml.ScalarEvent):
        return event.value
    if isinstance(event, yaml.AliasEvent):  # A few of them can stand for gigabytes.
        raise LabellerError(f"{_place(event, name)}: aliases are not read; write the value out")
    if depth > MAX_NESTING:
        raise LabellerError(f"{_place(event, name)}: nested more than {MAX_NESTING} deep; flatten it")
    parts = [_value(inner, events, name, depth + 1) for inner in _until_end(events)]
    if isinstance(event, yaml.SequenceStartEvent):
        return parts
    found = dict(zip(map(str, parts[::2]), parts[1::2], strict=True))
    if 2 * len(found) < len(parts):
        raise LabellerError(f"{_place(event, name)}: a key stands twice in this mapping; keep one")
    return found
