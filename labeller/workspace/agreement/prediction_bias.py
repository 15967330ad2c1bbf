"""Whether seeing a run's answers pulls the labels towards them."""

from collections import defaultdict

from labeller.core.events import Event
from labeller.core.parts import Target, target_at
from labeller.db import derived
from labeller.quality.agreement_report import PredictionBias, RunBias
from labeller.quality.matching import why_not
from labeller.quality.statistics.jackknife import hit_rate, paired_difference, share, unpaired_difference
from labeller.workspace.agreement.first_labels import Labels, labelled_documents
from labeller.workspace.base import Workspace
from labeller.workspace.definitions import store_version
from labeller.workspace.starting_texts import with_setting
from labeller.workspace.visibility import hidden_from, in_unassisted_share, say_left_out

ByDocument = dict[str, dict[str, int]]


class _RunTally:
    def __init__(self) -> None:
        self.assisted: ByDocument = {}
        self.unassisted: ByDocument = {}
        self.on_screen = self.before_run = 0

    def figures(self) -> RunBias:
        one, other = self.assisted, self.unassisted
        gap = (
            unpaired_difference(one.values(), other.values(), hit_rate)
            if one.keys().isdisjoint(other)
            else paired_difference(one, other, hit_rate)
        )
        assisted, unassisted = (share((c["hits"], c["total"]) for c in g.values()) for g in (one, other))
        return RunBias(assisted, unassisted, gap, len(one), len(other), self.on_screen, self.before_run)


class BiasTally:
    """Counts first labels only: a later correction is made with the predictions in sight."""

    def __init__(self, ws: Workspace) -> None:
        self._ws = ws
        self._runs: dict[str, _RunTally] = defaultdict(_RunTally)

    def add(self, labels: Labels) -> None:
        for name, keys in labels.first_by_key.items():
            for key_path, label in keys.items():
                self._add(labels, target_at(labels.fields[name], key_path), label)

    def _add(self, labels: Labels, target: Target, label: Event) -> None:
        """A key that was decided on its own counts on its own, as it was assisted or not."""
        predictions, (cell, key_path, field) = labels.state.predictions, target
        for run, whole in predictions.get(cell.name, {}).items():
            tally = self._runs[run]
            if not label.unassisted and run not in label.runs and label.time < self._ws.runs[run].time:
                tally.before_run += 1
                continue
            prediction = whole.keys.get(".".join(key_path), whole)
            value = None if key_path and prediction is whole else prediction.value
            unit_name = field.match.unit_field or ""
            if key_path:
                sibling = (*key_path[:-1], unit_name)
                ours, unit = labels.first_by_key[cell.name].get(sibling), whole.keys.get(".".join(sibling))
            else:
                ours, unit = labels.first.get(unit_name), predictions.get(unit_name, {}).get(run)
            units = ours.value if ours else None, unit.value if unit else None
            group = tally.unassisted if label.unassisted else tally.assisted
            counts = group.setdefault(labels.doc, {"hits": 0, "total": 0})
            counts["total"] += 1
            counts["hits"] += prediction.usable and not why_not(field, label.value, value, units)
            tally.on_screen += run in label.runs

    def report(self) -> PredictionBias:
        schema, docs = self._ws.schema, derived.document_ids(self._ws.db, ["text"])
        in_share = sum(in_unassisted_share(schema, doc) for doc in docs)
        runs = {run: self._runs[run].figures() for run in self._ws.runs}
        return PredictionBias(schema.unassisted_share, schema.unassisted_seed, len(docs), in_share, runs)


def prediction_bias(ws: Workspace) -> PredictionBias:
    tally, hidden = BiasTally(ws), hidden_from(ws, ask=False)
    say_left_out(ws, hidden.documents)
    for labels in labelled_documents(ws):
        if labels.doc not in hidden.documents:
            tally.add(labels)
    return tally.report()


def set_unassisted(ws: Workspace, wanted: float | None, seed: int | None) -> None:
    text = before = ws.current("schema").body.text
    for key, value in (("unassisted_share", wanted), ("unassisted_seed", seed)):
        if value is not None and value != getattr(ws.schema, key):
            text = with_setting(text, key, value)
    if text != before:
        store_version(ws, "schema", text)
