"""A clause as the contract names it, such as "Exhibit A, 1.1". Its path is for programs."""

import re
from collections.abc import Iterable

from labeller.core.document import IN_DOCUMENT, Clause, FrozenText
from labeller.core.languages import every_language
from labeller.core.plain_text import one_line

_PATH = re.compile(
    r"(?P<kind>anlage-|art-|sec-|ziffer-|clause-|seq-|§)?(?P<number>[a-z\d.]+?)(?:-(?P<repeat>\d+))?"
)
_OPENING_WORD = re.compile(r"\s*([^\W\d_]+\.?)")
_UNNUMBERED = {"front-matter": "top", "praeambel": "preamble"}
_WORDS = {"anlage-": "Annex", "art-": "Article", "seq-": "passage"}


def place_name(frozen: FrozenText | None, path: str | None) -> str:
    """Without the text, or with a path that it lacks, the name is made from the path alone."""
    if not path:
        return ""
    if IN_DOCUMENT in path:
        doc, _, own = path.partition(IN_DOCUMENT)
        return one_line(f"{doc}, {place_name(frozen and frozen.text_of(doc), own)}".removesuffix(", "))
    steps = path.split("/")
    paths = ["/".join(steps[: depth + 1]) for depth in range(len(steps))]
    return one_line(", ".join(_step_name(frozen, each) for each in paths))


def place_names(frozen: FrozenText | None, paths: Iterable[str | None]) -> list[str]:
    return [place_name(frozen, path) for path in dict.fromkeys(paths) if path]


def paths_named(frozen: FrozenText | None, names: Iterable[str]) -> list[str]:
    """The paths for what someone typed, which may be names or paths."""
    clauses = frozen.clauses if frozen else ()
    paths = []
    for name in names:
        if frozen and name in frozen.clause_by_path:
            paths.append(name)
        else:
            paths += [c.path for c in clauses if _bare(place_name(frozen, c.path)) == _bare(name)] or [name]
    return paths


def _bare(name: str) -> str:
    return re.sub(r"[\s,§]+", " ", name.lower()).strip()


def _step_name(frozen: FrozenText | None, path: str) -> str:
    clause, step = frozen.clause_by_path.get(path) if frozen else None, path.rpartition("/")[2]
    if step in _UNNUMBERED:
        return (clause and clause.heading) or _UNNUMBERED[step]
    parts = _PATH.fullmatch(step)
    if parts is None:
        return (clause and (clause.number or clause.heading)) or step
    kind = parts["kind"]
    if kind == "seq-" and clause and clause.heading:
        return one_line(clause.heading, 40)
    number = (clause and clause.number) or (parts["number"].upper() if kind else parts["number"])
    # In "anlage-a-1", the 1 may be of the number. Otherwise it counts the clauses that share one.
    repeat = f" ({parts['repeat']})" if parts["repeat"] and "-" not in number else ""
    if kind not in _WORDS:
        return f"{'§' * (kind == '§')}{number}{repeat}"
    word = _own_word(frozen, clause) if kind != "seq-" else ""
    if word and kind == "anlage-" and clause and not clause.number:
        return word + repeat
    return f"{word or _WORDS[kind]} {number}{repeat}"


def _own_word(frozen: FrozenText | None, clause: Clause | None) -> str:
    """The contract's own word for an annex or an article."""
    found = _OPENING_WORD.match(frozen.text, clause.start, clause.start + 200) if frozen and clause else None
    words = every_language()
    known = (*words.annex_words, *(word for word, kind in words.clause_words.items() if kind == "art-"))
    opening = found[1].lower() if found else ""
    return max(filter(opening.startswith, known), key=len, default="").capitalize()
