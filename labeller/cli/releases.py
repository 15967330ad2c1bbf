"""Commands that release gold, compare releases and export them."""

from pathlib import Path
from typing import Annotated

import typer

from labeller.cli.app import AsJson, app, confirm_done, notify, workspace
from labeller.cli.printing import print_json, say
from labeller.core.plain_text import counted

_WITHHELD_LINES = 50
_RULES = "Match rules for the scores: native, leaselens, contractix, snout or cuad."


@app.command()
def release(
    version: Annotated[
        str | None, typer.Argument(metavar="[VERSION]", help="Default: proposed from the change.")
    ] = None,
    message: Annotated[
        str, typer.Option("--message", "-m", metavar="TEXT", help="Opens the changelog's entry.")
    ] = "",
    withhold: Annotated[
        bool, typer.Option("--withhold", help="Release without flagged, disputed and stale cells.")
    ] = False,
    rules: Annotated[
        str | None, typer.Option("--rules", metavar="RULES", help=f"{_RULES} Default: the last release's.")
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show the version and the entry, and release nothing.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Freeze the gold as a version."""
    from labeller.words.changelog import headed_entry, size_words
    from labeller.workspace.releases.releasing import make_release

    with workspace() as ws:
        made = make_release(ws, version, message, withhold=withhold, rules=rules, dry_run=dry_run)
    assert made.proposed
    proposed, _, why = made.proposed
    if as_json:
        keys = ["version", "hash", "counts", "withheld", "rules", "runs"]
        if dry_run:
            keys += ["changelog", "datacard"]
        facts = {"proposed": proposed, "why": why, "dry_run": dry_run}
        return print_json({key: getattr(made, key) for key in keys} | facts)
    chosen = version is not None and version.removeprefix("v") != proposed.removeprefix("v")
    reason = f"The proposed version {'is' if dry_run and not chosen else 'was'} {proposed}: {why}."
    if dry_run:
        return say(
            f"Would release {made.version}; no release was stored. {reason}\n\n{headed_entry(made).rstrip()}"
        )
    confirm_done(f"Released {made.version} ({made.hash[:19]}): {size_words(made.counts)}")
    if made.parent:
        confirm_done(reason)
    confirm_done(
        *(f"  withheld: {cell.doc} {cell.field} ({cell.state})" for cell in made.withheld[:_WITHHELD_LINES])
    )
    if len(made.withheld) > _WITHHELD_LINES:
        confirm_done(f"  and {len(made.withheld) - _WITHHELD_LINES:,} more, which an export's manifest lists")
    notify(
        *(
            f"The gold is drifting toward {run}: {figures['corrections_matching']:,} corrections equal its "
            "prediction. See `labeller changelog`."
            for run, figures in made.runs.items()
            if figures["drifting"]
        )
    )
    return None


@app.command()
def diff(
    before: Annotated[str, typer.Argument(metavar="A", help="A release.")],
    after: Annotated[
        str, typer.Argument(metavar="[B]", help="A later release. Default: the gold as it stands.")
    ] = "current",
    rules: Annotated[str, typer.Option("--rules", metavar="RULES", help=_RULES)] = "native",
    as_json: AsJson = False,
) -> None:
    """Show what changed between two versions of the gold."""
    from labeller.words.changelog import comparison_blocks
    from labeller.workspace.releases import comparing

    with workspace() as ws:
        found = comparing.diff(ws, before, after, rules, itemise=as_json)
    if as_json:
        print_json(
            {
                "before": found.before,
                "after": found.after,
                "changes": found.changes,
                "confirmed": found.confirmed,
                "rules": found.comparison.shifts.rules.name,
                "runs": found.comparison.shifts.figures(),
            }
        )
    else:
        each = found.comparison
        blocks = comparison_blocks(each.changelog, each.shifts, each.before, each.after)
        say("\n\n".join([f"## {found.before} → {found.after}", *blocks]))


@app.command()
def changelog(
    rules: Annotated[
        str | None, typer.Option("--rules", metavar="RULES", help=f"{_RULES} Default: each release's own.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Print the changelog of every release, newest first."""
    from labeller.words.changelog import whole_changelog
    from labeller.workspace.releases.entries import shown_releases
    from labeller.workspace.releases.versions import find_release

    with workspace() as ws:
        releases = shown_releases(ws, rules)[::-1]
        if as_json:
            keys = ("version", "hash", "time", "annotator", "message", "counts", "changelog", "rules", "runs")
            print_json([{key: getattr(each, key) for key in keys} for each in releases])
        else:
            find_release(ws)
            say(whole_changelog(releases).rstrip())


@app.command()
def export(
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new folder, or an earlier export to replace.")],
    format: Annotated[
        str,
        typer.Option(
            metavar="F",
            help=(
                "native, contractix, leaselens, snout, eval-harness, veryfront, inspect, promptfoo, "
                "squad, chat, csv or csv-parts."
            ),
        ),
    ] = "native",
    version: Annotated[
        str | None, typer.Option("--release", metavar="VERSION", help="Default: the latest.")
    ] = None,
    ids: Annotated[
        str | None,
        typer.Option(
            metavar="HOW",
            help="Spell ids as `file`, `stem` or a run did. Default: as the gold or the newest run did.",
        ),
    ] = None,
    public: Annotated[
        bool, typer.Option("--public", help="Use pseudonyms, and leave out reasons and notes.")
    ] = False,
    with_text: Annotated[
        bool, typer.Option("--with-text", help="Add the frozen texts to a native export.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Write a release in the form that an eval harness reads."""
    from labeller.workspace.releases.exporting import export_release

    with workspace() as ws:
        done = export_release(ws, format, out, version, ids=ids, with_text=with_text, public=public)
    if as_json:
        print_json(
            {"version": done.release.version, "out": str(out), "files": done.files, "warnings": done.warnings}
        )
    else:
        confirm_done(
            f"Exported {done.release.version} as {format} to {out} ({counted(len(done.files), 'file')})"
            + (", with pseudonyms and without remarks." if public else ".")
        )
    notify(*done.warnings)
