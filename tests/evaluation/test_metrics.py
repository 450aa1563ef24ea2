import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn.metrics import roc_auc_score

from rosacea import Outcome, Reason, Result
from rosacea.evaluation import metrics
from rosacea.evaluation.compare import mcnemar
from rosacea.evaluation.scoring import Evaluation
from tests.makers import dataset, noise


def evaluation(labels, results):
    return Evaluation(
        dataset([noise(0)] * len(labels), labels, ["test"] * len(labels)).cases, results
    )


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


def test_a_photo_without_a_verdict_is_a_miss():
    unclear, unusable = Result(Outcome.UNCLEAR, score=0.01), Result.unusable(Reason.NO_FACE)
    results = [
        *map(Result.of_score, (1, 2, -3)),
        unclear,
        unusable,
        *map(Result.of_score, (-1, -2, 0.5)),
        unclear,
    ]
    found = evaluation([1] * 5 + [0] * 4, results)
    assert found.counts == {"tp": 2, "fp": 1, "tn": 2, "fn": 1, "unclear": 2, "unusable": 1}
    figures = found.to_dict()
    expected = {
        "accuracy": 4 / 9,
        "recall": 2 / 5,
        "precision": 2 / 3,
        "f1": 1 / 2,
        "specificity": 1 / 2,
    }
    assert {name: figures[name] for name in expected} == pytest.approx(expected)
    assert [result.score for _, result in found.mistakes()] == [-3, 0.5, 0.01, 0.01, None]
    assert found.at(0.7).counts == {"tp": 2, "fp": 0, "tn": 4, "fn": 2, "unclear": 0, "unusable": 1}
    assert found.predictive_values(0.1)["positive_predictive_value"] == pytest.approx(
        0.04 / (0.04 + 0.225)
    )


def test_mcnemar_counts_only_the_disagreements():
    always = evaluation([1] * 20, [Result.of_score(1)] * 20)
    mostly = evaluation([1] * 20, [Result.of_score(n - 5) for n in range(20)])
    assert (mcnemar(always, mostly), mcnemar(always, always)) == (pytest.approx(2 / 2**6), 1)
