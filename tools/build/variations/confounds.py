"""Changes that should not move a score. The fit has seen none of them."""

from functools import partial

import numpy as np
from PIL import Image, ImageDraw, ImageFilter
from scipy.ndimage import gaussian_filter

from rosacea.anatomy import template
from rosacea.datasets.synthetic import changes, paint
from rosacea.photos import decoding, encoding
from rosacea.photos.colour import relight
from tools.build.variations import Variation, face_width, plain

SIDE = template.SIDE


def _eye_band(pixels: np.ndarray, landmarks: np.ndarray) -> np.ndarray:
    u, y = template.places(SIDE)
    return paint.onto(1.0 * ((abs(y - 0.33) < 0.075) & (u < 0.38)), landmarks, pixels.shape) > 0.5


def eye_bar(*colour: int) -> Variation:
    return lambda pixels, marks, _: np.where(
        _eye_band(pixels, marks), np.array(colour, np.uint8), pixels
    )


def blurred_eyes(pixels: np.ndarray, landmarks: np.ndarray, _: np.random.Generator) -> np.ndarray:
    blur = ImageFilter.GaussianBlur(face_width(landmarks) / 15)
    return np.where(_eye_band(pixels, landmarks), changes.filtered(blur)(pixels), pixels)


def watermark(pixels: np.ndarray, landmarks: np.ndarray, _: np.random.Generator) -> np.ndarray:
    image, width = Image.fromarray(pixels).convert("RGBA"), face_width(landmarks)
    layer = Image.new("RGBA", image.size)
    ImageDraw.Draw(layer).text(
        landmarks[5].tolist(),
        "©Watermark",
        (255, 255, 255, 70),
        anchor="mm",
        font_size=width / 6,
        stroke_width=max(round(width / 200), 1),
        stroke_fill=(0, 0, 0, 70),
    )
    return np.asarray(Image.alpha_composite(image, layer).convert("RGB"))


def aged(pixels: np.ndarray, landmarks: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Wrinkles as thin shadows, and age spots as pigment."""
    waves = gaussian_filter(random.normal(size=(SIDE, SIDE)), (3, 9))
    lines = 0.3 * np.exp(-((waves / waves.std() / 0.2) ** 2))
    spots = 8 * gaussian_filter(1.0 * (random.random((SIDE, SIDE)) < 0.002), 1.8)
    shade, pigment = (
        paint.onto(p * paint.whole_skin(), landmarks, pixels.shape) for p in (lines, spots)
    )
    return relight(pixels, np.exp(-shade - pigment * np.array([0.55, 0.8, 1.1], np.float32)))


def _small(pixels: np.ndarray, landmarks: np.ndarray, _: np.random.Generator) -> np.ndarray:
    scale = min(110 / face_width(landmarks), 1)
    size = (round(pixels.shape[1] * scale), round(pixels.shape[0] * scale))
    return np.asarray(Image.fromarray(pixels).resize(size, Image.Resampling.BOX))


def _soft(pixels: np.ndarray, landmarks: np.ndarray, _: np.random.Generator) -> np.ndarray:
    return changes.filtered(ImageFilter.BoxBlur(face_width(landmarks) / 130))(pixels)


def _messaged(pixels: np.ndarray, landmarks: np.ndarray, _: np.random.Generator) -> np.ndarray:
    return decoding.decode(encoding.encode(pixels, "WEBP", 30))


POOR_COPIES: dict[str, Variation] = {
    "a face 110 pixels wide": _small,
    "out of focus": _soft,
    "WebP at quality 30": _messaged,
    "JPEG at quality 30": plain(changes.compressed(30)),
}
CONFOUNDS: dict[str, Variation] = {
    "watermark": watermark,
    "black eye bar": eye_bar(0, 0, 0),
    "white eye bar": eye_bar(255, 255, 255),
    "red eye bar": eye_bar(220, 30, 30),
    "blurred eyes": blurred_eyes,
    "wrinkles and age spots": aged,
    "sharpened": plain(changes.filtered(ImageFilter.UnsharpMask(2, 120, 0))),
    "softened": plain(changes.filtered(ImageFilter.GaussianBlur(1))),
}
TURNS: dict[str, changes.Change] = {
    "mirrored": np.fliplr,
    "on its side": np.rot90,
    "upside down": partial(np.rot90, k=2),
}
