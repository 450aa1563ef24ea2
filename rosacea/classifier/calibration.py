"""Fits the screening classifier and its `unclear` band, or adds a few faces to a fitted one."""

from collections.abc import Sequence

import numpy as np

from rosacea.classifier import covariance
from rosacea.classifier.decision import NARROWEST, Fitted
from rosacea.classifier.similarity import lengths, score, templates
from rosacea.core.errors import RosaceaError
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
ORIGIN_RANGE = (0.05, 0.95)
"""The origin stays clear of both means, since a mean at the origin has no direction."""
FAMILIAR = 0.99
"""The share of held-out faces that are near enough to the origin to be cleared."""
NORMAL_SPREAD = 0.75
"""After whitening, normal faces vary by 1 in most directions, and by this toward rosacea.

It is less because the covariance also holds the gap between the classes. It is set between what
suits the shipped model, whose normal faces have a long tail, and what suits earlier ones.
"""


def fit(
    x: np.ndarray,
    labels: np.ndarray,
    folds: Sequence[np.ndarray],
    shrinkage: float,
    false_alarms: float,
) -> tuple[Fitted, np.ndarray]:
    """Return the fitted values, and each face's similarity to each class when it was held out."""
    ridge = shrinkage * x.var(axis=0)

    # The origin goes where the band's middle is, so that a verdict agrees with the similarities.
    without = [(held, *whitened_means(x, labels, 1.0 * ~held, ridge)) for held in folds]
    positions = np.empty(len(x))
    for held, means, whitening in without:
        positions[held] = position(x[held], means, whitening)
    share = np.clip(band(positions, labels, false_alarms).mean(), *ORIGIN_RANGE)

    def origin(means: np.ndarray) -> np.ndarray:
        return means[NORMAL] + share * (means[ROSACEA] - means[NORMAL])

    similarity, distance = np.empty((len(x), labels.max() + 1)), np.empty(len(x))
    for held, means, whitening in without:
        moved = x[held] - origin(means)
        distance[held] = lengths(moved @ whitening)[:, 0]
        products = moved @ templates(means - origin(means), whitening).T
        similarity[held] = products / distance[held, None]
    edges = around_zero(*band(score(similarity), labels, false_alarms))

    means, whitening = whitened_means(x, labels, np.ones(len(x)), ridge)
    familiar = np.quantile(distance, [FAMILIAR])
    return as_saved(origin(means), means, whitening, edges, familiar), similarity


def as_saved(
    origin: np.ndarray,
    means: np.ndarray,
    whitening: np.ndarray,
    band: np.ndarray,
    familiar: np.ndarray,
) -> Fitted:
    """The values as a model file holds them."""
    square = np.pad(whitening, ((0, 0), (0, len(whitening) - whitening.shape[1])))
    return Fitted(
        origin, means - origin, square.astype(np.float16).astype(np.float32), band, familiar
    )


def whitened_means(
    x: np.ndarray, labels: np.ndarray, weights: np.ndarray, ridge: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The steps of `WhitenedCosineClassifier.fit`, without the second that scikit-learn takes.

    A further class whose only person is held out, by a weight of 0, takes the normal mean.
    """
    members = weights * (labels == np.arange(labels.max() + 1)[:, None])
    if not members[[NORMAL, ROSACEA]].any(axis=1).all():
        raise RosaceaError("Too few people have each class to hold some of them out.")
    members[~members.any(axis=1)] = members[NORMAL]
    kept = weights > 0
    whitening = covariance.whitening(x[kept], weights[kept], np.diag(ridge + 1e-6), 0)
    return covariance.class_means(x, members), whitening


def band(scores: np.ndarray, labels: np.ndarray, false_alarms: float) -> np.ndarray:
    """The lowest and highest score that is too close to call."""
    normal, rosacea = scores[labels == NORMAL], scores[labels == ROSACEA]
    high = np.quantile(normal, 1 - false_alarms)
    low = min(np.quantile(normal, CLEARED), np.quantile(rosacea, MISSED), high)
    return np.array([low, high]) + INTO_THE_GAP * max(np.quantile(rosacea, MILDEST) - high, 0)


def around_zero(low: float, high: float) -> np.ndarray:
    """The band, widened to surround 0, so that a verdict always agrees with the similarities."""
    return np.array([min(low, -NARROWEST), max(high, NARROWEST)])


def position(x: np.ndarray, means: np.ndarray, whitening: np.ndarray) -> np.ndarray:
    """How far along each sample lies after whitening, from the normal mean at 0 to rosacea at 1."""
    step = (means[ROSACEA] - means[NORMAL]) @ whitening
    return (x - means[NORMAL]) @ (whitening @ step) / (step @ step + 1e-30)


def updated(old: Fitted, x: np.ndarray, labels: np.ndarray, prior: float) -> Fitted:
    """The values after learning x (n, d), where each old class counts as `prior` faces.

    A label past the old classes starts a new one. A few dozen faces cannot set the band or
    the origin. So the band stays, and the origin goes where it flags about as many of the old
    normal faces as before.
    """
    count = max(len(old.means), labels.max() + 1)
    new_classes = (0, count - len(old.means))
    before = np.pad(old.means + old.origin, (new_classes, (0, 0))).astype(float)
    weight = np.pad(np.full(len(old.means), float(prior)), new_classes)[:, None]
    members = labels == np.arange(count)[:, None]
    means = (weight * before + members @ x) / (weight + members.sum(axis=1, keepdims=True))

    # After the old whitening the old covariance is the identity. It gains the new faces' scatter,
    # and the distance that each mean has moved.
    moved = np.vstack([x - means[labels], np.sqrt(weight) * (before - means)]) @ old.whitening
    kept = 2 * prior
    covariance = (kept * np.eye(moved.shape[1]) + moved.T @ moved) / (kept + len(x))
    whitening = np.linalg.solve(np.linalg.cholesky(covariance), old.whitening.T).T

    share = np.clip(_as_safe_as(old, means, whitening), *ORIGIN_RANGE)
    origin = means[NORMAL] + share * (means[ROSACEA] - means[NORMAL])
    # Directions that no new face touches are stretched by this much, and so is any distance.
    stretch = np.sqrt((kept + len(x)) / kept)
    return as_saved(origin, means, whitening / stretch, old.band, old.familiar)


def _as_safe_as(old: Fitted, means: np.ndarray, whitening: np.ndarray) -> float:
    """The new position that is as many spreads from the old normal faces as the origin was."""
    axis = (old.means[ROSACEA] - old.means[NORMAL]) @ old.whitening
    axis /= np.linalg.norm(axis)
    spreads = -old.means[NORMAL] @ old.whitening @ axis / NORMAL_SPREAD
    # How far a step along each of the old whitened directions moves a face's new position.
    steps = np.linalg.pinv(old.whitening.astype(float))
    slopes = position(steps + means[NORMAL], means, whitening)
    spread = np.sqrt(slopes @ slopes - (1 - NORMAL_SPREAD**2) * (slopes @ axis) ** 2)
    # The new normal mean, at 0, is kept as far away where it lies nearer to rosacea.
    nearer = max(float(position(old.origin + old.means[NORMAL], means, whitening)), 0)
    return float(nearer + spreads * spread)
