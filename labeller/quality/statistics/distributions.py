"""The beta and Student t distributions, as far as intervals need them."""

from functools import lru_cache
from math import exp, lgamma, log, log1p, sqrt

_TINY = 1e-300


def beta_cdf(x: float, a: float, b: float) -> float:
    """The regularised incomplete beta function, from its continued fraction by Lentz's method."""
    if x <= 0 or x >= 1:
        return float(x >= 1)
    mirrored = x > (a + 1) / (a + b + 2)
    if mirrored:  # The fraction converges quickly only below the mean.
        x, a, b = 1 - x, b, a
    fraction, above, below = 1.0, 1.0, 0.0
    for step in range(1, 100_000):
        m = step // 2
        term = x * (-(a + m) * (a + b + m) if step % 2 else m * (b - m)) / ((a + step - 1) * (a + step))
        above, below = (1 + term / above) or _TINY, 1 / ((1 + term * below) or _TINY)
        fraction *= above * below
        if abs(above * below - 1) < 1e-15:
            break
    tail = exp(lgamma(a + b) - lgamma(a) - lgamma(b) + a * log(x) + b * log1p(-x)) / (a * fraction)
    return 1 - tail if mirrored else tail


def beta_quantile(share: float, a: float, b: float) -> float:
    low, high = 0.0, 1.0
    for _ in range(60):
        middle = (low + high) / 2
        low, high = (middle, high) if beta_cdf(middle, a, b) < share else (low, middle)
    return (low + high) / 2


@lru_cache(maxsize=1024)
def student_t(freedom: float, confidence: float = 0.95) -> float:
    """The two-sided critical value."""
    x = beta_quantile(confidence, 0.5, freedom / 2)
    return sqrt(freedom * x / (1 - x))
