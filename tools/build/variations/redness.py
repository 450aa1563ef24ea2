"""A second painter of redness, to test with. It shares no code, shape or colour with the first."""

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from tools.build.variations import Variation, face_width

PATCHES = {50: 0.15, 280: 0.15, 101: 0.1, 330: 0.1, 5: 0.09, 195: 0.06, 199: 0.08}
"""Landmarks on the cheeks, nose and chin, with the radius of a patch there in face widths."""
TINT = np.array([0.02, -0.2, -0.13])
"""The share by which each sRGB value changes in the middle of a patch, at strength 1."""


def flushed(strength: float) -> Variation:
    """Soft discs, made of many small dabs. A strength of 1 is plain to see."""

    def paint(pixels: np.ndarray, landmarks: np.ndarray, random: np.random.Generator) -> np.ndarray:
        width, size = face_width(landmarks), pixels.shape[1::-1]
        wash, dabs = Image.new("L", size), Image.new("L", size)
        for landmark, radius in PATCHES.items():
            middle, radius = landmarks[landmark], radius * width * random.uniform(0.8, 1.1)
            ImageDraw.Draw(wash).circle(middle.tolist(), radius, 255)
            for place in middle + random.normal(0, radius / 2, (25, 2)):
                ImageDraw.Draw(dabs).circle(
                    place.tolist(), width * random.uniform(0.004, 0.016), 255
                )
        soft, fine = (
            np.asarray(layer.filter(ImageFilter.GaussianBlur(width * blur)), np.float32) / 255
            for layer, blur in ((wash, 0.04), (dabs, 0.01))
        )
        amount = strength * (0.75 * soft + 0.6 * fine)[..., None]
        return np.clip(pixels * (1 + amount * TINT) + 0.5, 0, 255).astype(np.uint8)

    return paint
