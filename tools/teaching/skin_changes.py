"""Changes to the skin of an aligned face. Each is the log of the light that it adds, (3, ...).

All faces share one shape, so one person's rash is carried to another by a sum of arrays.
"""

from functools import cache

import numpy as np
from numpy.random import Generator
from PIL import Image

from rosacea.anatomy import template
from rosacea.datasets.synthetic import paint
from rosacea.photos.prints import blurred

SIDE = template.SIDE
DOWN = (np.indices((SIDE, SIDE), np.float32)[0] + 0.5) / SIDE
ACROSS = DOWN.T.copy() - 0.5
_LOG_LIGHT = np.log(((np.arange(256, dtype=np.float32) / 255 + 0.055) / 1.055) ** 2.4 + 0.004)


class Skin:
    """An aligned face as log light (3, SIDE, SIDE), with each pixel's weight as skin."""

    def __init__(self, pixels: np.ndarray) -> None:
        self.light = _LOG_LIGHT.take(pixels.transpose(2, 0, 1)[:3])
        self.weight = pixels[..., 3] / np.float32(255)

    def level(self, planes: np.ndarray) -> np.ndarray:
        """The mean of planes over this skin, shaped to be taken from them."""
        return (np.tensordot(planes, self.weight) / (self.weight.sum() + 1))[..., None, None]

    def veil(self) -> float:
        """The share of any redness that shows. Melanin lies above the blood, and hides some."""
        return float(np.interp(self.level(self.light[1]).item(), (-3.2, -1.4), (0.6, 1)))

    def blood(self) -> np.ndarray:
        """How much more blood each place has than the palest fifth. Pigment cancels."""
        red, green, blue = self.light
        redness = (red - 1.6 * green + 0.6 * blue) * self.weight
        near, far = (blurred(redness, s) / (blurred(self.weight, s) + 1e-3) for s in (0.7, 8))
        sure = self.weight[::4, ::4] >= self.weight[::4, ::4].max() / 2
        excess = far + self.weight * (near - far) - np.quantile(near[::4, ::4][sure], 0.2)
        return excess.clip(-0.2, 1.2) * np.minimum(3 * blurred(self.weight, 5), 1)


def moved(image: Image.Image, random: Generator, by: float) -> Image.Image:
    """Mirrored half of the time, and bent by about this share of its side."""
    bend = np.diag([random.choice([-1, 1]), 1]) + random.normal(0, 1.5 * by, (2, 2))
    shift = SIDE * (0.5 - bend.sum(axis=1) / 2 + random.normal(0, by, 2))
    matrix = np.c_[bend, shift].ravel().tolist()
    return image.transform(image.size, Image.Transform.AFFINE, matrix, Image.Resampling.NEAREST)


def grafted(own: Skin, donor: Skin, share: float) -> np.ndarray:
    """This share of the donor's skin takes the place of the face's own, in the face's colour."""
    change = donor.light - own.light
    reach = np.minimum(1.3 * blurred(donor.weight, 1.5), 1) * blurred(own.weight, 2) ** 0.5
    both = donor.weight * own.weight
    return share * reach * (change - (np.tensordot(change, both) / (both.sum() + 1))[:, None, None])


def embossed(donor: Skin) -> np.ndarray:
    """The donor's pores, wrinkles and watermark from red light, which hardly shows blood."""
    detail = (donor.light[0] - blurred(donor.light[0], 3)) * donor.weight
    return detail * _colour(1, 1.2, 1.3)


def transfused(own: Skin, donor: Skin, random: Generator) -> np.ndarray:
    """The donor's pattern of blood takes the place of some of the face's own."""
    given, taken = random.uniform(0.65, 1.15), random.uniform(0, 0.7)
    return _absorbed(given * donor.blood() - taken * own.blood(), random)


def flushed(random: Generator) -> np.ndarray:
    """Painted rosacea, from a smooth flush to a blotchy one with papules and vessels."""
    draw = random.uniform
    cheeks = _patch(draw(0.16, 0.28), draw(0.47, 0.59), draw(0.08, 0.17), draw(0.07, 0.15), random)
    flush = draw(0.55, 1) * cheeks * (1 + draw(-0.3, 0.3) * np.sign(ACROSS))
    for down, wide, tall, most in (
        (0.5, 0.08, 0.1, 1),
        (0.88, 0.12, 0.07, 0.7),
        (0.12, 0.16, 0.1, 0.6),
    ):
        flush += max(draw(most - 1, most), 0) * _patch(0, down, wide, tall, random)
    flush = np.minimum(flush, 1.1)
    mottle = sum(draw(0, 0.25) * waves(size, random) for size in (1.5, 3, 6))
    amount = flush * np.maximum(1 + mottle, 0)
    if random.random() < 0.4:
        amount += draw(0.5, 1.2) * dots(draw(0.001, 0.007) * flush, draw(0.9, 1.7), random)
    if random.random() < 0.3:
        amount += draw(0.2, 0.6) * flush * lines(3, random)
    return _absorbed(draw(0.22, 0.7) * amount, random)


def spotted(random: Generator) -> np.ndarray:
    """Painted acne: separate spots on skin that is not flushed, some of which have left a mark."""
    density = random.uniform(0.0005, 0.003) * np.exp(0.9 * waves(14, random))
    spots = sum(dots(density, random.uniform(*sizes), random) for sizes in ((0.9, 1.3), (1.4, 2.2)))
    amount = random.uniform(0.4, 0.9) * np.minimum(spots, 1.3)
    return _absorbed(amount, random) + random.uniform(0, 0.6) * _pigment(amount)


def aged(random: Generator) -> np.ndarray:
    """Freckles, dark patches or creases, which any face may have."""
    draw = random.uniform
    match random.integers(4):
        case 0:
            return _pigment(draw(0.1, 0.3) * (waves(6, random) - 0.5).clip(0, 1))
        case 1:
            return -draw(0.15, 0.45) * lines(6, random) * _colour(1, 1, 1)
    density = draw(0.002, 0.03) * (_patch(0.15, 0.48, 0.2, 0.12, random) + 0.1)
    return _pigment(draw(0.2, 0.6) * dots(density, draw(0.7, 1.3), random))


def _absorbed(blood: np.ndarray, random: Generator) -> np.ndarray:
    colours = _colour(random.uniform(0, 0.3), 1, random.uniform(0.55, 0.9))
    return -colours * (blood * _paintable())


def _pigment(amount: np.ndarray) -> np.ndarray:
    return _colour(-0.55, -0.8, -1) * amount


def _colour(*channels: float) -> np.ndarray:
    return np.array(channels, np.float32)[:, None, None]


def _patch(out: float, down: float, wide: float, tall: float, random: Generator) -> np.ndarray:
    distance = ((abs(ACROSS) - out) / wide) ** 2 + ((DOWN - down) / tall) ** 2
    return np.exp(-np.minimum(distance ** random.uniform(1, 1.7), 12))


def dots(density: np.ndarray, size: float, random: Generator) -> np.ndarray:
    """Gaussian dots of height 1."""
    places = random.random((SIDE, SIDE), np.float32) < density
    return 2 * np.pi * round(size, 1) ** 2 * blurred(places.astype(np.float32), round(size, 1))


def lines(size: float, random: Generator) -> np.ndarray:
    """Thin winding lines, here and there."""
    return (1 - abs(waves(size, random)) * size * 1.5).clip(0) * (waves(6, random) > 0.3)


def waves(size: float, random: Generator) -> np.ndarray:
    """Smooth noise with a spread of 1."""
    down, across = random.integers(5 * SIDE, size=2)
    return _sea(size)[down : down + SIDE, across : across + SIDE]


@cache
def _sea(size: float) -> np.ndarray:
    sea = blurred(np.random.default_rng(0).standard_normal((6 * SIDE,) * 2, np.float32), size)
    return sea / sea.std()


@cache
def _paintable() -> np.ndarray:
    return paint.whole_skin().astype(np.float32)
