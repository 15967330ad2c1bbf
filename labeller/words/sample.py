"""A sample in words: what to expect of it, how far it is, and what its figures cover."""

from collections.abc import Iterator

from labeller.core.plain_text import counted
from labeller.core.records import Sample
from labeller.quality.score.sample_scoring import MOST_UNFINISHED
from labeller.quality.score.sample_widths import expected_lift_width, expected_width
from labeller.quality.score.scores import SampleFacts

ONE_LOOK = (
    "A 95% interval is for one look. If you add labels until you like the figure, it misses more often: "
    "about 8% of the time with 2 looks, and 14% with 5."
)


def drawn_words(sample: Sample, runs: list[str]) -> str:
    aim = f"the difference between {' and '.join(runs)}" if sample.compared else "each run's own level"
    return (
        f"{sample.drawn:,} of {counted(sample.size, 'cell')}, in "
        f"{counted(len(sample.by_document()), 'document')}, aimed at {aim} (seed {sample.seed})."
    )


def expectation_lines(sample: Sample) -> Iterator[str]:
    if sample.drawn == sample.size:
        yield "That is every cell, so the figures will be exact."
        return
    if sample.compared and (lift := expected_lift_width(sample)) is not None:
        yield f"Expect the interval of the difference in accuracy to be at most about {lift:.3f} wide."
    good, poor = expected_width(sample, 0.95), expected_width(sample, 0.7)
    if good is not None and poor is not None:
        yield (
            f"Expect the interval of a run's accuracy or F1 to be about {good:.3f} wide if that "
            "is near 0.95, "
            f"and {poor:.3f} if it is near 0.7."
        )


def unfinished_words(facts: SampleFacts) -> str:
    counts = {"unlabelled": facts.unlabelled, "flagged, disputed or stale": facts.withheld}
    parts = [f"{count:,} {what}" for what, count in counts.items() if count]
    return f"of {counted(facts.drawn, 'drawn cell')}, {' and '.join(parts)}"


def scope_lines(facts: SampleFacts) -> Iterator[str]:
    """What stands beside every estimate."""
    if not facts.is_estimated:
        yield (
            f"There is no estimate yet: {unfinished_words(facts)}. It needs "
            f"{1 - MOST_UNFINISHED:.0%} of them "
            "finished, and some in every stratum; go on with `labeller review --queue sample`."
        )
        return
    yield (
        f"Estimated for all {counted(facts.collection, 'cell')} from a random sample of {facts.drawn:,}. "
        "Counts are of the drawn cells."
    )
    if facts.unfinished:
        yield (
            f"Unfinished: {unfinished_words(facts)}. Each interval is widened to hold whatever they "
            "turn out to be."
        )
    if facts.gone:
        yield (
            f"Since the draw, {counted(facts.gone, 'drawn cell has', 'drawn cells have')} left "
            "the collection."
        )
    if facts.added:
        yield (
            f"Not covered: {counted(facts.added, 'cell')} added since. `labeller sample --more N` "
            "takes them in."
        )
    extended = f"It has been extended {counted(facts.extensions, 'time')}. " if facts.extensions else ""
    yield extended + ONE_LOOK
