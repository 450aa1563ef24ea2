"""From skin features to an outcome and its explanation.

This is array-API code: it runs on NumPy for cached features, and traces into the model file.
"""

from typing import Any, NamedTuple

import numpy as np

from rosacea import layout, template
from rosacea.core.results import Outcome, Reason
from rosacea.methods.whitened_cosine import contributions, whitened_cosine
from rosacea.pictures import TOWARD_NORMAL, TOWARD_ROSACEA

EVEN_REDNESS = 0.28
"""Skin that is this much redder than usual all over is never cleared as normal."""


class Fitted(NamedTuple):
    """Everything that training sets. A model file holds these as its initialisers."""

    origin: Any
    """(features,)"""
    means: Any
    """(2, features), measured from the origin."""
    whitening: Any
    """(features, features)"""
    band: Any
    """(2,): scores from the first, at most 0, to the second, at least 0, are unclear."""


class Decision(NamedTuple):
    similarity: Any
    outcome: Any
    reason: Any
    explanation: Any


def decide(features: Any, even_redness: Any, fitted: Fitted) -> Decision:
    """Judge faces from their features (n, features) and even redness (n,)."""
    xp = features.__array_namespace__()
    x = features - fitted.origin
    similarity = whitened_cosine(x, fitted.means, fitted.whitening)
    outcome, reason = outcomes(similarity[:, 1] - similarity[:, 0], even_redness, fitted.band)
    shares = contributions(x, fitted.means, fitted.whitening)
    return Decision(similarity, outcome, reason, shares @ xp.asarray(layout.region_shares()))


def outcomes(score: Any, even_redness: Any, band: Any) -> tuple[Any, Any]:
    """Return each face's outcome and reason."""
    xp = score.__array_namespace__()
    low, high = score < band[0], score > band[1]
    held = low & (even_redness > EVEN_REDNESS)
    outcome = int(Outcome.UNCLEAR) + xp.astype(high, xp.int64) - xp.astype(low & ~held, xp.int64)
    return outcome, xp.astype(held, xp.int64) * int(Reason.EVEN_REDNESS)


def region_map(face: Any, explanation: Any) -> Any:
    """Mark a float face (3, side, side) with each region's share of the score.

    Stripes lean toward rosacea and dots toward normal, so the map reads without its colours.
    """
    xp = face.__array_namespace__()
    side, count = template.SIDE, len(layout.REGIONS)
    y, x = np.indices((side, side))
    regions = template.regions(side)
    stripes, dots = (x + y) % 7 < 2, (x % 6 < 2) & (y % 6 < 2)
    # Each pixel looks its ink up by region, and by whether it is on a stripe or on a dot.
    key = np.where(regions < 0, count, regions) * 4 + stripes * 2 + dots
    strength = xp.concat([explanation / (xp.max(xp.abs(explanation)) + 0.01), explanation[:1] * 0])
    up, down = (xp.maximum(signed, 0.0)[:, None] for signed in (strength, -strength))
    up = xp.reshape(up * xp.asarray(np.array([0.2, 0.2, 0.9, 0.9], np.float32)), (1, -1))
    down = xp.reshape(down * xp.asarray(np.array([0.2, 1, 0.2, 1], np.float32)), (1, -1))
    colours = xp.asarray(np.array([TOWARD_ROSACEA, TOWARD_NORMAL], np.float32)[..., None])
    table = xp.concat([colours[0, ...] * up + colours[1, ...] * down, 1 - up - down])
    ink = xp.reshape(xp.take(table, xp.asarray(key.ravel()), axis=1), (4, side, side))
    return ink[:3, ...] + face * ink[3:, ...]
