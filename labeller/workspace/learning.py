"""Which gold teaches a field's candidates, and keeping what it teaches."""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from labeller.core.errors import NotSaved
from labeller.core.events import Event
from labeller.core.exact_json import digest
from labeller.core.finding import Finder
from labeller.core.learning.examples import VERSION, Examples
from labeller.core.learning.weights import Learned
from labeller.core.parts import Target, targets_of
from labeller.core.schema import Field
from labeller.core.teaching import examples_of
from labeller.db import examples, log
from labeller.db.examples import Key
from labeller.workspace.audited_documents import audited_document
from labeller.workspace.base import Workspace
from labeller.workspace.visibility import visible_states

MOST_TEACHERS = 24
"""Only the latest labels teach, so that learning costs the same in a workspace of any size."""
_MOST_LOOKED_AT = 10 * MOST_TEACHERS
_SCANNED_CHARACTERS = 350_000
"""How much text is kept scanned, beyond one document."""
_AWAITED_CHARACTERS = 100_000
"""How much new text a field's candidates wait for. They wait for one longer text if nothing else teaches."""


class Teacher(NamedTuple):
    """The gold of one field or key in one document."""

    key: Key
    edition: str
    field: Field
    label: Event


class Learner:
    """The tasks that it hands out touch no database, so another thread may run them."""

    def __init__(self, ws: Workspace, leaving_out: Collection[str] = ()) -> None:
        self._ws, self._leaving_out = ws, leaving_out
        self._records_seen = -1
        self._gold: dict[str, tuple[tuple[int, int], dict[str, Teacher]]] = {}
        self._finders: dict[str, Finder] = {}
        self._examples: dict[Key, Examples] = {}
        self._unsaved: list[Key] = []
        self._waiting: dict[Key, Teacher] = {}
        self._learned: dict[tuple[str, str], tuple[list[Key], Learned]] = {}

    def has_gold(self, doc: str, doc_type: str, target: Target) -> bool:
        """Whether there may be anything to learn. It is much quicker than finding out what."""
        return any(self._documents(doc, doc_type, target))

    def learned(self, doc: str, doc_type: str, target: Target) -> Learned:
        """What the other documents teach about a field of this one."""
        return self.task(doc, doc_type, target, hurried=False)()

    def task(self, doc: str, doc_type: str, target: Target, *, hurried: bool = True) -> Callable[[], Learned]:
        """In a hurry, as after a large import, some texts are left to `backlog`."""
        with self._ws.db.reading():
            teachers = list(islice(self._teachers(doc, doc_type, target), MOST_TEACHERS))
            due = [teacher for teacher in teachers if not self._is_known(teacher.key)]
            self._waiting.update((teacher.key, teacher) for teacher in due)
            unread = self._awaited(due, is_taught=len(due) < len(teachers)) if hurried else {}
            for teacher in () if hurried else due:
                self._learn(teacher, self._finder(teacher.edition))

        def learn() -> Learned:
            for teacher in teachers:
                if teacher.key in unread:
                    self._learn(teacher, unread[teacher.key])
            known = {t.key: found for t in teachers if (found := self._examples.get(t.key)) is not None}
            keys, place = sorted(known), (doc_type, target.field.name)
            last = self._learned.get(place)
            if last is None or last[0] != keys or last[1].field != target.field:
                last = self._learned[place] = keys, Learned(target.field, [known[key] for key in keys])
            return last[1]

        return learn

    def _awaited(self, due: list[Teacher], *, is_taught: bool) -> dict[Key, Finder]:
        """Scanning takes most of the time, so a text that is scanned already teaches at once."""
        found = {each.key: self._finders[each.edition] for each in due if each.edition in self._finders}
        size = 0
        for teacher in due:
            if teacher.key not in found:
                frozen = log.frozen_text(self._ws.db, teacher.edition)
                size += len(frozen.text)
                if size > _AWAITED_CHARACTERS and (found or is_taught):
                    break
                found[teacher.key] = Finder(frozen, self._ws.conventions)
                self.keep_scanned(teacher.edition, found[teacher.key])
        return found

    def backlog(self) -> Callable[[], None] | None:
        """Learning all that one more document teaches, for when the screen is idle."""
        self._waiting = {key: each for key, each in self._waiting.items() if key not in self._examples}
        if not self._waiting:
            return None
        first = self._waiting.pop(next(iter(self._waiting)))
        with self._ws.db.reading():
            self._read_gold([first.key.doc])
            due = [each for each in self._gold[first.key.doc][1].values() if not self._is_known(each.key)]
            finder = self._finder(due[0].edition) if due else None

        def learn() -> None:
            for teacher in due:
                assert finder
                self._learn(teacher, finder)

        return learn

    def keep_scanned(self, edition: str, finder: Finder) -> None:
        """The document on screen is the next to teach, and need not be scanned twice."""
        self._finders.pop(edition, None)
        while self._finders and sum(len(f.frozen.text) for f in self._finders.values()) > _SCANNED_CHARACTERS:
            del self._finders[next(iter(self._finders))]
        self._finders[edition] = finder

    def save(self) -> None:
        """It can all be learned again, so it is not worth waiting for a lock, nor an error."""
        if keys := self._unsaved[:]:
            with suppress(NotSaved), self._ws.db.writing(patience=0.05):
                examples.save(self._ws.db, {key: self._examples[key] for key in keys})
            del self._unsaved[: len(keys)]
        # Those of labels that no longer teach are let go once they outnumber the rest.
        if len(self._examples) > 4 * MOST_TEACHERS * (len(self._learned) + 10) and not self._unsaved:
            self._examples, self._gold = {}, {}

    def _documents(self, besides: str, doc_type: str, target: Target) -> Iterator[str]:
        docs = examples.lately_labelled(self._ws.db, doc_type, (target.cell.name, *target.cell.was))
        return islice(
            (doc for doc in docs if doc != besides and doc not in self._leaving_out), _MOST_LOOKED_AT
        )

    def _teachers(self, besides: str, doc_type: str, target: Target) -> Iterator[Teacher]:
        docs = self._documents(besides, doc_type, target)
        while some := list(islice(docs, MOST_TEACHERS)):
            self._read_gold(some)
            yield from filter(None, (self._gold[doc][1].get(target.field.name) for doc in some))

    def _read_gold(self, docs: list[str]) -> None:
        ws = self._ws
        if (records := log.record_count(ws.db)) != self._records_seen:
            self._records_seen, self._gold = records, {}
        sizes = examples.sizes_in_log(ws.db, docs)
        changed = [doc for doc in docs if doc not in self._gold or self._gold[doc][0] != sizes[doc]]
        self._gold.update((doc, (sizes[doc], {})) for doc in changed)
        for state in visible_states(ws, changed, "Learning from the gold", predictions=False):
            case, edition = audited_document(ws, state), state.info.edition
            if case is None or edition is None:
                continue
            for path, label in case.labels.items():
                field = targets_of(case.doc_type)[path].field
                if label.value is not None and label.value != field.abstain:
                    basis = digest(
                        repr((VERSION, edition, ws.conventions, field, label.value, label.evidence))
                    )
                    key = Key(case.id, case.doc_type.name, path, basis[7:39])
                    self._gold[case.id][1][path] = Teacher(key, edition, field, label)

    def _is_known(self, key: Key) -> bool:
        if key not in self._examples and (stored := examples.stored(self._ws.db, key)) is not None:
            self._examples[key] = stored
        return key in self._examples

    def _finder(self, edition: str) -> Finder:
        finder = self._finders.get(edition) or Finder(
            log.frozen_text(self._ws.db, edition), self._ws.conventions
        )
        self.keep_scanned(edition, finder)
        return finder

    def _learn(self, teacher: Teacher, finder: Finder) -> None:
        if teacher.key not in self._examples:
            label = teacher.label
            self._examples[teacher.key] = examples_of(finder, teacher.field, label.value, label.evidence)
            self._unsaved.append(teacher.key)
