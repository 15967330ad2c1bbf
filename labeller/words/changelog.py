"""A changelog as Markdown."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec import structs

from labeller.core.changelog import LINES_PER_GROUP, ChangeCause, Changelog, GroupKey, ReleaseSettings
from labeller.core.changes import CellVersion, Change
from labeller.core.events import NO_RULE
from labeller.core.field_types import show_value
from labeller.core.guidelines import Guidelines
from labeller.core.plain_text import code, counted, listed, markdown, paragraph
from labeller.core.records import Release
from labeller.core.rule_changes import rule_changes
from labeller.core.schema import Schema
from labeller.quality.score.run_shifts import RunShifts
from labeller.words.cells import alternative_words
from labeller.words.differences import difference_lines
from labeller.words.run_shifts import shift_blocks

_PARTS_PER_CELL = 50
_HEADINGS = {
    "corrected": "Corrected",
    "added": "Added",
    "withheld": "Withheld",
    "removed": "Removed",
    "converted": "Carried over to a changed field",
    "alternatives": "Accepted alternatives, with the value unchanged",
    "confirmed": "Confirmed, with the value unchanged",
}
_DOCUMENT_KEYS = {
    "type": "type",
    "text_hash": "text",
    "spelling": "exported id",
    "carried": "carried keys",
    "held_out": "held-out mark",
    "tags": "tags",
    "notes": "notes",
}


def whole_changelog(releases: Iterable[Release]) -> str:
    """Give them newest first."""
    return "\n".join(["# Changelog\n", *map(headed_entry, releases)])


def headed_entry(release: Release) -> str:
    return f"## {markdown(release.version)} ({release.time[:10]})\n\n{release.changelog}\n"


def entry_text(
    release: Release, comparison: list[str], purged: list[str], *, same_rows: bool, whole: bool = True
) -> str:
    """Less its heading, which a renumbering can change."""
    blocks = [paragraph(release.message)] if release.message else []
    size = (
        size_words(release.counts) if whole else "Documents whose answers are hidden from you are left out."
    )
    blocks.append(f"Released by {markdown(release.annotator)}. {size}")
    if same_rows:
        blocks.append("The rows are unchanged. The datacard has a new measurement.")
    blocks += comparison
    blocks += _section("Purged, and left out of this comparison", [code(doc) for doc in purged])
    return "\n\n".join(blocks)


def size_words(counts: dict[str, int]) -> str:
    return (
        f"{counted(counts['labels'], 'label')} ({counts['not_stated']:,} not stated) in "
        f"{counted(counts['documents'], 'document')}; {counted(counts['unlabelled'], 'cell')} unlabelled, "
        f"{counts['withheld']:,} withheld."
    )


def purge_note(release: Release, has_values: dict[str, bool]) -> str:
    """Stands above the frozen entry and data card. `has_values` says which documents have any left."""
    parts = [
        f"{listed(docs, 200)} ({what})"
        for what, kept in (("values only, without text or evidence", True), ("left out", False))
        if (docs := [code(doc) for doc in has_values if has_values[doc] == kept])
    ]
    return (
        f"**Purged since this release:** {'; '.join(parts)}. The figures here are as they were at the "
        f"release, when its hash was {code(release.hash)}."
    )


def comparison_blocks(
    changelog: Changelog,
    shifts: RunShifts,
    before: ReleaseSettings,
    after: ReleaseSettings,
    *,
    anew: bool = False,
) -> list[str]:
    """`anew` says that this is not the text that the release froze."""
    documents = [_document_line(doc, keys) for doc, keys in changelog.document_changes]
    return [
        _summary(changelog),
        *shift_blocks(shifts, first=changelog.first, anew=anew),
        *_section("Guidelines", _guideline_lines(before.guidelines, after.guidelines)),
        *_section("Schema", list(_schema_lines(before.schema, after.schema))),
        *_change_blocks(changelog),
        *_section("Documents", [*_exclusion_lines(before.excluded, after.excluded), *documents]),
    ]


def _document_line(doc: str, keys: Sequence[str]) -> str:
    changed = ", ".join(_DOCUMENT_KEYS[key] for key in keys)
    return f"{code(doc)}: {changed} changed" if keys else f"{code(doc)} is new"


def _summary(changelog: Changelog) -> str:
    kinds, confirmed = changelog.kinds, changelog.kinds["confirmed"]
    words = "No value changed."
    if total := kinds.total() - confirmed:
        parts = ", ".join(
            f"{kinds[kind]:,} {'in alternatives' if kind == 'alternatives' else kind}"
            for kind in _HEADINGS
            if kinds[kind] and kind != "confirmed"
        )
        words = f"{counted(total, 'change')} in {counted(changelog.changed_documents, 'document')}: {parts}."
    return f"{words} {counted(confirmed, 'label')} confirmed." if confirmed else words


def _change_blocks(changelog: Changelog) -> Iterator[str]:
    where = "a native export" if changelog.first else "`labeller diff --json`"
    for kind, heading in _HEADINGS.items():
        groups = [(_group_title(key), group) for key, group in changelog.groups.get(kind, {}).items()]
        if groups:
            yield f"### {heading}"
        for parts, group in sorted(groups, key=lambda item: (not item[0][0], item[0])):
            title = ": ".join(markdown(part, 300) for part in parts if part)
            if title or len(groups) > 1 or not group.listed:
                yield f"**{title or 'No rule or reason given'}**: {counted(group.count, 'cell')}"
            if group.listed:
                yield bullets(
                    [_change_line(*each) for each in group.listed], group.count, f"; {where} has them all"
                )


def _group_title(key: GroupKey) -> tuple[str, str]:
    rule = (
        ""
        if key.rule is None
        else "No rule covers this"
        if key.rule == NO_RULE
        else _rule(key.rule, key.rule_title)
    )
    return rule, f"Imported ({key.reason})" if key.imported else key.reason or ""


def _change_line(change: Change, cause: ChangeCause) -> str:
    # Cutting a correction short could cut off the very words that changed.
    limit = None if change.kind == "corrected" else 200
    before, after = (_value(side, limit) for side in (change.before, change.after))
    who = [" and ".join(map(markdown, (cause.annotator, *cause.agreed)))] if cause.annotator else []
    if label := cause.label:
        if label.how not in (change.kind, "imported", "entered"):
            who.append(markdown(label.how))
        if label.origin != "human":
            who.append(f"origin {label.origin}")
        who.append(label.time[:10])
    place, credit = f"{code(change.doc)} {code(change.field)}", f" ({', '.join(who)})" if who else ""
    credit += "".join(f"; {words}" for words in _alternatives(change))
    if change.after.field and (parts := change.differences()):
        lines = [markdown(line) for line in difference_lines(change.after.field, parts, _PARTS_PER_CELL)]
        if len(lines) == 1:
            return f"{place}: {lines[0]}{credit}"
        return "\n  - ".join([f"{place}{credit}:", *lines])
    values = after if change.kind in ("confirmed", "alternatives") else f"{before} → {after}"
    return f"{place}: {values}{credit}"


def _alternatives(change: Change) -> Iterator[str]:
    for each in change.new_alternatives():
        favoured = f", which favours {listed([code(run) for run in each.runs])}" if each.runs else ""
        yield f"also right: {markdown(alternative_words(change.after.field, each), 200)}{favoured}"
    for each in change.withdrawn_alternatives():
        yield f"no longer right: {markdown(alternative_words(change.before.field, each), 200)}"


def _value(side: CellVersion, limit: int | None) -> str:
    if side.field is None or side.label is None:
        return f"*{side.state}*"
    shown = show_value(side.field, side.label.value)
    return f"*{shown}*" if side.label.value is None else markdown(shown, limit)


def bullets(lines: list[str], total: int | None = None, rest: str = "") -> str:
    shown = lines[:LINES_PER_GROUP]
    if more := (len(lines) if total is None else total) - len(shown):
        shown.append(f"and {more:,} more{rest}")
    return "\n".join(f"- {line}" for line in shown)


def _section(heading: str, lines: list[str]) -> list[str]:
    return [f"### {heading}", bullets(lines)] if lines else []


def _exclusion_lines(before: dict[str, str], after: dict[str, str]) -> list[str]:
    return [
        *(f"{code(doc)} is excluded: {markdown(why)}" for doc, why in after.items() if doc not in before),
        *(f"{code(doc)} is no longer excluded" for doc in before if doc not in after),
    ]


def _schema_lines(before: Schema, after: Schema) -> Iterator[str]:
    yield from (f"Type {code(name)} is gone" for name in before.types if name not in after.types)
    for name, doc_type in after.types.items():
        if name not in before.types:
            yield f"Type {code(name)} is new"
            continue
        earlier = {doc_type.current_names.get(f.name, f.name): f for f in before.types[name].active.values()}
        for field in earlier | doc_type.active:
            old, new, place = earlier.get(field), doc_type.active.get(field), code(f"{name}.{field}")
            if old is None or new is None:
                yield f"{place} is {'new' if new else 'no longer labelled'}"
                continue
            if old.name != new.name:
                yield f"{place} was {code(old.name)}"
            settings = structs.asdict(structs.replace(old, name=new.name, was=new.was))
            if changed := [key for key, value in settings.items() if getattr(new, key) != value]:
                yield f"{place}: {', '.join(changed)} changed"


def _guideline_lines(before: Guidelines, after: Guidelines) -> list[str]:
    lines = []
    for change in rule_changes(before, after):
        if rule := change.after or change.before:
            was = f" (it was {markdown(old.id)})" if (old := change.before) and old.id != rule.id else ""
            lines.append(f"{markdown(_rule(rule.id, rule.title))}: {change.kind}{was}")
    return lines if lines or before.hash == after.hash else ["The text outside the rules changed"]


def _rule(rule: str, title: str) -> str:
    return f"Rule {rule} ({title})" if title and title != rule else f"Rule {rule}"
