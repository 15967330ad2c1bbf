"""What a cell could be: the value that `a` would accept, and the candidates that the digits take."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from labeller.core.document import Span
from labeller.core.events import Event
from labeller.core.finding import Finder, can_locate
from labeller.core.gold import Cell
from labeller.core.predictions import Prediction
from labeller.core.schema import Field, Value
from labeller.core.values import same, value_key
from labeller.workspace.review.sheets import Sheet
from labeller.workspace.wording import grounds_words

MOST_OFFERS = 9


@dataclass(frozen=True)
class Offer:
    value: Value
    evidence: tuple[Span, ...] = ()
    sources: tuple[str, ...] = ()
    """The runs and annotators that say so. Empty for a value that only the text suggests."""
    is_item: bool = False
    """One item of a list, and not a whole value."""
    grounds: tuple[str, ...] = ()
    """The rules and reasons that annotators gave for it."""


@dataclass(frozen=True)
class Findings:
    """What had to be searched for in the text, which takes a moment in a long one."""

    offers: tuple[Offer, ...] = ()
    term_hits: tuple[Span, ...] = ()
    located: tuple[Span, ...] = ()
    """The places that state the shown value, where it came with no evidence. Best first."""
    parts: int = 1


@dataclass(frozen=True)
class Question:
    """One cell, as the annotator meets it."""

    field: Field
    cell: Cell
    predictions: dict[str, Prediction]
    run: str | None
    """The run under review, if it has an answer here."""
    rivals: tuple[Offer, ...] = ()
    """Contenders that the cell itself does not hold, such as a blind label."""

    @property
    def prediction(self) -> Prediction | None:
        return self.predictions[self.run] if self.run else None

    @property
    def contested(self) -> bool:
        return self.cell.state == "disputed" or bool(self.rivals)

    @property
    def shown(self) -> Offer | None:
        """The gold if there is any, or else a usable prediction."""
        if label := self.cell.label:
            agreeing = (p for p in self.predictions.values() if p.usable and self.same(p.value, label.value))
            borrowed = next((p.evidence for p in agreeing if p.evidence), ())
            return Offer(label.value, label.evidence or (() if label.by_person_here else borrowed))
        if self.cell.state in ("flagged", "disputed"):
            return None
        prediction = self.prediction
        return Offer(prediction.value, prediction.evidence) if prediction and prediction.usable else None

    def same(self, one: Value, other: Value) -> bool:
        return same(self.field, one, other)


def question_of(sheet: Sheet, name: str, run: str | None, rivals: Sequence[Offer] = ()) -> Question:
    """With no run chosen, the newest that answers this field is under review."""
    predictions = sheet.predictions(name)
    under_review = run or next(reversed(predictions), None)
    return Question(
        sheet.kind.active[name],
        sheet.cells[name],
        predictions,
        under_review if under_review in predictions else None,
        tuple(rivals),
    )


def options_of(field: Field) -> tuple[Value, ...]:
    return (True, False) if field.type == "boolean" else field.choices


def find(question: Question, finder: Finder | None) -> Findings:
    field, shown = question.field, question.shown
    offers = _options(question, finder) if options_of(field) else _candidates(question, finder)
    if finder is None:
        return Findings(offers)
    findings = Findings(offers, tuple(finder.term_hits(field)))
    if shown and question.cell.label and not shown.evidence and shown.value is not None:
        spans, parts, lacking = finder.locate_parts(field, shown.value)
        return findings if lacking else replace(findings, located=tuple(spans), parts=parts)
    return findings


def contenders(question: Question) -> list[Offer]:
    """Where labels disagree, the runs stay out of it."""
    return _said(replace(question, predictions={}) if question.contested else question)[:MOST_OFFERS]


def offer_of(label: Event, source: str | None = None) -> Offer:
    who = source or ("import" if label.how == "imported" else label.annotator)
    return Offer(label.value, label.evidence, (who,), grounds=tuple(filter(None, [grounds_words(label)])))


def _said(question: Question) -> list[Offer]:
    """Each distinct value that an annotator or a run has given, with all who gave it."""
    merged: dict[object, Offer] = {}
    for offer in _sayings(question):
        key = value_key(question.field, offer.value)
        if known := merged.get(key):
            sources = tuple(dict.fromkeys(known.sources + offer.sources))
            offer = Offer(
                known.value, known.evidence or offer.evidence, sources, grounds=known.grounds + offer.grounds
            )
        merged[key] = offer
    return list(merged.values())


def _sayings(question: Question) -> Iterator[Offer]:
    yield from map(offer_of, question.cell.labels)
    yield from question.rivals
    for run in sorted(question.predictions, key=lambda run: run == question.run)[::-1]:
        prediction = question.predictions[run]
        if prediction.usable:
            yield Offer(prediction.value, prediction.evidence, (run,))


def _options(question: Question, finder: Finder | None) -> tuple[Offer, ...]:
    """Always in the schema's order, so that the fingers can learn them."""
    given = _said(question)
    offers = []
    for option in options_of(question.field)[:MOST_OFFERS]:
        offer = next((each for each in given if question.same(each.value, option)), Offer(option))
        offers.append(replace(offer, evidence=offer.evidence or evidence_for(question, finder, option)[0]))
    return tuple(offers)


def _candidates(question: Question, finder: Finder | None) -> tuple[Offer, ...]:
    field, shown = question.field, question.shown
    offers = [
        offer if offer.evidence else replace(offer, evidence=evidence_for(question, finder, offer.value)[0])
        for offer in _said(question)
        # `x` is the key for "not stated", except among contenders.
        if question.contested
        or (offer.value is not None and not (shown and question.same(offer.value, shown.value)))
    ]
    is_item = field.type == "list"
    taken = [] if is_item else [offer.value for offer in [*offers, *filter(None, [shown])]]
    if finder and not (is_item and field.of and field.of.type == "list"):
        offers += [
            Offer(value, (span,), is_item=is_item)
            for value, span in finder.candidates(field, MOST_OFFERS + 1)
            if not any(question.same(value, known) for known in taken)
        ]
    return tuple(offers[:MOST_OFFERS])


def evidence_for(question: Question, finder: Finder | None, value: Value) -> list[tuple[Span, ...]]:
    """The ways to back a value that came with no evidence, best first. The last is to give none."""
    field, shown = question.field, question.shown
    if finder is None or value is None:
        return [()]
    had = shown.evidence if shown else ()
    spans, parts, lacking = finder.locate_parts(field, value, [(span.start, span.end) for span in had])
    if set(lacking) - set(finder.locate_parts(field, shown.value).lacking if shown and lacking else ()):
        return [()]
    ways: list[tuple[Span, ...]] = []
    if spans and not (lacking and field.type != "object"):
        ways = [tuple(spans[:parts]), *((span,) for span in spans[parts:] if parts == 1)]
    # No words state a yes or a no, and a quote that backs an object still does once a key is mended.
    covered = all(any(old.start <= new.start < old.end for old in had) for new in spans[:parts])
    if had and covered and (field.type == "object" or (not can_locate(field) and field.type != "choice")):
        ways.insert(0, had)
    return [*ways, ()]
