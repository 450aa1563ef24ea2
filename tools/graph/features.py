"""Measures redness, blotchiness and their kind on the skin of an aligned face."""

import ndonnx as xp
import numpy as np

from rosacea.anatomy import template
from rosacea.anatomy.layout import BANDS, COARSE, FINE, cells
from tools.graph import ops
from tools.graph.ops import Array
from tools.graph.skin import Skin, blur, linear, log_ratios, mean

REDNESS = (1, -0.75)
"""Blood raises R/G and lowers G/B. Pigment raises both, and cancels in this sum."""
PIGMENT_IN_RED = 0.3
"""Pigment is log G/B and this much of log R/G, a sum in which blood nearly cancels."""
ACROSS_SKIN_TONES = (1, -1.7)
"""In this sum of the two log ratios, the development photos' skin of any tone reads about 0."""


def measure(skin: Skin) -> Array:
    """Return the feature vector, in the order of `layout.features`.

    redness: each cell's redness against the rest of the face.
    pigment, shade: the same for yellowness and brightness. They tell blood from a tan or a shadow.
    blotches: how much redness varies within each cell, at three sizes.
    hue: whether R/G and G/B vary against each other (blood) or together (pigment, shade).
    """
    weight = skin.weight
    smooth = {
        sigma: blur(skin.chroma * weight, sigma) / (blur(weight, sigma) + 1e-3)
        for sigma in sorted({sigma for band in BANDS.values() for sigma in band})
    }
    pigment = PIGMENT_IN_RED * skin.chroma[0, ...] + skin.chroma[1, ...]
    maps = [_pool(plane, weight, FINE, 0) for plane in (_redness(skin.chroma), pigment, skin.shade)]

    blotches, hues = [], []
    for low, high in BANDS.values():
        band = smooth[low] - smooth[high]
        size = xp.abs(_redness(band))
        blotches.append(xp.log(_pool(size, weight, COARSE, mean(size, weight)) + 0.002))
        power = mean(band * band, weight)
        together = mean(band[0, ...] * band[1, ...], weight)
        hues.append(together / xp.sqrt(power[0] * power[1] + 1e-10))
    return xp.concat([*maps, *blotches, xp.stack(hues)])


def _redness(chroma: Array) -> Array:
    return REDNESS[0] * chroma[0, ...] + REDNESS[1] * chroma[1, ...]


def _pool(plane: Array, weight: Array, rows: int, otherwise: Array) -> Array:
    """The mean in each cell. A cell whose skin is hidden tends to `otherwise`."""
    down, across, kept, areas = cells(rows)
    sums = ops.const(down) @ xp.stack([plane * weight, weight]) @ ops.const(across.T)
    sums = xp.take(xp.reshape(sums, (2, -1)), xp.asarray(kept), axis=1) / ops.const(areas)
    return (sums[0, :] + 0.1 * otherwise) / (sums[1, :] + 0.1)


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
