"""The changelog with its scores worked out again. What is stored, and so every export, stays as it was."""

from msgspec.structs import replace

from labeller.core.plain_text import listed
from labeller.quality.score.match_rules import Rules, rules_named
from labeller.workspace.base import Workspace
from labeller.workspace.releases.comparing import GoldComparison
from labeller.workspace.releases.gold_sets import Release, all_releases, scored_gold
from labeller.workspace.releases.run_shifts import HEADING

MOST_UNASKED = 200_000
"""The most labels, summed over releases and runs, that are scored without `--rules`: a few seconds' work."""


def rescored_releases(ws: Workspace, rules: str | None = None) -> list[Release]:
    """Oldest first. With no rules named, only entries that lack a run are scored, each under its own."""
    chosen, known = rules_named(rules) if rules is not None else None, all_releases(ws)
    if chosen and not ws.runs:
        ws.notices.append("There is no run to score; add one with `labeller import predictions FILE`.")
    due = [
        release
        for release in known
        if ws.runs and (ws.runs.keys() != release.runs.keys() or (chosen and chosen.name != release.rules))
    ]
    if not chosen and len(ws.runs) * sum(release.counts["labels"] for release in due) > MOST_UNASKED:
        later = [run for run in ws.runs if any(run not in release.runs for release in due)]
        ws.notices.append(
            f"Some entries were written before {listed(later)} was imported; "
            f"`labeller changelog --rules {known[-1].rules}` scores every run."
        )
        return known
    by_id = {release.id: release for release in known}
    for release in due:
        parent = by_id.get(release.parent or "")
        by_id[release.id] = _rescored(ws, release, parent, chosen or rules_named(release.rules))
    return list(by_id.values())


def _rescored(ws: Workspace, release: Release, parent: Release | None, rules: Rules) -> Release:
    new = scored_gold(ws, release)
    old = scored_gold(ws, parent) if parent else None
    comparison = GoldComparison(ws, (old or new).schema, new.schema, rules, first=old is None)
    for _ in comparison.walk(old.documents() if old else (), comparison.released_documents(new.documents())):
        pass
    note = "Worked out now: exports keep the entry as it was released."
    scores = "\n\n".join(comparison.shifts.blocks(first=old is None, note=note))
    # Users' text is escaped and kept to one line, so only a heading of ours can start a line this way.
    opening, *sections = release.changelog.split("\n\n### ")
    others = [section for each in sections if not (section := f"### {each}").startswith(f"{HEADING}\n")]
    entry = "\n\n".join([opening, scores, *others])
    return replace(release, changelog=entry, rules=rules.name, runs=comparison.shifts.figures())
