"""The baseline file, and limits as they are typed on the command line."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

import msgspec
from msgspec import UNSET, Struct
from msgspec.structs import asdict, replace

from labeller.core.errors import LabellerError
from labeller.core.exact_json import digest, dumps, pretty
from labeller.core.field_types import type_of
from labeller.core.plain_text import counted
from labeller.core.schema import Field, Schema
from labeller.quality.score.gate import Limit, MeasuredRun, Pin, Verdict, check_names

BASELINE_FORMAT = 1
_USUAL_LIMIT = Limit(allowed_regression=0.02)
DEFAULT_LIMITS = dict.fromkeys(("f1", "flag_f1"), _USUAL_LIMIT)
"""For a first baseline, where the metric is measured."""
_TYPED = re.compile(
    r"\s*(?:(?P<name>[^=]+?)\s*=)?\s*(?P<number>\d{1,3}(?:[.,]\d*)?|[.,]\d+)\s*(?P<cent>%?)\s*"
)


class Baseline(Struct, frozen=True, forbid_unknown_fields=True):
    labeller_baseline: int
    run: str
    pin: Pin
    metrics: dict[str, Limit]

    def text(self) -> str:
        """Holds no time, so that pinning the same score again leaves nothing to commit."""
        return pretty(self) + "\n"


def pin_of(version: str | None, release_hash: str, rules: str, schema: Schema) -> Pin:
    fields = {
        f"{doc_type.name}.{name}": field
        for doc_type in schema.types.values()
        for name, field in doc_type.active.items()
    }
    said = dumps({name: _matching(field) for name, field in fields.items()}, sort_keys=True)
    rulesets = {name: field.ruleset for name, field in fields.items() if type_of(field).scored_by_item}
    return Pin(version, release_hash, rules, digest(said), rulesets)


def _matching(field: Field) -> list[object]:
    """What decides whether two values match. Descriptions and search terms do not."""
    keys = {name: _matching(key) for name, key in field.keys.items()}
    return [field.type, field.match, field.address, field.abstain, keys, field.of and _matching(field.of)]


def read_baseline(text: str, place: str) -> Baseline:
    remedy = "mend it, or delete it and write it again with --pin"
    try:
        data = msgspec.json.decode(text)
        if not isinstance(data, dict) or type(data.get("labeller_baseline")) is not int:
            raise LabellerError(f"{place}: not a baseline; give a file that --pin wrote")
        if data["labeller_baseline"] != BASELINE_FORMAT:
            raise LabellerError(f"{place}: written by a newer labeller; upgrade")
        baseline = msgspec.convert(data, Baseline)
    except (msgspec.MsgspecError, RecursionError) as error:
        raise LabellerError(f"{place}: not a readable baseline ({error}); {remedy}") from None
    for name, limit in baseline.metrics.items():
        for key, number in asdict(limit).items():
            if number is not None and not 0 <= number <= 1:
                raise LabellerError(f"{place}: the {key} of {name} is {number:g}; write a share from 0 to 1")
    return baseline


def _share(typed: re.Match[str]) -> Decimal:
    return Decimal(typed["number"].replace(",", ".")) / (100 if typed["cent"] else 1)


def typed_share(text: str, option: str, *, whole: bool = False) -> float:
    """`whole` allows 100%."""
    if (
        not (typed := _TYPED.fullmatch(text))
        or typed["name"]
        or not (0 < _share(typed) < 1 or (whole and _share(typed) == 1))
    ):
        raise LabellerError(f"{option} {text}: give a share between 0 and 1, as in 0.9 or 90%")
    return float(_share(typed))


def typed_limits(floors: Sequence[str], ceilings: Sequence[str], allowed: Sequence[str]) -> dict[str, Limit]:
    """Each is `METRIC=SHARE`. A bare share is for F1, and a share may be typed as a percentage."""
    limits: dict[str, Limit] = {}
    options = {"floor": floors, "ceiling": ceilings, "allowed_regression": allowed}
    for key, given in options.items():
        for text in given:
            typed = _TYPED.fullmatch(text)
            share = typed and _share(typed)
            if not typed or share is None or share > 1:
                raise LabellerError(
                    f"{text!r} is not a limit; write a metric and a share from 0 to 1, as in f1=0.8 or f1=80%"
                )
            metric, colon, field = (typed["name"] or "f1").partition(":")
            name = re.sub("[- ]", "_", metric.lower()) + colon + field
            limits[name] = replace(limits.get(name, Limit()), **{key: float(share)})
    return limits


def overlaid(limits: Mapping[str, Limit], typed: Mapping[str, Limit]) -> dict[str, Limit]:
    merged = dict(limits)
    for name, limit in typed.items():
        given = {key: number for key, number in asdict(limit).items() if number is not None}
        merged[name] = replace(merged.get(name, Limit()), **given)
    return merged


def new_baseline(measured: MeasuredRun, earlier: Baseline | None, typed: Mapping[str, Limit]) -> Baseline:
    """The limits of an earlier baseline stay, so that pinning again cannot quietly drop a floor."""
    if measured.invalid:
        raise LabellerError(
            f"{measured.run} is not pinned: {measured.invalid}; check its ids and field names"
        )
    if measured.violations:
        raise LabellerError(
            f"{measured.run} is not pinned: it has {counted(measured.violations, 'checklist violation')}, "
            "so it would fail its own gate; `labeller brief` lists them"
        )
    if measured.pin.release is None:
        raise LabellerError(
            f"{measured.run} is not pinned: the gold as it stands is in no release; "
            "run `labeller release` first, or name one with --release"
        )
    usual = {name: limit for name, limit in DEFAULT_LIMITS.items() if measured.metrics[name] is not None}
    kept = earlier.metrics if earlier else usual
    # To f1, a table with one wrong value is no better than rubbish. So a baseline that lacks this gains it.
    if measured.failing_parts is not UNSET and measured.metrics["part_f1"] is not None:
        kept = {"part_f1": _USUAL_LIMIT} | kept
    limits = overlaid(kept, typed)
    check_names({name: replace(limit, baseline=0) for name, limit in limits.items()}, measured)
    for name, limit in limits.items():
        if (value := measured.metrics[name]) is None:
            raise LabellerError(
                f"{measured.run} is not pinned: {name} is not measured, and would never pass; drop its limit"
            )
        limits[name] = replace(limit, baseline=value)
    return Baseline(BASELINE_FORMAT, measured.run, measured.pin, limits)


@dataclass
class GateResult:
    verdicts: Sequence[Verdict] = ()
    pinned: tuple[Path, Baseline] | None = None

    @property
    def passed(self) -> bool:
        return all(verdict.passed for verdict in self.verdicts)
