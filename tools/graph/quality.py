"""Whether a face can be judged, and whether a larger original is worth a second look."""

import ndonnx as xp
import numpy as np
from scipy.spatial import KDTree

from rosacea.anatomy import template
from rosacea.core.results import Reason
from tools.graph import ops
from tools.graph.locate import Located
from tools.graph.ops import Array
from tools.graph.skin import NOT_BLACK, SIDE, Skin, blur, mean

CHEEK_EDGES, BROW_TO_CHIN = (234, 454), (10, 152)
UPPER_LIDS, AROUND_EYES = (159, 386), (151, 50, 280, 5)
"""Landmarks, as MediaPipe numbers them."""

# Each limit was set by eye on the development photos, between those that can be judged and those
# that cannot. The units are those of `measures`.
LEAST_PRESENCE, SURE_PRESENCE = 1, 4
LEAST_CONFIRMED, MOST_RIVAL = -1.15, 0.3
LEAST_WIDTH = 92
LEAST_IN_FRAME, LEAST_EYES = 0.75, 0.03
MOST_SEAM = 0.7
MOST_YAW_DEGREES, MOST_PITCH_DEGREES = 32, 36
LEAST_BRIGHTNESS, LEAST_HIGHLIGHT = 0.17, 0.4
MOST_RED_CLIPPED, MOST_GREEN_CLIPPED = 0.98, 0.15
LEAST_VISIBLE = 0.45
LEAST_COLOUR = 0.019
LEAST_SHARPNESS = 0.4
# These, and `LEAST_HIGHLIGHT`, each refuse up to 1 in 100 ordinary development faces.
LEAST_CHEEK_DETAIL = 0.16
MOST_NOISE = 0.12
MOST_MIXED_LIGHT = 0.53
LEAST_RED_OVER_GREEN, MOST_YELLOWNESS, MOST_BANDING = 0.05, 0.75, 0.3
# Past these a face may be flagged, and is not cleared. Few ordinary development faces pass them.
MOST_EVEN_REDNESS, MORE_IF_DIM, DIM = 0.38, 0.35, (0.6, 0.35)
"""A ratio of colours is less sure on skin that gives little light."""
LEAST_WIDTH_TO_CLEAR = 105


def measures(located: Located, size: Array, skin: Skin) -> dict[str, Array]:
    """Measure the face in a photo of this (width, height)."""
    points = located.landmarks
    across, down = (points[b, :] - points[a, :] for a, b in (CHEEK_EDGES, BROW_TO_CHIN))
    centre = ops.stored(template.centre())
    return {
        "presence": located.presence,
        "confirmed": located.confirmed,
        "rival": located.found.rival,
        "width": ops.length(across),
        "yaw": xp.abs(across[2]) / ops.length(across),
        "pitch": xp.abs(down[2]) / ops.length(down),
        "in_frame": _in_frame(points[:, :2], size),
        "eyes": _eyes_in_frame(points[:, :2], size) / ops.length(down),
        "seam": _seam(located),
        "brightness": mean(xp.max(skin.srgb, axis=0), skin.weight),
        "red_clipped": mean(ops.ramp(skin.srgb[0, ...], 0.97, 0.99), centre),
        "green_clipped": mean(ops.ramp(skin.srgb[1, ...], 0.92, 0.97), centre),
        "visible": _visible(skin),
        "sharpness": _sharpness(skin),
        "colour": _colour(skin),
    }


def reason(face: dict[str, Array]) -> Array:
    """The first fault that the measures show. A cause comes before what follows from it."""
    return _first(
        (Reason.NO_FACE, ~(face["presence"] > LEAST_PRESENCE)),
        (Reason.SEVERAL_FACES, face["rival"] > MOST_RIVAL),
        (Reason.SEVERAL_FACES, face["seam"] > MOST_SEAM),
        (Reason.FACE_TOO_SMALL, face["width"] < LEAST_WIDTH),
        (Reason.PARTIAL_FACE, face["in_frame"] < LEAST_IN_FRAME),
        (Reason.PARTIAL_FACE, face["eyes"] < LEAST_EYES),
        (Reason.TURNED_AWAY, face["yaw"] > _sine(MOST_YAW_DEGREES)),
        (Reason.TURNED_AWAY, face["pitch"] > _sine(MOST_PITCH_DEGREES)),
        (Reason.TOO_DARK, face["brightness"] < LEAST_BRIGHTNESS),
        (Reason.TOO_DARK, face["highlight"] < LEAST_HIGHLIGHT),
        (Reason.OVEREXPOSED, face["red_clipped"] > MOST_RED_CLIPPED),
        (Reason.OVEREXPOSED, face["green_clipped"] > MOST_GREEN_CLIPPED),
        (Reason.SKIN_COVERED, face["visible"] < LEAST_VISIBLE),
        (Reason.NO_COLOUR, face["colour"] < LEAST_COLOUR),
        (Reason.NOT_SKIN, face["red_over_green"] < LEAST_RED_OVER_GREEN),
        (Reason.NOT_SKIN, face["yellowness"] > MOST_YELLOWNESS),
        (Reason.SKIN_COVERED, face["cheek_detail"] < LEAST_CHEEK_DETAIL),
        (Reason.NOT_SKIN, face["banding"] > MOST_BANDING),
        (Reason.MIXED_LIGHT, face["mixed_light"] > MOST_MIXED_LIGHT),
        (Reason.NOISY, face["noise"] > MOST_NOISE),
        (Reason.BLURRED, face["sharpness"] < LEAST_SHARPNESS),
        (Reason.LANDMARKS_UNSURE, face["confirmed"] < LEAST_CONFIRMED),
        (Reason.LANDMARKS_UNSURE, face["presence"] < SURE_PRESENCE),
    )


def doubt(face: dict[str, Array]) -> Array:
    """Why a face that can be flagged must not be cleared."""
    most = MOST_EVEN_REDNESS + MORE_IF_DIM * ops.ramp(face["brightness"], *DIM)
    return _first(
        (Reason.EVEN_REDNESS, face["even_redness"] > most),
        (Reason.LITTLE_DETAIL, face["width"] < LEAST_WIDTH_TO_CLEAR),
    )


def _first(*faults: tuple[Reason, Array]) -> Array:
    codes, found = zip(*faults, (Reason.NONE, xp.asarray(True)), strict=True)
    return xp.asarray([*map(int, codes)])[xp.argmax(ops.real(xp.stack(found)))]


def _sine(degrees: float) -> float:
    return float(np.sin(np.radians(degrees)))


def _in_frame(points: Array, size: Array) -> Array:
    """The share of the skin whose nearest landmark lies in the photo."""
    nearest = KDTree(template.points() * SIDE).query(np.argwhere(template.skin())[:, ::-1] + 0.5)[1]
    shares = np.bincount(nearest, minlength=468) / len(nearest)
    inside = xp.min(xp.minimum(points, size - points), axis=1) > 0
    return xp.sum(ops.real(inside) * ops.const(shares))


def _eyes_in_frame(points: Array, size: Array) -> Array:
    """How far the better upper eyelid lies inside the photo."""
    lids = xp.take(points, xp.asarray(UPPER_LIDS), axis=0)
    return xp.max(xp.min(xp.minimum(lids, size - lids), axis=1))


def _seam(located: Located) -> Array:
    """The longest straight edge through the face, as a share of the face and its surroundings.

    The pictures of a collage meet along a row or a column. A bar over the eyes does not count.
    At the face's rim an edge is only a frame, unless the detector half sees another face.
    """
    crop, longest = located.crop, []
    points = (located.landmarks[:, :2] - crop.corner) / crop.size
    bar = xp.take(points, xp.asarray(AROUND_EYES), axis=0)
    level = xp.abs(located.found.axis) / ops.length(located.found.axis)
    reach = 0.38 + 0.11 * ops.real(located.found.rival > -1)
    for axis in (0, 1):
        length, width = (ops.real(crop.planes.dynamic_shape[n]) for n in (2 + axis, 3 - axis))
        lines = ops.whole(ops.const((np.arange(32) + 0.5) / 32) * length)
        colours = xp.take(crop.planes[0, ...], lines, axis=1 + axis)
        colours = colours.mT if axis else colours
        steps = xp.sum(xp.abs(colours[..., 2:] - colours[..., :-2]), axis=0)
        steps = xp.concat([steps, ops.const(np.zeros((32, 7)))], axis=1)  # A crop may be tiny.
        beside = xp.minimum(steps[:, :-6], steps[:, 6:])
        edges = xp.mean(ops.ramp(steps[:, 3:-3] / (beside + 10), 1.5, 3), axis=0)
        places = (ops.real(xp.arange(edges.dynamic_shape[0])) + 4.5) / width
        face, eyes = (
            (places - xp.min(each[:, axis])) / (xp.max(each[:, axis]) - xp.min(each[:, axis]))
            for each in (points, bar)
        )
        counts = (xp.abs(face - 0.5) < reach) & ((xp.abs(eyes - 0.5) > 0.5) | (level[axis] > 0.7))
        longest.append(xp.max(edges * ops.real(counts)))
    return xp.maximum(*longest)


def _visible(skin: Skin) -> Array:
    """The share of cheek and nose that shows, on the better side."""
    left = template.centre() & (np.arange(SIDE) < SIDE // 2)
    sides = np.stack([left, left[:, ::-1]])
    return xp.max(xp.sum(skin.weight * ops.stored(sides), axis=(1, 2))) / float(left.sum())


def _sharpness(skin: Skin) -> Array:
    """Fine over coarse detail around the nose and mouth, which every face has."""
    zone = ops.stored(template.ellipse(SIDE, 0, 0.65, 0.24, 0.19) < 1)
    grey = xp.mean(skin.srgb, axis=0)
    soft = blur(grey, 1)
    fine, coarse = grey - soft, soft - blur(grey, 2.5)
    return xp.sqrt(mean(fine * fine, zone) / (mean(coarse * coarse, zone) + 1e-9))


def _colour(skin: Skin) -> Array:
    """How much colour varies in ways that brightness does not explain.

    In a grey, sepia or tinted photo, each brightness has one colour. On a face, lips differ.
    """
    zone = ops.stored(template.ellipse(SIDE, 0, 0.62, 0.3, 0.22) < 1)
    zone = zone * ops.ramp(xp.max(skin.srgb, axis=0), *NOT_BLACK)
    grey = xp.mean(skin.srgb, axis=0)
    chroma = skin.srgb[:2, ...] - skin.srgb[1:, ...]

    # Take away the best quartic in brightness, one orthogonal term at a time.
    terms = [grey * 0 + 1]
    for _ in range(4):
        term = terms[-1] * grey
        for earlier in terms:
            term = term - earlier * mean(term * earlier, zone)
        terms.append(term / xp.sqrt(mean(term * term, zone) + 1e-12))
    for term in terms:
        chroma = chroma - term * mean(chroma * term, zone)[:, None, None]
    left = blur(chroma * zone, 1.5)
    return xp.sqrt(xp.sum(mean(left * left, zone))) / (mean(grey, zone) + 0.01)


ENOUGH_HEIGHT = 170
"""A face this tall nearly fills the aligned face, so more pixels would add little."""
MARGIN = 1.1
"""The part reaches this many face heights from the face's middle."""
SEARCH_REDUCTION = 4
"""Reduced this much, a face of 110 pixels is still found (`locate.SMALLEST_TILE`)."""


def closer_look(landmarks: Array, size: Array, fault: Array) -> Array:
    """Return left, top, right and bottom as shares of the photo, then `zoom` and `least`.

    A caller that reduced the original by r runs the graph again on that part, reduced by
    max(r / zoom, least), if that is less than r. Both are powers of two.
    """
    low, high = xp.min(landmarks, axis=0), xp.max(landmarks, axis=0)
    middle, height = (low + high) / 2, xp.max(high - low)
    part = xp.concat([(middle + side * MARGIN * height) / size for side in (-1, 1)])
    powers = ops.const([1, 2, 4, 8, 16])
    zoom = 1 + xp.sum(xp.where(height * powers < ENOUGH_HEIGHT, powers, 0.0))
    zoom = xp.where(fault == int(Reason.SEVERAL_FACES), ops.const(1), zoom)
    face = xp.concat([ops.ramp(part, 0, 1), xp.stack([zoom, ops.const(1)])])
    search = ops.const([0, 0, 1, 1, 1024, SEARCH_REDUCTION])
    return xp.where(fault == int(Reason.NO_FACE), search, face)
