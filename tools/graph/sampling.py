"""Reads parts of a photo at the size they are needed, and warps a face to the mean shape."""

from dataclasses import dataclass

import ndonnx as xp
import numpy as np

from rosacea.anatomy import template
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
    def rough(cls, photo: Array, centre: Array, reach: Array, side: int) -> Crop:
        """What lies within `reach` of the centre, about `side` pixels across, to find faces in.

        It skips rows, which is several times quicker than averaging them.
        """
        start, block, size = _blocks(photo, centre, reach, xp.round(2 * reach / side))
        rows = ops.real(xp.arange(ops.whole(size[1]))) * block[1] + start[1] + (block[1] - 1) / 2
        part = ops.columns(xp.take(photo, ops.whole(rows), axis=0), start[0], size[0] * block[0])
        return cls(_average_columns(ops.real(part), block[0], size), start, size * block)

    @classmethod
    def smooth(cls, photo: Array, centre: Array, reach: Array, side: int) -> Crop:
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


class LevelCrop(Crop):
    """Cuts out one square that is not turned, which is several times quicker."""

    def squares(self, centres: Array, axes: Array, side: int) -> Array:
        reach = axes[0, 0] * (1 - 1 / side)
        ends = xp.stack([centres[0, :] - reach, centres[0, :] + reach])
        pixels = extent(xp.permute_dims(self.planes[0, ...], (1, 2, 0)))
        box = ((ends - self.corner) * pixels / self.size - 0.5) / (pixels - 1)
        return ops.crop_and_resize(self.planes, xp.reshape(xp.flip(box, axis=1), (4,)), side)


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


def warp(crop: Crop, landmarks: Array) -> tuple[Array, Array]:
    """Return the face (3, SIDE, SIDE) from 0 to 255, and how squarely each part faces the camera.

    What lies outside the face or the photo is black. The second is (SIDE / 2, SIDE / 2): about 1
    in a front view, and 0 or less for skin that is turned out of sight.
    """
    side = template.SIDE
    corners, triangle = template.triangles()
    places = np.concatenate([template.points()[corners], np.ones((*corners.shape, 1))], axis=2)
    found = xp.take(crop.grid(landmarks[:, :2]), xp.asarray(corners.ravel()), axis=0)
    maps = ops.const(np.linalg.inv(places)) @ xp.reshape(found, (-1, 3, 2))
    # Pixels in no triangle have index -1, and this last map sends them off the crop.
    maps = xp.concat([maps, ops.const([[[0, 0], [0, 0], [9, 9]]])])

    areas = maps[:, 0, 0] * maps[:, 1, 1] - maps[:, 0, 1] * maps[:, 1, 0]
    index = ops.indices(triangle[::2, ::2].ravel())
    facing = xp.reshape(xp.take(areas, index), (side // 2, side // 2))
    facing = facing / (xp.mean(facing) / float(np.mean(triangle >= 0)) + 1e-9)

    # Each pixel's place is its triangle's map times (x, y, 1).
    each = xp.take(xp.reshape(maps, (-1, 6)), ops.indices(triangle.ravel()), axis=0)
    steps = ((np.arange(side) + 0.5) / side)[:, None]
    across = ops.stored(steps * side * [1, 1, 0, 0, 0, 0]) / side
    down = ops.stored(steps * side * [0, 0, 1, 1, 0, 0] + np.array([0, 0, 0, 0, side, side])) / side
    terms = each * xp.reshape(across[None, ...] + down[:, None, :], (-1, 6))
    grid = xp.reshape(terms @ ops.const(np.tile(np.eye(2), (3, 1))), (1, side, side, 2))
    return xp.reshape(ops.sample(crop.planes, grid), (3, side, side)), facing
