"""Fits the screening classifier, and sets its `unclear` band on people held out from the fit."""

from collections.abc import Sequence

import numpy as np

from rosacea.anatomy import layout
from rosacea.classifier.decision import Fitted
from rosacea.classifier.whitened_cosine import WhitenedCosine

CLEARED = 0.93
"""The share of held-out normal faces that fall below the band, at most."""
MISSED = 0.02
"""The share of held-out rosacea faces that fall below it, at most."""
INTO_THE_GAP = 0.15
"""Where the classes do not overlap, the band moves this share of the way across the gap.

It stays near the normal faces because rosacea in new photos is often milder than in training.
"""


def fit(
    x: np.ndarray,
    labels: np.ndarray,
    folds: Sequence[np.ndarray],
    nuisance: np.ndarray,
    shrinkage: float,
    false_alarms: float,
) -> tuple[Fitted, np.ndarray]:
    """Return the fitted values, and each face's similarities (n, 2) when it was held out."""
    groups, variances = layout.groups(), x.var(axis=0)
    ridge = np.array([variances[groups == group].mean() for group in groups])
    nuisance = nuisance + np.diag(shrinkage * ridge + 1e-6)
    models = [WhitenedCosine(origin=0, nuisance=nuisance).fit(x[~f], labels[~f]) for f in folds]

    # The origin goes where the band's middle is, so that a verdict agrees with the similarities.
    along = np.empty(len(x))
    for held, model in zip(folds, models, strict=True):
        direction = model.whitening_ @ (model.means_[1] @ model.whitening_)
        along[held] = (x[held] - model.origin_) @ direction / (model.means_[1] @ direction + 1e-30)
    origin = float(np.clip(np.mean(_band(along, labels, false_alarms)), 0.05, 0.95))

    similarity = np.empty((len(x), 2))
    for held in folds:
        model = WhitenedCosine(origin=origin, nuisance=nuisance).fit(x[~held], labels[~held])
        similarity[held] = model.similarity(x[held])
    low, high = _band(similarity[:, 1] - similarity[:, 0], labels, false_alarms)

    model = WhitenedCosine(origin=origin, nuisance=nuisance).fit(x, labels)
    whitening = np.zeros_like(nuisance)
    whitening[:, : model.whitening_.shape[1]] = model.whitening_
    band = np.array([min(low, -0.01), max(high, 0.01)])
    return Fitted(model.origin_, model.means_, whitening, band), similarity


def _band(scores: np.ndarray, labels: np.ndarray, false_alarms: float) -> np.ndarray:
    normal, rosacea = scores[labels == 0], scores[labels == 1]
    high = np.quantile(normal, 1 - false_alarms)
    low = min(np.quantile(normal, CLEARED), np.quantile(rosacea, MISSED), high)
    return np.array([low, high]) + INTO_THE_GAP * max(np.quantile(rosacea, 0.05) - high, 0)
