"""What a model or a service answered for one document, and the JSON inside a model's words."""

import re
from dataclasses import dataclass
from typing import Any

from labeller.core.exact_json import dumps
from labeller.formats.files import json_at

_THINKING = re.compile(r"<(think|thinking|reasoning)>.*?(?:</\1>|\Z)", re.DOTALL)
# Some chat templates open the block in the prompt.
_THOUGHT_BEFORE = re.compile(r"\A.*</(?:think|thinking|reasoning)>", re.DOTALL)
_OPENING = re.compile(r'\[\s*(?=\{\s*")|\{\s*(?=["\'}])')

CUT_OFF = "the answer was cut off by the token limit"
REFUSED = "the model refused"


@dataclass
class Answer:
    fields: Any = None
    """An object from field names to values, or a list of cells."""
    failure: str | None = None
    model: str | None = None
    input_tokens: int = 0
    output_tokens: int = 0
    has_loose_citations: bool = False
    """Whether it has citations that belong to no field."""
    file: str | None = None
    """The document, where the answer itself names it."""


def get(holder: Any, *path: str | int) -> Any:
    """None where a step is missing. An SDK has `finish_reason` where its API has `finishReason`."""
    for step in path:
        if isinstance(step, int):
            holder = holder[step] if isinstance(holder, list) and step < len(holder) else None
        elif isinstance(holder, dict):
            camel = re.sub("_(.)", lambda found: found[1].upper(), step)
            holder = holder.get(step, holder.get(camel))
        else:
            return None
    return holder


def objects(holder: Any, *path: str | int) -> list[dict[str, Any]]:
    found = get(holder, *path)
    return [each for each in found if isinstance(each, dict)] if isinstance(found, list) else []


def the_one(found: list[Any]) -> Answer:
    """To choose among several would be a guess."""
    distinct = list({dumps(each, sort_keys=True): each for each in found}.values())
    if len(distinct) == 1:
        return Answer(distinct[0])
    return Answer(
        failure=f"it holds {len(distinct)} different answers" if distinct else "it holds no JSON answer"
    )


def answer_in(text: str) -> Answer:
    """The one JSON object among a model's words. An object inside one that is broken is no answer."""
    if not text.lstrip().startswith(("{", "[", "```")):
        text = _THOUGHT_BEFORE.sub("", _THINKING.sub("", text))
    found, at = [], 0
    while opening := _OPENING.search(text, at):
        if (parsed := json_at(text, opening.start())) is None:
            return Answer(failure="its JSON is broken or cut off")
        found.append(parsed[0])
        at = parsed[1]
    return the_one([each for each in found if each] or found)
