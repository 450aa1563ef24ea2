"""Paints on the skin of a photo, guided by its landmarks."""

from functools import cache, lru_cache
from typing import Any

import numpy as np
from PIL import Image
from scipy.interpolate import LinearNDInterpolator
from scipy.ndimage import binary_dilation, gaussian_filter, map_coordinates

from rosacea.anatomy import template
from rosacea.photos.colour import relight

SIDE = template.SIDE
BLOOD = np.array([0.2, 1.0, 0.7], np.float32)
"""How blood absorbs red, green and blue light, relative to green. A model, not a measurement."""


def onto(pattern: np.ndarray, landmarks: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """Carry a pattern (SIDE, SIDE) on the mean face to a photo of this shape."""
    low, size, places = _places(tuple(map(tuple, landmarks)))
    patch = map_coordinates(pattern.astype(np.float32), [places[..., 1], places[..., 0]], order=1)
    layer = Image.new("F", (shape[1], shape[0]))
    layer.paste(
        Image.fromarray(patch).resize(size.tolist(), Image.Resampling.BILINEAR), low.tolist()
    )
    return np.asarray(layer)[..., None]


@lru_cache(maxsize=1)
def _places(points: tuple[Any, ...]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The corner and size of these landmarks' box, and a grid over it on the mean face."""
    landmarks = np.array(points)
    low = np.floor(landmarks.min(axis=0)).astype(int)
    size = np.ceil(landmarks.max(axis=0)).astype(int) - low
    grid = low + (np.indices((SIDE, SIDE)).T + 0.5) * size / SIDE
    mean_face = LinearNDInterpolator(landmarks, template.points() * SIDE - 0.5, fill_value=-9)
    return low, size, mean_face(grid)


@cache
def whole_skin() -> np.ndarray:
    """The face without its eyes, with soft edges."""
    eyes = binary_dilation(template.eyes(SIDE), iterations=2)
    return gaussian_filter(1.0 * (template.outline(SIDE) & ~eyes), 1)


def rosacea_pattern(seed: int) -> np.ndarray:
    """Blotchy redness on the cheeks and nose, often on the chin and forehead, with a few spots."""
    random = np.random.default_rng(seed)
    draw = random.uniform

    def patch(out: float, down: float, wide: float, tall: float) -> np.ndarray:
        return np.exp(-template.ellipse(SIDE, out, down, wide, tall))

    flush = draw(0.7, 1) * patch(
        draw(0.17, 0.24), draw(0.48, 0.55), draw(0.1, 0.14), draw(0.08, 0.12)
    )
    flush += draw(0.4, 1) * patch(0, 0.5, 0.08, 0.1)
    flush += draw(0, 0.7) * patch(0, 0.88, 0.12, 0.07) + draw(0, 0.6) * patch(0, 0.12, 0.16, 0.1)
    noises = [gaussian_filter(random.normal(size=flush.shape), sigma) for sigma in (1.5, 4)]
    blotches = sum(noise / noise.std() for noise in noises) / 4
    spots = 7 * gaussian_filter(1.0 * (random.random(flush.shape) < 0.003 * flush), 1.2)
    return (flush * np.maximum(1 + blotches, 0) + spots) * whole_skin()


def acne_pattern(seed: int) -> np.ndarray:
    """Separate spots of two sizes, wherever they fall."""
    random, spots = np.random.default_rng(seed), np.zeros((SIDE, SIDE))
    for size in (1.1, 1.8):
        places = random.random(spots.shape) < 0.002
        spots += 2 * np.pi * size**2 * gaussian_filter(1.0 * places, size)
    return np.minimum(spots, 1.3) * whole_skin()


def redden(pixels: np.ndarray, amount: np.ndarray) -> np.ndarray:
    """Add blood under the skin. It absorbs the same share of light on every skin tone."""
    reddened, where = pixels.copy(), amount[..., 0] != 0
    reddened[where] = relight(pixels[where], np.exp(-amount[where] * BLOOD))
    return reddened


def with_rosacea(
    pixels: np.ndarray, landmarks: np.ndarray, strength: float, seed: int
) -> np.ndarray:
    """A strength of 0.3 is faint, 0.6 is plain to see, and 1 is strong."""
    return redden(pixels, onto(strength * rosacea_pattern(seed), landmarks, pixels.shape))


def painted_over(pixels: np.ndarray, landmarks: np.ndarray) -> np.ndarray:
    """Cover the cheeks, nose, forehead and chin in one plain skin colour."""
    cover = gaussian_filter(1.0 * binary_dilation(template.skin(SIDE), iterations=6), 1)
    alpha = onto(cover, landmarks, pixels.shape)
    brightness = (pixels * alpha).sum() / (3 * alpha.sum() + 1e-9)
    colour = np.minimum(brightness * np.array([1.2, 0.96, 0.84]), 245)
    return (pixels + alpha * (colour - pixels) + 0.5).astype(np.uint8)
