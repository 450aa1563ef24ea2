"""Finds the main face, whichever way up it lies, and its 468 landmarks."""

from dataclasses import dataclass

import ndonnx as xp
import numpy as np

from rosacea.photos.decoding import MAX_SIDE
from rosacea.photos.prints import SURE, UNSURE
from tools.graph import ops
from tools.graph.ops import Array
from tools.graph.sampling import Crop, LevelCrop, extent, quarter_turn, square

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


MESH_SIDE = 192
EYE_CORNERS = (33, 263)

# Views of the photo, as centre and axis in halves of its long side, grouped by which way is up.
# Without a margin the detector is unsure of a face that fills the frame; the tiles find small ones.
_TURNS = np.array([[1, 0], [0, 1], [-1, 0], [0, -1]])
_TILES = [(0, 0, 1.4), *((x, y, 0.62) for x in (-0.38, 0.38) for y in (-0.38, 0.38))]
UPRIGHT_VIEW = np.array([[[0, 0, 1.15, 0]]])
ALL_VIEWS = np.array([[[x, y, *turn * reach] for x, y, reach in _TILES] for turn in _TURNS])
SMALLEST_TILE, TILE_GROWTH, TILE_OVERLAP = 160, 2.2, 0.35
"""The detector finds a face from a sixth of its view's width: in the smallest tile, 27 pixels."""
HOPELESS = -4
TILE_DOUBT = 1.2
"""Taken off the logits in tiles. In hundreds of tiles of scenery, few boxes reach it."""


@dataclass
class Found:
    centre: Array
    axis: Array
    rival: Array
    """The detector's logit for another face of similar size."""
    presence: Array
    """The landmark network's logit that it saw a face."""


@dataclass
class Located:
    found: Found
    crop: Crop
    landmarks: Array
    """(468, 3): x and y in the photo, and depth on the same scale."""
    presence: Array
    confirmed: Array
    """The detector's logit for a face at that place."""


def locate(photo: Array) -> Located:
    found, confirmed = find(photo)
    crop = surroundings(photo, found)
    centre, axis = found.centre[None, :], found.axis[None, :]
    points, presence = _mesh(crop.squares(centre, 1.5 * axis, MESH_SIDE))
    flat, depth = square(centre, axis, points[0, :, :2]), points[0, :, 2:] * ops.length(found.axis)
    return Located(found, crop, xp.concat([flat, depth], axis=1), presence[0], confirmed)


def find(photo: Array) -> tuple[Found, Array]:
    """Look for one upright face, and search every way up only if that finds no sure one."""
    crop, faces = _detect(photo, UPRIGHT_VIEW, 256, LevelCrop)
    first = _refit(crop, faces.centres, ops.length(faces.axes)[:, None] * ops.const([[1, 0]]))

    def fields(centres: Array, axes: Array, presence: Array) -> list[Array]:
        return [centres[0, :], axes[0, :], faces.rivals[0], presence[0]]

    def try_harder() -> list[Array]:
        start = (xp.reshape(x, (1, 2)) for x in (faces.centres, faces.axes))
        again = fields(*_refit_until_sure(Crop(**vars(crop)), *start))
        found = Found(*again)
        upright = found.axis[0] > 0.85 * ops.length(found.axis)
        good = (found.presence > SURE) | (upright & (found.presence > 2 * UNSURE))
        return ops.branch(good, lambda: again, lambda: _search(photo))

    found = Found(*ops.branch(first[2][0] > SURE, lambda: fields(*first), try_harder))
    near = ops.length(faces.centres[0, :] - found.centre) < 0.25 * ops.length(found.axis)
    agreed = near & (faces.logits[0] > 0)
    return found, ops.branch(agreed, lambda: [faces.logits[0]], lambda: [_confirm(photo, found)])[0]


def _confirm(photo: Array, found: Found) -> Array:
    """Ask the detector again. On half a face, the landmark network can take the lips for eyes."""
    reach = ops.length(found.axis)
    crop = Crop.rough(photo, found.centre, 2.08 * reach, 192)
    boxes = boxes_in(crop, found.centre[None, :], 1.6 * found.axis[None, :])[0, ...]
    there = (ops.length(boxes[:, :2] - found.centre) < 0.35 * reach) & (boxes[:, 4] > 1.3 * reach)
    return xp.max(xp.where(there, boxes[:, 5], -9.0))


def place(photo: Array, shape: np.ndarray) -> dict[str, Array]:
    """Less exact than `locate`, in a quarter of the time: where the mean `shape` is in the photo.

    `place` (3, 2) is the affine map that fits the inner landmarks, which a crop moves least.
    """
    inner = (abs(shape - [0.5, 0.525]) < 0.33).all(axis=1, keepdims=True)
    fit = ops.const(np.linalg.pinv(np.c_[shape, np.ones(len(shape))] * inner))

    def fitted(crop: Crop, centres: Array, axes: Array) -> list[Array]:
        points, presence = _mesh(crop.squares(centres, 1.5 * axes, MESH_SIDE))
        return [fit @ square(centres, axes, points[0, :, :2]), presence[0]]

    def searched() -> list[Array]:
        found = Found(*_search(photo))
        return fitted(surroundings(photo, found), found.centre[None, :], found.axis[None, :])

    def again() -> list[Array]:
        near = (faces.axes[0, 0] > 0.85 * width) & (level(first) > 0.85) & (first[1] > 1.5 * UNSURE)
        # A steep fit may be a poor one, of a face that lies on its side.
        return ops.branch(near, refitted, searched)

    def refitted() -> list[Array]:
        return fitted(turning, *_refit(turning, faces.centres, faces.axes)[:2])

    def level(found: list[Array]) -> Array:
        return found[0][0, 0] / ops.length(found[0][0, :])

    crop, faces = _detect(photo, UPRIGHT_VIEW, 256, LevelCrop)
    turning, width = Crop(**vars(crop)), ops.length(faces.axes[0, :])
    first = fitted(crop, faces.centres, width * ops.const([[1, 0]]))
    good = (faces.axes[0, 0] > 0.992 * width) & (level(first) > 0.992) & (first[1] > SURE)
    place, presence = ops.branch(good, lambda: first, again)
    return {"place": place, "presence": presence}


def surroundings(photo: Array, found: Found) -> Crop:
    return Crop.smooth(photo, found.centre, 1.6 * ops.length(found.axis), 340)


def _search(photo: Array) -> list[Array]:
    """The fields of `Found` for the candidate that the landmark network is surest of.

    The detector can miss a tight crop with covered eyes, so the whole frame is tried too.
    """
    crop, faces = _detect(photo, ALL_VIEWS, 512)
    centres = xp.concat([faces.centres, extent(photo) * ops.const([[0.5, 0.5]] * 2)])
    axes = xp.concat([faces.axes, xp.min(extent(photo)) * ops.const([[0.42, 0], [0.6, 0]])])
    rivals = xp.take(faces.rivals, xp.asarray([0, 1, 2, 3, 0, 0]))
    centres, axes = xp.reshape(centres, (6, 2)), xp.reshape(axes, (6, 2))
    centres, axes, presence = _refit_until_sure(crop, centres, axes)
    best: Array = xp.argmax(presence)
    found = [centres[best, :], axes[best, :], rivals[best], presence[best]]
    return ops.branch(presence[best] > UNSURE, lambda: found, lambda: _small_face(photo, found))


def _small_face(photo: Array, otherwise: list[Array]) -> list[Array]:
    """The fields of `Found` for an upright face that is too small to show in the large views."""

    def look(tile: Array) -> Array:
        crop = Crop.rough(photo, tile[:2], tile[2], 192)
        return boxes_in(crop, tile[None, :2], tile[2] * ops.const([[1, 0]]))

    face = main_faces(ops.scan(_tiles(extent(photo)), look) - ops.const([0] * 5 + [TILE_DOUBT]), 1)
    found = [face.centres[0, :], face.axes[0, :], face.rivals[0], otherwise[3]]
    return [xp.where(face.logits[0] > 0, a, b) for a, b in zip(found, otherwise, strict=True)]


def _tiles(size: Array) -> Array:
    """Overlapping squares of several sizes that each cover the photo, as rows of x, y and reach.

    A small photo was not reduced, so a face for the smallest squares would be too small to judge.
    """
    sides = ops.const(SMALLEST_TILE * TILE_GROWTH ** np.arange(6))[:, None]
    spare = xp.maximum(size - sides, 0.0)
    counts = xp.ceil(spare / ((1 - TILE_OVERLAP) * sides)) + 1
    smallest = xp.where(xp.max(size) < MAX_SIDE / 2, sides[1, 0], sides[0, 0])
    wanted = (sides[:, 0] >= smallest) & (sides[:, 0] <= xp.maximum(0.55 * xp.max(size), smallest))
    totals = counts[:, 0] * counts[:, 1] * ops.real(wanted)
    ends = ops.const(np.tri(6)) @ totals

    number = ops.real(xp.arange(ops.whole(xp.sum(totals))))[:, None]
    level = ops.real((number >= ends - totals) & (number < ends))
    number = number[:, 0] - level @ (ends - totals)
    counts, spare, reach = level @ counts, level @ spare, level @ sides / 2
    row = xp.floor((number + 0.5) / counts[:, 0])
    place = xp.stack([number - row * counts[:, 0], row], axis=1)
    return xp.concat([reach + spare * place / xp.maximum(counts - 1, 1.0), reach], axis=1)


def _detect(
    photo: Array, views: np.ndarray, side: int, kind: type[Crop] = Crop
) -> tuple[Crop, Candidates]:
    middle, reach = extent(photo) / 2, xp.max(extent(photo)) / 2
    crop = kind.rough(photo, middle, reach, side)
    squares = ops.const(views.reshape(-1, 4)) * reach
    return crop, main_faces(boxes_in(crop, middle + squares[:, :2], squares[:, 2:]), len(views))


def _refit_until_sure(crop: Crop, centres: Array, axes: Array) -> list[Array]:
    """A square that starts off the face can take another step to reach it, if it is near one."""
    count = centres.shape[0]
    return ops.repeat(
        2,
        lambda centres, axes, _: _refit(crop, centres, axes),
        lambda *state: (xp.max(state[2]) > SURE) | (xp.max(state[2]) < HOPELESS),
        centres,
        axes,
        ops.const(np.zeros(count)),
    )


def _refit(crop: Crop, centres: Array, axes: Array) -> tuple[Array, Array, Array]:
    """Move squares (n, 2) onto their landmarks, level with the eyes, and give their presences."""
    points, presence = _mesh(crop.squares(centres, 1.5 * axes, MESH_SIDE))
    points = square(centres[:, None, :], axes[:, None, :], points[..., :2])
    level = points[:, EYE_CORNERS[1], :] - points[:, EYE_CORNERS[0], :]
    level = level / (ops.length(level)[:, None] + 1e-6)
    basis = xp.stack([level, quarter_turn(level)], axis=1)
    upright = points @ basis.mT
    low, high = xp.min(upright, axis=1), xp.max(upright, axis=1)
    middles = ((low + high)[:, None, :] / 2 @ basis)[:, 0, :]
    return middles, level * xp.max(high - low, axis=1, keepdims=True) / 2, presence


def _mesh(crops: Array) -> tuple[Array, Array]:
    """Return landmarks (n, 468, 3) in halves of the face's size, and presences (n,)."""
    points, presence = ops.network("landmarks.onnx", crops / 255)
    points = xp.reshape(points, (-1, 468, 3)) * (3 / MESH_SIDE) - ops.const([1.5, 1.5, 0])
    return points, xp.reshape(presence, (-1,))
