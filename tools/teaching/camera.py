"""What every class gets alike: light, a lens, compression, and the marks of a clinic's photo."""

import io
import string

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageEnhance, ImageFilter

from tools.graph import picture
from tools.teaching.skin_changes import ACROSS, DOWN, SIDE, Skin, moved, waves


def as_it_is(pixels: np.ndarray) -> np.ndarray:
    """The network's input for an aligned face whose last channel is its weight as skin."""
    *colours, weight = planes = np.ascontiguousarray(pixels.transpose(2, 0, 1), np.float32)
    return picture.of(planes[:3], np.tensordot(colours, weight) / (weight.sum() + 1))


def photographed(skin: Skin, width: float, random: Generator) -> np.ndarray:
    """The network's input for another photo of this skin, which was this many pixels wide."""
    image = _exposed(skin, random)
    if random.random() < 0.2:
        _letter(image, random)
    if random.random() < 0.25:
        _cut_off(image, random)
    image = ImageEnhance.Color(image).enhance(random.uniform(0.75, 1.3))
    image = _sent(image, width, random)
    # Pillow treats the fourth channel of CMYK as it does the others.
    planes = [*image.split(), Image.fromarray((skin.weight * 255).astype(np.uint8))]
    return as_it_is(np.asarray(moved(Image.merge("CMYK", planes), random, 0.008)))


def _exposed(skin: Skin, random: Generator) -> Image.Image:
    """Under a lamp of any colour, from any side, and through a camera's tone curve."""
    light = skin.light - (level := skin.level(skin.light)[1])
    shade = ACROSS * random.normal() + (DOWN - 0.5) * random.normal()
    shade += random.uniform(0, 0.3) * waves(14, random)
    tint, cast = np.array([random.normal(0.3, 0.06, 3), random.normal(0, 0.11, 3)], np.float32)
    light = light * random.uniform(0.85, 1.2) + shade * tint[:, None, None]
    light += cast[:, None, None] + level + random.uniform(-0.8 if level > -2.3 else -0.2, 0.2)
    srgb = 269 * np.exp(light / 2.4) - 14
    if random.random() < 0.4:
        srgb += random.standard_normal(srgb.shape, np.float32) * random.uniform(0, 4)
    return Image.merge("RGB", [*map(Image.fromarray, srgb.clip(0, 255).astype(np.uint8))])


def _letter(image: Image.Image, random: Generator) -> None:
    text = "".join(random.choice([*string.ascii_letters], 12))
    place, size = random.uniform((60, 80), (130, 140)), int(random.integers(12, 32))
    opacity = int(random.integers(40, 120))
    for shift, grey in ((1, 0), (0, 255)):
        ImageDraw.Draw(image, "RGBA").text(
            (place + shift).tolist(), text, (grey,) * 3 + (opacity,), anchor="mm", font_size=size
        )


def _cut_off(image: Image.Image, random: Generator) -> None:
    """A bar over the eyes that reaches the skin, or the edge of the photo."""
    top, low, side = random.integers((20, 70, 0), (50, 88, 40)).tolist()
    boxes = [(side, top, SIDE - side, low)] * 2 + [(0, 0, SIDE, top), (0, SIDE - side, SIDE, SIDE)]
    which, ink = int(random.integers(len(boxes))), int(random.choice([0, 0, 128, 255]))
    ImageDraw.Draw(image).rectangle(boxes[which], (ink * (which < 2),) * 3)


def _sent(image: Image.Image, width: float, random: Generator) -> Image.Image:
    """Made small and soft, or sharpened, and then compressed. A small face is soft already."""
    if random.random() < (0.65 if width > 170 else 0.3):
        side = int(SIDE * random.uniform(0.45, 0.9))
        image = image.resize((side, side), Image.Resampling.BILINEAR)
        if random.random() < 0.5:
            image = image.filter(ImageFilter.BoxBlur(random.uniform(0, 0.8)))
    elif random.random() < 0.3:
        image = ImageEnhance.Sharpness(image).enhance(random.uniform(1.5, 3.5))
    if random.random() < 0.6:
        image.save(file := io.BytesIO(), "JPEG", quality=int(random.integers(22, 92)))
        image = Image.open(file)
    return image.resize((SIDE, SIDE), Image.Resampling.BICUBIC)
