"""label, undo and mark, and how imports and models stand towards a person's decisions."""

from labeller.workspace.review.deciding import Decision, decide
from labeller.workspace.review.document_views import open_view
from tests.commands.sample import cell, edit, import_gold


def test_a_correction_supersedes_and_undo_walks_back(project):
    project("label", "a", "rent", "--value", "$30,000")
    assert "needs a reason" in project.refused("label", "a", "rent", "--value", "2500")
    project("label", "a", "rent", "--value", "2500", "--rule", "1.1", "--reason", "monthly")
    first, second = project.json("log")
    assert (second["supersedes"], second["how"], second["rule"]) == ([first["id"]], "corrected", "1.1")
    project("undo")
    assert cell(project, "rent") == ("gold", 30000)
    project("undo")
    assert cell(project, "rent") == ("unlabelled", None)
    assert "no decision to undo" in project.refused("undo")
    assert [event["kind"] for event in project.json("log")] == ["label", "label", "undo", "undo"]
    assert "undid: corrected 2,500" in project("log", "a", "rent")


def test_undo_takes_back_only_my_own_decisions(project):
    project("label", "a", "rent", "--value", "1")
    project.by("bo")("label", "b", "rent", "--value", "2")
    import_gold(project, tenant="Alder")
    project("undo")
    assert cell(project, "rent") == ("unlabelled", None)
    assert (cell(project, "rent", "b"), cell(project, "tenant")) == (("gold", 2), ("gold", "Alder"))


def test_clearing_a_flag_needs_a_reason(project):
    project("label", "a", "rent", "--flag")
    assert cell(project, "rent") == ("flagged", None)
    assert "clearing a flag" in project.refused("label", "a", "rent", "--absent", "--reason", " ")
    project("label", "a", "rent", "--absent", "--reason", "read it twice")
    assert cell(project, "rent") == ("gold", None)


def test_two_people_who_did_not_see_each_other_dispute(project):
    with project.open() as ws:
        view = open_view(ws, "a.txt")
        project.by("bo")("label", "a", "rent", "--value", "30000")
        decide(ws, view, Decision("rent", value=2500))
    assert cell(project, "rent") == ("disputed", None)
    assert "1 disputed cell" in project.refused("release")
    project.by("cy")("label", "a", "rent", "--value", "2500", "--reason", "monthly")
    assert cell(project, "rent") == ("gold", 2500)
    assert project.json("log")[-1]["how"] == "adjudicated"


def test_a_model_never_supersedes_a_person(project):
    project("label", "a", "rent", "--value", "2500")
    project("label", "a", "tenant", "--flag")
    outcome = project.attempt("label", "a", "rent", "--value", "1", "--origin", "model")
    assert "only logged" in outcome.err
    project("label", "a", "tenant", "--value", "Alder", "--origin", "model", "--reason", "sure")
    assert (cell(project, "rent"), cell(project, "tenant")) == (("gold", 2500), ("flagged", None))
    assert all(event["supersedes"] == [] for event in project.json("log"))


def test_an_import_supersedes_only_imports(project):
    import_gold(project, "--origin", "human", rent=1, start="soon")
    assert cell(project, "start") == ("flagged", None)
    project("label", "a", "tenant", "--value", "Alder")
    import_gold(project, "--origin", "model", rent=2, start="2024-03-01")
    assert (cell(project, "rent"), cell(project, "start")) == (("gold", 2), ("gold", "2024-03-01"))
    import_gold(project, tenant="Birch")
    assert cell(project, "tenant") == ("disputed", None)


def test_importing_the_same_file_again_leaves_a_correction_alone(project):
    import_gold(project, rent=30000)
    project("label", "a", "rent", "--value", "2500", "--reason", "monthly")
    assert import_gold(project, rent=30000)["written"] == 0
    assert cell(project, "rent") == ("gold", 2500)
    imported = project.json("log")[0]
    assert (imported["origin"], imported["reason"]) == ("unknown", "earlier.jsonl")


def test_a_new_revision_makes_labels_stale_and_a_new_name_keeps_them(project):
    project("label", "a", "rent", "--value", "2500")
    project("label", "a", "tenant", "--value", "Alder")
    edit(project, "schema.toml", '"money"', '"money"\nrevision = 2')
    edit(project, "schema.toml", "fields.tenant]", "fields.lessee]")
    assert 'was = ["tenant"]' in project.refused("status")
    edit(project, "schema.toml", "fields.lessee]", 'fields.lessee]\nwas = ["tenant"]')
    assert (cell(project, "rent"), cell(project, "lessee")) == (("stale", None), ("gold", "Alder"))
    project("label", "a", "rent", "--value", "30000")
    assert cell(project, "rent") == ("gold", 30000)


def test_evidence_is_a_slice_and_is_never_guessed(project):
    label = "label", "a", "rent", "--value", "2500", "--quote", "$2,500.00"
    assert "clauses 2, 3" in project.refused(*label)
    project(*label, "--clause", "3")
    shown = project.json("show", "a")
    [span] = shown["fields"]["rent"]["evidence"]
    assert (shown["text"][span["start"] : span["end"]], span["clause"]) == ("$2,500.00", "3")


def test_confirming_a_label_keeps_its_grounds(project):
    project(
        "label", "a", "rent", "--value", "2500", "--quote", "a month", "--rule", "1.1", "--reason", "monthly"
    )
    before = project.json("show", "a")["fields"]["rent"]
    project("label", "a", "rent", "--value", "2500")
    assert project.json("show", "a")["fields"]["rent"] == before


def test_confirming_with_evidence_from_a_cited_clause_keeps_every_citation(project):
    import_gold(project, rent=2500, citations=["2", "3"])
    project("label", "a", "rent", "--value", "2500", "--quote", "a month")
    assert project.json("show", "a")["fields"]["rent"]["citations"] == ["2", "3"]


def test_marks_can_be_put_on_and_taken_back(project):
    project("mark", "a", "b", "--tag", "scan", "--tag", "long", "--note", "faint", "--held-out")
    project("mark", "a", "--untag", "scan", "--not-held-out", "--exclude", "a duplicate")
    a, b = project.json("show", "a"), project.json("show", "b")
    assert (a["tags"], a["held_out"], a["excluded"]) == (["long"], False, "a duplicate")
    assert (b["tags"], b["held_out"], b["notes"][0]["text"]) == (["long", "scan"], True, "faint")
    assert project.json("status")["cells"]["total"] == 4
    project("mark", "a", "--include")
    assert project.json("status")["cells"]["total"] == 8
