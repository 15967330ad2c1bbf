"""Intervals for independent trials, such as one field across documents."""

from math import sqrt
from statistics import NormalDist

from labeller.quality.statistics.distributions import beta_quantile
from labeller.quality.statistics.figures import NOT_MEASURED, Figure, Interval


def wilson(hits: int, total: int, confidence: float = 0.95) -> Interval:
    z = NormalDist().inv_cdf((1 + confidence) / 2)
    centre = (hits + z * z / 2) / (total + z * z)
    half = z * sqrt(hits * (total - hits) / total + z * z / 4) / (total + z * z)
    return centre - half if hits else 0.0, centre + half if hits < total else 1.0


def upper_bound(hits: int, total: int, confidence: float = 0.95) -> float:
    """One-sided Clopper-Pearson: the claim "the rate is below this"."""
    return beta_quantile(confidence, hits + 1, total - hits) if hits < total else 1.0


def proportion(hits: int, total: int) -> Figure:
    return Figure("measured", hits / total, wilson(hits, total), hits, total) if total else NOT_MEASURED
