"""Record what a released commit stores and prints: `python -m tests.released.record COMMIT`.

It runs that commit's own code, taken from git, and writes `tests/released/COMMIT/`, which is never edited.
"""

import io
import json
import lzma
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent


def record(commit):
    if (target := HERE / commit).exists():
        sys.exit(f"{target} exists, and a released fixture is never recorded again")
    archive = subprocess.run(["git", "archive", commit], cwd=HERE.parents[1], check=True, capture_output=True)
    with tempfile.TemporaryDirectory() as code:
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as packed:
            packed.extractall(code, filter="data")
        shutil.copytree(HERE, Path(code, "tests", "released"), dirs_exist_ok=True)
        program = f"from tests.released.record import write_fixture; write_fixture({str(target)!r})"
        subprocess.run(
            [sys.executable, "-c", program], env=os.environ | {"PYTHONPATH": code}, cwd=code, check=True
        )


def write_fixture(target):
    # Imported only here, where `labeller` is the released one.
    import labeller
    from tests.released import story
    from tests.released.playing import HASH, inside, run_program, unpack

    assert Path(labeller.__file__).resolve().is_relative_to(Path.cwd())
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary).resolve()
        told = []
        for name in ("first", "second"):
            (scratch / name).mkdir()
            with inside(scratch / name):
                story.write_inputs()
                story.empty_repository()
                told.append(story.tell())
        with inside(scratch / "first"):
            # From a copy, since a workspace remembers the path of each backup.
            shutil.copytree("ann", "../spare")
            story.Teller([], "../spare", "ann")("backup", "backup.db")
            brief = story.Teller(briefs := [], "../spare", "ann")
            brief.json("brief", "model-b")
            Path("brief.json").write_text(briefs[0]["printed"], encoding="utf-8")
        pack(scratch / "first", scratch / "stored.tar.xz", scratch)
        with inside(unpack(scratch / "stored.tar.xz", scratch / "asked")):
            first, second = (set(HASH.findall(json.dumps(steps))) for steps in told)
            printed = {
                "story": told[0],
                "steady_hashes": sorted(first & second),
                "questions": story.ask(),
                "commands": commands(),
                "python": {
                    name: run_program("inputs/program.py", name)
                    for name in ("signatures", "reading", "writing")
                },
            }
        text = json.dumps(printed, indent=1)
        assert str(scratch) not in text
        Path(target).mkdir()
        shutil.copyfile(scratch / "stored.tar.xz", Path(target, "stored.tar.xz"))
        Path(target, "printed.json.xz").write_bytes(lzma.compress(text.encode()))


def pack(folder, archive, scratch):
    def anonymous(member):
        if Path(member.name).name.startswith(".sync-"):
            return None
        if member.isfile():
            assert bytes(scratch) not in (folder / member.name).read_bytes(), member.name
        return member.replace(uid=0, gid=0, uname="", gname="", mtime=0, deep=False)

    with tarfile.open(archive, "w:xz") as packed:
        for path in sorted(folder.iterdir()):
            packed.add(path, path.name, filter=anonymous)


def commands(*path):
    """From each command to its flags, and whether each takes a value."""
    from tests.driving import Project

    options, _, below = (
        Project("ann")(*path, "--help").partition("\nOptions:\n")[2].partition("\nCommands:\n")
    )
    flags = {}
    for line in re.findall(r"^  (-.*?)(?:  |$)", options, re.MULTILINE):
        names = re.findall(r"(?<!\S)--?[a-z][\w-]*", line)
        flags |= dict.fromkeys(names, not line.endswith(names[-1]))
    found = {" ".join(path): flags}
    for name in re.findall(r"^  (\S+)", below, re.MULTILINE):
        found |= commands(*path, name)
    return found


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    record(sys.argv[1])
