"""A photo file's bytes as upright sRGB pixels."""

import io
import math
from os import PathLike
from pathlib import Path

import numpy as np
import pillow_heif
from PIL import Image, ImageOps

from rosacea.errors import RosaceaError
from rosacea.result import Reason

pillow_heif.register_heif_opener()

MAX_SIDE = 2048
"""A longer photo is averaged down by the smallest whole factor that brings it within this."""

Photo = str | PathLike[str] | bytes | np.ndarray


class PhotoError(RosaceaError):
    """The file cannot be read as a photo."""

    def __init__(self, reason: Reason) -> None:
        super().__init__(str(reason))
        self.reason = reason


def pixels(photo: Photo) -> np.ndarray:
    """Return a path's, a file's bytes' or an array's pixels as (height, width, 3) uint8."""
    if isinstance(photo, np.ndarray):
        return photo
    data = photo if isinstance(photo, bytes) else Path(photo).read_bytes()
    try:
        image = ImageOps.exif_transpose(Image.open(io.BytesIO(data))).convert("RGB")
    except OSError as error:
        raise PhotoError(Reason.NOT_AN_IMAGE) from error
    return np.asarray(image.reduce(math.ceil(max(image.size) / MAX_SIDE)))
