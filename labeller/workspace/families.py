"""Which documents are a family, and their texts. Neither holds an answer, so none is hidden."""

from collections.abc import Collection, Iterator, Sequence

from labeller.core.families import FamilyText, Member, in_order, join
from labeller.core.marks import DocumentInfo
from labeller.core.plain_text import listed
from labeller.db import families, log
from labeller.workspace.base import Workspace
from labeller.workspace.document_ids import Directory


def family_of(ws: Workspace, doc: str) -> list[DocumentInfo]:
    """In order, with the document itself. The amendments of a purged contract stay a family."""
    found: dict[str, DocumentInfo] = {}
    seen, new = {doc}, [doc]
    while new:
        infos = log.infos(ws.db, [*new, *families.ever_amending(ws.db, new)])
        linked = {each: info for each, info in infos.items() if each in new or info.amends in new}
        found |= linked
        new = sorted({*linked, *(info.amends for info in linked.values() if info.amends)} - seen)
        seen.update(new)
    return in_order(found.values())


def family_directory(ws: Workspace, doc: str) -> Directory:
    """For the names by which an imported file calls the document's relatives."""
    return Directory((each.id, each.file) for each in family_of(ws, doc))


def with_relatives(ws: Workspace, docs: Collection[str]) -> set[str]:
    found: set[str] = set()
    for doc in docs:
        if doc not in found:
            found.update(info.id for info in family_of(ws, doc))
    return found


def all_families(ws: Workspace) -> Iterator[list[DocumentInfo]]:
    seen: set[str] = set()
    for doc in sorted(families.ever_linked(ws.db)):
        if doc not in seen and len(family := family_of(ws, doc)) > 1:
            seen.update(info.id for info in family)
            yield family


def family_text(ws: Workspace, doc: str, earlier: FamilyText | None = None) -> FamilyText | None:
    """None unless the document and another of its family have a text. `earlier` saves reading them again."""
    texts = [(info.id, info.edition) for info in family_of(ws, doc) if info.edition]
    if len(texts) < 2 or doc not in dict(texts):
        return None
    known = sorted(earlier.members, key=lambda member: member.rank) if earlier else []
    if earlier and earlier.own == doc and [(member.doc, member.edition) for member in known] == texts:
        return earlier
    members = [
        Member(each, edition, log.frozen_text(ws.db, edition), rank)
        for rank, (each, edition) in enumerate(texts)
    ]
    return join(doc, members)


def split_warning(family: Sequence[DocumentInfo]) -> str | None:
    held, rest = ([i.id for i in family if i.held_out == side and not i.excluded] for side in (True, False))
    if not (held and rest):
        return None
    return (
        f"a family is split between held-out ({listed(held, 3)}) and not ({listed(rest, 3)}), "
        "so what is tuned on one side gives the other away"
    )


def split_families(ws: Workspace) -> list[str]:
    return list(filter(None, map(split_warning, all_families(ws))))


def warn_of_split_families(ws: Workspace) -> None:
    warnings = split_families(ws)
    ws.notices.extend(f"Warning: {words}." for words in warnings[:3])
    if more := len(warnings[3:]):
        ws.notices.append(f"Warning: so are {more:,} more, which `labeller status --json` lists.")
