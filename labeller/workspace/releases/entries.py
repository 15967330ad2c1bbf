"""Changelog entries as they are shown: scored again, or without hidden answers. None is stored anew."""

from collections import deque

from msgspec.structs import replace

from labeller.core.plain_text import listed
from labeller.core.records import Release
from labeller.quality.score.match_rules import Rules, rules_named
from labeller.words.changelog import comparison_blocks, entry_text
from labeller.workspace.base import Workspace
from labeller.workspace.releases.comparing import GoldComparison, settings_of
from labeller.workspace.releases.gold_sets import scored_gold
from labeller.workspace.releases.public import Public
from labeller.workspace.releases.versions import all_releases, contents_of, purged_from
from labeller.workspace.visibility import Hidden, hidden_from, say_left_out

MOST_UNASKED = 200_000
"""The most labels, summed over releases and runs, that are scored without `--rules`: a few seconds' work."""


def shown_releases(ws: Workspace, rules: str | None = None, *, rescore: bool = True) -> list[Release]:
    """Oldest first. With no rules named, only entries that lack a run are scored, each under its own."""
    chosen, known, hidden = (
        rules_named(rules) if rules is not None else None,
        all_releases(ws),
        hidden_from(ws),
    )
    due = _to_rescore(ws, known, chosen) if rescore else set()
    by_id = {release.id: release for release in known}
    shown = []
    for release in known:
        parent = by_id.get(release.parent or "")
        left_out = _hidden_in(ws, hidden, [release, *filter(None, [parent])])
        say_left_out(ws, left_out)
        if left_out or release.id in due:
            release = worked_out(ws, release, parent, chosen or rules_named(release.rules), hidden)
        shown.append(release)
    return shown


def _hidden_in(ws: Workspace, hidden: Hidden, among: list[Release]) -> set[str]:
    return {doc for release in among if hidden for doc in contents_of(ws, release) if doc in hidden.documents}


def _to_rescore(ws: Workspace, known: list[Release], chosen: Rules | None) -> set[str]:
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
        return set()
    return {release.id for release in due}


def worked_out(
    ws: Workspace,
    release: Release,
    parent: Release | None,
    rules: Rules,
    hidden: Hidden,
    *,
    stored: bool = True,
    public: Public | None = None,
) -> Release:
    """The release with its entry made again. One that is not `stored` stands for the gold of today."""
    if public:
        release, parent = public.release(release), parent and public.release(parent)
    settings = settings_of(ws, parent) if parent else None, settings_of(ws, release)
    comparison = GoldComparison(ws, *settings, rules, hidden)
    if public:
        runs = [run for run in ws.runs if run in release.runs]
        comparison = GoldComparison(ws, *settings, rules, hidden, runs, public.cause)
    before = scored_gold(ws, parent, hidden).documents() if parent else ()
    after = comparison.released_documents(release) if stored else comparison.current_documents()
    deque(comparison.walk(before, after), maxlen=0)
    blocks = comparison_blocks(
        comparison.changelog,
        comparison.shifts,
        comparison.before,
        comparison.after,
        anew=stored and not public,
    )
    purged = purged_from(ws, parent)
    return replace(
        release,
        changelog=entry_text(
            release,
            blocks,
            purged,
            same_rows=bool(parent and parent.hash == release.hash and not purged),
            whole=not hidden.labels,
        ),
        withheld=tuple(cell for cell in release.withheld if cell.doc not in hidden.labels),
        rules=rules.name,
        runs=comparison.shifts.figures(),
    )
