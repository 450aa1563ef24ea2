"""Describes the skin's texture and pattern with the early layers of an image network."""

import ndonnx as xp
import numpy as np

from rosacea.anatomy import layout, template
from tools.graph import ops
from tools.graph.ops import Array
from tools.graph.skin import SIDE, Skin, mean

STANDARD_SKIN = (200, 155, 135)
"""Every face is brought to this sRGB colour, so that skin tone and lamp drop out."""
STRIDE = 16
"""The network's maps are this much smaller than its input."""
MARGIN = 16
"""Columns at each side of the aligned face that hold no skin, and are not worth its time."""
EDGE = 0.8
"""The Gaussian width, in skin pixels, over which skin fades into the plain colour."""


def measure(face: Array, skin: Skin) -> Array:
    """Each channel's mean in each zone, then the log of its standard deviation there."""
    [maps] = ops.network("skin.onnx", skin_alone(face, skin)[None, ...])
    maps = xp.reshape(maps, (layout.CHANNELS, -1))
    pools = ops.const(_pools())
    means, squares = (ops.times_transposed(pools, each) for each in (maps, maps * maps))
    spreads = xp.log(xp.maximum(squares - means * means, 0.0) + 0.01) / 2
    return xp.reshape(xp.concat([means, spreads]), (-1,))


def skin_alone(face: Array, skin: Skin) -> Array:
    """The face in the standard colour, with all that is not skin filled with that colour."""
    places = (np.arange(template.SIDE)[:, None] + 0.5) * SIDE / template.SIDE - 0.5
    enlarge = np.exp(-0.5 * ((places - np.arange(SIDE)) / EDGE) ** 2)
    enlarge /= enlarge.sum(axis=1, keepdims=True)
    is_skin = ops.stored(enlarge) @ (skin.weight @ ops.stored(enlarge[MARGIN:-MARGIN].T))

    own = (255 * mean(skin.srgb, skin.weight) + 1)[:, None, None]
    relative = face[:, :, MARGIN : template.SIDE - MARGIN] / own - 1
    standard = ops.const(np.reshape(STANDARD_SKIN, (3, 1, 1)))
    return ops.clip((1 + is_skin * relative) * standard, 0, 255)


def _pools() -> np.ndarray:
    """(zones, places): the weight of each place of the network's maps, adding up to 1 a zone."""
    masks = np.array([layout.zone_mask(zone, template.SIDE) for zone in layout.ZONES])
    blocks = masks[..., MARGIN:-MARGIN].reshape(
        len(masks), template.SIDE // STRIDE, STRIDE, -1, STRIDE
    )
    areas = blocks.sum(axis=(2, 4)).reshape(len(masks), -1)
    return areas / areas.sum(axis=1, keepdims=True)
