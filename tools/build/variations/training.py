"""The changes that the fit sees: as further training photos, and as variation to discount."""

import string

import numpy as np
from PIL import Image, ImageDraw, ImageFilter
from scipy.ndimage import gaussian_filter

from rosacea.anatomy import template
from rosacea.datasets.synthetic import changes, paint
from rosacea.photos.colour import relight
from tools.build.variations import Variation, face_width, plain


def degraded(pixels: np.ndarray, landmarks: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """As a poor everyday photo: small, soft, noisy, unevenly lit and compressed."""
    draw = random.uniform
    scale = min(draw(100, 190) / face_width(landmarks), 1)
    size = (round(pixels.shape[1] * scale), round(pixels.shape[0] * scale))
    image = Image.fromarray(pixels).resize(size).filter(ImageFilter.GaussianBlur(draw(0, 1)))

    y, x = np.indices(size[::-1], np.float32) / scale
    offsets = np.stack([x, y], -1) - landmarks.mean(axis=0)
    along = np.clip(offsets @ random.normal(size=2) / face_width(landmarks), -1, 1)[..., None]
    pixels = relight(np.asarray(image), np.exp(draw(-0.7, 0) + along * random.normal(0.3, 0.06, 3)))
    pixels = changes.contrasted(draw(0.85, 1.15))(changes.saturated(draw(0.8, 1.2))(pixels))
    pixels = np.clip(pixels + random.normal(0.5, draw(0, 4), pixels.shape), 0, 255).astype(np.uint8)
    return changes.compressed(int(draw(45, 85)))(pixels)


def reddened(pixels: np.ndarray, landmarks: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """From mild to strong, and from blotchy to a smooth flush."""
    pattern = paint.rosacea_pattern(int(random.integers(2**31)))
    pattern = gaussian_filter(pattern, random.choice([0, 0, 2, 6])) * random.uniform(0.4, 0.8)
    return paint.redden(pixels, paint.onto(pattern, landmarks, pixels.shape))


def spotted(pixels: np.ndarray, landmarks: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Like acne: separate red spots, wherever they fall."""
    density = random.uniform(0.002, 0.008) * np.exp(0.8 * _waves(random, 14))
    spots = sum(_dots(random, density / 2, sigma) for sigma in (1.1, 1.9))
    amount = random.uniform(0.5, 0.9) * np.minimum(spots, 1.3) * paint.whole_skin()
    return paint.redden(pixels, paint.onto(amount, landmarks, pixels.shape))


def _creased(pixels: np.ndarray, landmarks: np.ndarray, random: np.random.Generator) -> np.ndarray:
    lines = Image.new("F", (template.SIDE,) * 2)
    for start in random.uniform(0, template.SIDE, (120, 2)):
        path = start + np.cumsum(random.normal(0, 5, 2) + random.normal(0, 2, (5, 2)), axis=0)
        ImageDraw.Draw(lines).line(path.ravel().tolist(), random.uniform(0.2, 0.7))
    shadow = gaussian_filter(np.asarray(lines), 0.7) * paint.whole_skin()
    return relight(pixels, np.exp(-paint.onto(shadow, landmarks, pixels.shape)))


def _dots(random: np.random.Generator, density: np.ndarray | float, sigma: float) -> np.ndarray:
    """Gaussian dots of height 1 on the mean face."""
    places = random.random((template.SIDE,) * 2) < density
    return 2 * np.pi * sigma**2 * gaussian_filter(1.0 * places, sigma)


def _waves(random: np.random.Generator, sigma: float) -> np.ndarray:
    waves = gaussian_filter(random.normal(size=(template.SIDE,) * 2), sigma)
    return waves / waves.std()


def _lettered(pixels: np.ndarray, landmarks: np.ndarray, random: np.random.Generator) -> np.ndarray:
    image, width = Image.fromarray(pixels), face_width(landmarks)
    place = landmarks[5] + random.normal(0, 0.06, 2) * width
    text = "".join(random.choice(list(string.ascii_letters), 12))
    size, opacity = width / random.uniform(5, 9), int(random.uniform(50, 110))
    relief = max(size / 25, 1)
    for shift, grey in ((relief, 0), (-relief * random.integers(2), 0), (0, 255)):
        ImageDraw.Draw(image, "RGBA").text(
            (place + shift).tolist(), text, (grey, grey, grey, opacity), anchor="mm", font_size=size
        )
    return np.asarray(image)


def _eyes_boxed(
    pixels: np.ndarray, landmarks: np.ndarray, random: np.random.Generator
) -> np.ndarray:
    image, eyes = Image.fromarray(pixels), landmarks[[33, 263]]
    reach = face_width(landmarks) * random.uniform([0.02, 0.06], [0.2, 0.17])
    box = [*(eyes.min(axis=0) - reach), *(eyes.max(axis=0) + reach)]
    ImageDraw.Draw(image).rectangle(box, (int(random.choice([0, 0, 200, 255])),) * 3)
    return np.asarray(image)


def _lit_unevenly(shadow: np.ndarray) -> Variation:
    """`shadow` is the log of the light that each place on the mean face loses."""
    return lambda pixels, landmarks, _: relight(
        pixels, np.exp(-paint.onto(shadow, landmarks, pixels.shape))
    )


def _second_lamp(
    pixels: np.ndarray, landmarks: np.ndarray, random: np.random.Generator
) -> np.ndarray:
    across = np.clip((np.arange(pixels.shape[1]) - landmarks[1, 0]) / face_width(landmarks), -1, 1)
    return relight(pixels, np.exp(across[:, None] * random.normal(0, 0.5) * [1, 0, -1]))


def cameras() -> dict[str, Variation]:
    """What should not matter about a photo."""
    side = template.SIDE
    down, across = np.indices((side, side)) / side
    return {
        "saturation up": plain(changes.saturated(1.25)),
        "saturation down": plain(changes.saturated(0.75)),
        "contrast up": plain(changes.contrasted(1.25)),
        "warm lamp": plain(changes.lit(1.2, 1, 0.7)),
        "overexposure": plain(changes.lit(1.5)),
        "sensor noise": plain(changes.noisy(5)),
        "sharpening": plain(changes.filtered(ImageFilter.UnsharpMask(1.5, 150, 2))),
        "flash": _lit_unevenly(0.8 * template.ellipse(side, 0, 0.5, 0.4, 0.6) - 0.25),
        "light from above": _lit_unevenly(1.2 * (down - 0.3)),
        "light from one side": _lit_unevenly(2.5 * np.maximum(across - 0.3, 0)),
        "a second lamp": _second_lamp,
    }


MARKS: dict[str, Variation] = {
    "lettering": _lettered,
    "eyes boxed": _eyes_boxed,
    "creases": _creased,
    "crispness": lambda pixels, landmarks, _: changes.filtered(
        ImageFilter.UnsharpMask(face_width(landmarks) / 150, 100, 0)
    )(pixels),
}
"""What the rosacea photos have more of than the others, and must not be taken for rosacea."""
