"""Choose the numbers that count up most convincingly. Cross-references and inner lists fall out."""

from collections.abc import Iterator
from dataclasses import dataclass

from labeller.ingest.clause_numbers import ClauseNumber

Parts = tuple[int, ...]

_SKIPPED = 1.5
"""The cost of each number that a sequence leaves out."""
_STOLEN = 1.0
"""The cost of taking a number that carries on another list."""
_REPEATED = 3.5
_LEAP = 7.0
"""The cost of any longer gap. It takes two plain clauses to pay it."""
_OUTER = {"art-": 3, "I.": 2, "§": 1, "sec-": 1, "ziffer-": 1, "clause-": 1}


@dataclass(slots=True)
class _Link:
    score: float
    clause_number: ClauseNumber
    previous: "_Link | None"


def best_sequence(numbers: list[ClauseNumber], start: int, end: int) -> list[ClauseNumber]:
    """The clauses among `numbers`, which lie between `start` and `end`."""
    scored: list[tuple[float, str, list[ClauseNumber]]] = []
    for family in sorted(
        {clause_number.family for clause_number in numbers if len(clause_number.parts) == 1} | {""}
    ):
        members = [
            clause_number
            for clause_number in numbers
            if clause_number.family == family or len(clause_number.parts) > 1
        ]
        score, chain = count_up(members) if members else (0, [])
        if not chain:
            continue
        # A list inside one clause may be long, but it does not reach across the contract.
        reach = (chain[-1].start - chain[0].start) / max(1, end - start)
        if _convinces(score, chain, reach):
            scored.append((score * (0.25 + reach), family, chain))
    if not scored:
        return []
    _, family, best = max(scored, key=lambda entry: entry[0])
    for _, other, chain in scored:
        tops = [clause_number for clause_number in chain if len(clause_number.parts) == 1]
        outer = _OUTER.get(other, 0) > _OUTER.get(family, 0) and len(tops) > 1
        if outer and tops[0].start <= best[0].start < tops[-1].start and tops[1].start < best[-1].start:
            family, best = other, chain
    return best


def _convinces(score: float, chain: list[ClauseNumber], reach: float) -> bool:
    if len(chain) == 1:
        return score >= 4 and chain[0].place >= 2
    if not any(clause_number.heading for clause_number in chain) and reach < 0.1:
        return False
    placed = any(clause_number.place > 1 for clause_number in chain) or (
        len(chain) > 2 and all(clause_number.heading for clause_number in chain)
    )
    # Text that has lost its line breaks has only weak numbers, but many, from end to end.
    least = 0.5 if len(chain) > 5 and reach > 0.4 else 1.1
    return placed and score >= 3 and score / len(chain) >= least


def _inner_lists(numbers: list[ClauseNumber]) -> set[ClauseNumber]:
    """Short runs from 1, after which the count that they interrupted carries on."""
    runs: list[list[ClauseNumber]] = []
    for clause_number in numbers:
        if len(clause_number.parts) == 1 and clause_number.place > 1 and not clause_number.bare:
            if not runs or runs[-1][-1].parts[0] + 1 != clause_number.parts[0]:
                runs.append([])
            runs[-1].append(clause_number)
    return {
        clause_number
        for before, run, after in zip(runs, runs[1:], runs[2:], strict=False)
        if run[0].parts == (1,)
        and after[0].parts[0] == before[-1].parts[0] + 1
        and len(run) < 15
        and run[-1].start - run[0].start < (numbers[-1].start - numbers[0].start) / 2
        for clause_number in run
    }


def count_up(numbers: list[ClauseNumber]) -> tuple[float, list[ClauseNumber]]:
    """The heaviest rising sequence. Each number has few possible predecessors, so time is linear."""
    at: dict[Parts, _Link] = {}
    within: dict[Parts, _Link] = {}
    latest: dict[int, _Link] = {}
    best: _Link | None = None
    inner = _inner_lists(numbers)
    for clause_number in numbers:
        parts = clause_number.parts
        # An extract may start at any number, but only one that is plainly a clause.
        late = min(sum(max(0, part - 1) for part in parts) * _SKIPPED, 4.5)
        link = _Link(-late + (0.5 if clause_number.prefix and late else 0), clause_number, None)
        options = list(_predecessors(parts, at, within))
        neighbour = latest.get(len(parts))
        if neighbour and _repeats(neighbour.clause_number, clause_number):
            options.append((within[parts], _REPEATED))
        if neighbour and neighbour.clause_number.parts == (*parts[:-1], parts[-1] - 1):
            options.append((neighbour, 0))
        else:
            neighbour = None
        if best and best.clause_number.parts < parts:
            options.append((best, _LEAP))
        if clause_number.number[-1].islower() and parts in within:
            options.append((within[parts], 0))
        for previous, cost in options:
            if neighbour and previous.clause_number.start < neighbour.clause_number.start:
                cost += _STOLEN
            if previous.score - cost > link.score:
                link.score, link.previous = previous.score - cost, previous
        link.score += clause_number.weight / 10 if clause_number in inner else clause_number.weight
        if clause_number.place > 1 and clause_number not in inner:
            latest[len(parts)] = link
        _keep(at, parts, link)
        for depth in range(1, len(parts) + 1):
            _keep(within, parts[:depth], link)
        if best is None or link.score > best.score:
            best = link
    score, chain = best.score if best else 0, []
    while best:
        chain.append(best.clause_number)
        best = best.previous
    return score, chain[::-1]


def _repeats(earlier: ClauseNumber, clause_number: ClauseNumber) -> bool:
    """Drafters do give two clauses one number. A second 1 is more likely a list."""
    headings = {earlier.heading, clause_number.heading} - {None}
    return earlier.parts == clause_number.parts and clause_number.parts[-1] > 1 and len(headings) == 2


def _keep(table: dict[Parts, _Link], parts: Parts, link: _Link) -> None:
    if parts not in table or link.score > table[parts].score:
        table[parts] = link


def _predecessors(
    parts: Parts, at: dict[Parts, _Link], within: dict[Parts, _Link]
) -> Iterator[tuple[_Link, float]]:
    """Before 3.2 comes anything in 3.1, or at a cost 3 itself, or anything in 2."""
    cost = 0.0
    while parts:
        parent, last = parts[:-1], parts[-1]
        for skipped in range(min(last, 6)):
            if link := within.get((*parent, last - 1 - skipped)):
                yield link, cost + skipped * _SKIPPED
        cost += max(0, last - 1) * _SKIPPED
        if link := at.get(parent):
            yield link, cost
        parts, cost = parent, cost + 0.25
