"""The responses of OpenAI, Anthropic and Gemini, alone or as the lines of a batch."""

from dataclasses import replace
from typing import Any

from labeller.formats.answers import CUT_OFF, REFUSED, Answer, answer_in, get, objects, the_one

_FINISHED = ("stop", "tool_calls", "function_call", "end_turn", "stop_sequence", "tool_use", "completed", "")
_WHY = {
    **dict.fromkeys(("length", "max_tokens", "max_output_tokens", "model_context_window_exceeded"), CUT_OFF),
    **dict.fromkeys(("refusal", "content_filter", "safety", "prohibited_content", "recitation"), REFUSED),
}


def _answer(ending: Any, texts: list[Any], calls: list[Any]) -> Answer:
    """Even whole JSON is no answer if the model did not finish. A tool call outranks the words beside it."""
    if (reason := str(ending or "").lower().rpartition(".")[2]) not in _FINISHED:
        return Answer(failure=_WHY.get(reason, f"it ended with {reason[:40]}"))
    if not calls:
        return answer_in("".join(text for text in texts if isinstance(text, str)))
    read = [answer_in(each) if isinstance(each, str) else Answer(each) for each in calls]
    return next((each for each in read if each.failure), None) or the_one([each.fields for each in read])


def _of_choices(answers: list[Answer]) -> Answer:
    return next((each for each in answers if each.failure), None) or the_one(
        [each.fields for each in answers]
    )


def _tokens(usage: Any, *names: str) -> int:
    return sum(count for name in names if type(count := get(usage, name)) is int)


def _with(answer: Answer, model: Any, tokens: tuple[int, int], citations: bool) -> Answer:
    name = model if isinstance(model, str) else None
    return replace(
        answer, model=name, input_tokens=tokens[0], output_tokens=tokens[1], has_loose_citations=citations
    )


def _error(error: Any) -> Answer:
    """Only its kind is kept, since its message may repeat a key."""
    inner = get(error, "error") or error
    kind = get(inner, "code") or get(inner, "type") or get(inner, "status")
    return Answer(failure="the request failed" + (f" ({str(kind)[:40]})" if kind else ""))


def openai(data: dict[str, Any]) -> Answer | None:
    has_failed = "response" in data and not data["response"] and data.get("error")
    is_request = (
        has_failed or get(data, "response", "status_code") or str(data.get("id")).startswith("batch_req")
    )
    if "custom_id" in data and is_request:
        body = get(data, "response", "body")
        inner = openai(body) if isinstance(body, dict) and not data.get("error") else None
        return inner or _error(data.get("error") or body)
    usage = data.get("usage")
    if (choices := objects(data, "choices")) and "message" in choices[0]:
        cites = any(get(each, "message", "annotations") for each in choices) or bool(data.get("citations"))
        tokens = _tokens(usage, "prompt_tokens"), _tokens(usage, "completion_tokens")
        return _with(_of_choices([_choice(each) for each in choices]), data.get("model"), tokens, cites)
    if data.get("object") != "response" and not any(
        each.get("type") in ("message", "function_call") for each in objects(data, "output")
    ):
        return None
    items = [each for each in objects(data, "output") if each.get("phase") != "commentary"]
    parts = [part for each in items if each.get("type") == "message" for part in objects(each, "content")]
    ending = get(data, "incomplete_details", "reason") or data.get("status")
    answer = _answer(
        "refusal" if any(part.get("type") == "refusal" for part in parts) else ending,
        [part.get("text") for part in parts],
        [each.get("arguments") for each in items if each.get("type") == "function_call"],
    )
    tokens = _tokens(usage, "input_tokens"), _tokens(usage, "output_tokens")
    answer = _error(data["error"]) if data.get("error") else answer
    return _with(answer, data.get("model"), tokens, any(part.get("annotations") for part in parts))


def _choice(choice: dict[str, Any]) -> Answer:
    message = get(choice, "message")
    calls = [
        *(each.get("function") for each in objects(message, "tool_calls")),
        get(message, "function_call"),
    ]
    return _answer(
        "refusal" if get(message, "refusal") else choice.get("finish_reason"),
        [get(message, "content"), *(part.get("text") for part in objects(message, "content"))],
        [get(call, "arguments") for call in calls if call],
    )


def anthropic(data: dict[str, Any]) -> Answer | None:
    outcome = get(data, "result", "type")
    if "custom_id" in data and outcome in ("succeeded", "errored", "canceled", "expired"):
        message = get(data, "result", "message")
        inner = anthropic(message) if isinstance(message, dict) else None
        return inner or _error(get(data, "result", "error") or data["result"])
    if data.get("type") == "error" and isinstance(data.get("error"), dict):
        return _error(data)
    if data.get("role") != "assistant" or not isinstance(data.get("content"), list):
        return None
    blocks, usage = objects(data, "content"), data.get("usage")
    answer = _answer(
        data.get("stop_reason"),
        [each.get("text") for each in blocks if each.get("type") == "text"],
        [each.get("input") for each in blocks if each.get("type") == "tool_use"],
    )
    read = _tokens(usage, "input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
    cites = any(each.get("citations") for each in blocks)
    return _with(answer, data.get("model"), (read, _tokens(usage, "output_tokens")), cites)


def gemini(data: dict[str, Any]) -> Answer | None:
    candidates, usage = objects(data, "candidates"), get(data, "usage_metadata")
    if "key" in data and not data.get("response"):  # The two forms of a batch's failed line.
        if isinstance(data.get("error"), dict) and {"code", "message"} <= data["error"].keys():
            return _error(data["error"])
        if data.get("status") and get(data, "request", "contents") is not None:
            return _error(None)
    is_blocked = get(data, "prompt_feedback", "block_reason")
    if not is_blocked and not any(
        get(each, "content", "parts") or get(each, "finish_reason") for each in candidates
    ):
        return None
    answers = []
    for each in candidates:
        parts = [part for part in objects(each, "content", "parts") if not part.get("thought")]
        calls = [get(call, "args") for part in parts if (call := get(part, "function_call"))]
        answers.append(_answer(get(each, "finish_reason"), [part.get("text") for part in parts], calls))
    tokens = (
        _tokens(usage, "prompt_token_count"),
        _tokens(usage, "candidates_token_count", "thoughts_token_count"),
    )
    cites = any(get(each, "citation_metadata") or get(each, "grounding_metadata") for each in candidates)
    answer = Answer(failure=REFUSED) if is_blocked else _of_choices(answers)
    return _with(answer, get(data, "model_version"), tokens, cites)
