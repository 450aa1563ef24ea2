"""A photo's print: 256 numbers by which its copies are known.

The face is aligned first, so borders, crops and turns drop out, and it is folded left to right,
so mirroring does too. Model files keep prints, so nothing here may change how one comes out.
"""

import base64
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from PIL import Image

from rosacea.core.paths import PRINTS
from rosacea.core.runtime import session
from rosacea.photos.decoding import Original

SIDE, LENGTH, GROUPS = 40, 256, 32
SAME_FACE, SAME_FRAME = 0.7, 0.9
"""Prints that correlate more than this show one person, or one picture without a face.

On the development photos strangers in one studio reach 0.64, and generated near-twins 0.69.
"""
SURE, UNSURE = 12, 4
"""The landmark network gives a whole face about 20, and anything else under 5."""
SIZES, SMALLEST_FACE = (384, 1280), 70
"""A photo is read at the second size if the first shows no face of this many pixels."""

Place = np.ndarray
"""(3, 2): takes (x, y, 1) in the unit square to a point of the photo, as shares of its sides."""
_opening = threading.Lock()


@dataclass(frozen=True, eq=False)
class Print:
    """Each pair is for the face, then for the whole picture without its border."""

    vectors: np.ndarray
    """(2, LENGTH), of length 1. The first is 0 where there is no face."""
    places: np.ndarray
    has_face: bool
    """Whether the face is sure enough for its print to stand for the photo."""

    def short(self) -> str:
        """What a model file keeps: in each group of eight numbers, which have the first one's sign.

        The signs themselves would give a blurred likeness. Without them no face can be drawn.
        """
        signs = self.vectors[0 if self.has_face else 1].reshape(8, GROUPS) > 0
        return base64.b64encode(np.packbits(signs == signs[0]).data).decode()


def of(photo: Original, basis: np.ndarray | None = None) -> Print:
    """Raises `PhotoError` for a file that cannot be decoded."""
    for size in SIZES:
        pixels = photo.within(size)
        grey = Image.fromarray(pixels).convert("L")
        left, top, right, bottom = _inside_border(np.asarray(grey))
        face, presence = _find_face(pixels, left, top, right, bottom)
        frame = np.array([[right - left, 0], [0, bottom - top], [left, top]])
        if photo.reduction(size) == 1 or (presence > UNSURE and np.hypot(*face[1]) > SMALLEST_FACE):
            break
    if presence > UNSURE and (height := np.hypot(*face[1])) < np.max(frame[:2]) / 3:
        middle = [0.5, 0.5, 1] @ face  # A small face is placed more exactly from nearby.
        face, presence = _find_face(
            pixels, *np.r_[middle - height, middle + height].clip(0).astype(int)
        )
    places = np.stack([face, frame]) / grey.size
    aligned = sampled(reduced(grey, places[0], 4 * SIDE), places[0], 2 * SIDE).reduce(2)
    whole = grey.resize((SIDE, SIDE), Image.Resampling.BOX, (left, top, right, bottom))
    vectors = _detail(np.array([aligned, whole], np.float32)) @ (
        _basis() if basis is None else basis
    )
    vectors[0] *= presence > UNSURE
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-3
    return Print(vectors.astype(np.float16), places, presence > SURE)


def among(prints: Sequence[Print], known: Sequence[str]) -> np.ndarray:
    """Whether each print matches any of these short ones."""
    if not (prints and known):
        return np.zeros(len(prints), bool)
    bits = np.unpackbits(np.frombuffer(b"".join(map(base64.b64decode, known)), np.uint8))
    signs = np.ascontiguousarray(bits.reshape(-1, 8, GROUPS).T * np.float32(2) - 1)
    best = []
    for start in range(0, len(prints), 16):
        vectors = np.array([each.vectors for each in prints[start : start + 16]], np.float32)
        groups = np.ascontiguousarray(vectors.reshape(-1, 8, GROUPS).transpose(2, 0, 1))
        agreement = sum(abs(ours @ theirs) for ours, theirs in zip(groups, signs, strict=True))
        # Against its own signs, a vector gives the sum of its sizes.
        best += [np.max(agreement, axis=1).reshape(-1, 2) / (abs(vectors).sum(axis=2) + 1e-3)]
    return np.asarray((np.concatenate(best) > (SAME_FACE, SAME_FRAME)).any(axis=1))


def sampled(image: Image.Image, place: Place, side: int) -> Image.Image:
    """The square at a place. Beyond a photo of floats is NaN, and beyond any other its edge."""
    matrix = place * image.size / [[side], [side], [1]]
    corners = np.array([[0, 0, 1], [0, 1, 1], [1, 0, 1], [1, 1, 1]]) @ place
    if image.mode != "F" and abs(corners - 0.5).max() > 0.5:
        matrix[2] += (margin := max(image.size) // 3)
        image = Image.fromarray(np.pad(np.asarray(image), margin, "edge"))
    affine, smooth = Image.Transform.AFFINE, Image.Resampling.BILINEAR
    outside = np.nan if image.mode == "F" else 0
    return image.transform(
        (side, side), affine, matrix.T.ravel().tolist(), smooth, fillcolor=outside
    )


def reduced(image: Image.Image, place: Place, side: int) -> Image.Image:
    """The photo, averaged down until the place is at most this many pixels across."""
    scale = min(side / (np.hypot(*(place[:2] * image.size).T).mean() + 1e-9), 1)
    size = [max(round(each * scale), 1) for each in image.size]
    return image.resize(size, Image.Resampling.BILINEAR, reducing_gap=2)


def blurred(square: np.ndarray, sigma: float) -> np.ndarray:
    """A Gaussian filter as two matrix products, which are several times quicker than SciPy's."""
    return (kernel := _kernel(square.shape[-1], sigma)) @ square @ kernel.T


@cache
def _kernel(side: int, sigma: float) -> np.ndarray:
    weights = np.exp(-((np.subtract(*np.indices((side, side))) / sigma) ** 2) / 2).round(6)
    return (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)


def _detail(squares: np.ndarray) -> np.ndarray:
    """Pictures without their shading, at one contrast, and folded."""
    light = np.log(squares + 10)
    detail = light - blurred(light, 2)
    detail /= np.sqrt(blurred(detail**2, 2) + 2e-4)
    return (detail + detail[..., ::-1])[..., : SIDE // 2].reshape(len(squares), -1)


def _inside_border(grey: np.ndarray) -> tuple[int, int, int, int]:
    """Left, top, right and bottom of what is left when plain rows and columns are taken off."""
    columns, rows = (np.flatnonzero(np.ptp(grey, axis=axis) > 24) for axis in (0, 1))
    if not (len(columns) and len(rows)):
        return 0, 0, grey.shape[1], len(grey)
    return int(columns[0]), int(rows[0]), int(columns[-1]) + 1, int(rows[-1]) + 1


def _find_face(
    pixels: np.ndarray, left: int, top: int, right: int, bottom: int
) -> tuple[Place, float]:
    """The place, in pixels, of the face in a part of the photo, and how sure it is."""
    if min((part := pixels[top:bottom, left:right]).shape[:2]) < SIDE:
        return np.eye(3, 2), 0
    with _opening:
        finder = _finder()
    place, presence = finder.run(None, {"photo": np.ascontiguousarray(part)})
    return place + np.array([[0, 0], [0, 0], [left, top]]), float(presence)


def free_memory() -> None:
    """The graph that finds faces holds 100 MB, which training may need."""
    _finder.cache_clear()


@cache
def _finder() -> Any:
    return session((PRINTS / "finder.onnx").read_bytes())


@cache
def _basis() -> np.ndarray:
    return np.load(PRINTS / "basis.npy").astype(np.float32)
