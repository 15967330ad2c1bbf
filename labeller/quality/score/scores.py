"""What scoring finds."""

from msgspec import Struct

from labeller.quality.statistics.figures import NOT_MEASURED, Figure


class Tally(Struct, frozen=True):
    right: int = 0
    absent: int = 0
    missed: int = 0
    invented: int = 0
    wrong: int = 0

    @property
    def tp(self) -> int:
        return self.right

    @property
    def fp(self) -> int:
        return self.invented + self.wrong

    @property
    def fn(self) -> int:
        return self.missed + self.wrong

    @property
    def cells(self) -> int:
        return self.right + self.absent + self.failures

    @property
    def failures(self) -> int:
        return self.missed + self.invented + self.wrong


class GroupScore(Struct, frozen=True):
    """The score on some of the cells: a field, a slice, a class or a severity."""

    tally: Tally
    precision: Figure
    recall: Figure
    f1: Figure
    accuracy: Figure
    documents: int


class PartScore(Struct, frozen=True):
    """Its tallies count parts, of which a scalar cell has one."""

    overall: GroupScore
    fields: dict[str, GroupScore]
    columns: dict[str, dict[str, GroupScore]]
    """By field, then by the path to a key without the items' numbers, such as "amount" or "fee.sum"."""
    slices: dict[str, GroupScore]

    @property
    def tp(self) -> int:
        return self.overall.tally.tp

    @property
    def fp(self) -> int:
        return self.overall.tally.fp

    @property
    def fn(self) -> int:
        return self.overall.tally.fn

    def by_path(self) -> dict[str, GroupScore]:
        """Each field, followed by its columns as `FIELD.KEY`."""
        found = {}
        for name, field in self.fields.items():
            found[name] = field
            found |= {f"{name}.{column}": each for column, each in self.columns[name].items()}
        return found


class CurvePoint(Struct, frozen=True):
    above: float
    """Passages with a higher probability are kept."""
    precision: float | None
    recall: float | None


class Threshold(Struct, frozen=True):
    least: float | str
    """Values with this confidence or more are kept."""
    precision: Figure
    coverage: Figure
    precision_at_least: float
    """With 95% confidence, for all of a run's thresholds at once."""


class Classes(Struct, frozen=True):
    """Of fields with the same choices. None stands for not stated."""

    fields: tuple[str, ...]
    labels: tuple[str | None, ...]
    confusion: tuple[tuple[int, ...], ...]
    """A row for each label in the gold, and a column for each as predicted."""
    precision: tuple[Figure, ...]
    recall: tuple[Figure, ...]


class Bucket(Struct, frozen=True):
    name: str
    accuracy: Figure
    mean_confidence: float | None
    """None for a band, such as "high"."""


class Violation(Struct, frozen=True):
    doc: str
    field: str
    item: str
    why: str


class Flags(Struct, frozen=True):
    overall: GroupScore
    severities: dict[str, GroupScore]
    violations: int
    first_violations: tuple[Violation, ...]


class RunScore(Struct, frozen=True):
    tally: Tally
    """Of every labelled cell but checklists, which `flags` scores item by item."""
    metrics: dict[str, Figure]
    """By the names in `quality.score.metrics.METRICS`. Only some rules measure the `RANKED` ones."""
    fields: dict[str, GroupScore]
    slices: dict[str, GroupScore]
    """By names such as "held out", "tag=scanned" and "region=CA"."""
    classes: tuple[Classes, ...]
    calibration: tuple[Bucket, ...]
    flags: Flags | None
    """None unless the gold has a checklist and the run answers one."""
    unanswered: int
    """Labelled cells with no prediction or a failed one. They count as abstentions."""
    invalid: int
    documents_without_predictions: int
    on_screen: int
    """Labelled cells that were decided with this run in view."""
    parts: PartScore
    curve: tuple[CurvePoint, ...] = ()
    """Of passages with probabilities, under rules that rank them."""
    thresholds: tuple[Threshold, ...] = ()

    @property
    def f1(self) -> Figure:
        return self.metrics["f1"]

    @property
    def part_f1(self) -> Figure:
        return self.metrics["part_f1"]


class Lift(Struct, frozen=True):
    """`run` less `over`, paired by document."""

    run: str
    over: str
    f1: Figure
    accuracy: Figure
    part_f1: Figure = NOT_MEASURED


class SampleFacts(Struct, frozen=True):
    id: str
    collection: int
    """The cells that it was drawn from."""
    drawn: int
    unlabelled: int
    withheld: int
    gone: int
    """Drawn cells whose document or field is no longer labelled."""
    added: int
    """Cells that the collection has gained since."""
    extensions: int
    is_estimated: bool
    """False while too many drawn cells are unfinished."""

    @property
    def unfinished(self) -> int:
        return self.unlabelled + self.withheld


class Scores(Struct, frozen=True):
    rules: str
    documents: int
    """Those with a labelled cell."""
    cells: int
    unlabelled: int
    withheld: int
    """Flagged, disputed or stale, and so not scored either."""
    as_typed: int
    """Scored cells whose gold the schema could not read."""
    runs: dict[str, RunScore]
    floor: RunScore
    """Of a system that always abstains."""
    lifts: tuple[Lift, ...]
    """Of each later run over the first."""
    field_rules: dict[str, str]
    """Each scored field's match rule, in words."""
    fields_with_parts: tuple[str, ...] = ()
    """The lists, objects and passages of the scored types. Without any, parts and cells are the same."""
    selection_warning: str | None = None
    """How the labelled cells are unlike the rest, if they are."""
    sample: SampleFacts | None = None
    """Set where the figures are estimates for the whole collection."""
