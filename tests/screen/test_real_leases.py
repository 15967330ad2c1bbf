"""From real leases to a second release, by key presses."""

from tests.driving import new_project
from tests.screen.keyboard import reviewing
from tests.shared_data import LEASELENS, needs_shared


def files_in(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@needs_shared
def test_a_second_release_shows_exactly_the_changes_and_the_first_exports_as_before(tmp_path):
    project = new_project(tmp_path / "ws")
    project("add", LEASELENS / "documents")
    project("import", "predictions", LEASELENS / "predictions/llm_structured.json")
    with reviewing(project) as screen:
        screen.press(*"a" * 100)
        assert "100 accepted" in screen
    project("release")
    project("export", "--format", "leaselens", "--out", tmp_path / "before")

    doc = next(path.name for path in (LEASELENS / "documents").iterdir() if "lsfp" in path.name)
    with reviewing(project, (80, 24), doc=doc) as screen:
        screen.go_to("base_rent_amount").press("1", "2").type("monthly").press("enter")
        screen.go_to("term_length_months").press("x").type("worked out").press("enter", "q")
    with reviewing(project, (80, 24)) as screen:
        assert screen.place == (doc, "base_rent_amount")
        screen.go_to("tenant_name").type("ftrade name").press("enter")
        screen.go_to("landlord_name").type("cNobody").press("enter", "0").type("a slip").press("enter", "u")
    assert "flagged" in project.refused("release")
    project("release", "--withhold")

    changes = project.json("diff", "1.0.0", "1.0.1")["changes"]
    assert [(c["doc"], c["field"], c["before"], c["after"], c["rule"], c["reason"]) for c in changes] == [
        (doc, "tenant_name", "Lifted Liquids, Inc d/b/a Lifted Made", None, None, "trade name"),
        (doc, "term_length_months", 12, None, None, "worked out"),
        (doc, "base_rent_amount", 30000, 2500, "3.3", "monthly"),
    ]
    entry = project.json("changelog")[0]["changelog"]
    assert "3 changes in 1 document" in entry
    assert "30,000.00 → 2,500.00" in entry
    project("export", "--format", "leaselens", "--out", tmp_path / "after", "--release", "1.0.0")
    assert files_in(tmp_path / "after") == files_in(tmp_path / "before")
