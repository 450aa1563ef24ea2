"""Brings the colour spaces that cameras use to sRGB."""

import io
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageCms, ImageFilter


class CodePoints(NamedTuple):
    """As ITU-T H.273 numbers them."""

    primaries: int
    transfer: int


Space = bytes | CodePoints | float | None
"""An ICC profile, code points, or the gamma that encoded the light. None is sRGB."""

_BT2020, _P3, _PQ, _HLG = 9, 12, 16, 18
_TO_SRGB = {
    _BT2020: [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]],
    _P3: [[1.2249, -0.2249, 0.0], [-0.0421, 1.0421, 0.0], [-0.0196, -0.0786, 1.0983]],
}


def to_linear(srgb: np.ndarray) -> np.ndarray:
    """sRGB values from 0 to 1 as linear light."""
    return np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)


def from_linear(light: np.ndarray) -> np.ndarray:
    """Linear light as sRGB values from 0 to 1."""
    light = np.clip(light, 0, 1)
    return np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)


def relight(pixels: np.ndarray, gain: np.ndarray | float) -> np.ndarray:
    """Multiply uint8 pixels in linear light, as a change of lamp or exposure does."""
    light = to_linear(np.arange(256, dtype=np.float32) / 255)[pixels] * np.float32(gain)
    return (from_linear(light) * 255 + 0.5).astype(np.uint8)


def to_srgb(image: Image.Image, space: Space) -> Image.Image:
    """Convert an RGB or CMYK image."""
    if isinstance(space, bytes) and (transform := _transform(space, image.mode)):
        return transform.apply(image)
    if isinstance(space, CodePoints) and (
        space.primaries in _TO_SRGB or space.transfer in (_PQ, _HLG)
    ):
        return image.filter(_table(*space))
    if isinstance(space, float):
        levels = from_linear((np.arange(256) / 255) ** (1 / space)) * 255
        return image.point(levels.round().tolist() * 3)
    return image if image.mode == "RGB" else image.convert("RGB")


@lru_cache(maxsize=4)
def _transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    """None for a profile that is sRGB in effect, or that is broken, which viewers ignore too."""
    try:
        transform = ImageCms.buildTransform(
            ImageCms.getOpenProfile(io.BytesIO(profile)),
            ImageCms.createProfile("sRGB"),
            mode,
            "RGB",
            ImageCms.Intent.RELATIVE_COLORIMETRIC,
            ImageCms.Flags.NOCACHE | ImageCms.Flags.BLACKPOINTCOMPENSATION,
        )
    except ImageCms.PyCMSError:
        return None
    if mode != "RGB":
        return transform
    probe = (np.indices((6, 6, 6)).T.reshape(1, -1, 3) * 40 + 30).astype(np.uint8)
    change = np.asarray(transform.apply(Image.fromarray(probe)), int) - probe
    return transform if abs(change).max() > 1 else None


@lru_cache(maxsize=4)
def _table(primaries: int, transfer: int) -> ImageFilter.Color3DLUT:
    signal = np.indices((33, 33, 33)).T / 32
    # HDR is scaled so that its reference white (ITU-R BT.2408) becomes sRGB's white.
    if transfer == _PQ:
        root = signal ** (1 / 78.84375)
        light = (np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)) ** (1 / 0.1593018)
        light *= 10000 / 203
    elif transfer == _HLG:
        upper = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
        light = (np.where(signal <= 0.5, signal**2 / 3, upper) / 0.265) ** 1.2
    else:
        light = to_linear(signal)
    light = light @ np.transpose(_TO_SRGB.get(primaries, np.eye(3)))
    return ImageFilter.Color3DLUT(33, from_linear(light).astype(np.float32).reshape(-1, 3))
