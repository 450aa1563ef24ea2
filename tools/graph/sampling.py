"""Reads parts of a photo at the size they are needed, whatever the photo's own size."""

from dataclasses import dataclass

import ndonnx as xp
import numpy as np

from tools.graph import ops
from tools.graph.ops import Array


def extent(photo: Array) -> Array:
    """The photo's (width, height)."""
    return ops.real(xp.take(photo.dynamic_shape, xp.asarray([1, 0])))


def square(centre: Array, axis: Array, points: Array) -> Array:
    """Place points (..., 2) of the square from -1 to 1 in the photo.

    A square is its centre and its axis, the vector from there to the middle of its right side.
    """
    return centre + points[..., :1] * axis + points[..., 1:] * quarter_turn(axis)


def quarter_turn(vectors: Array) -> Array:
    return vectors @ ops.const([[0, 1], [-1, 0]])


@dataclass
class Crop:
    """A rectangle of the photo, scaled down. Coordinates are always the photo's."""

    planes: Array
    """(1, 3, height, width) from 0 to 255."""
    corner: Array
    size: Array

    @classmethod
    def rough(cls, photo: Array, centre: Array, reach: Array, side: int) -> "Crop":
        """What lies within `reach` of the centre, about `side` pixels across, to find faces in.

        It skips rows, which is several times quicker than averaging them.
        """
        start, block, size = _blocks(photo, centre, reach, xp.round(2 * reach / side))
        rows = ops.real(xp.arange(ops.whole(size[1]))) * block[1] + start[1] + (block[1] - 1) / 2
        part = ops.columns(xp.take(photo, ops.whole(rows), axis=0), start[0], size[0] * block[0])
        return cls(_average_columns(ops.real(part), block[0], size), start, size * block)

    @classmethod
    def smooth(cls, photo: Array, centre: Array, reach: Array, side: int) -> "Crop":
        """The same to measure skin in: every pixel counts, and none is made up."""
        shrink = xp.maximum(2 * reach / side, 1.0)
        start, block, size = _blocks(photo, centre, reach, xp.floor(shrink))
        part = ops.window(photo, start, start + size * block)
        rows = xp.reshape(part, ops.whole(xp.stack([size[1], block[1], ops.const(-1)])))
        planes = _average_columns(ops.sum_rows(rows, block[1]), block[0], size, block[1])
        # Bilinear sampling copes with a little too many pixels, and resizing is slow.
        shrink = xp.where(shrink < 1.25 * block, block, shrink)
        return cls(ops.resize(planes, xp.ceil(size * block / shrink)), start, size * block)

    def grid(self, points: Array) -> Array:
        return (points - self.corner) * (2 / self.size) - 1

    def squares(self, centres: Array, axes: Array, side: int) -> Array:
        """Cut out squares (n, 2) as (n, 3, side, side)."""
        steps = ops.const((np.arange(side) + 0.5) * 2 / side - 1)
        scale = 2 / self.size
        across = axes * scale
        down = quarter_turn(axes) * scale
        # Flattening x and y into one long axis lets the sum run as a matrix product.
        along = xp.reshape(steps[None, :, None] * across[:, None, :], (-1, 1, 2 * side))
        starts = self.grid(centres)[:, None, :] + steps[None, :, None] * down[:, None, :]
        points = starts @ ops.const(np.tile(np.eye(2), side)) + along
        cut = ops.sample(self.planes, xp.reshape(points, (1, -1, side, 2)))
        return xp.permute_dims(xp.reshape(cut, (3, -1, side, side)), (1, 0, 2, 3))


def _blocks(photo: Array, centre: Array, reach: Array, step: Array) -> tuple[Array, Array, Array]:
    """Cut a square into blocks of pixels. Gives its corner, a block's size and their count."""
    start = xp.minimum(xp.maximum(xp.floor(centre - reach), 0.0), extent(photo) - 1)
    span = xp.minimum(xp.maximum(xp.ceil(centre + reach), start + 1), extent(photo)) - start
    block = xp.minimum(span, xp.maximum(step, 1.0))
    return start, block, xp.floor(span / block)


def _average_columns(rows: Array, block: Array, size: Array, summed: Array = 1) -> Array:
    """From rows of RGB values, each the sum of `summed` rows, to planes (1, 3, height, width)."""
    channels = ops.real(xp.arange(3)[:, None] == xp.arange(ops.whole(3 * block)) % 3)
    runs = xp.reshape(rows, ops.whole(xp.stack([ops.const(-1), 3 * block])))
    planes = ops.times_transposed(channels / (block * summed), runs)
    return xp.reshape(planes, ops.whole(xp.stack([ops.const(1), ops.const(3), size[1], size[0]])))
