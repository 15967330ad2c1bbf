"""An edit of the schema or the guidelines does only its own work, and `verify` finds none missing."""

import random

import pytest

from benchmarks.synthetic import write_corpus
from labeller.workspace import counts, document_states
from tests.commands.sample import edit
from tests.driving import new_project


@pytest.fixture
def project(tmp_path):
    project, corpus = new_project(tmp_path / "ws"), write_corpus(tmp_path / "corpus", 4)
    project("add", corpus.documents)
    project("import", "predictions", corpus.predictions, "--name", "model")
    project("import", "gold", corpus.gold)
    return project


def calls_of(module, name, monkeypatch):
    calls, real = [], getattr(module, name)
    monkeypatch.setattr(module, name, lambda *given: calls.append(given) or real(*given))
    return calls


def test_a_new_field_anchors_nothing_and_a_changed_one_only_itself(project, monkeypatch):
    read = calls_of(document_states, "read_prediction", monkeypatch)
    with (project.root / "schema.toml").open("a") as file:
        file.write('\n[types.lease.fields.extra]\ntype = "text"\n')
    project("status")
    assert read == []
    edit(
        project,
        "schema.toml",
        "[types.lease.fields.base_rent_amount]",
        '[types.lease.fields.base_rent_amount]\nwas = ["rent"]',
    )
    project("status")
    assert [field.name for field, *_ in read] == ["base_rent_amount"] * 4
    project("verify")


@pytest.mark.parametrize("seed", range(2))
def test_an_edit_of_a_rule_counts_no_document_again(project, monkeypatch, seed):
    draw, names = random.Random(seed), ["`tenant_name`", "`base_rent_amount`", "nothing"]
    rules, sizes = {f"9.{n}": draw.choice(names) for n in range(1, 4)}, set()
    opening = (project.root / "guidelines.md").read_text()
    recounted = calls_of(counts, "count_document", monkeypatch)
    for step in range(10):
        rule = f"9.{draw.randint(1, 4)}"
        if not (draw.random() < 0.3 and rules.pop(rule, None)):
            rules[rule] = draw.choice(names)
        text = "".join(f"\n### {n} Title {n[-1]}\n\nAbout {about}.\n" for n, about in sorted(rules.items()))
        (project.root / "guidelines.md").write_text(opening + text)
        recounted.clear()
        sizes.add(project.json("status")["queues"].get("rule-changed", 0))
        assert recounted == []
        project("verify")
        cited = [word for each in list(rules)[:1] for word in ("--rule", each)]
        field = draw.choice(["tenant_name", "landlord_name"])
        project(
            "label", f"lease-{step % 4:06}", field, "--value", f"Firm {step}", "--reason", "Again.", *cited
        )
    assert len(sizes) > 2
