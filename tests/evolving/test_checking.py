"""Spot checks, the audit queue and cross-field warnings, by key presses."""

import pytest

from labeller.quality.statistics.proportions import upper_bound
from labeller.workspace.demo import open_demo
from tests.driving import Project
from tests.screen.keyboard import reviewing
from tests.screen.samples import add_run


@pytest.fixture
def demo(tmp_path, monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    open_demo(tmp_path / "demo", "ann").close()
    return Project(tmp_path / "demo")


def test_a_spot_check_is_fixed_and_gives_its_bound_only_when_finished(demo):
    assert "no release yet" in demo.refused("spot-check")
    demo("release")
    drawn = demo.json("spot-check", "--cells", "10", "--seed", "3")
    assert (len(drawn["cells"]), drawn["population"], drawn["upper_bound"]) == (10, 20, None)
    assert demo.json("spot-check")["cells"] == drawn["cells"]
    assert "is fixed" in demo.refused("spot-check", "--seed", "4")
    with reviewing(demo, queue="spot-check") as screen:
        screen.press(*"aaaa", "f", "enter")
    assert (demo.json("spot-check")["checked"], demo.json("spot-check")["error_rate"]) == (4, None)
    with reviewing(demo, queue="spot-check") as screen:
        assert screen.session.left == 6
        while screen.session.left:
            flagged = screen.session.focus.cell_view.cell.state == "flagged"
            screen.press(*(["x", "!", "enter"] if flagged else ["a"]))
    report = demo.json("spot-check")
    assert (len(report["errors"]), float(report["error_rate"])) == (1, 0.1)
    assert float(report["upper_bound"]) == pytest.approx(0.3942, abs=1e-4)
    assert "at most 39.5%" in demo("spot-check")

    [error] = report["errors"]
    demo("label", error["doc"], error["field"], "--value", error["released"], "--reason", "later")
    assert demo.json("spot-check")["errors"] == [error]
    again = demo.json("spot-check", "--new", "--cells", "10", "--seed", "3")
    assert (again["cells"], again["draws"], again["checked"]) == (drawn["cells"], 2, 0)


def test_labels_without_text_are_left_out_of_the_draw_and_counted(demo):
    add_run(demo, "other", {"gone.pdf": {"tenant_name": "Acme"}})
    demo("label", "gone.pdf", "tenant_name", "--value", "Acme")
    demo("release")
    drawn = demo.json("spot-check")
    assert (len(drawn["cells"]), drawn["without_text"]) == (20, 1)


def test_the_audit_queue_shows_the_reason_and_both_readings_and_confirming_quiets_a_cell(demo):
    doc = "01-alder-yard-office-lease.txt"
    demo("label", doc, "base_rent_amount", "--value", "75", "--quote", "$75.00", "--origin", "model")
    suspects = demo.json("audit")["suspects"]
    with reviewing(demo, (160, 50), doc=doc, field="base_rent_amount", queue="audit") as screen:
        [suspect] = (each for each in suspects if (each["doc"], each["field"]) == screen.place)
        assert suspect["reasons"][0][:30] in screen
        lit = {s.style.bgcolor.name: s.text for strip in screen.strips for s in strip}
        assert (lit["#84d196"], lit["#cfa8ff"]) == ("$75.00", "$30,000.00")
        screen.press("a").type("Q/audit").press("enter")
        assert screen.session.left == len(suspects) - 1
    assert suspect not in demo.json("audit")["suspects"]


def test_a_broken_check_warns_while_labelling(demo):
    with reviewing(demo) as screen:
        screen.go_to("lease_start_date").press("a", "a").type("c12").press("enter", "enter")
        assert "Saved" in screen
        [warning] = screen.session.view.contradictions("term_length_months")
        assert warning[:25] in screen
        assert warning[:25] in screen.go_to("lease_end_date")
    outcome = demo.attempt(
        "label", screen.place[0], "term_length_months", "--value", "13", "--reason", "again"
    )
    assert "Warning" in outcome.err


def test_a_purge_cannot_improve_a_spot_check(demo):
    demo("release")
    cells = demo.json("spot-check", "--cells", "10", "--seed", "3")["cells"]
    with reviewing(demo, queue="spot-check") as screen:
        screen.press(*"a" * 10)
    before = demo.json("spot-check")["upper_bound"]
    demo("purge", cells[0]["doc"], "--reason", "asked to", "--yes")
    after = demo.json("spot-check")
    lost = sum(cell["doc"] == cells[0]["doc"] for cell in cells)
    assert (after["lost"], after["size"]) == (lost, 10 - lost)
    assert (
        float(after["upper_bound"]) == pytest.approx(upper_bound(lost, 10)) and after["upper_bound"] > before
    )
    assert "can no longer be checked" in demo("spot-check")
