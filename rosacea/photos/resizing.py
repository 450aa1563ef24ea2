"""Fits photos into squares."""

from collections.abc import Callable

import numpy as np
from PIL import Image, ImageOps

from rosacea.photos import decoding, opening


def squared(
    pixels: np.ndarray, size: int, align: Callable[[np.ndarray, int], np.ndarray] | None = None
) -> np.ndarray:
    """A photo as the pixel methods take it: aligned if asked, and stretched to a square."""
    if align:
        return align(pixels, size)
    if pixels.shape[:2] == (size, size):
        return pixels
    return np.asarray(Image.fromarray(pixels).resize((size, size), Image.Resampling.BILINEAR))


def thumbnail(source: decoding.Photo, size: int) -> np.ndarray:
    """A photo within a square of this size, or a grey square for a file that cannot be read."""
    try:
        image = Image.fromarray(decoding.decode(source, 2 * size))
    except opening.PhotoError:
        return np.full((size, size, 3), 128, np.uint8)
    image.thumbnail((size, size))
    return np.asarray(ImageOps.pad(image, (size, size), color="grey"))
