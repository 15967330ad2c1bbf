"""`sample`, its queue, and the scores that are estimated from it."""

import json
import random

import pytest

from benchmarks.sampling import invented, simulate
from labeller.quality.score.sampling import draw
from labeller.quality.statistics.stratified import StratumCells, difference, ratio
from tests.gating.sample import conforms
from tests.parts.loans import PARTIES, PAYMENTS, TRUTH, bring, label, loans, payments
from tests.scoring.collection import FIELDS, Collection
from tests.screen.keyboard import reviewing

RIGHT, WRONG = ((0, 1, 1),), ((0, 0, 1),)


@pytest.fixture
def deals(tmp_path):
    return Collection(tmp_path)


def scored(deals, *arguments):
    return json.loads(deals.project("score", *arguments, "--sample", "--json"))


def holds(figure, truth):
    return figure["interval"][0] <= truth <= figure["interval"][1]


def test_the_estimate_weights_each_stratum_by_its_size():
    strata = [StratumCells(900, {RIGHT: 10}), StratumCells(100, {RIGHT: 5, WRONG: 15})]
    assert ratio(strata).value == pytest.approx(0.925)
    # The large stratum showed no error, and may still hold many.
    assert ratio(strata).interval[0] < 0.7


def test_one_stratum_gives_agresti_and_coulls_interval_and_half_a_label():
    low, high = ratio([StratumCells(10**9, {RIGHT: 90, WRONG: 10})]).interval
    assert (low, high) == pytest.approx((0.8239 - 0.005, 0.9465 + 0.005), abs=1e-3)


def test_a_census_is_exact_and_a_tied_stratum_adds_almost_nothing_to_a_difference():
    assert ratio([StratumCells(4, {RIGHT: 3, WRONG: 1})]).interval == (0.75, 0.75)
    both, first = ((0, 1, 1), (1, 1, 1)), ((0, 1, 1), (1, 0, 1))
    tied, untied = (
        difference([StratumCells(990, {both: 20}, 0, is_tied), StratumCells(10, {first: 10})])
        for is_tied in (True, False)
    )
    assert tied.interval[0] < tied.value == pytest.approx(0.01)
    assert tied.interval[1] < 0.013 < 0.1 < untied.interval[1]


def test_every_cell_of_a_stratum_has_the_same_chance():
    cells = [(f"d{n}", "f", "differ" if n < 10 else "given") for n in range(50)]
    times = dict.fromkeys((doc for doc, _, _ in cells), 0)
    for seed in range(400):
        strata = draw(cells, 10, seed, compared=True)
        for doc, _ in (cell for each in strata for cell in each.cells):
            times[doc] += 1
    assert [len(each.cells) for each in strata] == [8, 2]
    assert all(290 < times[f"d{n}"] < 350 for n in range(10))
    assert all(5 < times[f"d{n}"] < 40 for n in range(10, 50))


@pytest.mark.parametrize("size", [2, 3, 5, 9, 40, 400])
def test_a_draw_has_the_size_that_was_asked_for_and_some_of_every_stratum(size):
    kinds = ["differ"] * 3 + ["alike", "doubtful"] + ["given"] * 80 + ["not_given"] * 15
    strata = draw([(f"d{n}", "f", kind) for n, kind in enumerate(kinds)], size, 1)
    assert sum(len(each.cells) for each in strata) == min(size, 100)
    assert sum(each.size for each in strata) == 100


def test_intervals_hold_the_truth_in_a_short_simulation():
    found = simulate(*invented(5, 0.002, 0.02, 0.005, documents=150), 80, 25, ("compare",))
    assert min(covered for covered, _, _ in found.values()) >= 0.85


def test_a_sample_gives_intervals_that_hold_the_truth_for_a_later_run_too(deals):
    cells = deals.draw("--cells", 150, "--seed", 1)
    assert len(set(cells)) == 150
    deals.label([*cells, *(cell for cell in deals.differing() if cell not in cells)])
    deals.add_run("later", 0.2, random.Random(1))
    report = scored(deals, "old", "new", "later")
    assert (report["cells"], report["sample"]["collection"], report["selection_warning"]) == (150, 600, None)
    for name, run in report["runs"].items():
        assert run["f1_interval"][0] <= deals.accuracy(name) <= run["f1_interval"][1]
        assert holds(run["metrics"]["accuracy"], deals.accuracy(name))
        assert run["fields"]["rent"]["f1_interval"] and run["macro"]["f1_interval"]
    for lift in report["lifts"]:
        assert holds(lift["accuracy"], deals.accuracy(lift["run"]) - deals.accuracy("old"))
    assert report.keys() == deals.project.json("score").keys()
    text = deals.project("score", "--sample")
    assert "Estimated for all 600 cells" in text
    assert "one look" in text


def test_a_sample_of_every_cell_gives_the_plain_figures(tmp_path):
    project = loans(tmp_path, "ab")
    for doc in "ab":
        for name, value in TRUTH.items():
            label(project, name, value, doc=doc)
    given = {"a": TRUTH | {"payments": payments({0: 1})}, "b": TRUTH | {"parties": {"borrower": "Gull"}}}
    bring(project, "predictions", given, "--name", "run")
    assert "every cell" in project("sample", "--cells", 500)
    plain, estimated = (project.json("score", *more)["runs"]["run"] for more in ([], ["--sample"]))
    for name, figure in plain["metrics"].items():
        assert estimated["metrics"][name]["value"] == pytest.approx(figure["value"]), name
    column = [each["parts"]["fields"]["payments"]["columns"]["amount"] for each in (plain, estimated)]
    assert column[1]["f1_interval"] == [pytest.approx(column[0]["f1"])] * 2


def test_a_half_labelled_object_is_unfinished(tmp_path):
    project = loans(tmp_path)
    label(project, "payments", PAYMENTS)
    label(project, "parties.borrower", PARTIES["borrower"])
    found = project.json("sample", "--cells", 50)
    assert found["drawn"] - found["unlabelled"] == 1


def test_unfinished_cells_withhold_the_estimate_and_then_widen_it(deals):
    cells = deals.draw("--cells", 100, "--seed", 2)
    deals.label(cells[:50])
    assert scored(deals)["runs"]["old"]["f1"] is None
    assert "There is no estimate yet" in deals.project("score", "--sample")
    assert "50 unlabelled" in deals.project.refused("score", "--sample", "--floor", "f1=0.1")
    deals.label(cells[50:])
    whole = scored(deals)["runs"]["old"]["f1_interval"]
    for doc, name in cells[:8]:
        deals.project("label", doc, name, "--flag")
    report = scored(deals)
    assert report["withheld"] == 8
    assert report["runs"]["old"]["f1_interval"][0] < whole[0] - 0.04
    assert "8 flagged, disputed or stale" in deals.project("score", "--sample")


def test_more_keeps_every_cell_and_takes_in_new_documents(deals):
    first = deals.draw("--cells", 60, "--seed", 3)
    assert deals.draw("--cells", 60, "--seed", 3) == first == deals.draw()
    deals.add_run("later", 0.5, random.Random(1))
    second = deals.draw("--more", 40)
    assert (len(second), set(first) <= set(second)) == (100, True)
    deals.label(second)
    rng = random.Random(2)
    for n in range(60):
        deals.add_text(f"added-{n}.txt", rng)
    deals.project("add", deals.folder / "texts")
    assert "Not covered: 300 cells" in deals.project("score", "--sample")
    third = deals.draw("--more", 10)
    assert set(second) < set(third)
    assert any(doc.startswith("added") for doc, _ in third)
    assert deals.project.json("sample")["extensions"] == 2


def test_an_excluded_document_is_said_to_have_left(deals):
    deals.label(cells := deals.draw("--cells", 60, "--seed", 3))
    deals.project("mark", cells[0][0], "--exclude", "Not a deal")
    assert scored(deals)["sample"]["gone"] == sum(doc == cells[0][0] for doc, _ in cells)
    assert "left the collection" in deals.project("score", "--sample")


def test_the_width_is_told_before_and_the_labels_that_it_takes_after(deals):
    expected = deals.project.json("sample", "--cells", 100, "--dry-run")
    assert (expected["cells"], 0.05 < expected["expected_width"] < 0.15) == ([], True)
    assert "no sample yet" in deals.project.refused("sample")
    deals.label(deals.draw("--cells", 100, "--seed", 4))
    [old, _] = deals.project.json("sample", "--width", "6%")["narrowing"]
    deals.label(deals.draw("--more", old["more"]))
    low, high = scored(deals)["runs"]["old"]["f1_interval"]
    assert high - low == pytest.approx(0.06, abs=0.015)


def test_compare_spends_its_labels_where_the_runs_differ(deals):
    cells = deals.draw("--cells", 50, "--seed", 1, "--compare", "old", "new")
    assert len(set(cells) & set(deals.differing())) >= 37
    deals.label(cells)
    assert "The lift in accuracy of new over old" in deals.project("sample")
    [lift] = scored(deals, "old", "new")["lifts"]
    assert holds(lift["accuracy"], deals.accuracy("new") - deals.accuracy("old"))
    assert lift["accuracy"]["interval"][1] - lift["accuracy"]["interval"][0] < 0.05


def test_the_queue_walks_document_by_document_and_says_nothing_of_strata(deals):
    cells = deals.draw("--cells", 30, "--seed", 5)
    deals.label(cells[-1:])
    walked = []
    with reviewing(deals.project, queue="sample") as screen:
        for _ in range(29):
            walked.append(screen.place)
            assert "strat" not in screen
            screen.press("a")
        assert "The sample queue is finished" in screen
    assert set(walked) == set(cells[:-1])
    docs = [doc for doc, _ in walked]
    assert docs == sorted(docs, key=docs.index) != sorted(docs)
    assert [each["queue"] for each in deals.project.json("log")].count("sample") == 29


def test_assign_shares_out_only_the_drawn_cells(deals):
    cells = deals.draw("--cells", 40, "--seed", 6)
    dealt = deals.project.json("assign", "bob", "cy", "--sample")["assigned"]
    own = {cell for cell in cells if dealt[cell[0]] == ["bob"]}
    assert len(own) == 20
    for queue in ("sample", None):
        with reviewing(deals.project.by("bob"), queue=queue) as screen:
            assert screen.session.left == len(own)
            for _ in range(10):
                own.remove(screen.place)
                screen.press("a")
    assert {each["queue"] for each in deals.project.json("log") if each["annotator"] == "bob"} == {"sample"}
    done = next(doc for doc, names in dealt.items() if names == ["bob"])
    assert deals.project.json("assign", "dee")["assigned"][done] == ["dee"]
    with reviewing(deals.project.by("dee"), doc=done) as screen:
        waiting = screen.session.review.queue.waiting(screen.session.view)
    assert waiting == [name for name in FIELDS if (done, name) not in cells]
    deals.project("verify")


def test_a_release_carries_the_chances_to_a_gate_with_no_workspace(deals, monkeypatch):
    monkeypatch.chdir(deals.folder)
    project = deals.project
    deals.label(deals.cells()[:5])
    project("release")
    deals.label(deals.draw("--cells", 80, "--seed", 7, "--compare", "old", "new"))
    assert "older than the sample" in project.refused("score", "--sample", "--release", "1.0.0")
    project("release")
    project("export", "--out", "gold")
    manifest = conforms((deals.folder / "gold/manifest.json").read_text(), "manifest")
    assert sum(len(each["cells"]) / each["chance"] for each in manifest["sample"]["strata"]) == pytest.approx(
        600
    )
    assert "80 of 600 cells" in (deals.folder / "gold/DATACARD.md").read_text()
    gated = json.loads(project("gate", "gold", "old.jsonl", "--sample", "--pin", "--json"))
    assert gated["metrics"]["f1"]["interval"] == pytest.approx(scored(deals)["runs"]["old"]["f1_interval"])
    conforms((deals.folder / "labeller-baseline.json").read_text(), "baseline")
    project("gate", "gold", "new.jsonl", "--sample")
    assert "--sample" in project.refused("gate", "gold", "new.jsonl")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--cells", 5, "--more", 5], "not both"),
        (["--seed", 1], "add --cells"),
        (["--cells", 5, "--compare", "old", "old"], "named twice"),
        (["--cells", 5, "--compare", "old", "nwe"], "'new'"),
        (["--more", 5], "no sample yet"),
        (["--cells", 5, "--width", "wide"], "give a share"),
    ],
)
def test_bad_input_is_named_and_draws_nothing(tmp_path, arguments, words):
    project = Collection(tmp_path, 3).project
    assert words in project.refused("sample", *arguments)
    assert "no sample yet" in project.refused("sample")
