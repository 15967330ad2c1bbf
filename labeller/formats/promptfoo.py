"""promptfoo: a test for each document, with an assertion for each labelled field."""

import re
from pathlib import Path
from typing import Any
from urllib.parse import quote

from labeller.core.exact_json import dumps, pretty
from labeller.core.release import Gold, GoldDocument
from labeller.formats.format import Format
from labeller.formats.grouped_warnings import GroupedWarnings
from labeller.formats.harness_samples import documents_with_text, marks_of, task_of
from labeller.formats.writing import answer_text, create, right_values

# Only the gold's keys count, since one that it leaves out is unlabelled.
_CHECK = """\
const { field, right, ordered } = JSON.parse(decodeURIComponent(context.config.gold));
const same = (gold, given) => {
  if (Array.isArray(gold)) {
    if (!Array.isArray(given) || given.length !== gold.length) return false;
    const left = [...given];
    return gold.every((item) => {
      const at = ordered ? (same(item, left[0]) ? 0 : -1) : left.findIndex((other) => same(item, other));
      return at >= 0 && left.splice(at, 1);
    });
  }
  if (gold === null || typeof gold !== 'object') return gold === (given ?? null);
  return Object.keys(gold).every((key) => same(gold[key], given?.[key]));
};
const answer = typeof output === 'string' ? JSON.parse(output.replace(/^\\s*```\\w*|```\\s*$/g, '')) : output;
return right.some((value) => same(JSON.parse(value), answer[field]));
"""


def _literal(text: str) -> str:
    """promptfoo takes a variable for a template, or by its first word for a file or a package."""
    text = re.sub(r"\{(?=[{%#])|[%#](?=\})", r'{{ "\g<0>" }}', text)
    return '{{ "" }}' + text if text.startswith(("file://", "package:")) else text


def _test(gold: Gold, document: GoldDocument, text: str) -> dict[str, Any]:
    doc_type, checks = gold.schema.type(document.type), []
    for name, label in document.labels.items():
        right = [answer_text(value) for value in right_values(label)]
        own = {"field": name, "right": right, "ordered": doc_type.fields[name].match.ordered}
        checks.append(
            {
                "type": "javascript",
                "metric": _literal(name),
                "value": _CHECK,
                "config": {"gold": quote(dumps(own))},
            }
        )
    given = {"doc": document.spelling, "task": task_of(doc_type, document.labels), "text": text}
    return {
        "description": document.spelling,
        "vars": {key: _literal(value) for key, value in given.items()},
        "assert": checks,
        "metadata": marks_of(document),
    }


def _write(gold: Gold, folder: Path) -> list[str]:
    warnings = GroupedWarnings()
    warnings.add("the assertions compare values exactly, without the schema's match rules")
    tests = [_test(gold, *each) for each in documents_with_text(gold, "promptfoo", warnings)]
    with create(folder / "tests.json") as file:
        file.write(pretty(tests) + "\n")
    return warnings.lines()


FORMAT = Format("promptfoo", write=_write, holds_alternatives=True)
