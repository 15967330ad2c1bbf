"""Label Studio's exports, in the shapes that its tags and its converter write."""

import json

import pytest

from tests.driving import new_project

TEXT = "Orrin lets a shop. The rent is $4,100, and $4,200 from May."
SCHEMA = """
[types.lease.fields]
rent = "money"
law = "text"
use = { type = "choice", choices = ["retail", "office", "Retail > Other", "other"] }
steps = { type = "list", of = { type = "object", keys = { amount = "money", month = "integer" } } }
"""


@pytest.fixture
def project(tmp_path):
    project = new_project(tmp_path / "ws")
    (project.root / "schema.toml").write_text('locale = "en_US"\n' + SCHEMA)
    return project


@pytest.fixture
def gold(project, save):
    return lambda *tasks: project.json("import", "gold", save("export.json", json.dumps(tasks)))


def control(name, id=None, **value):
    return {"id": id, "from_name": name, "value": value}


def region(label="rent", start=31, end=37, id="r", **more):
    return control("label", id, start=start, end=end, labels=[label], **more)


def task(*annotations, **data):
    made = [each if isinstance(each, dict) else {"result": each} for each in annotations]
    return {"id": 1, "data": data or {"text": TEXT}, "annotations": made}


def cell(project, name="rent", doc="1"):
    found = project.json("show", doc)["fields"][name]
    return found["state"], found["value"]


def evidence(project):
    return [(span["start"], span["quote"]) for span in project.json("log")[-1].get("evidence", ())]


def row(annotator, **controls):
    about = {"annotator": annotator, "annotation_id": annotator, "created_at": "", "lead_time": 1}
    return {"text": TEXT, "id": 1, **controls, **about}


def test_annotators_who_differ_dispute_that_cell_and_a_second_import_changes_nothing(project, gold):
    first = {"completed_by": 1, "result": [region(text="$4,100"), control("law", text=["Ohio"])]}
    second = {"completed_by": 2, "result": [control("rent", number=4100), control("law", text=["Utah"])]}
    result = gold(task(first, second))
    assert (result["written"], "1 law" in result["warnings"][0]) == (3, True)
    assert (cell(project), cell(project, "law")) == (("gold", 4100), ("disputed", None))
    reasons = {event["value"]: event["reason"] for event in project.json("log")}
    assert reasons["Utah"] == "export.json, annotator 2"
    assert gold(task(first, second))["written"] == 0
    project("label", "1", "law", "--value", "Utah", "--reason", "clause 9")
    assert gold(task(first, second))["written"] == 0
    assert cell(project, "law") == ("gold", "Utah")


def test_an_export_in_which_they_now_agree_ends_the_dispute(project, gold):
    gold(task([control("rent", number=1)], [control("rent", number=2)]))
    gold(task([control("rent", number=2)], [control("rent", number=2)]))
    assert cell(project) == ("gold", 2)


@pytest.mark.parametrize(
    ("review", "state"),
    [
        ({"last_action": "rejected"}, "flagged"),
        ({"reviews": [{"accepted": False}], "ground_truth": True}, "flagged"),
        (
            {"reviews": [{"accepted": True, "created_at": "2"}, {"accepted": False, "created_at": "1"}]},
            "gold",
        ),
        ({"reviews": [{"accepted": False}], "last_action": "updated"}, "gold"),
    ],
)
def test_a_rejected_annotation_is_not_gold_even_if_it_was(project, gold, review, state):
    gold(task([region()]))
    gold(task({"result": [region()], **review}))
    assert cell(project)[0] == state


def test_a_rejected_annotation_does_not_dispute_another(project, gold):
    gold(task({"result": [control("rent", number=9)], "last_action": "rejected"}, [region()]))
    assert cell(project) == ("gold", 4100)


@pytest.mark.parametrize("sort_keys", [False, True])
def test_json_min(project, save, sort_keys):
    marked = [region(text="$4,100")["value"]]
    rows = [row(1, label=marked, use="retail", law="Ohio"), row(2, rent=[{"number": 4100}], law="Utah")]
    unlabelled = row(None) | {"id": 2}
    result = project.json(
        "import", "gold", save("e.json", json.dumps([*rows, unlabelled], sort_keys=sort_keys))
    )
    assert (result["format"], result["documents"], result["without_text"]) == ("label-studio", 2, 0)
    got = [cell(project, name) for name in ("rent", "use", "law")]
    assert got == [("gold", 4100), ("gold", "retail"), ("disputed", None)]


def test_json_min_takes_no_label_from_the_data_and_gives_a_bare_value_to_the_only_region(project, gold):
    gold({"law": "Ohio"} | row(1, label=[region(text="$4,100")["value"]], normalized="4150"))
    assert (cell(project, "law")[0], cell(project)) == ("unlabelled", ("gold", 4150))


@pytest.mark.parametrize(
    "url",
    [
        "/data/upload/3/9f2c01ab-my lease.txt",
        "https://files.example/a/my%20lease.txt?signature=1",
        "/data/local-files/?d=leases/my%20lease.txt",
        "s3://bucket/my lease.txt",
    ],
)
def test_a_url_names_the_document_and_offsets_wait_for_its_file(project, gold, save, url):
    export = task([region()], text=url)
    assert gold(export)["without_text"] == 1
    assert cell(project, doc="my lease.txt")[0] == "flagged"
    project("add", save("my lease.txt", TEXT))
    gold(export)
    assert (cell(project, doc="my lease.txt"), evidence(project)) == (("gold", 4100), [(31, "$4,100")])


def test_offsets_are_not_used_in_a_text_that_differs_from_its_file(project, gold, save):
    project("add", save("a.html", f"<p>{TEXT}</p>"))
    gold(task([region()], text="s3://bucket/a.html"))
    assert cell(project, doc="a.html")[0] == "flagged"


def test_two_urls_with_one_name_are_refused_and_a_url_is_never_added_as_text(project, save):
    export = save("e.json", json.dumps([task([region()], text=f"s3://b/{year}/a.txt") for year in (1, 2)]))
    assert "doc_id" in project.refused("import", "gold", export)
    assert "never fetched" in project.attempt("add", export).err


@pytest.mark.parametrize(
    ("paths", "value"),
    [
        ([["shops", "retail"]], "retail"),
        ([["a"], ["a", "office"]], "office"),
        ([["Retail", "Other"]], "Retail > Other"),
    ],
)
def test_taxonomy(project, gold, paths, value):
    gold(task([control("use", taxonomy=paths)]))
    assert cell(project, "use") == ("gold", value)


def test_a_regions_controls_give_its_value_or_its_keys_and_a_remark_gives_neither(project, gold):
    at, later = {"start": 31, "end": 37}, {"start": 43, "end": 49}
    results = [
        region("law", 0, 5, "a", text="Orrin"),
        control("sure", "a", start=0, end=5, text="Orrin", choices=["yes"]),
        region("steps", id="s", text="$4,200", **later),
        control("amount", "s", number=4200, **later),
        control("month", "s", number=5, **later),
        control("normalized", "r", text=["4150"], **at),
        region(text="$4,100"),
    ]
    assert "sure" in gold(task(results))["warnings"][0]
    got = [cell(project, name)[1] for name in ("law", "steps", "rent")]
    assert got == ["Orrin", [{"amount": 4200, "month": 5}], 4150]


def test_paragraphs(project, gold):
    marked = control(
        "label", start="1", end="1", startOffset=4, endOffset=6, text="$9", paragraphlabels=["rent"]
    )
    gold(task([marked], dialogue=[{"author": "A", "text": "Pay $9?"}, {"author": "B", "text": "Pay $9."}]))
    assert (cell(project), evidence(project)) == (("gold", 9), [(13, "$9")])


@pytest.mark.parametrize("start", [7, 9])
def test_offsets_count_code_points_or_utf_16(project, gold, start):
    gold(task([region(start=start, end=start + 3, text="$90")], text="😀😀 pay $90, or $90"))
    assert evidence(project) == [(7, "$90")]


@pytest.mark.parametrize(
    ("others", "expected"), [([], ("flagged", None)), ([region("law", 3, 6, "a", text="pay")], ("gold", 90))]
)
def test_offsets_without_words_after_an_emoji_need_another_region(project, gold, others, expected):
    gold(task([region(start=7, end=10), *others], text="😀 pay $90, or $80"))
    assert cell(project) == expected
