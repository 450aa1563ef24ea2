"""Changes that should not move a score, and obstacles that should get a photo refused."""

from functools import partial

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageOps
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
    "110 pixels wide, and that WebP": lambda *given: _messaged(_small(*given), *given[1:]),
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


CHEEKS, FOREHEAD = (50, 280), 151
MASK = [234, 116, 197, 345, 454, 361, 397, 378, 152, 149, 172, 132]
"""Landmarks, as MediaPipe numbers them."""


def _covered(*cheeks: int) -> Variation:
    """A plaster or a pad in the colour of the forehead, with a little grain and shading."""

    def cover(pixels: np.ndarray, landmarks: np.ndarray, random: np.random.Generator) -> np.ndarray:
        width, (x, y) = face_width(landmarks), landmarks[FOREHEAD].clip(4).astype(int)
        colour = np.median(pixels[y - 4 : y + 5, x - 4 : x + 5], axis=(0, 1)) * random.uniform(
            0.85, 1.05
        )
        mask = Image.new("L", pixels.shape[1::-1])
        for cheek in cheeks:
            reach = width * random.uniform([0.14, 0.16], [0.2, 0.24])
            ImageDraw.Draw(mask).ellipse(
                [*(landmarks[cheek] - reach), *(landmarks[cheek] + reach)], 255
            )
        alpha = np.asarray(mask.filter(ImageFilter.GaussianBlur(width / 150)))[..., None] / 255
        slope = (np.arange(len(pixels)) - landmarks[cheeks[0], 1])[:, None, None] / width
        pad = colour * (1 - random.uniform(0, 0.3) * slope) + random.normal(
            0, random.uniform(0, 2), alpha.shape
        )
        return np.clip(pixels + alpha * (pad - pixels), 0, 255).astype(np.uint8)

    return cover


def _masked(pixels: np.ndarray, landmarks: np.ndarray, random: np.random.Generator) -> np.ndarray:
    image = Image.fromarray(pixels)
    colour = random.choice([[150, 195, 225], [235, 235, 238], [120, 190, 180], [30, 30, 35]])
    ImageDraw.Draw(image).polygon(landmarks[MASK].ravel().tolist(), tuple(colour.tolist()))
    return np.asarray(image)


def _painted_green(pixels: np.ndarray, landmarks: np.ndarray, _: np.random.Generator) -> np.ndarray:
    green = pixels.mean(axis=2, keepdims=True) * [0.55, 1.1, 0.5]
    alpha = 0.85 * paint.onto(paint.whole_skin(), landmarks, pixels.shape)
    return np.clip(pixels + alpha * (green - pixels), 0, 255).astype(np.uint8)


def _two_lights(
    pixels: np.ndarray, landmarks: np.ndarray, random: np.random.Generator
) -> np.ndarray:
    """A warm lamp on one side, and daylight on the other."""
    across = (np.arange(pixels.shape[1]) - landmarks[1, 0]) / face_width(landmarks)
    warmth = np.tanh(across * random.choice([-4, 4]))[:, None] * random.uniform(0.25, 0.45)
    return relight(pixels, 0.85 * np.exp(warmth * [0.8, 0, -1.2]))


def _backlit(pixels: np.ndarray, landmarks: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """The face is nearly black, under the haze of a bright window."""
    face = paint.onto(np.ones((paint.SIDE, paint.SIDE)), landmarks, pixels.shape)
    dark = relight(pixels, random.uniform(0.03, 0.07)) + random.normal(14, 3, pixels.shape)
    return np.clip(face * dark + (1 - face) * 245, 0, 255).astype(np.uint8)


def _noisy(pixels: np.ndarray, landmarks: np.ndarray, _: np.random.Generator) -> np.ndarray:
    """As strong on the aligned face, whatever the photo's size."""
    return changes.noisy(22 * max(face_width(landmarks) / 150, 1))(pixels)


OBSTACLES: dict[str, Variation] = {
    "both cheeks covered in skin colour": _covered(*CHEEKS),
    "one cheek covered in skin colour": _covered(CHEEKS[0]),
    "a surgical mask": _masked,
    "green face paint": _painted_green,
    "posterised": plain(lambda pixels: np.asarray(ImageOps.posterize(Image.fromarray(pixels), 3))),
    "a warm lamp and daylight": _two_lights,
    "backlit": _backlit,
    "very noisy": _noisy,
}
