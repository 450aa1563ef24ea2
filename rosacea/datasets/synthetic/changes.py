"""Changes to a photo that should not change its verdict. Each maps uint8 pixels to uint8 pixels."""

from collections.abc import Callable

import numpy as np
from PIL import Image, ImageEnhance, ImageFilter

from rosacea.photos import decoding, encoding
from rosacea.photos.colour import relight

Change = Callable[[np.ndarray], np.ndarray]


def moved(zoom: float = 1, shift: float = 0, tilt: float = 0) -> Change:
    """Zoom and tilt (degrees) about the centre, and shift by a share of the width."""

    def change(pixels: np.ndarray) -> np.ndarray:
        image = Image.fromarray(pixels)
        cos, sin = np.cos(np.radians(tilt)) / zoom, np.sin(np.radians(tilt)) / zoom
        turn, centre = np.array([[cos, -sin], [sin, cos]]), np.array(image.size) / 2
        matrix = np.c_[turn, centre - turn @ (centre + np.array([shift * image.width, 0]))]
        fill = tuple(np.median(pixels[0], axis=0).astype(int).tolist())
        affine, smooth = Image.Transform.AFFINE, Image.Resampling.BICUBIC
        return np.asarray(
            image.transform(image.size, affine, matrix.ravel().tolist(), smooth, fillcolor=fill)
        )

    return change


def lit(*gain: float) -> Change:
    """Multiply the light, by one gain or by one for each of red, green and blue."""
    table = relight(np.arange(256, dtype=np.uint8)[:, None], np.array(gain) * np.ones(3))
    return lambda pixels: np.asarray(Image.fromarray(pixels).point(table.T.ravel().tolist()))


def saturated(factor: float) -> Change:
    return lambda pixels: np.asarray(ImageEnhance.Color(Image.fromarray(pixels)).enhance(factor))


def contrasted(factor: float) -> Change:
    return lambda pixels: np.asarray(ImageEnhance.Contrast(Image.fromarray(pixels)).enhance(factor))


def compressed(quality: int) -> Change:
    return lambda pixels: decoding.decode(encoding.encode(pixels, quality=quality))


def filtered(kernel: ImageFilter.Filter) -> Change:
    return lambda pixels: np.asarray(Image.fromarray(pixels).filter(kernel))


def noisy(deviation: float) -> Change:
    def change(pixels: np.ndarray) -> np.ndarray:
        noise = np.random.default_rng(0).standard_normal(pixels.shape, np.float32)
        return np.clip(pixels + deviation * noise + 0.5, 0, 255).astype(np.uint8)

    return change


CHANGES: dict[str, Change] = {
    "nearer": moved(zoom=1.2),
    "farther": moved(zoom=0.8),
    "shifted": moved(shift=0.07),
    "tilted 15°": moved(tilt=15),
    "warm light": lit(1.15, 1, 0.75),
    "pink light": lit(1.12, 0.9, 1.05),
    "dim": lit(0.45),
    "bright": lit(1.25),
    "25% more saturation": saturated(1.25),
    "25% more contrast": contrasted(1.25),
    "JPEG quality 60": compressed(60),
}
