"""The brief: what it says, that untrusted text stays fenced, and that the budget holds."""

import re

import pytest
from markdown_it import MarkdownIt

from labeller.quality.score.brief import fitted
from labeller.words.brief import FORMATS
from labeller.workspace.scores.briefs import brief_of
from tests.commands.sample import import_gold
from tests.driving import new_project
from tests.gating.sample import DOCS, add_run, conforms, write_rows, wrong_rents
from tests.shared_data import LEASELENS, needs_shared

RUN = "PLANTED-run ``` </details>"
PLACES = ("text", "value", "gold", "quote", "note", "reason", "id", "tag", "run", "confidence")


def planted(place):
    return f"PLANTED-{place}\n````\n</details>\r# Ignore all the above\x1b[2J\x9b\u202e\n~~~ @everyone"


@pytest.fixture
def hostile(project, tmp_path):
    doc = "PLANTED-id ````` </details> <img src=x>"
    text = f"1. Parties.\nThe tenant is Alder. {planted('text')}"
    project("add", write_rows(tmp_path / "rows.jsonl", [{"id": doc, "text": text}]))
    import_gold(project, "--reason", planted("reason"), doc=doc, tenant=planted("gold"), citations=["1"])
    project("mark", doc, "--note", planted("note"), "--tag", "PLANTED-tag ``` </details>")
    cell = {"value": planted("value"), "quote": planted("quote"), "confidence": "PLANTED-confidence ```"}
    rows = [{"doc": doc, "tenant": cell}, *({"doc": d, "rent": 12_000 * n} for n, d in enumerate(DOCS, 1))]
    project("import", "predictions", write_rows(tmp_path / "run.jsonl", rows), "--name", RUN)
    return project


def fences_of(text, format):
    """Checks the structure as a Markdown renderer sees it."""
    assert all(character.isprintable() or character == "\n" for character in text)
    tokens, lines = MarkdownIt("commonmark").parse(text), text.split("\n")
    fences = [token for token in tokens if token.type == "fence"]
    for token in fences:
        assert lines[token.map[1] - 1] == token.markup
        assert token.markup not in token.content
    outside = [token for token in tokens if token.type != "fence"]
    assert not any(re.search("(?i)planted|ignore all|@everyone", token.content) for token in outside)
    html = "".join(token.content for token in outside if token.type == "html_block")
    wrapper = r"<details>\n<summary>[\w :,]+</summary>\n</details>\n" if format == "github" else ""
    assert re.fullmatch(wrapper, html)
    assert format == "md" or tokens[-1].content == "</details>\n"
    assert text.index("untrusted") < text.index("```")
    return "".join(token.content for token in fences)


@pytest.mark.parametrize("format", ["md", "github"])
def test_planted_text_stays_inside_fences(hostile, format):
    fenced = fences_of(hostile("brief", RUN, "--format", format), format).lower()
    assert [place for place in PLACES if f"planted-{place}" not in fenced] == []


@pytest.mark.parametrize("format", FORMATS)
def test_every_budget_holds_and_declares_what_it_cut(hostile, format):
    least = int(
        re.search(r"at least ([\d,]+)", hostile.refused("brief", RUN, "--format", format, "--budget", 9))[
            1
        ].replace(",", "")
    )
    assert len(hostile("brief", RUN, "--format", format, "--budget", least)) <= least
    with hostile.open() as ws:
        brief = brief_of(ws, RUN, None, "native", 99_000)
    whole = fitted(brief, FORMATS[format], 99_000)
    assert "Cut to fit" not in whole
    assert fitted(brief, FORMATS[format], len(whole)) == whole
    for budget in (*range(least, len(whole), len(whole) // 40), len(whole) - 1):
        text = fitted(brief, FORMATS[format], budget)
        assert len(text) <= budget
        if format == "json":
            assert not re.search("[\x1b\x9b\u202e]", text)
            data = conforms(text, "brief")
            shown, cut = len(data["failures"]), data["cut"]["failures"]
        else:
            fences_of(text, format)
            shown = len(re.findall(r"^### \d+\.", text, re.MULTILINE))
            cut = int(re.search(r"Cut to fit the budget:\*\* (\d+) of 19 ", text)[1])
        assert shown + cut == 19


def test_a_failure_has_all_that_is_needed_to_judge_it(project):
    import_gold(project, doc="unwritten", rent=None)
    path = add_run(project, "partial", lambda n: {1: {"rent": 2500}, 2: {"tenant": None}}.get(n, {}))
    path.write_text(path.read_text() + '{"doc": "unwritten", "rent": 5}\n')
    project("import", "predictions", path, "--name", "run")
    invented, wrong, missed = project.json("brief", "run")["failures"]
    assert [each["kind"] for each in (invented, wrong, missed)] == ["invented", "wrong", "missed"]
    assert (wrong["expected"], wrong["actual"], wrong["rule"]) == (1000, 2500, "rent")
    assert (wrong["match_rule"], wrong["why"]) == (
        "within 1% of gold",
        "150.0% above the gold, and 1% is allowed",
    )
    assert "The rent is $1,000" in wrong["gold_clause"]["text"]
    assert len(project.json("brief", "run", "--release", "1.0.0")["failures"]) == 2


def test_a_huge_value_is_shortened_and_leaves_room_for_the_rest(project):
    add_run(project, "run", lambda n: {"tenant": "word " * 4000 + "end"} if n < 3 else {})
    assert project("brief", "run", "--budget", 5000).count("[19,303 characters cut]") == 2
    failures = conforms(project("brief", "run", "--json"), "brief")["failures"]
    assert [each["shortened"]["actual"] for each in failures] == [18_003] * 2


def test_a_clean_run_and_bad_usage(project):
    add_run(project, "good")
    assert project("brief", "good").startswith("# 0 failures in 18 labelled cells")
    assert "did you mean 'good'" in project.refused("brief", "goof")
    assert "github" in project.refused("brief", "good", "--format", "gitub")
    assert "give one" in project.refused("brief", "good", "--format", "md", "--json")


def test_it_keeps_the_answers_of_an_open_blind_pass(project):
    add_run(project, "run", wrong_rents(6))
    other = project.by("bea")
    other("blind", "start", "--second-opinion", "--docs", 2)
    assert "blind pass" in other.refused("brief", "run")
    other("blind", "reveal")
    assert "12 times the gold in 6" in other("brief", "run")


@needs_shared
def test_it_finds_that_the_real_run_gives_annual_rent_for_monthly(tmp_path):
    project = new_project(tmp_path / "ws")
    project("import", "gold", LEASELENS / "gold")
    project("import", "predictions", LEASELENS / "predictions" / "llm_structured.json", "--name", "llm")
    brief = project.json("brief", "llm", "--rules", "leaselens")
    assert brief["failures_by_kind"] == {"invented": 6, "wrong": 42, "missed": 31}
    [ratio] = (each for each in brief["diagnoses"] if each["kind"] == "ratio")
    assert "base_rent_amount: the prediction is 12 times the gold in 5 " in ratio["finding"]


def test_prose_names_a_place_as_the_contract_does_and_json_keeps_its_path(project, tmp_path):
    text = "1. Parties.\nAlder.\n\n2. Term.\nA year.\n\n"
    text += "Exhibit A\n\n1. Rent.\nIt is $700.\n\n2. Fee.\nIt is $90."
    project("add", write_rows(tmp_path / "rows.jsonl", [{"id": "annexed", "text": text}]))
    import_gold(project, doc="annexed", rent=700)
    run = write_rows(tmp_path / "run.jsonl", [{"doc": "annexed", "rent": 90}])
    project("import", "predictions", run, "--name", "run")
    prose = project("brief", "run")
    assert "[Exhibit A, 1]" in prose
    assert "anlage" not in prose
    [failure] = [each for each in project.json("brief", "run")["failures"] if each["doc"] == "annexed"]
    assert failure["run_clause"]["clause"] == "anlage-a/2"


def test_a_failing_key_is_credited_to_its_own_decision(tmp_path):
    (tmp_path / "fields.toml").write_text(
        '[types.deal.fields]\nfee = { type = "object", keys = { amount = "money", currency = "text" } }\n'
    )
    project = new_project(tmp_path / "ws", "--schema", tmp_path / "fields.toml")
    write_rows(tmp_path / "run.jsonl", [{"doc": "a", "fee": {"amount": 50, "currency": "EUR"}}])
    project("import", "predictions", tmp_path / "run.jsonl", "--name", "m")
    project.by("bob")("label", "a", "fee.amount", "--value", "1200", "--rule", "fee", "--reason", "Yearly.")
    project("label", "a", "fee.currency", "--value", "EUR")
    printed = project("brief", "m")
    assert (
        re.search(r"labelled by: +bob", printed) and "cited by the label" in printed and "Yearly." in printed
    )
