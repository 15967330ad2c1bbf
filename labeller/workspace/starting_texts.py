"""The schema and guidelines that a new workspace starts from."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from labeller.core.errors import LabellerError, suggestion
from labeller.core.guidelines import parse_guidelines
from labeller.core.schema import Schema
from labeller.core.schema_text import parse_schema
from labeller.resources import resource
from labeller.workspace import files
from labeller.workspace.base import FILES
from labeller.workspace.user_code import load, names_code


def packs() -> list[str]:
    return sorted(path.parent.name for path in resource("guidelines").glob("*/schema.toml"))


def starting_texts(
    pack: str | None = None,
    schemas: Sequence[Path | type] = (),
    sample: Path | None = None,
    guidelines: Path | None = None,
    locale: str | None = None,
    sheet: str | None = None,
    warn: Callable[[str], None] = lambda warning: None,
) -> dict[str, str]:
    """A new workspace's schema and guidelines, from a pack, schema files, an export or a file of values."""
    from labeller import formats

    if sum(map(bool, (pack, schemas, sample))) != 1:
        raise LabellerError(f"give one of --pack ({', '.join(packs())}), --schema FILE or --from FILE")
    if sheet is not None and not sample:
        raise LabellerError("--sheet names a sheet of the workbook in --from; give that too, or drop --sheet")
    classes = [each if isinstance(each, type) else load(str(each)) for each in schemas if _is_class(each)]
    paths = [each for each in schemas if isinstance(each, Path) and not _is_class(each)]
    paths = [file for path in paths for file in sorted(path.glob("*.json")) or [path]]
    rules = None
    if pack:
        if pack not in packs():
            raise LabellerError(f"there is no pack {pack!r}; {suggestion(pack, packs())}")
        schema_text, rules = (
            files.read_text(resource("guidelines") / pack / name) for name in FILES.values()
        )
    elif sample and (exported := formats.exported_texts(sample)):
        schema_text, rules = exported
    elif sample:
        entries = formats.read_sample(sample, sheet)
        for warning in entries.warnings if entries.format == "xlsx" else ():
            warn(warning)
        schema_text = formats.schema_toml(formats.draft_schema(entries))
    elif [path.suffix.lower() for path in paths] == [".toml"] and not classes:
        schema_text = files.read_text(paths[0])
    else:
        schema_text = formats.schema_toml(_with_classes(formats.schema_from_json_schemas(paths), classes))
    schema = parse_schema(schema_text, str(paths[0]) if paths else "schema.toml")
    if guidelines:
        rules = files.read_text(guidelines)
        if pack or sample:
            schema_text = _without_rule_ids(schema_text, schema, rules)
    if locale:
        schema_text = with_setting(schema_text, "locale", locale)
        parse_schema(schema_text, "--locale")
    return {
        "schema": schema_text,
        "guidelines": rules if rules is not None else formats.draft_guidelines(schema),
    }


def _is_class(given: Path | type) -> bool:
    if isinstance(given, Path) and given.suffix == ".py":
        raise LabellerError(f"{given}: name the class too, as in {given.name}:Lease")
    return isinstance(given, type) or names_code(str(given))


def _with_classes(schema: Schema, classes: Sequence[Any]) -> Schema:
    for each in classes:
        from labeller.formats.pydantic_models import document_type_of, is_model

        if not is_model(each):
            raise LabellerError(
                f"{getattr(each, '__name__', each)} is not a pydantic model; name one that is"
            )
        if (doc_type := document_type_of(each)).name in schema.types:
            raise LabellerError(
                f"{each.__name__}: another schema also gives the type {doc_type.name!r}; rename one"
            )
        schema.types[doc_type.name] = doc_type
    return schema


def with_setting(schema_text: str, key: str, value: str | float) -> str:
    import tomlkit

    document = tomlkit.parse(schema_text)
    document[key] = value
    return document.as_string()


def _without_rule_ids(schema_text: str, schema: Schema, rules: str) -> str:
    """A pack's rule numbers would point at other rules in somebody else's guidelines."""
    known = parse_guidelines(rules, [name for doc_type in schema.types.values() for name in doc_type.fields])
    names = {name for name in known.rules if not re.match(r"\W*\w?[.-]?\d", name)}
    import tomlkit

    document = tomlkit.parse(schema_text)
    for doc_type in schema.types.values():
        for field in doc_type.fields.values():
            if not set(field.rules) <= names:
                del document["types"][doc_type.name]["fields"][field.name]["rules"]
    return document.as_string()
