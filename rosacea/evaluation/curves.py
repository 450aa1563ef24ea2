"""The numbers behind the ROC and precision-recall curves, for the page and the report alike."""

from typing import NamedTuple

import numpy as np

from rosacea.evaluation import metrics

AXES = {"roc": ("False alarm rate", "Recall"), "precision-recall": ("Recall", "Precision")}
"""What each curve has across and up."""


class Curves(NamedTuple):
    thresholds: np.ndarray
    """From high to low. Each lies half way between two scores, or just beyond them all."""
    rates: dict[str, np.ndarray]
    """Each of `AXES`' rates, if every usable photo with a score above that threshold is flagged."""
    verdicts: dict[str, float]
    """The same rates for the model's own verdicts."""


def curves(labels: np.ndarray, scores: np.ndarray, hits: int, alarms: int) -> Curves | None:
    """`hits` and `alarms` are the model's own. None unless both classes have a usable photo."""
    each_alarms, each_hits = metrics.flagged_counts(labels, scores)
    if not (each_alarms[-1] and each_hits[-1]):
        return None

    def rates(hits: np.ndarray, alarms: np.ndarray) -> dict[str, np.ndarray]:
        return {
            "False alarm rate": alarms / each_alarms[-1],
            "Recall": hits / each_hits[-1],
            "Precision": np.where(hits + alarms, hits / np.maximum(hits + alarms, 1), 1),
        }

    falling = np.unique(scores)[::-1]
    beyond = 0.02 * np.ptp(falling) or 1
    ends = np.concatenate([falling[:1] + beyond, falling, falling[-1:] - beyond])
    own = {name: float(rate) for name, rate in rates(np.array(hits), np.array(alarms)).items()}
    return Curves((ends[:-1] + ends[1:]) / 2, rates(each_hits, each_alarms), own)
