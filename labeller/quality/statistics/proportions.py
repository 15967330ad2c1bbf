"""Intervals and tests for independent trials, such as one field across documents."""

from math import sqrt
from statistics import NormalDist

from labeller.quality.statistics.distributions import beta_cdf, beta_quantile
from labeller.quality.statistics.figures import NOT_MEASURED, Figure, Interval


def wilson(hits: int, total: int, confidence: float = 0.95) -> Interval:
    z = NormalDist().inv_cdf((1 + confidence) / 2)
    centre = (hits + z * z / 2) / (total + z * z)
    half = z * sqrt(hits * (total - hits) / total + z * z / 4) / (total + z * z)
    return centre - half if hits else 0.0, centre + half if hits < total else 1.0


def upper_bound(hits: int, total: int, confidence: float = 0.95) -> float:
    """One-sided Clopper-Pearson: the claim "the rate is below this"."""
    return beta_quantile(confidence, hits + 1, total - hits) if hits < total else 1.0


def clopper_pearson(hits: int, total: int, confidence: float = 0.95) -> Interval:
    one_sided = (1 + confidence) / 2
    return 1 - upper_bound(total - hits, total, one_sided), upper_bound(hits, total, one_sided)


def proportion(hits: int, total: int) -> Figure:
    return Figure("measured", hits / total, wilson(hits, total), hits, total) if total else NOT_MEASURED


def mcnemar(only_first: int, only_second: int) -> float:
    """The exact two-sided p, from the cells that just one of two systems got right."""
    fewer, more = sorted((only_first, only_second))
    return 1.0 if fewer == more else min(1.0, 2 * beta_cdf(0.5, more, fewer + 1))
