"""Small conversions of pixel arrays."""

import base64
import io
from collections.abc import Callable

import numpy as np
from PIL import Image, ImageOps

from rosacea import photo

TOWARD_ROSACEA, TOWARD_NORMAL = (150, 20, 110), (0, 105, 160)


def squared(
    pixels: np.ndarray, size: int, align: Callable[[np.ndarray, int], np.ndarray] | None = None
) -> np.ndarray:
    """A photo as the pixel methods take it: aligned if asked, and stretched to a square."""
    if align:
        return align(pixels, size)
    if pixels.shape[:2] == (size, size):
        return pixels
    return np.asarray(Image.fromarray(pixels).resize((size, size), Image.Resampling.BILINEAR))


def thumbnail(source: photo.Photo, size: int) -> np.ndarray:
    """A photo within a square of this size, or a grey square for a file that cannot be read."""
    try:
        image = Image.fromarray(photo.pixels(source, 2 * size))
    except photo.PhotoError:
        return np.full((size, size, 3), 128, np.uint8)
    image.thumbnail((size, size))
    return np.asarray(ImageOps.pad(image, (size, size), color="grey"))


def signed(values: np.ndarray) -> np.ndarray:
    """Draw a plane in magenta where it is positive, and in blue where it is negative."""
    scaled = np.clip(values / (np.quantile(abs(values), 0.99) + 1e-30), -1, 1)[..., None]
    ink = np.where(scaled > 0, TOWARD_ROSACEA, TOWARD_NORMAL)
    return (255 + abs(scaled) * (ink - 255)).astype(np.uint8)


def encoded(pixels: np.ndarray, kind: str = "JPEG", quality: int = 90) -> bytes:
    stream = io.BytesIO()
    Image.fromarray(pixels).save(stream, kind, quality=quality)
    return stream.getvalue()


def to_base64(pixels: np.ndarray) -> str:
    return base64.b64encode(encoded(pixels)).decode()


def from_base64(text: str) -> np.ndarray:
    return photo.pixels(base64.b64decode(text))


def data_uri(pixels: np.ndarray) -> str:
    """A picture that lives in the page itself, so that no URL on the server serves it."""
    return f"data:image/jpeg;base64,{to_base64(pixels)}"
