"""Writes pixels as an image file, or as text for a page or a model card."""

import base64
import io

import numpy as np
from PIL import Image

from rosacea.photos import decoding


def encode(pixels: np.ndarray, kind: str = "JPEG", quality: int = 90) -> bytes:
    stream = io.BytesIO()
    Image.fromarray(pixels).save(stream, kind, quality=quality)
    return stream.getvalue()


def to_base64(pixels: np.ndarray) -> str:
    return base64.b64encode(encode(pixels)).decode()


def from_base64(text: str) -> np.ndarray:
    return decoding.decode(base64.b64decode(text))


def data_uri(pixels: np.ndarray) -> str:
    """A picture that lives in the page itself, so that no URL on the server serves it."""
    return f"data:image/jpeg;base64,{to_base64(pixels)}"
