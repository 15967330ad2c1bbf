"""Commands for someone who builds an extractor: its schema, and a run of it."""

from typing import Annotated

import typer

from labeller.cli.app import AsJson, app, notify, workspace
from labeller.cli.inputs import report_run
from labeller.cli.printing import on_a_terminal, print_json, say, warn
from labeller.core.errors import LabellerError, suggestion
from labeller.core.plain_text import counted

_FORMATS = ["json-schema", "pydantic"]


@app.command()
def schema(
    format: Annotated[str, typer.Option(metavar="F", help="json-schema or pydantic.")] = "json-schema",
    cited: Annotated[bool, typer.Option("--cited", help="Ask for a quote with each value.")] = False,
    type_name: Annotated[
        str | None, typer.Option("--type", metavar="TYPE", help="The document type, where there are several.")
    ] = None,
) -> None:
    """Print the schema, for use in an extractor."""
    from labeller.formats.schema_printing import json_schema_of, pydantic_source

    if (wanted := format.lower().replace("_", "-")) not in _FORMATS:
        raise LabellerError(f"there is no format {format!r}; {suggestion(format, _FORMATS)}")
    with workspace() as ws:
        types = [ws.schema.type(type_name)] if type_name else list(ws.schema.types.values())
    if wanted == "pydantic":
        return say(pydantic_source(types, cited=cited).rstrip())
    if types[1:]:
        raise LabellerError(
            f"a JSON Schema is of one type; add --type {'|'.join(each.name for each in types)}"
        )
    return print_json(json_schema_of(types[0], cited=cited))


@app.command()
def predict(
    name: Annotated[str, typer.Option(metavar="RUN", help="The new run's name.")],
    function: Annotated[
        str | None,
        typer.Option(metavar="MODULE:NAME", help="Your own extractor, which is run and given each text."),
    ] = None,
    model: Annotated[
        str | None, typer.Option(metavar="NAME", help="A model that `llm models` lists.")
    ] = None,
    option: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=VALUE", help="For the model, as in temperature=0. May be repeated."),
    ] = None,
    docs: Annotated[int | None, typer.Option(min=1, metavar="N", help="Try only the first so many.")] = None,
    at_once: Annotated[int, typer.Option(min=1, max=64, metavar="N", help="Requests at a time.")] = 4,
    yes: Annotated[bool, typer.Option("--yes", help="Send the text without asking.")] = False,
    as_json: AsJson = False,
) -> None:
    """Make a run by giving each document's text to your function or to a model."""
    from labeller.workspace.inputs import predicting
    from labeller.workspace.inputs.extractors import FunctionExtractor, ModelExtractor

    if bool(function) == bool(model):
        raise LabellerError("give one of --function MODULE:NAME or --model NAME")
    if option and (function or not all("=" in each for each in option)):
        raise LabellerError("--option is for a --model, and is written as KEY=VALUE")
    with workspace() as ws:
        options = dict(each.split("=", 1) for each in option or ())
        extractor = FunctionExtractor(function) if function else ModelExtractor(ws, model or "", options)
        plan = predicting.plan_run(ws, name, extractor, docs)
        if answered := len(plan.documents) - len(plan.waiting):
            notify(f"{counted(answered, 'document has', 'documents have')} an answer already, which is used.")
        if plan.waiting:
            amount = f"{plan.characters:,} characters"
            if model:
                amount += f", or about {plan.characters // 4:,} tokens"
            what = (
                f"This sends the text of {counted(len(plan.waiting), 'document')} ({amount}) to "
                f"{extractor.destination}."
            )
            (notify if yes else warn)(what)
            if not (yes or (on_a_terminal() and typer.confirm("Go on?", err=True))):
                raise LabellerError("nothing was sent; in a script, agree with --yes")
        report_run(ws, name, predicting.predict(ws, plan, at_once), as_json)
