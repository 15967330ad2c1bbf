"""Commands that check that nothing was lost or altered."""

from pathlib import Path
from typing import Annotated

import typer

from labeller.cli.app import AsJson, app, confirm_done, notify
from labeller.cli.printing import print_json, say
from labeller.core.plain_text import counted, listed, one_line


@app.command()
def verify(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder that `labeller export` wrote.")],
    as_json: AsJson = False,
) -> None:
    """Check an export against its manifest. Exits with 1 if a file is missing, changed or extra."""
    raise typer.Exit(0 if _verify_export(folder, as_json) else 1)


def _verify_export(folder: Path, as_json: bool) -> bool:
    from labeller.formats.files import whole
    from labeller.workspace.releases.manifests import MANIFEST, verify_export

    verdict = verify_export(folder)
    manifest = verdict.manifest
    files = {"missing": verdict.missing, "changed": verdict.changed, "extra": [*map(whole, verdict.extra)]}
    if as_json:
        about = {key: manifest.get(key) for key in ("format", "version", "hash")}
        rest = {"line_ends": verdict.line_ends, "problems": verdict.problems}
        print_json({"ok": verdict.ok, **about, "files": len(manifest["files"]), **files, **rest})
    elif verdict.ok:
        confirm_done(
            f"{folder}: release {manifest['version']} as {manifest['format']}; "
            f"{counted(len(manifest['files']), 'file')} match the manifest."
        )
    else:
        say(*(one_line(f"{kind}: {name}") for kind, names in files.items() for name in names))
        say(*(f"{MANIFEST}: {problem}" for problem in verdict.problems))
        say(f"{folder} is not as it was exported; export the release again, into a new folder.")
    if verdict.line_ends:
        notify(f"The same but for CRLF line ends: {listed(verdict.line_ends)}.")
    return verdict.ok
