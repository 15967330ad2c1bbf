"""Notes, tags, held-out marks, exclusion, amendments and a document's type."""

import shlex
from collections.abc import Sequence
from typing import Any

from labeller.core.errors import LabellerError
from labeller.core.parts import target_named
from labeller.core.plain_text import listed
from labeller.db import log
from labeller.workspace.base import Workspace, new_id
from labeller.workspace.counts import recount
from labeller.workspace.families import family_of, split_warning
from labeller.workspace.log_writes import append
from labeller.workspace.row_checks import has_field


def mark_document(
    ws: Workspace,
    doc: str,
    *,
    note: str | None = None,
    tag: Sequence[str] = (),
    untag: Sequence[str] = (),
    held_out: bool | None = None,
    exclude: str | None = None,
    include: bool = False,
    type_name: str | None = None,
    amends: str | None = None,
    unlink: bool = False,
) -> None:
    """`exclude` is the reason for leaving the document out of review, releases and scores."""
    adding, removing = ({name.strip() for name in names} - {""} for names in (tag, untag))
    if both := sorted(adding & removing):
        raise LabellerError(f"{doc}: the tag {both[0]!r} is both added and removed; choose one")
    if include and exclude is not None:
        raise LabellerError(f"{doc}: give --exclude or --include, not both")
    marks: dict[str, Any] = {f"tag:{name}": name in adding for name in sorted(adding | removing)}
    if note and note.strip():
        marks[f"note:{new_id()}"] = note.strip()
    if held_out is not None:
        marks["held_out"] = held_out
    if exclude is not None and not exclude.strip():
        raise LabellerError(f"{doc}: excluding a document needs a reason")
    if exclude or include:
        marks["excluded"] = exclude.strip() if exclude else None
    if amends and unlink:
        raise LabellerError(f"{doc}: give --amends or --amends-nothing, not both")
    if not (marks or type_name or amends or unlink):
        raise LabellerError(f"{doc}: the note or tag is empty; give it some text")
    with ws.db.writing():
        ws.catch_up()
        info = log.infos(ws.db, [doc]).get(doc)
        if info is None:
            raise LabellerError(f"{doc} is no longer in this workspace")
        if type_name:
            marks["type"] = ws.schema.type(type_name).name
            used = {event.field for event in log.events(ws.db, [doc])[doc]}
            if orphans := sorted(field for field in used if not has_field(ws.schema, type_name, field)):
                raise LabellerError(
                    f"{doc} has labels for {listed(orphans)}, which a {type_name} lacks; keep its type"
                )
        if amends:
            marks |= _link(ws, doc, amends)
        elif unlink and info.amends:
            marks["amends"] = None
        elif unlink:
            raise LabellerError(f"{doc} amends nothing; give --amends-nothing to the amendment")
        append(ws, [ws.mark(info, key, value) for key, value in marks.items()])
        recount(ws, [doc])
        if "amends" in marks:
            ws.blind_documents = None


def _link(ws: Workspace, doc: str, base: str) -> dict[str, Any]:
    """It comes last in the family."""
    family = {info.id: info for info in family_of(ws, base)}
    if base not in family:
        raise LabellerError(f"{base} is no longer in this workspace")
    if base == doc:
        raise LabellerError(f"{doc} cannot amend itself; name the contract that it amends")
    chain = [base]
    while chain[-1] in family and (above := family[chain[-1]].amends) and above not in chain:
        if above == doc:
            raise LabellerError(
                f"{doc} cannot amend {base}, which amends it, as that would make a circle; "
                f"first take that link back with `labeller mark {shlex.quote(chain[-1])} --amends-nothing`"
            )
        chain.append(above)
    return {
        "amends": base,
        "amendment": 1 + max(info.amendment for info in family.values() if info.id != doc),
    }


def split_warnings(ws: Workspace, docs: Sequence[str]) -> list[str]:
    """For the families of these documents."""
    return list(dict.fromkeys(filter(None, (split_warning(family_of(ws, doc)) for doc in docs))))


def infer_type(ws: Workspace, doc: str, field: str) -> None:
    """A document with no type takes the only one that has this field."""
    fitting = [name for name, doc_type in ws.schema.types.items() if target_named(doc_type, field)]
    if log.infos(ws.db, [doc])[doc].type is None and len(fitting) == 1:
        mark_document(ws, doc, type_name=fitting[0])
