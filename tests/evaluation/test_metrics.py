import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import brentq
from scipy.stats import binomtest, norm, t
from sklearn.metrics import roc_auc_score, roc_curve

from rosacea.evaluation import metrics


@given(st.integers(0, 300), st.integers(0, 300))
def test_proportion_is_wilsons(hits, misses):
    total = hits + misses + 1
    expected = binomtest(hits, total).proportion_ci(method="wilson")
    assert metrics.proportion(hits, total)[1:] == pytest.approx(tuple(expected))


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 5)), max_size=40))
def test_auc_is_scikit_learns_even_with_ties(pairs):
    labels, scores = np.array([*pairs, (0, 2), (1, 3)], int).T
    found = metrics.auc(labels, scores)
    assert found.value == pytest.approx(roc_auc_score(labels, scores))
    assert found.low <= found.value <= found.high
    assert found.low < found.high


def test_the_auc_interval_covers_the_truth():
    random, labels = np.random.default_rng(0), np.arange(80) % 2
    found = [metrics.auc(labels, random.normal(size=80) + 2**0.5 * labels) for _ in range(300)]
    assert 0.92 < np.mean([each.low < 0.8413 < each.high for each in found]) < 0.995


@pytest.mark.parametrize(("hits", "errors"), [(8, 4), (0, 5), (30, 0)])
def test_f1_and_its_interval_follow_from_wilsons(hits, errors):
    ends = binomtest(hits, hits + errors).proportion_ci(method="wilson")
    expected = [2 * hits / (2 * hits + errors), *(2 * j / (1 + j) for j in ends)]
    assert metrics.f1(hits, errors) == pytest.approx(expected)


@pytest.mark.parametrize("shift", [0, 3.5, 99])
def test_the_auc_interval_solves_newcombes_equation(shift):
    found = metrics.auc(np.repeat([0, 1], [12, 8]), np.r_[np.arange(12), np.arange(8) + shift])

    def excess(a):
        variance = a * (1 - a) * (1 + 9 * (1 - a) / (2 - a) + 9 * a / (1 + a)) / 96
        return abs(a - found.value) - 1.96 * variance**0.5

    assert found.low == pytest.approx(brentq(excess, 0, found.value - 1e-6), abs=6e-4)
    assert found.high == pytest.approx(
        1 if shift == 99 else brentq(excess, found.value, 1), abs=6e-4
    )


def test_nothing_to_count_gives_no_figure():
    assert metrics.proportion(0, 0) is metrics.f1(0, 0) is None
    assert metrics.auc(np.zeros(2), np.zeros(2)) is metrics.auc(np.ones(2), np.zeros(2)) is None


def test_an_estimate_as_text():
    estimate = metrics.Estimate(0.8, 0.6696, 0.8876)
    assert (str(estimate), estimate.percent()) == ("0.800 (0.670 to 0.888)", "80.0% (67.0 to 88.8)")


def test_the_curves_are_scikit_learns():
    random = np.random.default_rng(0)
    labels, scores = random.integers(0, 2, 60), random.normal(size=60).round(1)
    alarms, hits = metrics.flagged_counts(labels, scores)
    expected = roc_curve(labels, scores, drop_intermediate=False)
    assert alarms / alarms[-1] == pytest.approx(expected[0])
    assert hits / hits[-1] == pytest.approx(expected[1])


def two_methods(random, people, most_photos, shifts, alike=0.8):
    """Scores that go together between the methods, and within a person."""
    who = np.repeat(np.arange(2 * people), random.integers(1, most_photos + 1, 2 * people))

    def both(count):
        return alike**0.5 * random.normal(size=count) + (1 - alike) ** 0.5 * random.normal(
            size=(2, count)
        )

    scores = 0.8 * both(2 * people)[:, who] + 0.6 * both(len(who))
    return who % 2, who, *(scores + np.outer(shifts, who % 2))


@pytest.mark.parametrize(("people", "most_photos"), [(12, 1), (60, 1), (20, 5)])
@pytest.mark.parametrize("shifts", [(1, 1), (1.5, 0.7), (3, 2)])
def test_a_differences_interval_covers_the_truth_and_its_p_keeps_its_level(
    people, most_photos, shifts
):
    random, found = np.random.default_rng(0), []
    truths = [
        np.subtract(*norm.cdf(np.divide(shifts, 2**0.5))),
        np.subtract(*norm.cdf(np.subtract(shifts, 0.8))),
    ]
    for _ in range(200):
        labels, who, first, second = two_methods(random, people, most_photos, shifts)
        ill = labels == 1
        hits = metrics.share_difference(first[ill] > 0.8, second[ill] > 0.8, who[ill])
        found.append([metrics.auc_difference(labels, first, second, who), hits])
    _, low, high, p = np.transpose(found, (2, 0, 1))
    assert (np.mean((low <= truths) & (truths <= high), axis=0) >= 0.91).all()
    if shifts == (1, 1):
        assert (np.mean(p < 0.05, axis=0) <= 0.075).all()
    elif people == 60:
        assert (np.mean(p < 0.05, axis=0) > 0.5).all()


def test_the_auc_difference_is_delongs_with_the_stated_addition():
    labels, who, first, second = two_methods(np.random.default_rng(1), 30, 1, (1.5, 1))
    wins = [np.greater.outer(each[labels == 1], each[labels == 0]) for each in (first, second)]
    change = wins[0] * 1.0 - wins[1]
    error = (sum(change.mean(axis).var(ddof=1) / 30 for axis in (0, 1)) + 1 / 60**2) ** 0.5
    value = roc_auc_score(labels, first) - roc_auc_score(labels, second)
    expected = value, *t.interval(0.95, 29, value, error), 2 * t.sf(abs(value) / error, 29)
    assert metrics.auc_difference(labels, first, second, who) == pytest.approx(expected)


def test_the_share_difference_is_bonett_and_prices_with_mcnemars_p():
    first, second = np.repeat([[1, 1, 0, 0], [1, 0, 1, 0]], [20, 9, 2, 7], axis=1).astype(bool)
    middle, reach = 7 / 40, 1.959964 * ((13 / 40 - (7 / 40) ** 2) / 40) ** 0.5
    expected = 7 / 38, middle - reach, middle + reach, binomtest(2, 11).pvalue
    assert metrics.share_difference(first, second, np.arange(38)) == pytest.approx(expected)
    again = (np.tile(each, 3) for each in (first, second, np.arange(38)))
    assert metrics.share_difference(*again) == pytest.approx(expected)


def test_people_of_unequal_size_are_swapped_whole():
    first = np.array([1, 1, 1, 1, 1, 0], bool)
    # Their margins are 3, 2 and -1. Of the 8 swaps, 4 give a sum of 4 or more either way.
    assert metrics.share_difference(first, ~first, list("aaabbc")).p == 0.5
