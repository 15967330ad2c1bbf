"""What a score report holds, whatever its format."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from labeller.core.errors import LabellerError, suggestion
from labeller.quality.agreement_report import LabelComparison, NoSelfAgreement
from labeller.quality.score.scores import Scores
from labeller.quality.score.thresholds import USUAL_PRECISION

_MOST_SLICES = 8


@dataclass
class ScoreReport:
    scores: Scores
    version: str
    self_agreement: LabelComparison | NoSelfAgreement
    slices: list[str]
    """Those to show."""
    trend: Sequence[tuple[str, float]] = ()
    hidden: Sequence[str] = ()
    """The documents that are left out, as this annotator may not see their answers yet."""
    wanted_precision: float = USUAL_PRECISION


def slice_key(slice_name: str) -> str:
    return slice_name.partition("=")[0]


def chosen_slices(scores: Scores, wanted: Sequence[str]) -> list[str]:
    """By key, by tag or by whole name. Unasked, a key with many values is left out."""
    names = list(scores.floor.slices)
    sizes = Counter(map(slice_key, names))
    if not wanted:
        return [name for name in names if sizes[slice_key(name)] <= _MOST_SLICES or slice_key(name) == "tag"]
    chosen = []
    for each in wanted:
        asked = (each.casefold(), f"tag={each.casefold()}", each.casefold().replace("-", " "))
        if not (found := [n for n in names if n.casefold() in asked or slice_key(n).casefold() in asked]):
            way = suggestion(each, list(sizes)) if sizes else "no document has a tag or a slice"
            raise LabellerError(f"there is no slice {each!r}; {way}")
        chosen += found
    return list(dict.fromkeys(chosen))
