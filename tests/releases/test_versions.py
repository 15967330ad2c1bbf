"""The proposed version, the reason for it, and dry runs."""

import pytest

from labeller.core.schema_text import parse_schema
from labeller.core.versions import propose
from tests.commands.sample import edit, everything_stored, import_gold

SCHEMA = """format = 1
[types.offer.fields.pay]
type = "money"
currency = "EUR"
description = "Yearly"
[types.offer.fields.bonus]
type = "object"
[types.offer.fields.bonus.keys.kind]
type = "choice"
choices = ["fixed", "target"]
"""


@pytest.mark.parametrize(
    ("old", "new", "version", "why"),
    [
        ('"EUR"', '"USD"', "2.0.0", "pay has another currency"),
        ('"money"', '"money"\nrevision = 2', "2.0.0", "pay has another revision"),
        ("fields.pay]", 'fields.wage]\nwas = ["pay"]', "2.0.0", "pay is now wage"),
        ('"fixed", ', '"other", ', "2.0.0", "bonus.kind lost fixed"),
        ('"fixed", ', '"fixed", "other", ', "1.2.4", "a patch"),
        ("Yearly", "By the year", "1.2.4", "a patch"),
    ],
)
def test_only_a_change_of_meaning_is_major(old, new, version, why):
    proposal = propose(["1.2.3"], parse_schema(SCHEMA), parse_schema(SCHEMA.replace(old, new)), {}, "words")
    assert proposal.version == version
    assert why in proposal.why


@pytest.mark.parametrize(
    ("earlier", "version"),
    [
        (["pilot"], "1.0.0"),
        (["1.0.0", "2.0.0-b"], "2.1.0"),
        (["v3", "v1.4"], "v3.1.0"),
        (["2026-03-01"], "1.0.0"),
    ],
)
def test_the_proposal_follows_the_highest_number(earlier, version):
    schema = parse_schema(SCHEMA)
    assert propose(earlier, schema, schema, {"added": 1, "corrected": 2}, "").version == version


def test_release_says_why(project):
    import_gold(project, rent=1)
    project("release")
    import_gold(project, rent=2)
    assert "was 1.0.1: a patch, for 1 correction and no new label" in project("release")
    import_gold(project, tenant="Alder")
    assert "was 1.1.0: a minor step, for 1 new label" in project("release")
    edit(project, "schema.toml", '"date"', '"date"\nrevision = 2')
    assert "was 2.0.0: a major step, as start has another revision" in project("release", "1.1.1")


def test_a_dry_run_stores_nothing_and_foretells_the_release(project):
    import_gold(project, rent=1)
    project("release")
    import_gold(project, rent=2)
    before = everything_stored(project)
    assert "1.00 → 2.00" in project("release", "--dry-run")
    foretold = project.json("release", "--dry-run")
    assert everything_stored(project) == before
    made = project.json("release")
    assert (made["version"], made["hash"]) == (foretold["version"], foretold["hash"])
    assert project.json("changelog")[0]["changelog"] == foretold["changelog"]
