import numpy as np
import pytest

from rosacea.evaluation.curves import curves


@pytest.mark.parametrize("seed", range(5))
def test_each_threshold_gives_the_rates_that_stand_beside_it(seed):
    random = np.random.default_rng(seed)
    labels = np.append([0, 1], random.integers(0, 2, 40))
    scores = (labels + random.normal(size=42)).round(1)
    found = curves(labels, scores, hits=3, alarms=1)
    assert len(found.thresholds) == len(set(scores)) + 1
    for index, threshold in enumerate(found.thresholds):
        flagged = scores > threshold
        assert {name: rates[index] for name, rates in found.rates.items()} == pytest.approx(
            {
                "False alarm rate": flagged[labels == 0].mean(),
                "Recall": flagged[labels == 1].mean(),
                "Precision": labels[flagged].mean() if flagged.any() else 1,
            }
        )
    assert (found.verdicts["Precision"], found.verdicts["Recall"]) == (0.75, 3 / labels.sum())


def test_one_class_has_no_curves():
    assert curves(np.ones(3, int), np.arange(3.0), 1, 0) is None
