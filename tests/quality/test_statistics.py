import csv
import json
import random
from collections import Counter
from math import pi, sqrt, tan
from statistics import mean, stdev, variance

import pytest
from pytest import approx

from labeller.quality.statistics import coefficients as c
from labeller.quality.statistics.distributions import student_t
from labeller.quality.statistics.figures import Figure, rounded
from labeller.quality.statistics.jackknife import (
    as_rows,
    hit_rate,
    jackknife,
    paired_difference,
    share,
    unpaired_difference,
)
from labeller.quality.statistics.proportions import upper_bound, wilson
from tests.shared_data import CORPORA, SHARED, needs_shared


def counts_of(units):
    counts = Counter()
    for ratings in units:
        c.count_unit(counts, ratings)
    return counts


def pairs_of(table):
    return [(a, b) for a, row in enumerate(table) for b, count in enumerate(row) for _ in range(count)]


@needs_shared
def test_the_published_vectors():
    vectors = json.loads((SHARED / "design" / "test-vectors.json").read_text())
    for v in vectors.get("cohen_kappa"):
        assert c.cohen_kappa(counts_of(pairs_of(v["table"]))) == approx(v["expected"], abs=1e-12)
    for v in vectors.get("fleiss_kappa"):
        units = [list(Counter(dict(enumerate(row))).elements()) for row in v["counts"]]
        assert c.fleiss_kappa(counts_of(units)) == approx(v["expected"], abs=1e-12)
    for v in vectors.get("krippendorff_alpha"):
        units = [[x for x in unit if x is not None] for unit in zip(*v["coders_by_units"], strict=True)]
        assert c.krippendorff_alpha(counts_of(units)) == approx(v["nominal"], abs=1e-12)
    for v in vectors.get("proportion_95"):
        assert wilson(v["k"], v["n"]) == approx(v["wilson"], abs=1e-9)
        assert upper_bound(v["k"], v["n"], 0.975) == approx(v["clopper_pearson"][1], abs=1e-9)


@needs_shared
def test_fleiss_1971():
    rows = list(csv.reader((CORPORA / "fleiss-1971" / "diagnoses.csv").read_text().splitlines()))[1:]
    assert round(c.fleiss_kappa(counts_of(row[1:] for row in rows)), 3) == 0.430


def test_small_cases_worked_on_paper():
    counts = counts_of(pairs_of([[3, 1], [0, 4]]))
    assert c.cohen_kappa(counts) == approx(3 / 4)
    assert c.fleiss_kappa(counts) == approx(1 - 2 * 16 / 126)
    assert c.krippendorff_alpha(counts) == approx(1 - 2 * 15 / 126)
    assert student_t(1) == approx(tan(pi * 0.475))
    assert student_t(39) == approx(2.022691, abs=1e-6)
    assert student_t(100_000) == approx(1.95999, abs=1e-5)


@pytest.mark.parametrize(("errors", "size", "claim"), [(0, 59, 0.05), (1, 236, 0.02), (2, 628, 0.01)])
def test_the_one_sided_bound_gives_the_least_audit(errors, size, claim):
    assert upper_bound(errors, size) < claim < upper_bound(errors, size - 1)


def test_two_fields_that_never_vary_earn_nothing_from_differing():
    counts = Counter()
    for _ in range(5):
        c.count_unit(counts, ("monthly", "monthly"), "frequency")
        c.count_unit(counts, ("retail", "retail"), "use")
    assert c.cohen_kappa(counts) is c.fleiss_kappa(counts) is c.krippendorff_alpha(counts) is None


def test_three_ways_to_have_no_figure():
    assert jackknife(*as_rows([], hit_rate)).words() == "not measured"
    assert (
        jackknife(*as_rows([counts_of([("a", "a")])] * 9, c.cohen_kappa)).words() == "undefined: no variation"
    )
    assert share([(2, 2)] * 9).words() == "1.000 (interval not estimable)"
    assert share([(1, 1)] * 10).words() == "1.000 (0.722 to 1.000)"


def scores(seed, size):
    draw = random.Random(seed)
    return {f"d{n}": {"hits": draw.randint(2, 9), "total": 10} for n in range(size)}


def test_the_jackknife_of_a_mean_is_the_t_interval():
    one, other = scores(1, 20), scores(2, 20)
    a, b = ([each["hits"] / 10 for each in side.values()] for side in (one, other))
    for figure, values in (
        (jackknife(*as_rows(one.values(), hit_rate)), a),
        (paired_difference(one, other, hit_rate), [x - y for x, y in zip(a, b, strict=True)]),
    ):
        half = student_t(19) * stdev(values) / sqrt(20)
        assert figure.interval == approx((mean(values) - half, mean(values) + half))
    u, v = variance(a) / 20, variance(b) / 20
    half = student_t(19 * (u + v) ** 2 / (u * u + v * v)) * sqrt(u + v)
    gap = unpaired_difference(one.values(), other.values(), hit_rate)
    assert gap.interval == approx((mean(a) - mean(b) - half, mean(a) - mean(b) + half))


def test_nearly_all_and_nearly_none_are_not_rounded_to_all_and_none():
    assert Figure("measured", 0.99997, (0.9996, 0.99999)).words(".1%") == "99.9% (99.9% to 100.0%)"
    assert Figure("measured", 0.00003, (0.00001, 0.0004)).words() == "0.001 (0.000 to 0.001)"
    assert [rounded(1.0), rounded(0.0), rounded(0.0001, "+.3f")] == ["1.000", "0.000", "+0.000"]
