"""Tells a caller that holds a larger original which part of it is worth a second look."""

import ndonnx as xp

from rosacea.core.results import Reason
from tools.graph import ops
from tools.graph.ops import Array

ENOUGH_HEIGHT = 170
"""A face this tall nearly fills the aligned face, so more pixels would add little."""
MARGIN = 1.1
"""The part reaches this many face heights from the face's middle."""
SEARCH_REDUCTION = 4
"""Reduced this much, a face of 110 pixels is still found (`locate.SMALLEST_TILE`)."""


def closer_look(landmarks: Array, size: Array, fault: Array) -> Array:
    """Return left, top, right and bottom as shares of the photo, then `zoom` and `least`.

    A caller that reduced the original by r runs the graph again on that part, reduced by
    max(r / zoom, least), if that is less than r. Both are powers of two.
    """
    low, high = xp.min(landmarks, axis=0), xp.max(landmarks, axis=0)
    middle, height = (low + high) / 2, xp.max(high - low)
    part = xp.concat([(middle + side * MARGIN * height) / size for side in (-1, 1)])
    powers = ops.const([1, 2, 4, 8, 16])
    zoom = 1 + xp.sum(xp.where(height * powers < ENOUGH_HEIGHT, powers, 0.0))
    zoom = xp.where(fault == int(Reason.SEVERAL_FACES), ops.const(1), zoom)
    face = xp.concat([ops.ramp(part, 0, 1), xp.stack([zoom, ops.const(1)])])
    search = ops.const([0, 0, 1, 1, 1024, SEARCH_REDUCTION])
    return xp.where(fault == int(Reason.NO_FACE), search, face)
