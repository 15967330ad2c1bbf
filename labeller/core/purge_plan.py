"""What a purge would do, before it is done and after."""

from dataclasses import dataclass, field


@dataclass
class PurgePlan:
    """What a purge removes, and what it cannot reach."""

    docs: list[str]
    from_releases: bool
    removed: dict[str, int]
    """Rows, by table."""
    releases: list[str] = field(default_factory=list)
    """The versions that were released with any of the documents."""
    changelogs: list[str] = field(default_factory=list)
    """The versions whose frozen changelog entry, datacard or manifest names any."""
    backups: list[str] = field(default_factory=list)
    other_files: list[str] = field(default_factory=list)
    """In the workspace's folder."""
    repository: str | None = None
    quoting: list[str] = field(default_factory=list)
    """The other documents whose labels or released rows quote any."""
