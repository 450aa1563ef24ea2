"""Fits the screening classifier, and sets its `unclear` band on people held out from the fit."""

from collections.abc import Sequence

import numpy as np

from rosacea.classifier.decision import Fitted
from rosacea.classifier.similarity import score, whitened_cosine
from rosacea.classifier.whitened_cosine import WhitenedCosineClassifier
from rosacea.core.results import NORMAL, ROSACEA

# These were chosen on the development photos.
CLEARED = 0.93
"""The share of held-out normal faces that fall below the band, at most."""
MISSED = 0.02
"""The share of held-out rosacea faces that fall below it, at most."""
MILDEST = 0.05
"""The gap between the classes ends at this quantile of the rosacea faces."""
INTO_THE_GAP = 0.15
"""Where the classes do not overlap, the band moves this share of the way across the gap.

It stays near the normal faces because rosacea in new photos is often milder than in training.
"""
NARROWEST = 0.01
"""The band reaches at least this far to each side of 0."""
ORIGIN_RANGE = (0.05, 0.95)
"""The origin stays clear of both means, since a mean at the origin has no direction."""


def fit(
    x: np.ndarray,
    labels: np.ndarray,
    folds: Sequence[np.ndarray],
    kinds: np.ndarray,
    nuisance: np.ndarray,
    shrinkage: float,
    false_alarms: float,
) -> tuple[Fitted, np.ndarray]:
    """Return the fitted values, and each face's score (n,) when it was held out.

    `kinds` (features,) gives each feature's kind.
    """
    nuisance = nuisance + np.diag(shrinkage * _ridge(x, kinds) + 1e-6)
    classifier = WhitenedCosineClassifier(nuisance=nuisance)
    whole = _parts(classifier.fit(x, labels))
    without = [_parts(classifier.fit(x[~held], labels[~held])) for held in folds]

    # The origin goes where the band's middle is, so that a verdict agrees with the similarities.
    positions, scores = np.empty(len(x)), np.empty(len(x))
    for held, (means, whitening) in zip(folds, without, strict=True):
        positions[held] = _position(x[held], means, whitening)
    share = np.clip(band(positions, labels, false_alarms).mean(), *ORIGIN_RANGE)

    def origin(means: np.ndarray) -> np.ndarray:
        return means[NORMAL] + share * (means[ROSACEA] - means[NORMAL])

    for held, (means, whitening) in zip(folds, without, strict=True):
        scores[held] = score(
            whitened_cosine(x[held] - origin(means), means - origin(means), whitening)
        )
    low, high = band(scores, labels, false_alarms)

    means, whitening = whole
    square = np.pad(whitening, ((0, 0), (0, x.shape[1] - whitening.shape[1])))
    edges = np.array([min(low, -NARROWEST), max(high, NARROWEST)])
    return Fitted(origin(means), means - origin(means), square, edges), scores


def band(scores: np.ndarray, labels: np.ndarray, false_alarms: float) -> np.ndarray:
    """The lowest and highest score that is too close to call."""
    normal, rosacea = scores[labels == NORMAL], scores[labels == ROSACEA]
    high = np.quantile(normal, 1 - false_alarms)
    low = min(np.quantile(normal, CLEARED), np.quantile(rosacea, MISSED), high)
    return np.array([low, high]) + INTO_THE_GAP * max(np.quantile(rosacea, MILDEST) - high, 0)


def _parts(classifier: WhitenedCosineClassifier) -> tuple[np.ndarray, np.ndarray]:
    return classifier.means_, classifier.whitening_


def _ridge(x: np.ndarray, kinds: np.ndarray) -> np.ndarray:
    """For each feature, the mean variance of its kind. Features of one kind share a unit."""
    variances = x.var(axis=0)
    return np.array([variances[kinds == kind].mean() for kind in kinds])


def _position(x: np.ndarray, means: np.ndarray, whitening: np.ndarray) -> np.ndarray:
    """How far along each sample lies after whitening, from the normal mean at 0 to rosacea at 1."""
    step = (means[ROSACEA] - means[NORMAL]) @ whitening
    return (x - means[NORMAL]) @ whitening @ step / (step @ step + 1e-30)
