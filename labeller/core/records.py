"""The rows of the log that concern the whole workspace. Each body is a struct that names its kind."""

from typing import Any, ClassVar, Generic, Literal, NamedTuple, TypeVar

from msgspec import UNSET, Struct, UnsetType, field

from labeller.core.entries import Usage
from labeller.core.exact_json import digest, dumps
from labeller.core.release import GoldLabel
from labeller.core.versions import Proposal


class RecordBody(Struct, frozen=True):
    KIND: ClassVar[str]


Body = TypeVar("Body", bound=RecordBody, covariant=True)


class Record(NamedTuple, Generic[Body]):
    id: str
    annotator: str
    time: str
    body: Body


class Definition(RecordBody, frozen=True):
    """One version of `schema.toml` or `guidelines.md`."""

    hash: str
    parents: list[str]
    """The ids of the versions that it was made from."""
    text: str


class SchemaVersion(Definition, frozen=True):
    KIND = "schema"


class GuidelinesVersion(Definition, frozen=True):
    KIND = "guidelines"


DEFINITIONS: dict[str, type[Definition]] = {body.KIND: body for body in (SchemaVersion, GuidelinesVersion)}


class Run(RecordBody, frozen=True):
    KIND = "run"
    name: str
    digest: str
    """Of its predictions."""
    format: str
    conventions: dict[str, tuple[str | None, bool | None]]
    """For each column of its file: the decimal mark, and whether the day comes first."""
    usage: Usage | UnsetType = UNSET
    prompt: str | UnsetType = UNSET
    """Of a run that `predict` made with a model."""


class RunIds(RecordBody, frozen=True):
    """How a run's file spelt the documents. It is apart from the run, which every command reads."""

    KIND = "run-ids"
    run: str
    spellings: dict[str, str]
    """By id, where the two differ."""


class Withheld(Struct, frozen=True):
    doc: str
    field: str
    state: str
    annotator: str
    rule: str | None
    reason: str | None
    guidelines: str | None = None


class Release(RecordBody, frozen=True):
    KIND = "release"
    id: str
    version: str
    parent: str | None
    """The id of the release before it."""
    hash: str
    """Of the schema, the guidelines and every document's row."""
    schema: str
    guidelines: str
    annotator: str
    time: str
    message: str
    counts: dict[str, int]
    withheld: tuple[Withheld, ...]
    excluded: dict[str, str]
    changelog: str
    """Its entry, less the heading. Frozen with the rest, so that an export never changes."""
    datacard: str
    rules: str = "native"
    """The match rules of the scores in its entry."""
    runs: dict[str, dict[str, Any]] = {}
    """Those scores, as `diff --json` gives them."""
    measurements: tuple[str, ...] = ()
    """A key for each measurement on its card, by which the next release knows a new one."""
    proposal: str = ""
    """The version that the change called for, and why."""
    proposed: Proposal | None = None
    """The same as data, which format 1 did not store."""
    typed: dict[str, dict[str, GoldLabel]] = {}
    """By document, the withheld imports that the schema could not read. A harness's rules score them."""
    sample: str | None = None
    """The id of the newest sample at the time."""
    selection_warning: str | None = None


class Renumbering(RecordBody, frozen=True):
    """A release's new version, after two copies had each made one with the same."""

    KIND = "renumbering"
    release: str
    version: str


class BlindPass(RecordBody, frozen=True):
    KIND = "blind"
    id: str
    annotator: str
    time: str
    kind: Literal["self", "second_opinion"]
    seed: int
    after: int
    """The least delay that was asked for, in seconds."""
    eligible: int
    """How many documents the sample was drawn from."""
    schema: str
    guidelines: str
    baseline: dict[str, dict[str, str]]
    """For each document, in the shuffled order of the pass: from a field to the id of its first label."""
    closed: str | None = None
    """The time after which no blind label counts."""
    closed_with: tuple[str, ...] = ()
    """The blind labels and flags that stood when it was closed."""
    revealed: dict[str, str] = {}
    """From a document to the time at which its answers were shown to the annotator."""


class PassClosed(RecordBody, frozen=True):
    KIND = "blind-closed"
    blind_pass: str = field(name="pass")
    events: list[str]


class PassRevealed(RecordBody, frozen=True):
    KIND = "blind-revealed"
    blind_pass: str = field(name="pass")
    docs: list[str]


class Training(RecordBody, frozen=True):
    KIND = "training"
    id: str
    """Each answer has it as its `blind`."""
    trainee: str
    pass_mark: float
    cells: dict[str, list[str]]
    """By document, the paths that had gold."""


class SpotCheck(RecordBody, frozen=True):
    KIND = "spot-check"
    id: str
    release: str
    """The release's id."""
    annotator: str
    time: str
    seed: int
    population: int
    """The labels that it was drawn from, each with the same chance."""
    without_text: int
    """The release's other labels, which could not be checked against a text."""
    cells: tuple[tuple[str, str], ...]


CellKind = Literal["differ", "alike", "doubtful", "given", "not_given"]
"""The runs' answers differ; or match without being equal; or else they are one answer, which is doubtful,
a value, or no value."""


class Stratum(Struct, frozen=True):
    kinds: tuple[CellKind, ...]
    sizes: tuple[int, ...]
    """The collection's cells of each kind."""
    cells: tuple[tuple[str, str], ...]
    """The documents and fields that were drawn, each with the same chance."""

    def __post_init__(self) -> None:
        if len(self.kinds) != len(self.sizes) or not min(self.size, 1) <= len(self.cells) <= self.size:
            raise ValueError("a stratum's cells do not fit its size")

    @property
    def size(self) -> int:
        return sum(self.sizes)

    @property
    def by_kind(self) -> dict[CellKind, int]:
        return dict(zip(self.kinds, self.sizes, strict=True))

    @property
    def is_tied(self) -> bool:
        return not (self.by_kind.get("differ") or self.by_kind.get("alike"))


class Sample(RecordBody, frozen=True):
    """The newest one counts. An extension is a whole sample, with the cells of the one before."""

    KIND = "sample"
    id: str
    seed: int
    runs: tuple[str, ...]
    """The digests of the runs that made the strata, since a private run's name is not for others."""
    compared: bool
    """Whether it aims at the difference between two runs, and not at each one's level."""
    strata: tuple[Stratum, ...]
    extensions: int = 0

    @property
    def size(self) -> int:
        return sum(each.size for each in self.strata)

    @property
    def drawn(self) -> int:
        return sum(len(each.cells) for each in self.strata)

    def by_document(self) -> dict[str, dict[str, int]]:
        """Each drawn field, with the index of its stratum."""
        found: dict[str, dict[str, int]] = {}
        for index, stratum in enumerate(self.strata):
            for doc, name in stratum.cells:
                found.setdefault(doc, {})[name] = index
        return found


class Purge(RecordBody, frozen=True):
    """It stays in the copy that made it."""

    KIND = "purge"
    doc: str
    reason: str = ""
    from_releases: bool = False
    removed: dict[str, int] = {}
    """Rows, by table."""
    remnants: dict[str, str] = {}
    """From the id of a release's row to the digest of the values that were left of it."""


class Gap(RecordBody, frozen=True):
    """A decision rests on decisions or a text that a purge removed, so their absence is no damage."""

    KIND = "gap"
    event: str


def definition_id(version: Definition) -> str:
    return digest(dumps([version.KIND, version]))[7:39]
