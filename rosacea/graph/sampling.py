"""Reads parts of a photo at the size they are needed, whatever the photo's own size."""

from dataclasses import dataclass

import ndonnx as xp
import numpy as np

from rosacea.graph import ops
from rosacea.graph.ops import Array
from rosacea.photos.decoding import MAX_SIDE


def extent(photo: Array) -> Array:
    """The photo's (width, height)."""
    return ops.real(xp.take(photo.dynamic_shape, xp.asarray([1, 0])))


def reduced(photo: Array) -> tuple[Array, Array]:
    """Average a large photo down as `rosacea.photo` does, and return it with the factor."""
    powers = ops.const(2 ** np.arange(12))
    factor = 1 + xp.sum(xp.where(xp.max(extent(photo)) > MAX_SIDE * powers, powers, 0.0))

    def average() -> list[Array]:
        size = xp.maximum(xp.floor(extent(photo) / factor), 1.0)
        block = xp.minimum(extent(photo), factor)
        kept = ops.window(photo, size * 0, size * block, ops.const([1, 1]))
        rows = ops.whole(xp.stack([size[1], block[1], ops.const(-1)]))
        sums = ops.sum_rows(xp.reshape(kept, rows), block[1])
        # Each block's red, green and blue are summed as one matrix product.
        channels = ops.real(xp.arange(ops.whole(3 * block[0]))[:, None] % 3 == xp.arange(3))
        sums = xp.reshape(sums, ops.whole(xp.stack([ops.const(-1), 3 * block[0]]))) @ channels
        sums = xp.reshape(sums, ops.whole(xp.stack([size[1], size[0], ops.const(3)])))
        return [xp.astype(sums / (block[0] * block[1]) + 0.5, xp.uint8)]

    return ops.branch(factor > 1, average, lambda: [photo])[0], factor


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
    def of(cls, photo: Array, centre: Array, reach: Array, side: int) -> "Crop":
        """Take what lies within `reach` of the centre, at no more than `side` pixels across."""
        start = xp.minimum(xp.maximum(xp.floor(centre - reach), 0.0), extent(photo) - 1)
        stop = xp.maximum(xp.ceil(centre + reach), start + 1)
        shrink = xp.maximum(2 * reach / side, 1.0)
        # Skipping pixels bounds the work, and still leaves several to each measured pixel.
        step = xp.maximum(xp.floor(shrink / 1.25), 1.0) * ops.const([1, 1])
        part = ops.window(photo, start, stop, step)
        size = extent(part) * step
        planes = ops.real(xp.permute_dims(part, (2, 0, 1)))[None, ...]
        return cls(ops.resize(planes, xp.ceil(size / shrink)), start - (step - 1) / 2, size)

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
