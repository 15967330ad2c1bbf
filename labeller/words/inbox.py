"""Threads and the inbox in words."""

from collections import Counter
from collections.abc import Iterable

from labeller.core.events import rule_words
from labeller.core.inbox import Message
from labeller.core.marks import Reply
from labeller.core.parts import key_field
from labeller.core.plain_text import counted, one_line
from labeller.core.rule_changes import RuleChange
from labeller.words.cells import label_words, rule_and_reason

_NOUNS = {
    "answer": ("answer", None),
    "handed": ("cell handed to you", "cells handed to you"),
    "changed": ("label of yours changed", "labels of yours changed"),
    "rule": ("rule changed", "rules changed"),
}
_KEPT_WORDS = 6


def summary(kinds: Iterable[str]) -> str:
    counts = Counter(kinds)
    return ", ".join(counted(counts[kind], *nouns) for kind, nouns in _NOUNS.items() if counts[kind])


def reply_words(reply: Reply) -> str:
    return reply.text + (f" ({rule_words(reply.rule)})" if reply.rule else "")


def speaker_words(reply: Reply) -> str:
    return f"{reply.annotator} to {reply.to}" if reply.to else reply.annotator


def message_words(message: Message) -> str:
    if isinstance(source := message.source, Reply):
        return reply_words(source)
    labels = filter(None, (message.earlier, source))
    values = " → ".join(
        one_line(label_words(key_field(message.target.cell, e.key_path), e), 120) for e in labels
    )
    grounds = f" ({grounds})" if (grounds := rule_and_reason(source)) else ""
    return f"{values}{grounds}" if message.earlier else f"Decided as {values}{grounds}"


def rule_change_words(change: RuleChange) -> str:
    """What went stands in [-…-], and what came in {+…+}."""
    from difflib import SequenceMatcher

    rules = change.before, change.after
    lead = f"rule {' → '.join(dict.fromkeys(rule.id for rule in rules if rule))} {change.kind}"
    if change.kind == "renumbered":
        return lead
    old, new = (f"{rule.title}: {rule.text}".split() if rule else [] for rule in rules)
    parts = []
    for kind, start, end, new_start, new_end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        gone, come = old[start:end], new[new_start:new_end]
        if kind == "equal":
            parts += [*gone[:_KEPT_WORDS], "…", *gone[-_KEPT_WORDS:]] if len(gone) > 3 * _KEPT_WORDS else gone
        else:
            marked = (("[-", gone, "-]"), ("{+", come, "+}"))
            parts += [opening + " ".join(words) + closing for opening, words, closing in marked if words]
    return f"{lead}: {' '.join(parts)}"
