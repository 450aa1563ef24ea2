"""From skin features to an outcome and its explanation.

This is array-API code: it runs on NumPy for cached features, and traces into the model file.
"""

from typing import Any, NamedTuple

from rosacea.classifier.similarity import contributions, score, whitened_cosine
from rosacea.core.results import Outcome, Reason

EVEN_REDNESS = 0.28
"""Skin that is this much redder than usual all over is never cleared as normal.

Chosen on the development photos, where few ordinary faces pass it.
"""


class Fitted(NamedTuple):
    """Everything that training sets. A model file holds these as its initialisers."""

    origin: Any
    """(features,)"""
    means: Any
    """(classes, features), measured from the origin."""
    whitening: Any
    """(features, features)"""
    band: Any
    """(2,): scores from the first, at most 0, to the second, at least 0, are unclear."""


class Decision(NamedTuple):
    similarity: Any
    outcome: Any
    reason: Any
    explanation: Any


def decide(features: Any, even_redness: Any, fitted: Fitted, region_shares: Any) -> Decision:
    """Judge faces from their features (n, features) and even redness (n,).

    `region_shares` (features, regions) says where on the face each feature lies.
    """
    xp = features.__array_namespace__()
    x = features - fitted.origin
    similarity = whitened_cosine(x, fitted.means, fitted.whitening)
    outcome, reason = outcomes(score(similarity), even_redness, fitted.band)
    shares = contributions(x, fitted.means, fitted.whitening)
    return Decision(similarity, outcome, reason, shares @ xp.asarray(region_shares))


def outcomes(scores: Any, even_redness: Any, band: Any) -> tuple[Any, Any]:
    """Return each face's outcome and reason."""
    xp = scores.__array_namespace__()
    low, high = scores < band[0], scores > band[1]
    held = low & (even_redness > EVEN_REDNESS)
    outcome = int(Outcome.UNCLEAR) + xp.astype(high, xp.int64) - xp.astype(low & ~held, xp.int64)
    return outcome, xp.astype(held, xp.int64) * int(Reason.EVEN_REDNESS)
