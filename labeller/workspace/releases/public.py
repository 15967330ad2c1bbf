"""A release for someone outside: pseudonyms in place of names, and no free text but the rules."""

import hmac
import re
from dataclasses import replace

from msgspec import structs

from labeller.core.changelog import ChangeCause
from labeller.core.plain_text import listed, markdown
from labeller.core.records import Release
from labeller.core.release import Gold, GoldDocument, GoldLabel
from labeller.db import log
from labeller.workspace.base import Workspace, identity

LEFT_OUT = "no reason is given in a public export"
_PERSONAL_KEY = re.compile(
    r"note|comment|remark|reason|annotat|review|author|label+er|user|(?<![a-z])by$", re.I
)
_WITH_NAMES = ("## Agreement", "## Spot check")


class Public:
    def __init__(self, ws: Workspace) -> None:
        # Every copy has it and no export does, so a pseudonym is stable and cannot be guessed from a name.
        self._secret = (identity(ws) or "").encode()
        self._names = set(log.people(ws.db))
        self._pseudonyms: set[str] = set()

    def name(self, name: str) -> str:
        """A pseudonym stays as it is, since a changelog is worked out from a public release."""
        if name in self._pseudonyms:
            return name
        self._names.add(name)
        self._pseudonyms.add(
            given := "annotator-" + hmac.digest(self._secret, name.encode(), "sha256").hex()[:6]
        )
        return given

    def _names_in(self, joined: str) -> str:
        return ", ".join(map(self.name, [joined] if joined in self._names else joined.split(", ")))

    def label(self, label: GoldLabel) -> GoldLabel:
        return structs.replace(
            label,
            annotator=self.name(label.annotator),
            reason=None,
            parts={
                p: structs.replace(s, annotator=self.name(s.annotator), reason=None)
                for p, s in label.parts.items()
            },
            also=tuple(structs.replace(a, annotator=self.name(a.annotator), reason=None) for a in label.also),
        )

    def document(self, document: GoldDocument) -> GoldDocument:
        labels = {name: self.label(label) for name, label in document.labels.items()}
        return structs.replace(document, labels=labels, notes=(), carried=_impersonal(document.carried))

    def gold(self, gold: Gold) -> Gold:
        return replace(gold, documents=lambda: map(self.document, gold.documents()))

    def cause(self, cause: ChangeCause) -> ChangeCause:
        """A reason that names no annotator is labeller's own."""
        if cause.annotator is None:
            return cause
        agreed = tuple(map(self.name, cause.agreed))
        return replace(cause, annotator=self._names_in(cause.annotator), reason=None, agreed=agreed)

    def release(self, release: Release) -> Release:
        """All but its changelog entry, which is worked out again."""
        return structs.replace(
            release,
            annotator=self.name(release.annotator),
            message="",
            withheld=tuple(
                structs.replace(c, annotator=self._names_in(c.annotator), reason=None)
                for c in release.withheld
            ),
            excluded=dict.fromkeys(release.excluded, LEFT_OUT),
            typed={
                doc: {n: self.label(each) for n, each in own.items()} for doc, own in release.typed.items()
            },
        )

    def datacard(self, release: Release) -> str:
        """Its measurements cannot be made again, so its text is edited. Call it after reading the gold."""
        card = release.datacard
        for reason in {cell.reason for cell in release.withheld if cell.reason}:
            card = card.replace(f" ({markdown(reason, 200)})\n", "\n")
        for why in set(release.excluded.values()):
            card = card.replace(f": {markdown(why, 200)}\n", f": {LEFT_OUT}\n")
        written = {markdown(name): self.name(name) for name in sorted(self._names, key=len, reverse=True)}
        any_name = "|".join(map(re.escape, written))
        card = re.sub(
            rf"(?m)(?<=^\| )({any_name})(?= \| (?:human|model|unknown) \|)", lambda m: written[m[1]], card
        )
        sections = re.split(r"(?m)^(?=## )", card)
        return "".join(
            re.sub(rf"(?<![\w-])({any_name})(?![\w-])", lambda m: written[m[1]], each)
            if each.startswith(_WITH_NAMES)
            else each
            for each in sections
        )

    def warnings(self, kept: dict[str, str]) -> list[str]:
        """`kept` is the text that goes out as it is, by what it is."""
        found = []
        for what, text in kept.items():
            if names := [
                n for n in sorted(self._names) if re.search(rf"(?<![^\W_]){re.escape(n)}(?![^\W_])", text)
            ]:
                found.append(f"{what} may name {listed(names)}; that is exported as it is.")
        return found


def _impersonal(carried: dict[str, object]) -> dict[str, object]:
    kept = {key: value for key, value in carried.items() if not _PERSONAL_KEY.search(key)}
    return {key: _impersonal(value) if isinstance(value, dict) else value for key, value in kept.items()}
