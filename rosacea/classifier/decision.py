"""From skin features to an outcome and its explanation.

This is array-API code: it runs on NumPy for cached features, and traces into the model file.
"""

from typing import Any, NamedTuple

from rosacea.classifier.similarity import contributions, lengths, score, whitened_cosine
from rosacea.core.results import ROSACEA, Outcome, Reason

EVEN_REDNESS = 0.33
"""Skin that is this much redder than usual all over is never cleared as normal.

Chosen on the development photos, where few ordinary faces pass it.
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


def decide(features: Any, even_redness: Any, fitted: Fitted, region_shares: Any) -> Decision:
    """Judge faces from their features (n, features) and even redness (n,).

    `region_shares` (features, regions) says where on the face each feature lies.
    """
    xp = features.__array_namespace__()
    x = features - fitted.origin
    similarity = whitened_cosine(x, fitted.means, fitted.whitening)
    unfamiliar = lengths(x @ fitted.whitening)[:, 0] > fitted.familiar
    outcome, reason = outcomes(similarity, even_redness > EVEN_REDNESS, unfamiliar, fitted.band)
    shares = contributions(x, fitted.means, fitted.whitening)
    return Decision(similarity, outcome, reason, shares @ xp.asarray(region_shares))


def outcomes(similarity: Any, evenly_red: Any, unfamiliar: Any, band: Any) -> tuple[Any, Any]:
    """Return each face's outcome and reason, from its similarities (n, classes) and two doubts."""
    xp = similarity.__array_namespace__()

    def code(condition: Any, value: int, otherwise: Any) -> Any:
        return xp.where(condition, xp.asarray(int(value)), otherwise)

    low, high = score(similarity) < band[0], score(similarity) > band[1]
    outcome = code(low & ~evenly_red & ~unfamiliar, Outcome.RESEMBLES_NORMAL, int(Outcome.UNCLEAR))
    outcome = code(high, Outcome.RESEMBLES_ROSACEA, outcome)

    # Rosacea is as alike as itself, so a second such class is another rash.
    as_alike = xp.sum(xp.astype(similarity >= similarity[:, ROSACEA, None], xp.int64), axis=1)
    reason = code(high & (as_alike > 1), Reason.LOOKALIKE, int(Reason.NONE))
    reason = code(low & unfamiliar, Reason.UNFAMILIAR, reason)
    return outcome, code(low & evenly_red, Reason.EVEN_REDNESS, reason)
