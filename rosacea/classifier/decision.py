"""From skin features to an outcome and its explanation.

This is array-API code: it runs on NumPy for cached features, and traces into the model file.
"""

from typing import Any, NamedTuple

from rosacea.classifier.similarity import contributions, lengths, score, whitened_cosine
from rosacea.core.results import CLASSES, Outcome, Reason

CLEARLY_NEARER = 0.1
"""A face is named as another rash if it is this much more like one than like either main class.

Chosen on the development photos. Without a margin, faces near the origin would be named by chance.
"""
NARROWEST = 0.01
"""An unclear band reaches at least this far to each side of 0."""


class Fitted(NamedTuple):
    """Everything that training sets. A model file holds these as its initialisers."""

    origin: Any
    """(features,)"""
    means: Any
    """(classes, features), measured from the origin."""
    whitening: Any
    """(features, features), in values that float16 holds exactly."""
    band: Any
    """(2,): scores from the first, at most 0, to the second, at least 0, are unclear."""
    familiar: Any
    """(1,): a face farther than this from the origin, after whitening, is never cleared."""


class Decision(NamedTuple):
    similarity: Any
    outcome: Any
    reason: Any
    explanation: Any


def decide(features: Any, doubt: Any, fitted: Fitted, region_shares: Any) -> Decision:
    """Judge faces from their features (n, features).

    `doubt` (n,) is the reason, or 0, why a photo must not be cleared. `region_shares`
    (features, regions) says where on the face each feature lies.
    """
    xp = features.__array_namespace__()
    x = features - fitted.origin
    similarity = whitened_cosine(x, fitted.means, fitted.whitening)
    unfamiliar = lengths(x @ fitted.whitening)[:, 0] > fitted.familiar
    doubt = xp.where(unfamiliar & (doubt == 0), int(Reason.UNFAMILIAR), doubt)
    shares = contributions(x, fitted.means, fitted.whitening) @ xp.asarray(region_shares)
    return Decision(similarity, *outcomes(similarity, doubt, fitted.band), shares)


def outcomes(similarity: Any, doubt: Any, band: Any) -> tuple[Any, Any]:
    """Return each face's outcome and reason, from its similarities (n, classes) and its doubt."""
    xp = similarity.__array_namespace__()
    low, high = score(similarity) < band[0], score(similarity) > band[1]
    nearer = xp.max(similarity, axis=1) - xp.max(similarity[:, : len(CLASSES)], axis=1)
    reason = xp.where(nearer > CLEARLY_NEARER, int(Reason.LOOKALIKE), xp.where(low, doubt, 0))
    leaning = xp.astype(high, xp.int64) - xp.astype(low, xp.int64)
    return int(Outcome.UNCLEAR) + xp.where(reason == 0, leaning, 0), reason
