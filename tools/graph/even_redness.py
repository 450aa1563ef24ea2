"""Measures redness that covers the whole face, which the skin network takes for a colour cast."""

import ndonnx as xp
import numpy as np

from rosacea.anatomy import template
from tools.graph import ops
from tools.graph.ops import Array
from tools.graph.skin import Skin, linear, log_ratios, mean

ACROSS_SKIN_TONES = (1, -1.7)
"""In this sum of the two log ratios, the development photos' skin of any tone reads about 0."""


def even_redness(face: Array, skin: Skin) -> Array:
    """How far the whole skin is redder than skin usually is, where the eyes prove it is no cast.

    A cast tints the whites of the eyes too, and bluish whites leave the skin's own colour usual,
    so the smaller of the two readings counts. Covered or closed eyes give 0.
    """
    inside = ops.indices(np.flatnonzero(template.eyes(template.SIDE)))
    light = linear(xp.take(xp.reshape(face, (3, -1)), inside, axis=1) / 255)[..., None]
    brightness = xp.log(light[1, ...] + light[2, ...])
    white = xp.exp(4 * (brightness - xp.max(brightness)))
    lit = ops.ramp(mean(brightness, white) - skin.level, -0.8, -0.4)
    has_iris = ops.ramp(xp.std(brightness), 0.4, 0.6)
    hue = ops.const(ACROSS_SKIN_TONES)
    own, eyes = xp.sum(skin.colour * hue), xp.sum(mean(log_ratios(light), white) * hue)
    return xp.minimum(own, own - eyes) * lit * has_iris
