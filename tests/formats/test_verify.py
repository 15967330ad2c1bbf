import json

import jsonschema
import pytest

from labeller.formats import EXPORT_FORMATS
from tests.driving import Project
from tests.formats.awkward import awkward_gold, awkward_project, exported
from tests.formats.test_exports import EXPORTS


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return awkward_project(tmp_path_factory.mktemp("verify") / "first", awkward_gold(0))


@pytest.fixture
def out(project, tmp_path):
    return exported(project, "native", tmp_path / "out")


@pytest.fixture
def anywhere(tmp_path):
    return Project(tmp_path / "no workspace")


def test_manifests_fit_their_schema(project, tmp_path):
    schema = json.loads((EXPORTS / "manifest.schema.json").read_bytes())
    assert set(schema["properties"]["format"]["enum"]) == set(EXPORT_FORMATS)
    jsonschema.validate(json.loads((EXPORTS / "manifest.example.json").read_bytes()), schema)
    for format in EXPORT_FORMATS:
        manifest = json.loads((exported(project, format, tmp_path / format) / "manifest.json").read_bytes())
        jsonschema.validate(manifest, schema)
        assert manifest.keys() <= schema["properties"].keys()


def test_missing_changed_and_extra_files_are_named(out, anywhere):
    assert "3 files match" in anywhere("verify", out)
    (out / "DATACARD.md").unlink()
    (out / "gold/gold.jsonl").write_text("{}\n")
    (out / "gold/manifest.json").write_text("")
    (out / "link").symlink_to("nowhere")
    plain, as_json = anywhere.attempt("verify", out), anywhere.attempt("verify", out, "--json")
    assert (plain.code, as_json.code) == (1, 1)
    assert "missing: DATACARD.md\nchanged: gold/gold.jsonl\nextra: gold/manifest.json\n" in plain.out
    found = json.loads(as_json.out)
    assert [found[key] for key in ("ok", "missing", "changed", "extra")] == [
        False,
        ["DATACARD.md"],
        ["gold/gold.jsonl"],
        ["gold/manifest.json", "link"],
    ]


@pytest.mark.parametrize(("format", "code"), [("native", 0), ("csv", 1)])
def test_crlf_passes_only_where_it_changes_no_value(project, tmp_path, anywhere, format, code):
    [file] = (exported(project, format, tmp_path / "out") / "gold").iterdir()
    file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    outcome = anywhere.attempt("verify", tmp_path / "out")
    assert (outcome.code, "CRLF" in outcome.err) == (code, not code)


@pytest.mark.parametrize(
    "edit", [{"schema": ""}, {"guidelines": ""}, {"hash": 1}, {"files": {}}, {"hash": "x"}]
)
def test_an_edited_manifest_fails(out, anywhere, edit):
    manifest = out / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_bytes()) | edit))
    assert anywhere.attempt("verify", manifest).code == 1


def test_a_folder_that_is_no_export_is_bad_input(tmp_path, anywhere):
    assert "no readable manifest.json" in anywhere.refused("verify", tmp_path)
