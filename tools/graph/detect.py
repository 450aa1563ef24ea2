"""Runs the face detector on views of a photo."""

from dataclasses import dataclass

import ndonnx as xp
import numpy as np

from tools.graph import ops
from tools.graph.ops import Array
from tools.graph.sampling import Crop, square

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
    logits: Array
    """(n,): how sure the detector is of it."""
    rivals: Array
    """(n,): the logit of the surest other face of similar size."""


def boxes_in(crop: Crop, centres: Array, axes: Array) -> Array:
    """The detector's boxes in squares (n, 2) of the crop, as (n, 896, 6).

    A box is its centre, the vector from eye to eye, its width and its logit.
    """
    boxes, logits = ops.network("detector.onnx", crop.squares(centres, axes, SIDE) / 127.5 - 1)
    boxes = boxes * (2 / SIDE)
    centres, axes = centres[:, None, :], axes[:, None, :]
    places = square(centres, axes, boxes[..., :2] + ops.const(_anchors()))
    eyes = square(0, axes, boxes[..., 6:8] - boxes[..., 4:6])
    widths = xp.maximum(boxes[..., 2], 0.01) * ops.length(axes)
    return xp.concat([places, eyes, widths[..., None], logits], axis=2)


def main_faces(boxes: Array, groups: int) -> Candidates:
    """Choose among boxes, which come as `groups` runs of equal length."""
    boxes = xp.reshape(boxes, (groups, -1, 6))
    places, eyes, widths, logits = boxes[..., :2], boxes[..., 2:4], boxes[..., 4:5], boxes[..., 5:]

    # Among likely faces, twice the width outweighs a surer bystander.
    merit = logits + 4 * ops.ramp(logits, -0.5, 0.5) * xp.log(widths / xp.min(widths))
    best = xp.argmax(merit, axis=1)
    centre, level, width = (ops.pick(x, best) for x in (places, eyes, widths))
    apart = ops.length(places - centre[:, None, :]) > 0.4 * (widths[..., 0] + width)
    rivals = xp.where(apart & (widths[..., 0] > 0.6 * width), logits[..., 0], -9.0)
    axis = level / (ops.length(level)[:, None] + 1e-6) * width / 2
    return Candidates(centre, axis, ops.pick(logits, best)[:, 0], xp.max(rivals, axis=1))
