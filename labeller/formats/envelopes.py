"""Finding a maker's response in a record, whether it is the record or stands under one of its keys."""

from collections.abc import Callable
from typing import Any

from labeller.formats import extraction_results, model_responses
from labeller.formats.answers import Answer
from labeller.formats.extraction_results import FieldNamed

MAKERS = ("openai", "anthropic", "gemini", "azure", "reducto", "llamaextract")
_HOLDERS = ("response", "completion", "output", "result", "message", "raw", "raw_response", "body")
_SIGNS = frozenset((
    *_HOLDERS, "custom_id", "choices", "role", "error", "candidates", "promptFeedback", "prompt_feedback",
    "analyzeResult", "analyze_result", "modelId", "model_id", "extraction_metadata", "extract_result",
    "file_input",
))  # fmt: skip


def _own(data: dict[str, Any], field_named: FieldNamed) -> tuple[str, Answer] | None:
    answers: tuple[Callable[[], Answer | None], ...] = (
        lambda: model_responses.openai(data),
        lambda: model_responses.anthropic(data),
        lambda: model_responses.gemini(data),
        lambda: extraction_results.azure(data, field_named),
        lambda: extraction_results.reducto(data),
        lambda: extraction_results.llama_extract(data),
    )
    read = ((maker, answer()) for maker, answer in zip(MAKERS, answers, strict=True))
    return next(((maker, answer) for maker, answer in read if answer), None)


def opened(data: dict[str, Any], field_named: FieldNamed = lambda name: None) -> tuple[str, Answer] | None:
    """The maker's name, and what it answered."""
    if _SIGNS.isdisjoint(data):
        return None
    inner = (data[key] for key in _HOLDERS if isinstance(data.get(key), dict) and not field_named(key))
    return next(filter(None, (_own(each, field_named) for each in (data, *inner))), None)
