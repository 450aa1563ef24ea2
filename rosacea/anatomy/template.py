"""The mean face shape, and the places on it.

Places are in the unit square, with y running down from the top of the forehead to the chin.
"""

import json
from functools import cache

import numpy as np
from PIL import Image, ImageDraw

from rosacea.core.paths import MODELS

SIDE = 192
"""The aligned face's size in pixels."""
SKIN_SIDE = SIDE // 2
"""Skin is measured at half that, which a face of the smallest accepted width still fills."""
REGIONS = ("forehead", "nose", "cheeks", "sides", "mouth", "chin")

# Landmarks down one side of the face, and around one eye.
_OUTLINE = [10, 109, 67, 103, 54, 21, 162, 127, 234, 93, 132, 58, 172, 136, 150, 149, 176, 148, 152]
_EYE = [33, 246, 161, 160, 159, 158, 157, 173, 154, 153, 145, 144, 163, 7]


@cache
def _shape() -> dict[str, list]:
    return json.loads((MODELS / "shape.json").read_text(encoding="utf-8"))


def points() -> np.ndarray:
    """The mean landmarks, (468, 2)."""
    return np.array(_shape()["points"])


def places(side: int) -> tuple[np.ndarray, np.ndarray]:
    """Each pixel's distance from the midline, and its y."""
    y, x = (np.indices((side, side)) + 0.5) / side
    return abs(x - 0.5), y


def triangles() -> tuple[np.ndarray, np.ndarray]:
    """The landmarks (t, 3) of each triangle, and the triangle of each pixel, or -1."""
    from scipy.spatial import Delaunay

    mesh = Delaunay(points())
    pixels = (np.indices((SIDE, SIDE)).T + 0.5) / SIDE
    return mesh.simplices.astype(np.int64), mesh.find_simplex(pixels)


def ellipse(side: int, out: float, down: float, wide: float, tall: float) -> np.ndarray:
    """The squared distance from a mirrored pair of centres, in radii."""
    u, y = places(side)
    return ((u - out) / wide) ** 2 + ((y - down) / tall) ** 2


def outline(side: int) -> np.ndarray:
    return _polygon(side, _OUTLINE)


def eyes(side: int) -> np.ndarray:
    return _polygon(side, _EYE)


@cache
def skin(side: int = SKIN_SIDE) -> np.ndarray:
    """Where skin is measured. The whole band of the eyes is left out, so covering it is free."""
    from scipy.ndimage import binary_erosion

    u, y = places(side)
    eye_band = ((y > 0.225) & (y < 0.41)) | ((y > 0.16) & (y < 0.3) & (u > 0.06))
    lips = ellipse(side, 0, 0.735, 0.205, 0.085) < 1
    nostrils = ellipse(side, 0, 0.585, 0.125, 0.032) < 1
    return binary_erosion(outline(side), iterations=side // 24) & ~(eye_band | lips | nostrils)


def centre(side: int = SKIN_SIDE) -> np.ndarray:
    """The cheeks and nose: the skin that neither a fringe nor a beard hides."""
    return skin(side) & (ellipse(side, 0, 0.5, 0.32, 0.12) < 1)


@cache
def regions(side: int = SKIN_SIDE) -> np.ndarray:
    """Each pixel's index into `REGIONS`, or -1 where no skin is measured."""
    u, y = places(side)
    zones = {
        "forehead": y < 0.3,
        "nose": (y < 0.6) & (u < 0.075 + 0.3 * (y - 0.41)),
        "cheeks": ellipse(side, 0.2, 0.5, 0.125, 0.17) < 1,
        "chin": (y > 0.79) & (u < 0.17),
        "mouth": (u < 0.23) & (y > 0.55) & (y <= 0.79),
    }
    region = np.select(
        list(zones.values()), list(map(REGIONS.index, zones)), REGIONS.index("sides")
    )
    return np.where(skin(side), region, -1)


def _polygon(side: int, landmarks: list[int]) -> np.ndarray:
    """Fill a polygon of landmarks and its mirror image."""
    image = Image.new("L", (4 * side, 4 * side))
    ImageDraw.Draw(image).polygon((points()[landmarks] * 4 * side).ravel().tolist(), fill=255)
    share = np.asarray(image.reduce(4))
    return share.astype(int) + share[:, ::-1] > 200
