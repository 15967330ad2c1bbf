"""The results of Azure Document Intelligence, Reducto and LlamaExtract, with their evidence."""

from collections.abc import Callable
from decimal import Decimal
from typing import Any

from labeller.core.field_types import type_of
from labeller.core.field_types.base import CitedValue
from labeller.core.schema import Field
from labeller.formats import keys
from labeller.formats.answers import Answer, get, objects, the_one

FieldNamed = Callable[[str], Field | None]
_DONE = ("succeeded", "success", "completed", "")
_LLAMA_LEAF = {"citation", "confidence", "extraction_confidence", "parsing_confidence", "reasoning"}


def _unfinished(data: dict[str, Any]) -> Answer | None:
    status = str(data.get("status") or "").lower()
    return None if status in _DONE else Answer(failure=f"the job's status is {status[:40]}")


def _shares(sides: list[Any], width: Any, height: Any) -> list[Decimal] | None:
    """Left, top, right and bottom, as shares of a page of that size."""
    if not all(type(each) in (int, Decimal) for each in (*sides, width, height)) or not width > 0 < height:
        return None
    wholes = (width, height) * 2
    return [
        round(min(max(Decimal(side) / whole, Decimal(0)), Decimal(1)), 4)
        for side, whole in zip(sides, wholes, strict=True)
    ]


def azure(data: dict[str, Any], field_named: FieldNamed) -> Answer | None:
    result = get(data, "analyze_result") or data
    if not (get(result, "model_id") and get(result, "api_version")):
        return _unfinished(data) if get(data, "last_updated_date_time") else None
    pages = {str(get(page, "page_number")): page for page in objects(result, "pages")}

    def read(given: Any, field: Field | None) -> Any:
        kind, content = get(given, "type"), get(given, "content")
        if kind == "array" and (items := get(given, "value_array")) is not None:
            return [read(each, field and field.of) for each in items] if isinstance(items, list) else items
        if kind == "object" and isinstance(parts := get(given, "value_object"), dict):
            own = {keys.fold(name): key for name, key in field.keys.items()} if field else {}
            return {name: read(each, own.get(keys.fold(name))) for name, each in parts.items()}
        value = get(given, f"value_{kind}")
        if kind == "selectionMark" and value:
            value = value == "selected"
        elif kind == "currency" and value:
            code = get(value, "currency_code")
            # The words themselves are refused where they are in another currency than the field's.
            is_other = field and code and field.currency not in (None, code)
            value = None if is_other or (field and type_of(field).has_keys) else get(value, "amount")
        region = get(given, "bounding_regions", 0)
        page, corners = get(region, "page_number"), get(region, "polygon")
        box = None
        if (
            isinstance(corners, list)
            and corners[3:]
            and all(type(each) in (int, Decimal) for each in corners)
        ):
            sides = [pick(corners[at::2]) for pick in (min, max) for at in (0, 1)]
            box = _shares(sides, get(pages.get(str(page)), "width"), get(pages.get(str(page)), "height"))
        return CitedValue(
            value=content if value is None or isinstance(value, dict) else value,
            quote=None if kind == "selectionMark" else content,
            page=page,
            box=box,
            confidence=get(given, "confidence"),
        )

    documents = [
        each["fields"] for each in objects(result, "documents") if isinstance(each.get("fields"), dict)
    ]
    found = [{name: read(each, field_named(name)) for name, each in fields.items()} for fields in documents]
    answer = the_one(found) if found else Answer(failure="its model extracts no fields")
    answer.model = str(get(result, "model_id"))
    return answer


def _beside(value: Any, about: Any, cited: Callable[[Any, Any], CitedValue | None]) -> Any:
    """From a tree of values and a tree of the same shape that holds their evidence."""
    own = cited(value, about)
    if own is not None and not isinstance(value, dict | list):
        return own
    if isinstance(value, dict) and own is None:
        return {key: _beside(part, get(about, key), cited) for key, part in value.items()}
    if isinstance(value, list) and own is None:
        return [_beside(item, get(about, at), cited) for at, item in enumerate(value)]
    return value if own is None else own


def _reducto_cited(value: Any, citations: Any) -> CitedValue | None:
    found = [each for each in objects(citations) if "bbox" in each or "content" in each]
    if not found:
        return None
    scores = (get(each, "granular_confidence", "extract_confidence") for each in found)
    exact = [score for score in scores if type(score) in (int, Decimal)]
    quotes = [
        {
            "quote": each.get("content"),
            "page": get(each, "bbox", "original_page") or get(each, "bbox", "page"),
            "box": each.get("bbox"),
        }
        for each in found
    ]
    return CitedValue(
        value=value, citations=quotes, confidence=min(exact, default=found[0].get("confidence"))
    )


def _reducto_inline(given: Any) -> Any:
    if isinstance(given, dict) and given.keys() == {"value", "citations"}:
        value = _reducto_inline(given["value"])
        return _reducto_cited(value, given["citations"]) or value
    if isinstance(given, dict):
        return {key: _reducto_inline(part) for key, part in given.items()}
    return [_reducto_inline(item) for item in given] if isinstance(given, list) else given


def reducto(data: dict[str, Any]) -> Answer | None:
    result = data.get("result")
    is_its = "job_id" in data or "studio_link" in data or get(data, "usage", "num_fields") is not None
    if not is_its or not isinstance(result, dict | list):
        return None
    if get(result, "type") == "url":
        return Answer(failure="its result is at a link, which must be downloaded first")
    chunks = result if isinstance(result, list) else [result]
    found = [
        _beside(_reducto_inline(each), get(data, "citations", at), _reducto_cited)
        for at, each in enumerate(chunks)
    ]
    answer = the_one(found)
    answer.has_loose_citations = isinstance(data.get("citations"), dict)
    return answer


def _llama_cited(value: Any, about: Any) -> CitedValue | None:
    own = set(value) if isinstance(value, dict) else set()
    if not isinstance(about, dict) or not about.keys() & _LLAMA_LEAF - own or about.keys() & own:
        return None
    quotes = []
    for each in objects(about, "citation"):
        left, top, width, height = (get(each, "bounding_boxes", 0, side) for side in "xywh")
        box = None
        if all(type(side) in (int, Decimal) for side in (left, top, width, height)):
            size = (get(each, "page_dimensions", side) for side in ("width", "height"))
            box = _shares([left, top, left + width, top + height], *size)
        quotes.append({"quote": each.get("matching_text"), "page": each.get("page"), "box": box})
    return CitedValue(value=value, citations=quotes, confidence=about.get("confidence"))


def llama_extract(data: dict[str, Any]) -> Answer | None:
    if "extraction_metadata" in data and "data" in data:
        result, about = data["data"], get(data, "extraction_metadata", "field_metadata")
    elif "extract_result" in data or {"file_input", "project_id"} <= data.keys():
        result, about = data.get("extract_result"), get(data, "extract_metadata", "field_metadata")
        about = get(about, "document_metadata") or get(about, "page_metadata") or get(about, "row_metadata")
    else:
        return None
    found = _beside(result, about, _llama_cited)
    answer = _unfinished(data) or the_one(found if isinstance(found, list) else [found] if found else [])
    answer.file = name if isinstance(name := get(data, "file", "name"), str) else None
    return answer
