"""Other tools' files, in and out."""

from labeller.formats.clause_files import read_clauses
from labeller.formats.contractix import FLAGS_FIELD
from labeller.formats.document_rows import ROW_EXTENSIONS, read_document_rows
from labeller.formats.drafting import draft_guidelines, draft_schema, read_sample
from labeller.formats.json_schema import schema_from_json_schemas
from labeller.formats.native import TEXTS, read_native, read_texts, write_texts
from labeller.formats.registry import (
    EXPORT_FORMATS,
    IMPORT_FORMATS,
    TABLE_FORMATS,
    check_export_format,
    exported_texts,
    read_entries,
    write_gold,
)
from labeller.formats.schema_writing import schema_toml, with_checklist

__all__ = [
    "EXPORT_FORMATS",
    "FLAGS_FIELD",
    "IMPORT_FORMATS",
    "ROW_EXTENSIONS",
    "TABLE_FORMATS",
    "TEXTS",
    "check_export_format",
    "draft_guidelines",
    "draft_schema",
    "exported_texts",
    "read_clauses",
    "read_document_rows",
    "read_entries",
    "read_native",
    "read_sample",
    "read_texts",
    "schema_from_json_schemas",
    "schema_toml",
    "with_checklist",
    "write_gold",
    "write_texts",
]
