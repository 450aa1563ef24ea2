"""The skin network's input. The same lines run on NumPy, to teach it, and trace into the graph."""

from functools import cache

import numpy as np
from scipy.ndimage import binary_dilation, gaussian_filter

from rosacea.anatomy import layout, template
from tools.graph.ops import Array

STANDARD_SKIN = np.array([200, 155, 135], np.float32)
SPREAD = 58
"""Of ImageNet's pixels, on which the network was first trained."""


@cache
def shown() -> np.ndarray:
    """1 on skin, and 0 on the eyes, lips and nostrils, so that bars and smiles say nothing."""
    skin = gaussian_filter(1.0 * binary_dilation(template.skin(template.SIDE), iterations=3), 1)
    return skin[np.ix_(layout.ROWS, layout.COLUMNS)].astype(np.float16).astype(np.float32)


def of(face: Array, colour: Array) -> Array:
    """From an aligned face (3, SIDE, SIDE) and its skin's mean colour (3,), both from 0 to 255.

    Skin of the standard colour is 0. Every face is brought to one brightness, and half of the way
    to that colour: all of the way would hide how red it is, and none would show only the lamp.
    """
    xp = face.__array_namespace__()
    standard, colour = xp.asarray(STANDARD_SKIN), colour + 1
    gain = xp.sqrt(standard / colour)
    gain = gain * xp.mean(standard) / xp.mean(gain * colour)
    part = xp.take(face, xp.asarray(layout.ROWS), axis=1)
    part = part[:, :, int(layout.COLUMNS[0]) : int(layout.COLUMNS[-1]) + 1]
    part = part * (gain / SPREAD)[:, None, None] - (standard / SPREAD)[:, None, None]
    return xp.minimum(part, 2.5) * xp.asarray(shown())
