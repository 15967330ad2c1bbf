"""The first rounds of the fuzzer, and input that is built to be slow."""

import pytest

from benchmarks.fuzz import fuzz
from benchmarks.fuzz_targets import TARGETS
from labeller.core.anchors import resolve
from labeller.core.errors import LabellerError
from labeller.core.events import Event
from labeller.core.finding import Finder
from labeller.core.scanning import phrases
from labeller.core.schema import Field
from labeller.db import log
from labeller.ingest import freeze_text
from labeller.workspace.teams import bundles
from tests.commands.sample import everything_stored, sample_project
from tests.driving import Project
from tests.ingest.files import read


@pytest.mark.parametrize("reader", TARGETS)
def test_damaged_input_ends_in_a_result_or_a_refusal(reader):
    rounds = range(25 if reader in ("manifest", "bundle", "label_studio", "squad", "response") else 80)
    assert [(number, failure) for number, _, failure in fuzz(reader, rounds) if failure] == []


@pytest.mark.parametrize(
    ("piece", "times"),
    [("![", 20_000), ("[[]", 20_000), ("*a_ ", 300_000), ("<?", 300_000), ("- a\n", 500_000), ("|a", 10**6)],
)
def test_markdown_that_would_take_minutes_is_refused(tmp_path, piece, times):
    with pytest.raises(LabellerError, match=r"a\.md: has too much Markdown markup"):
        read(tmp_path, "a.md", ("x " + piece * times).encode())


@pytest.mark.parametrize("between", ["\n", "\n\n"])
def test_a_long_contract_in_markdown_is_not(tmp_path, between):
    clause = "**Rent.** The Tenant pays [amount] by the first day of each month, as *Exhibit B* sets out. "
    source = between.join([clause + "It keeps the Premises clean and in good repair. " * 4] * 1000)
    assert read(tmp_path, "a.md", source.encode()).frozen.text.count("Exhibit B") == 1000


def test_such_guidelines_are_never_stored(tmp_path):
    project = sample_project(tmp_path)
    before = everything_stored(project)
    (rules := project.root / "guidelines.md").write_text("![" * 50_000)
    assert "guidelines.md: has too much" in project.refused("status")
    assert everything_stored(project) == before
    new = Project(tmp_path / "new")
    new.refused("init", new.root, "--schema", tmp_path / "fields.toml", "--guidelines", rules)
    assert not new.root.exists()


@pytest.mark.parametrize("time", [" ", "2026-01-02T03:04:05", "0001-01-01T00:00:00Z"])
def test_a_bundle_whose_time_could_not_be_shown_is_kept_out(time):
    def unpacked(time):
        row = log.event_row(Event("1", "a.txt", "rent", "flag", "ann", "human", time))
        return bundles.unpack(*next(bundles.pack([row], "w")))[1]

    assert unpacked("2026-01-02T03:04:05Z")
    with pytest.raises(bundles.DamagedBundle, match="line 2"):
        unpacked(time)


def test_a_phrase_is_not_tried_at_every_repeat_of_one_word(monkeypatch):
    walks, walk = [], phrases._walk
    monkeypatch.setattr(phrases, "_walk", lambda *given: walks.append(1) or walk(*given))
    assert resolve(Finder(freeze_text("a " * 100_000)), Field(), "a " * 200 + "b").status == "missing"
    assert len(walks) < 5000


def test_a_number_repeated_without_end_hides_no_other():
    finder, money = Finder(freeze_text("$1 " * 6000 + "$7")), Field(type="money")
    assert len(finder.scans.mentions.quantities) == 5001
    assert [finder.locate(money, amount)[0].start for amount in (1, 7)] == [0, 18_000]
