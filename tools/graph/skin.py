"""Decides which pixels of an aligned face are skin, and gives their colour free of the light."""

from dataclasses import dataclass

import ndonnx as xp
import numpy as np

from rosacea.anatomy import template
from tools.graph import ops
from tools.graph.ops import Array

SIDE = template.SKIN_SIDE

# Each pair is a ramp: the value at which a pixel counts not at all, and that at which it counts in
# full. They were set by eye on the development photos, to drop hair and covers and keep red skin.
FACING = (0.25, 0.6)
"""The area of its triangle, against the face's mean."""
NOT_BLACK = (0.04, 0.1)
"""Its brightest sRGB channel."""
WARM = (0.1, 0.4)
"""Log R/B."""
NOT_SHADOW = (-1.6, -1.0)
"""Log brightness, less the skin's."""
NOT_GREY = (1.0, 0.65)
"""How far it lies from the skin's colour (0) toward grey (about 1)."""
NEAR_IN_RED, NEAR_IN_YELLOW = (1.3, 0.9), (0.9, 0.6)
"""The distance of its log R/G, and of its log G/B, from the skin's."""
AMONG_SKIN = (0.6, 0.9)
"""The share of its neighbours that are skin."""


@dataclass
class Skin:
    srgb: Array
    """(3, SIDE, SIDE) from 0 to 1."""
    weight: Array
    """(SIDE, SIDE): 1 on skin that can be seen, 0 on hair, covers and deep shadow."""
    chroma: Array
    """(2, SIDE, SIDE): log R/G and log G/B in linear light, less their means over the skin.

    Exposure and white balance multiply each channel by a constant, so both cancel here.
    """
    colour: Array
    """(2,): those means."""
    shade: Array
    """(SIDE, SIDE): log brightness, less `level`."""
    level: Array
    """The skin's mean log brightness."""


def linear(srgb: Array) -> Array:
    """sRGB's curve without its straight toe, so that black still has a logarithm."""
    return xp.exp(2.4 * xp.log((srgb + 0.055) / 1.055))


def log_ratios(light: Array) -> Array:
    logs = xp.log(light)
    return logs[:2, ...] - logs[1:, ...]


def mean(planes: Array, weight: Array) -> Array:
    """The weighted mean over the last two axes."""
    return xp.sum(planes * weight, axis=(-2, -1)) / (xp.sum(weight) + 1e-3)


def blur(planes: Array, sigma: float) -> Array:
    steps = np.arange(SIDE)
    kernel = np.exp(-0.5 * ((steps[:, None] - steps) / sigma) ** 2)
    kernel = ops.stored(kernel / kernel[SIDE // 2].sum())
    return kernel @ planes @ kernel


def read(face: Array, facing: Array) -> Skin:
    """Take the aligned face and how squarely it faces the camera, as `warp` gives them."""
    srgb = ops.halve(face) / 255
    light = linear(srgb)
    brightness = xp.log(xp.mean(light, axis=0))
    mask = ops.stored(template.skin())
    seen = mask * ops.ramp(facing, *FACING) * ops.ramp(xp.max(srgb, axis=0), *NOT_BLACK)

    # A first estimate of the skin, from the centre and from pixels that are warmer than grey.
    warmth = xp.log(light[0, ...] / light[2, ...])
    likely = seen * ops.stored(template.centre() + 0.1) * (ops.ramp(warmth, *WARM) + 0.02)
    likely = likely * ops.ramp(brightness - mean(brightness, likely), *NOT_SHADOW)
    level = mean(brightness, likely)
    chroma = log_ratios(light + 0.02 * mean(light, likely)[:, None, None])
    first = mean(chroma, likely)

    off = chroma - first[:, None, None]
    red, yellow = off[0, ...], off[1, ...]
    greyness = -(red + yellow) / (0.4 + 0.45 * ops.ramp(xp.sum(first), 0.4, 0.9))
    weight = seen * ops.ramp(brightness - level, *NOT_SHADOW) * ops.ramp(greyness, *NOT_GREY)
    weight = (
        weight * ops.ramp(xp.abs(red), *NEAR_IN_RED) * ops.ramp(xp.abs(yellow), *NEAR_IN_YELLOW)
    )
    # Pixels beside a cover are mixed with it.
    weight = weight * ops.ramp(blur(weight, 1) / (blur(mask, 1) + 1e-3), *AMONG_SKIN)

    colour = mean(chroma, weight)
    return Skin(srgb, weight, chroma - colour[:, None, None], colour, brightness - level, level)
