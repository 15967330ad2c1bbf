"""What DATACARD.md states, and what it does not claim."""

from labeller.workspace.document_states import load_state
from labeller.workspace.releases.spot_checks import draw
from labeller.workspace.releases.versions import find_release
from labeller.workspace.review.deciding import Decision, decide
from labeller.workspace.review.document_views import open_view
from tests.agreement.test_agreement import at_once, only, own_pass
from tests.commands.sample import edit, import_gold, sample_project
from tests.releases.test_scores import VALUES, import_run


def card(project, *options):
    project("release", *options)
    project("export", "--out", project.root.parent / "out")
    return (project.root.parent / "out" / "DATACARD.md").read_text(encoding="utf-8")


def test_it_counts_each_label_once_and_names_what_is_left_out(project):
    import_gold(project, "--origin", "human", rent=30000, furnished=None)
    project("label", "a", "rent", "--value", "2500", "--quote", "a month", "--reason", "monthly")
    project("label", "a", "start", "--absent", "--origin", "model")
    project("label", "a", "tenant", "--flag", "--reason", "a | *b*")
    project("mark", "a", "--held-out")
    project("mark", "b", "--exclude", "a draft")
    edit(project, "guidelines.md", "monthly figure", "annual figure")
    text = card(project, "--withhold")
    for words in [
        "3 labels, of which 1 stated and 2 not stated",
        "Cells with a label: 3 of 4 (75.0%)",
        r"- `a.txt` `tenant`: flagged (a \| \*b\*)",
        "- `b.txt`: a draft",
        "| People | 1 | 1 | 66.7% |\n| Models | 1 | 0 | 33.3% |\n| Unknown | 0 | 0 | 0.0% |",
        "as it was | 0 | 0.0% |",
        "earlier gold | 1 | 33.3% |",
        "nor corrected here | 1 | 33.3% |",
        "evidence in the text: 1 of 1 (100.0%)",
        "Version 2 of",
        "under another version: 2.",
        "Self-agreement is not measured",
        "Agreement between people is not measured",
        "The error rate of this release is not measured",
        "1 document with 3 labels, marked as held out",
    ]:
        assert words in text


def test_a_correction_made_elsewhere_is_an_import_here(project, tmp_path):
    import_gold(project, rent=1)
    project("label", "a", "rent", "--value", "2", "--reason", "misread")
    card(project)
    (tmp_path / "other").mkdir()
    other = sample_project(tmp_path / "other")
    other("import", "gold", tmp_path / "out")
    text = card(other)
    assert "earlier gold | 0 | 0.0% |" in text
    assert "| ann | human | imported (its file says corrected) | 1 |" in text
    assert "The unassisted share is not measured" in text


def test_a_spot_check_is_put_down_to_the_release_that_it_was_drawn_from(project):
    import_gold(project, rent=1, furnished=True)
    project("release")
    with project.open() as ws:
        draw(ws, find_release(ws), seed=1)
    project("label", "a", "furnished", "--value", "true")
    assert "Drawn and not finished: 1 spot check" in card(project)
    project("label", "a", "rent", "--value", "2500", "--reason", "misread")
    text = card(project)
    assert "The error rate of this release is not measured" in text
    assert "of release 1.0.0: 1 error in 2 labels" in text
    assert "in 1.0.0 is at most 97.5%" in text
    assert "1 label has changed since 1.0.0" in text
    import_gold(project, doc="b.txt", rent=4, tenant=None)
    project("mark", "a", "--exclude", "a draft")
    assert "4 labels have changed since 1.0.0" in card(project)
    assert "nothing has changed" in project.refused("release")


def test_a_finished_blind_pass_allows_one_release_of_the_same_rows(project):
    own_pass(project)
    assert "the blind pass is still open" in card(project)
    assert "nothing has changed" in project.refused("release")
    project("label", "a", "furnished", "--absent", "--blind")
    project("label", "b", "rent", "--absent", "--blind")
    text = card(project)
    assert "**Self-agreement** (ann · ann, blind): the labels agree on 2 of 3 cells in 2 documents" in text
    assert "memory may account" in text
    later, earlier = project.json("changelog")
    assert (later["version"], later["hash"]) == ("1.0.1", earlier["hash"])
    assert "nothing has changed" in project.refused("release")


def test_agreement_between_people_is_that_of_the_report(project):
    at_once(project, "a.txt", "rent", {"ann": 2500, "bo": 30000})
    at_once(project, "a.txt", "furnished", {"ann": True, "bo": True})
    text, found = card(project, "--withhold"), only(project, "between")
    assert (found["matches"], found["cells"]) == (1, 2)
    assert "(ann · bo): the labels agree on 1 of 2 cells" in text
    assert "Withheld: 1 cell (1 disputed)" in text


def test_accepted_corrected_and_unassisted(project):
    import_run(project, a=VALUES)
    with project.open() as ws:
        shown = load_state(ws, "a.txt").predictions
        for name, value in (("rent", 2500), ("tenant", "Birch")):
            decision = Decision(name, value=value, shown=shown[name]["model"], runs=("model",))
            decide(ws, open_view(ws, "a.txt"), decision)
    project("anchoring", "--share", "100%")
    with project.open() as ws:
        for name in ("rent", "tenant"):
            decide(ws, open_view(ws, "b.txt"), Decision(name, value=None))
    text = card(project)
    for words in ("as it was | 1 | 25.0%", "earlier gold | 1 | 25.0%", "purpose: 2 of 4", "screen: 2 of 4"):
        assert words in text
