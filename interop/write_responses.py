"""Writes the responses in tests/formats/responses with each maker's own SDK types: `write_responses.py DIR`.

All are about one invented deal, in which Pellwick Ltd pays a fee of 900 and two charges.
"""

import json
import sys
from pathlib import Path

from anthropic.types import Message
from anthropic.types.messages import MessageBatchIndividualResponse
from azure.ai.documentintelligence import models as azure
from google.genai import types as gemini
from llama_cloud.types import ExtractV2Job
from llama_cloud.types.beta.extracted_data import ExtractedFieldMetadata
from openai.types.chat import ChatCompletion
from openai.types.responses import Response
from reducto.types import BoundingBox, V3Extract
from reducto.types.shared import ExtractResponse

ANSWER = {"payer": "Pellwick Ltd", "fee": 900, "charges": [{"amount": 40}, {"amount": 15}], "law": None}
TEXT = json.dumps(ANSWER)
QUOTES = {"payer": "Pellwick Ltd", "fee": "$900.00 a month", 40: "$40 for water", 15: "$15 for light"}


def dump(model, **options):
    return model.model_dump(mode="json", **options)


def chat(finish="stop", **message):
    choice = {"index": 0, "finish_reason": finish, "message": {"role": "assistant", **message}}
    usage = {"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 120}
    return dump(
        ChatCompletion(id="c1", choices=[choice], created=0, model="m", object="chat.completion", usage=usage)
    )


def response(*output, **more):
    given = {"id": "r1", "created_at": 0, "model": "m", "object": "response", "status": "completed"}
    given |= {"parallel_tool_calls": False, "tool_choice": "auto", "tools": [], "output": output}
    return dump(Response(**given | more)) | {"usage": {"input_tokens": 100, "output_tokens": 20}}


def said(*content):
    return {"id": "m1", "type": "message", "role": "assistant", "status": "completed", "content": content}


def batch_line(doc, body, status=200):
    """The SDK has no type for it."""
    return {
        "id": "batch_req_1",
        "custom_id": doc,
        "response": {"status_code": status, "body": body},
        "error": None,
    }


def message(stop, *content):
    usage = {"input_tokens": 60, "cache_read_input_tokens": 40, "output_tokens": 20}
    return dump(
        Message(
            id="m1",
            type="message",
            role="assistant",
            model="m",
            content=content,
            stop_reason=stop,
            usage=usage,
        )
    )


def result(doc, **outcome):
    return dump(MessageBatchIndividualResponse(custom_id=doc, result=outcome))


def generated(finish, *parts):
    return gemini.GenerateContentResponse(
        candidates=[
            gemini.Candidate(content=gemini.Content(role="model", parts=list(parts)), finish_reason=finish)
        ],
        model_version="m",
        usage_metadata={"prompt_token_count": 100, "candidates_token_count": 15, "thoughts_token_count": 5},
    )


def models():
    call = {"name": "extract", "arguments": TEXT}
    text = {"type": "output_text", "text": TEXT, "annotations": []}
    tool = {"type": "tool_use", "id": "t", "name": "extract", "input": ANSWER}
    cited = {
        "type": "char_location",
        "cited_text": "x",
        "document_index": 0,
        "start_char_index": 0,
        "end_char_index": 1,
    }
    thought = gemini.Part(text='Perhaps {"fee": 1}', thought=True)
    error = {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}
    yield (
        "openai-chat",
        [
            {"doc": "content", "response": chat(content=TEXT)},
            {
                "doc": "tool",
                "response": chat(
                    "tool_calls", tool_calls=[{"id": "t", "type": "function", "function": call}]
                ),
            },
            {"doc": "cut", "response": chat("length", content=TEXT)},
            {"doc": "refused", "response": chat(refusal="I cannot help.")},
        ],
    )
    yield (
        "openai-batch",
        [
            batch_line("refused", {"error": {"code": "invalid_request", "message": "Key sk-secret"}}, 400),
            batch_line("content", response({"id": "r", "type": "reasoning", "summary": []}, said(text))),
            batch_line("tool", response({"type": "function_call", "call_id": "t", **call})),
            batch_line(
                "cut",
                response(said(text), status="incomplete", incomplete_details={"reason": "max_output_tokens"}),
            ),
        ],
    )
    yield (
        "anthropic-batch",
        [
            result("refused", type="errored", error=error),
            result(
                "content",
                type="succeeded",
                message=message("end_turn", {"type": "text", "text": f"Here: {TEXT}", "citations": [cited]}),
            ),
            result(
                "tool",
                type="succeeded",
                message=message("tool_use", {"type": "text", "text": "Calling."}, tool),
            ),
            result("cut", type="succeeded", message=message("max_tokens", tool)),
        ],
    )
    blocked = gemini.GenerateContentResponse(prompt_feedback={"block_reason": "SAFETY"})
    yield (
        "gemini",
        [
            {
                "key": "content",
                "response": dump(
                    generated("STOP", thought, gemini.Part(text=TEXT)), by_alias=True, exclude_none=True
                ),
            },
            {
                "key": "tool",
                "response": dump(
                    generated("STOP", gemini.Part.from_function_call(name="extract", args=ANSWER))
                ),
            },
            {"key": "cut", "response": dump(generated("MAX_TOKENS", gemini.Part(text=TEXT)))},
            {"key": "refused", "response": dump(blocked)},
        ],
    )


def tree(leaf):
    charges = [{"amount": leaf(amount, QUOTES[amount])} for amount in (40, 15)]
    return {
        "payer": leaf("Pellwick Ltd", QUOTES["payer"]),
        "fee": leaf(900, QUOTES["fee"]),
        "charges": charges,
    }


def azure_result():
    def leaf(value, content):
        region = azure.BoundingRegion(page_number=1, polygon=[0.85, 2.2, 3.4, 2.2, 3.4, 2.75, 0.85, 2.75])
        own = {"type": "string", "value_string": value}
        if isinstance(value, int):
            own = {
                "type": "currency",
                "value_currency": azure.CurrencyValue(amount=value, currency_code="USD"),
            }
        return azure.DocumentField(content=content, bounding_regions=[region], confidence=0.8, **own)

    fields = tree(leaf)
    rows = [azure.DocumentField(type="object", value_object=row) for row in fields["charges"]]
    fields |= {
        "charges": azure.DocumentField(type="array", value_array=rows),
        "law": azure.DocumentField(type="string"),
    }
    return azure.AnalyzeResult(
        api_version="2024-11-30",
        model_id="m",
        string_index_type="textElements",
        content="",
        pages=[azure.DocumentPage(page_number=1, width=8.5, height=11, unit="inch", spans=[])],
        documents=[azure.AnalyzedDocument(doc_type="deal", fields=fields, spans=[], confidence=1)],
    ).as_dict()


def services():
    box = dump(BoundingBox(left=0.1, top=0.2, width=0.3, height=0.05, page=1))
    usage = {"num_fields": 4, "num_pages": 1}

    def citations(value, content):
        scores = {"extract_confidence": 0.8, "parse_confidence": 0.9}
        return [
            {
                "type": "Text",
                "content": content,
                "bbox": box,
                "confidence": "high",
                "granular_confidence": scores,
            }
        ]

    def about(value, content):
        place = {
            "bounding_boxes": [{"x": 60, "y": 160, "w": 180, "h": 40}],
            "page_dimensions": {"width": 600, "height": 800},
        }
        return dump(
            ExtractedFieldMetadata(confidence=0.8, citation=[{"page": 1, "matching_text": content, **place}])
        )

    inline = tree(lambda value, content: {"value": value, "citations": citations(value, content)})
    inline["law"] = {"value": None, "citations": []}
    job = {
        "id": "j",
        "file_input": "f",
        "project_id": "p",
        "created_at": 0,
        "updated_at": 0,
        "status": "COMPLETED",
    }
    yield "azure", {"status": "succeeded", "analyzeResult": azure_result()}
    yield "reducto", dump(V3Extract(result=inline, usage=usage, response_type="v3_extract"))
    yield (
        "reducto-legacy",
        dump(
            ExtractResponse(
                result=[ANSWER], citations=[tree(citations)], usage=usage, response_type="extract"
            )
        ),
    )
    yield (
        "llamaextract",
        dump(
            ExtractV2Job(
                **job,
                extract_result=ANSWER,
                extract_metadata={"field_metadata": {"document_metadata": tree(about)}},
            )
        ),
    )


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    for name, lines in models():
        (folder / f"{name}.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    for name, data in services():
        (folder / name).mkdir(exist_ok=True)
        (folder / name / "content.json").write_text(json.dumps(data) + "\n")
