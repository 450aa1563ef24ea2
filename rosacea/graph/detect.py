"""Runs the face detector on views of a photo."""

from dataclasses import dataclass

import ndonnx as xp
import numpy as np

from rosacea.graph import ops
from rosacea.graph.ops import Array
from rosacea.graph.sampling import Crop, square

SIDE = 128


def _anchors() -> np.ndarray:
    """The centres of the detector's 896 boxes, from -1 to 1."""
    grids = [
        np.repeat((np.indices((cells, cells)).T.reshape(-1, 2) + 0.5) * 2 / cells - 1, each, axis=0)
        for cells, each in ((16, 2), (8, 6))
    ]
    return np.concatenate(grids)


@dataclass
class Candidates:
    """The main face in each of n groups of views."""

    centres: Array
    axes: Array
    """(n, 2): along the eyes, and half the face's width long."""
    rivals: Array
    """(n,): the logit of the surest other face of similar size."""


def detect(crop: Crop, centres: Array, axes: Array, groups: int) -> Candidates:
    """Look in squares of the crop, which come as `groups` runs of equal length."""
    boxes, logits = ops.network("detector.onnx", crop.squares(centres, axes, SIDE) / 127.5 - 1)
    boxes = boxes * (2 / SIDE)
    centres, axes = centres[:, None, :], axes[:, None, :]
    places = square(centres, axes, boxes[..., :2] + ops.const(_anchors()))
    eyes = square(0, axes, boxes[..., 6:8] - boxes[..., 4:6])
    widths = xp.maximum(boxes[..., 2], 0.01) * ops.length(axes)
    places, eyes = (xp.reshape(x, (groups, -1, 2)) for x in (places, eyes))
    widths, logits = (xp.reshape(x, (groups, -1, 1)) for x in (widths, logits))

    # Among likely faces, twice the width outweighs a surer bystander.
    merit = logits + 4 * ops.ramp(logits, -0.5, 0.5) * xp.log(widths / xp.min(widths))
    best = xp.argmax(merit, axis=1)
    centre, level, width = (ops.pick(x, best) for x in (places, eyes, widths))
    apart = ops.length(places - centre[:, None, :]) > 0.4 * (widths[..., 0] + width)
    rivals = xp.where(apart & (widths[..., 0] > 0.6 * width), logits[..., 0], -9.0)
    axis = level / (ops.length(level)[:, None] + 1e-6) * width / 2
    return Candidates(centre, axis, xp.max(rivals, axis=1))
