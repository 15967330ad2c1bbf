"""The git repository through which copies of a workspace meet, and this copy's cache of it."""

import os
import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import IO, NamedTuple

from labeller.core.errors import LabellerError
from labeller.core.plain_text import one_line

BRANCH = "labeller"
CACHES = ".sync-*"
"""The folders in a workspace that cache the repository, documents' text included. Any may be deleted."""

_FETCHED, _OUTGOING = f"refs/fetched/{BRANCH}", "refs/outgoing"
_SETTINGS = ("gc.autoDetach=false", "http.lowSpeedLimit=1", "http.lowSpeedTime=60", "push.gpgSign=false")
# Set while a git hook runs. They would turn our commands on the repository of that hook.
_INHERITED = ("GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR", "GIT_NAMESPACE")
_OTHER_HASH = re.compile(r"mismatched algorithms|support this repository's (?:hash algorithm|object format)")
_NO_RIGHTS = re.compile(
    r"permission (?:denied|to)|insufficient permission|access denied|authentication failed"
    r"|could not read (?:username|password)|error: 40[13]|not allowed to (?:push|upload)"
    r"|read.only|write access|denied by fallthru",
    re.IGNORECASE,
)
_LONGEST_MESSAGE = 1000


class Stored(NamedTuple):
    path: str
    blob: str
    size: int


class GitFailed(LabellerError):
    """Its message is git's own first complaint."""

    def __init__(self, said: str) -> None:
        self.said = shown(re.sub(r"\x1b\[[\d;]*[mK]", "", said))
        lines = _worded(self.said.splitlines())
        first = next((line for line in lines if not line.startswith(("To ", "Warning"))), "git failed")
        super().__init__(one_line(first, 200))


class PushRefused(LabellerError):
    """Its message is the cause and the remedy."""


class CacheRemade(LabellerError):
    """The repository names its objects by another hash, and now so does the cache: fetch and commit again."""


def _worded(lines: Iterable[str]) -> list[str]:
    """Less git's prefixes, and the blank lines and rules with which hooks frame a message."""
    bare = (line.removeprefix("remote:").strip().removeprefix("fatal: ") for line in lines)
    return [line for line in bare if re.search(r"[^\W_]", line)]


def _refusal(failure: GitFailed, remote: str) -> str:
    from_remote = _worded(line for line in failure.said.splitlines() if line.startswith("remote:"))
    verdict = re.search(r"^ ! \[[^]]*\] .*? \((.*)\)$", failure.said, re.MULTILINE)
    message = one_line(" / ".join(from_remote), _LONGEST_MESSAGE) or (verdict[1] if verdict else str(failure))
    if verdict and "hook declined" in verdict[1]:
        if not from_remote:
            return "a hook of the repository refused them, and gave no reason; ask whoever runs it"
        return f'a hook of the repository refused them: "{message}"; sync again once that is resolved'
    # Of a folder that it may not write, git says only that it could not make a file there.
    folders = (Path(remote, "objects"), Path(remote, ".git/objects"))
    if _NO_RIGHTS.search(failure.said) or any(f.is_dir() and not os.access(f, os.W_OK) for f in folders):
        return f'git says "{message}"; check that you may push to it, and sync again'
    return f'git says "{message}"; sync again once that is resolved'


def address(remote: str) -> str:
    """A URL as it is, or a path made absolute so that it can be remembered."""
    url = re.match(r"(?:https?|ssh|git|file)://(?!-)|(?:[\w.-]+@)?\w[\w.-]*:(?!:|//)", remote)
    if not remote.strip() or remote.startswith("-") or not remote.isprintable():
        raise LabellerError(f"{remote!r} cannot be a repository; give its path, or its https or ssh URL")
    if not url and re.match(r"[\w+.-]+:(?::|//)", remote):
        raise LabellerError(
            f"{shown(remote)}: not a kind of address that sync uses; give a path, https or ssh"
        )
    return remote if url else os.path.realpath(os.path.expanduser(remote))  # noqa: PTH111


def shown(text: str) -> str:
    """Less any password or token in a URL."""
    return re.sub(r"(?<=://)[^/\s]*@", "", text)


class Repository:
    """Use it with the bulk lock held."""

    def __init__(self, root: Path, remote: str) -> None:
        self.remote, self.name = remote, shown(remote)
        # One for each user of the host, so that nobody runs git under settings that another wrote.
        self.cache = root.resolve() / CACHES.replace("*", str(os.getuid()))
        self.tip: str | None = None
        for left_by_a_kill in list(self.cache.rglob("*.lock")):
            left_by_a_kill.unlink(missing_ok=True)
        self._make_cache()

    def _make_cache(self, *options: str) -> None:
        self.cache.mkdir(exist_ok=True)
        (self.cache / ".gitignore").write_text("*\n")
        self._cached("init", "--bare", "--template=", *options)

    def _change_hash(self) -> None:
        """Between SHA-1 and SHA-256. An empty repository tells which it has only by refusing the other."""
        was = self._cached("rev-parse", "--show-object-format").strip()
        # Moved first, so that a kill never leaves half a cache in use.
        discarded = self.cache.with_name(f"{self.cache.name}-discarded")
        shutil.rmtree(discarded, ignore_errors=True)
        shutil.rmtree(self.cache.replace(discarded), ignore_errors=True)
        self.tip = None
        self._make_cache(f"--object-format={'sha256' if was == b'sha1' else 'sha1'}")

    def fetch(self) -> list[Stored]:
        # A pattern, unlike a name, may match nothing: the repository can be empty.
        wanted = f"+refs/heads/{BRANCH}*:{_FETCHED}*"
        command = ("fetch", "--quiet", "--prune", "--no-tags", "--", self.remote, wanted)
        try:
            try:
                self._git(*command)
            except GitFailed as error:
                if not _OTHER_HASH.search(error.said):
                    raise
                self._change_hash()
                self._git(*command)
        except GitFailed as error:
            raise LabellerError(
                f"{self.name}: cannot be reached ({error}); check the address and the network. "
                "Your work is safe here, and the next sync sends it"
            ) from None
        self.tip = self._cached("for-each-ref", "--format=%(objectname)", _FETCHED).decode().strip() or None
        return [file for file in self.files("bundles/") if file.path.endswith(".jsonl")]

    def files(self, *folders: str) -> list[Stored]:
        """As last fetched."""
        listing = self._cached("ls-tree", "-rlz", self.tip, *folders) if self.tip else b""
        entries = re.findall(r"\d+ blob (\w+) +(\d+)\t([^\0]*)\0", listing.decode(errors="replace"))
        return [Stored(path, blob, int(size)) for blob, size, path in entries]

    def contents(self, files: Sequence[Stored], at_once: int) -> Iterator[tuple[Stored, bytes]]:
        """Read about `at_once` bytes for each call of git."""
        groups: dict[int, list[Stored]] = {}
        total = 0
        for file in files:
            total += file.size
            groups.setdefault(total // at_once, []).append(file)
        for group in groups.values():
            wanted = "".join(f"{file.blob}\n" for file in group).encode()
            output, end = self._cached("cat-file", "--batch", given=wanted), -1
            for file in group:
                start = output.index(b"\n", end + 1) + 1
                end = start + file.size
                yield file, output[start:end]

    def commit(self, files: Iterable[tuple[str, bytes]], author: str) -> dict[str, str]:
        """On top of what was fetched. Returns each path's blob, and makes no commit without any."""
        name = re.sub(r"[<>]", "", author)
        head = f"commit {_OUTGOING}\ncommitter {name} <> {int(time.time())} +0000\ndata 5\nSync\n\n"
        with tempfile.TemporaryFile(dir=self.cache) as script:
            paths = []
            for path, content in files:
                paths.append(path)
                script.write(b"blob\nmark :%d\ndata %d\n%b\n" % (len(paths), len(content), content))
            if not paths:
                return {}
            lines = [f"get-mark :{mark}\n" for mark in range(1, len(paths) + 1)]
            lines.append(head[:-1])
            if self.tip:
                lines.append(f"from {self.tip}\n")
            lines += [f"M 100644 :{mark} {path}\n" for mark, path in enumerate(paths, 1)]
            script.write("".join(lines).encode())
            script.seek(0)
            blobs = self._cached("fast-import", "--quiet", "--force", script=script).decode().split()
            return dict(zip(paths, blobs, strict=True))

    def push(self) -> None:
        try:
            self._git("push", "--quiet", "--no-verify", "--", self.remote, f"{_OUTGOING}:refs/heads/{BRANCH}")
        except GitFailed as error:
            if _OTHER_HASH.search(str(error)):
                self._change_hash()
                raise CacheRemade(str(error)) from None
            raise PushRefused(_refusal(error, self.remote)) from None

    def _cached(self, *arguments: str, given: bytes | None = None, script: IO[bytes] | None = None) -> bytes:
        try:
            return self._git(*arguments, given=given, script=script)
        except GitFailed as error:
            raise LabellerError(
                f"{self.cache}: {error}; it is only a cache, so delete it and sync again"
            ) from None

    def _git(self, *arguments: str, given: bytes | None = None, script: IO[bytes] | None = None) -> bytes:
        environment = {key: value for key, value in os.environ.items() if key not in _INHERITED}
        environment |= {"GIT_DIR": str(self.cache), "GIT_ALLOW_PROTOCOL": "file:git:http:https:ssh"}
        # Some of git's complaints are recognised by their words. The cache's hash follows the repository's.
        environment["LANGUAGE"] = "en"
        environment.pop("GIT_DEFAULT_HASH", None)
        command = ["git", *(part for setting in _SETTINGS for part in ("-c", setting)), *arguments]
        # Pushing to a path, our git is the server too. Killed with us, it would leave the branch locked.
        apart = arguments[0] == "push" and Path(self.remote).is_absolute()
        try:
            done = subprocess.run(
                command,
                input=given,
                stdin=script,
                capture_output=True,
                env=environment,
                start_new_session=apart,
            )
        except FileNotFoundError:
            raise LabellerError("sync needs git, which is not on the PATH; install it") from None
        if done.returncode:
            raise GitFailed(done.stderr.decode(errors="replace"))
        return done.stdout
