"""Warps a face, triangle by triangle, to the mean shape."""

import ndonnx as xp
import numpy as np

from rosacea.anatomy import template
from tools.graph import ops
from tools.graph.ops import Array
from tools.graph.sampling import Crop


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
