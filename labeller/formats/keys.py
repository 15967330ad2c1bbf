"""How other tools spell the keys and columns that labeller understands."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from decimal import Decimal
from functools import lru_cache
from typing import Any

from labeller.core.errors import LabellerError
from labeller.core.languages import vocabulary

_NOT_A_LETTER = re.compile(r"[\W_]+")
_WORD_BREAK = re.compile(r"[\W_]+|(?<=[a-z0-9])(?=[A-Z])")


@lru_cache(maxsize=16384)
def fold(key: str) -> str:
    """A key apart from letter case, spaces and punctuation."""
    return _NOT_A_LETTER.sub("", unicodedata.normalize("NFKC", key).casefold()) or key.strip()


def words(name: str) -> list[str]:
    return [word.lower() for word in _WORD_BREAK.split(name) if word]


def spellings(text: str) -> tuple[str, ...]:
    """The likeliest first."""
    return tuple(fold(word) for word in text.split())


IDS = spellings(
    "doc_id document_id doc document file_name file doc_name file_id source_file file_path "
    f"{' '.join(vocabulary().file_columns)} id"
)
ANY_IDS = IDS + spellings(
    "contract_id lease_id agreement_id case_id sample_id record_id custom_id document_name contract "
    f"{' '.join(vocabulary().contract_columns)} pdf pdf_name pdf_file pdf_path "
    "path domain uid key name title"
)
"""Those past `IDS` may as well be fields, so they name a document only where nothing else does."""
TEXTS = spellings("text document_text doc_text full_text contract_text content contents body page_content")
TYPES = spellings("doc_type document_type type")
FIELDS = spellings("field field_name feld attribute control question")
HOLDERS = spellings(
    "fields expected labels gold predictions prediction predicted extracted extraction extractions "
    "extracted_fields extracted_data answers values output outputs result results reference target "
    "verdicts data structured_output parsed response completion"
)
"""Keys under which a record keeps its fields."""
OF_ROLE = {
    "gold": spellings("gold gold_value expected label labels reference target"),
    "predictions": spellings(
        "prediction predictions predicted predicted_value extracted extracted_value output outputs"
    ),
}
"""A file may hold gold and predictions side by side."""
ASIDES = spellings(
    "notes note comment comments source slices meta metadata model model_version run run_id annotator "
    "reviewer timestamp created_at updated_at usage latency latency_ms split tags held_out url error "
    "remarks confidence"
)
"""Keys beside the fields that are about the record, unless the schema has such a field."""

PARTS = {
    "value": spellings(
        "value answer verdict normalized_value extracted_value predicted_value gold_value prediction "
        "predicted gold expected label wert"
    ),
    "quote": spellings(
        "quote quotes evidence verbatim_anchor anchor source_text source_quote supporting_text evidence_text "
        "cited_text excerpt snippet span spans passage zitat beleg text"
    ),
    "confidence": spellings("confidence confidence_score score probability prob conf konfidenz"),
    "start": spellings("start char_start start_char start_pos start_offset start_index begin"),
    "end": spellings("end char_end end_char end_pos end_offset end_index"),
    "citations": spellings("citations citation clauses clause clause_path"),
    "page": spellings(f"page page_number page_num page_no {' '.join(vocabulary().page_columns)}"),
    "box": spellings("box boxes bbox bounding_box"),
    "status": spellings("state status"),
    "not_found": spellings("not_found not_stated absent"),
    "unit": spellings("unit"),
    "rule": spellings("rule"),
    "reason": spellings("reason reasoning rationale explanation note notes comment"),
}
"""The parts of a cited value."""
PART_WORDS = (
    "field",
    "value",
    "not_found",
    "citations",
    "confidence",
    "verbatim_anchor",
    "evidence",
    "quote",
)
HOLDER_WORDS = ("fields", "expected", "notExpected", "extractions", "predictions", "annotations")
_KNOWN = {*ANY_IDS, *FIELDS, *HOLDERS, *ASIDES, *(key for keys in PARTS.values() for key in keys)}


def find(keys: Iterable[str], wanted: Iterable[str]) -> str | None:
    """The key that has the likeliest of the wanted spellings."""
    folded = {fold(key): key for key in keys}
    return next((folded[spelling] for spelling in wanted if spelling in folded), None)


def get(record: dict[str, Any], *wanted: str) -> Any:
    if wanted[0] in record:
        return record[wanted[0]]
    key = find(record, map(fold, wanted))
    return None if key is None else record[key]


@lru_cache(maxsize=4096)
def parts_of(keys: tuple[str, ...]) -> dict[str, str]:
    """From each part of a cited value to the key that holds it."""
    return {part: key for part, wanted in PARTS.items() if (key := find(keys, wanted)) is not None}


def near(key: str, known: Collection[str], slips: int = 1) -> str | None:
    """The known word that `key` misses by a slip of the finger."""
    from rapidfuzz.distance import OSA

    folded = fold(key)
    return next((word for word in known if 0 < OSA.distance(folded, fold(word)) <= slips), None)


@lru_cache(maxsize=4096)
def _misspelt(keys: tuple[str, ...], known: tuple[str, ...]) -> tuple[str, str] | None:
    return next(((key, word) for key in keys if fold(key) not in _KNOWN and (word := near(key, known))), None)


def refuse_misspelt(keys: Iterable[str], known: tuple[str, ...], place: str) -> None:
    """Carrying `expectd` along as an unknown key would lose its labels in silence."""
    if slip := _misspelt(tuple(keys), known):
        raise LabellerError(f"{place}: unknown key {slip[0]!r}; did you mean {slip[1]!r}?")


def as_name(value: Any) -> str | None:
    """A value that can name a document or a field."""
    if isinstance(value, str):
        name = value.strip()
        return name if name and len(name) <= 1000 and "\n" not in name else None
    return str(value) if type(value) in (int, Decimal) else None


def truth(value: Any) -> bool | None:
    if isinstance(value, str):
        return {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}.get(
            value.strip().lower()
        )
    return bool(value) if isinstance(value, int) else None
