"""Figures with 95% intervals, on NumPy alone: SciPy's statistics take half a second to import.

The tests hold each against SciPy or scikit-learn.
"""

from typing import NamedTuple

import numpy as np

from rosacea.core.results import NORMAL, ROSACEA

Z = 1.959963984540054
"""95% of a normal distribution lies within this many standard deviations of its mean."""


class Estimate(NamedTuple):
    """A figure with its 95% interval."""

    value: float
    low: float
    high: float

    def interval(self, digits: int = 3, scale: int = 1) -> str:
        return f"{self.low * scale:.{digits}f} to {self.high * scale:.{digits}f}"

    def percent(self) -> str:
        return f"{self.value:.1%} ({self.interval(1, 100)})"

    def __str__(self) -> str:
        return f"{self.value:.3f} ({self.interval()})"


def proportion(count: int, total: int) -> Estimate | None:
    """Wilson's score interval."""
    if not total:
        return None
    middle = (count + Z**2 / 2) / (total + Z**2)
    reach = Z * (count * (total - count) / total + Z**2 / 4) ** 0.5 / (total + Z**2)
    value = count / total
    return Estimate(value, min(max(middle - reach, 0), value), max(min(middle + reach, 1), value))


def f1(hits: int, errors: int) -> Estimate | None:
    """F1 and its interval are 2J / (1 + J), for J the share of hits among hits and errors."""
    jaccard = proportion(hits, hits + errors)
    return Estimate(*(2 * j / (1 + j) for j in jaccard)) if jaccard else None


def auc(labels: np.ndarray, scores: np.ndarray) -> Estimate | None:
    """The area under the ROC curve, with Newcombe's score interval, which holds up at 1."""
    normal, rosacea = np.sort(scores[labels == NORMAL]), scores[labels == ROSACEA]
    if not (len(normal) and len(rosacea)):
        return None
    below = sum(np.searchsorted(normal, rosacea, side).sum() for side in ("left", "right"))
    pairs = len(normal) * len(rosacea)
    value = float(below / 2 / pairs)
    a = np.append(np.linspace(0, 1, 2001), value)
    others = (len(normal) + len(rosacea)) / 2 - 1
    variance = a * (1 - a) * (1 + others * ((1 - a) / (2 - a) + a / (1 + a))) / pairs
    inside = a[(a - value) ** 2 <= Z**2 * variance]
    return Estimate(value, float(inside.min()), float(inside.max()))
