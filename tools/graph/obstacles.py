"""Measures what hides or distorts skin: covers, paint, noise and mixed light."""

import ndonnx as xp
import numpy as np

from rosacea.anatomy import template
from tools.graph import ops
from tools.graph.ops import Array
from tools.graph.skin import SIDE, Skin, blur, mean


def measures(face: Array, skin: Skin) -> dict[str, Array]:
    planes = xp.concat([skin.chroma, skin.shade[None, ...]])
    soft = blur(planes, 1)
    red, yellow = skin.colour[0], skin.colour[1]
    return {
        "highlight": _highlight(skin),
        "noise": xp.sum(mean(xp.abs(skin.chroma - soft[:2, ...]), skin.weight)),
        "cheek_detail": _cheek_detail(xp.abs(soft - blur(planes, 2)), skin),
        "mixed_light": _mixed_light(skin),
        "red_over_green": red,
        "yellowness": yellow - red,
        "banding": _banding(face, skin),
    }


def _highlight(skin: Skin) -> Array:
    """The brightest spot of the face. A lit face of any tone has one, and a silhouette has none."""
    inner = ops.stored(template.ellipse(SIDE, 0, 0.5, 0.3, 0.35) < 1)
    return xp.max(blur(xp.max(skin.srgb, axis=0), 1) * inner)


def _cheek_detail(detail: Array, skin: Skin) -> Array:
    """How much the plainer cheek varies, against all the skin. A pad or plaster hardly does."""
    both, left = template.ellipse(SIDE, 0.22, 0.53, 0.07, 0.08) < 1, np.arange(SIDE) < SIDE // 2
    cheeks = xp.stack([mean(detail, ops.stored(both & side)) for side in (left, ~left)])
    whole = mean(detail, skin.weight) + 1e-4
    colour = xp.min(cheeks[:, 0] + cheeks[:, 1]) / (whole[0] + whole[1])
    return colour * xp.sqrt(xp.min(cheeks[:, 2]) / whole[2])


def _mixed_light(skin: Skin) -> Array:
    """How much warmer one side of the face is than the other."""
    outer = np.arange(SIDE) < 0.4 * SIDE
    warmth = 0.4 * skin.chroma[0, ...] + skin.chroma[1, ...]
    left, right = (mean(warmth, skin.weight * ops.const(side)) for side in (outer, outer[::-1]))
    return xp.abs(left - right)


def _banding(face: Array, skin: Skin) -> Array:
    """How spiky the histogram of the skin's green is. Drawings and posterising have few levels."""
    green = xp.take(
        xp.reshape(face[1, ...], (SIDE, 2, SIDE, 2))[:, 0, :, :], xp.asarray([0]), axis=2
    )
    counts = ops.histogram(green + 0.5, skin.weight) / (xp.sum(skin.weight) + 1e-3)
    levels = np.arange(256)
    unclipped = (levels >= 8) & (levels < 250)
    counts = counts * ops.const(unclipped)
    neighbours = ops.indices(np.clip(levels + np.arange(-4, 5)[:, None], 0, 255).ravel())
    return xp.sum(
        xp.abs(counts - xp.mean(xp.reshape(xp.take(counts, neighbours), (9, 256)), axis=0))
    )
