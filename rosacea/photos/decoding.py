"""A photo file's bytes as upright sRGB pixels."""

import io
import math
import os
import zipfile
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, ImageOps

from rosacea.core.errors import RosaceaError
from rosacea.core.results import Reason
from rosacea.photos import colour, metadata

MAX_SIDE = 1920
"""A longer photo is averaged down by the smallest power of two that brings it within this."""
MAX_BYTES = 80 * 2**20
# Only baseline JPEG decodes at reduced size. The others need memory for every pixel.
MAX_MEGAPIXELS = {"JPEG": 210, "progressive JPEG": 51, "HEIF": 51, "other": 25}
_BYTES_A_PIXEL = {"JPEG": 0.2, "progressive JPEG": 7, "HEIF": 7.5, "WEBP": 18, "AVIF": 14}
_OTHER_FORMATS = ("PNG", "AVIF", "WEBP", "TIFF", "BMP", "GIF")
SUFFIXES = frozenset(
    f".{suffix}"
    for suffix in "jpg jpeg jpe jfif mpo png heic heif hif avif webp tif tiff bmp gif".split()  # noqa: SIM905
)

Part = tuple[float, ...]
"""Left, top, right and bottom, as shares of the upright photo."""
WHOLE: Part = (0, 0, 1, 1)

PhotoFile = str | os.PathLike[str] | zipfile.Path | bytes | io.BufferedIOBase
Photo = PhotoFile | np.ndarray | Image.Image


class PhotoError(RosaceaError):
    """The file cannot be read as a photo."""

    def __init__(self, reason: Reason) -> None:
        super().__init__(f"The photo cannot be read: {reason}.")
        self.reason = reason


def decode(photo: Photo, max_side: int = MAX_SIDE) -> np.ndarray:
    """Return the photo as (height, width, 3) uint8. An array is taken to be upright sRGB."""
    original = Original(photo)
    return original.pixels(original.reduction(max_side))


class Original:
    """An opened photo, from which pixels can be taken more than once."""

    def __init__(self, photo: Photo) -> None:
        self._data = b""
        if isinstance(photo, np.ndarray):
            if photo.dtype != np.uint8 or photo.shape[2:] != (3,) or not photo.size:
                raise RosaceaError(
                    f"A photo array must be uint8 and height x width x 3, "
                    f"not {photo.dtype} of shape {photo.shape}."
                )
        elif not isinstance(photo, Image.Image):
            self._data = read(photo)
            photo = header(self._data)
        self._image = photo

    def reduction(self, max_side: int = MAX_SIDE) -> int:
        """The smallest power of two that brings it within this side. An array is never reduced."""
        if isinstance(self._image, np.ndarray):
            return 1
        return 2 ** math.ceil(math.log2(max(max(self._image.size) / max_side, 1)))

    def memory(self, reduction: int) -> float:
        """About the bytes that one more call of `pixels` takes."""
        return (
            0
            if isinstance(self._image, np.ndarray)
            else 4.5 * math.prod(self._image.size) / reduction**2
        )

    def pixels(self, reduction: int, part: Part = WHOLE) -> np.ndarray:
        """A part of the upright photo in sRGB, averaged down by a power of two."""
        image = self._image
        if isinstance(image, np.ndarray):
            return image
        try:
            if self._data and image.format == "JPEG":
                # JPEG decodes at reduced size, so each size needs a decoder of its own.
                full, image = image, header(self._data)
                image.draft(
                    None, (max(full.width // reduction, 1), max(full.height // reduction, 1))
                )
                reduction = max(reduction // round(max(full.size) / max(image.size)), 1)
            return _upright_srgb(image, self._data, reduction, part)
        except Exception as error:  # Each decoder has its own exceptions for a broken file.
            raise PhotoError(Reason.DAMAGED_FILE) from error


def read(photo: PhotoFile) -> bytes:
    """Return the file's bytes, unless there are none or too many."""
    if isinstance(photo, io.BufferedIOBase):
        photo = photo.read(MAX_BYTES + 1)
    elif not isinstance(photo, bytes):
        file = photo if isinstance(photo, zipfile.Path) else Path(photo)
        try:
            with file.open("rb") as stream:
                photo = stream.read(MAX_BYTES + 1)
        except Exception as error:  # An archive's member fails in its compressor's own way.
            raise PhotoError(Reason.UNREADABLE_FILE) from error
    if not 0 < len(photo) <= MAX_BYTES:
        raise PhotoError(Reason.FILE_TOO_LARGE if photo else Reason.EMPTY_FILE)
    return photo


def header(data: bytes) -> Image.Image:
    """Open a file without decoding it, unless it is no image or has too many pixels."""
    try:
        image = _open(data)
    except (SyntaxError, Image.UnidentifiedImageError) as error:  # No decoder knows the format.
        raise PhotoError(Reason.NOT_AN_IMAGE) from error
    except Image.DecompressionBombError as error:
        raise PhotoError(Reason.TOO_MANY_PIXELS) from error
    except Exception as error:
        raise PhotoError(Reason.DAMAGED_FILE) from error
    if metadata.is_raw(image):
        raise PhotoError(Reason.RAW_FILE)
    if image.width * image.height > 1e6 * MAX_MEGAPIXELS.get(_kind(image), MAX_MEGAPIXELS["other"]):
        raise PhotoError(Reason.TOO_MANY_PIXELS)
    return image


def decoding_memory(image: Image.Image) -> int:
    """About the most bytes that decoding this opened file takes."""
    return int(image.width * image.height * _BYTES_A_PIXEL.get(_kind(image), 9))


def _open(data: bytes) -> Image.Image:
    """`Image.open` would need two of Pillow's settings changed, for the whole process.

    Its pixel limit is below a 200-megapixel phone photo, and HEIC has to be registered with it.
    """
    stream = io.BytesIO(data)
    if data.startswith(b"\xff\xd8\xff"):
        from PIL.JpegImagePlugin import JpegImageFile

        return JpegImageFile(stream)
    try:
        return Image.open(stream, formats=_OTHER_FORMATS)
    except (Image.UnidentifiedImageError, ValueError):
        from pillow_heif import HeifImageFile

        if data.startswith(metadata.PNG):
            return Image.open(io.BytesIO(metadata.without_text(data)), formats=["PNG"])
        return HeifImageFile(io.BytesIO(data))


def _kind(image: Image.Image) -> str:
    if image.format == "JPEG":
        return "progressive JPEG" if image.info.get("progressive") else "JPEG"
    return str(image.format)


def _reduced(image: Image.Image, factor: int) -> Image.Image:
    width, height = (side // factor * factor or side for side in image.size)
    return image.reduce(factor, (0, 0, width, height)) if factor > 1 else image


def _stored_box(part: Part, size: tuple[int, int], orientation: int) -> tuple[int, int, int, int]:
    """Where a part of the upright photo lies in the stored pixels, by EXIF's eight orientations."""
    corners = np.reshape(part, (2, 2))
    corners = corners[:, ::-1] if orientation in (5, 6, 7, 8) else corners
    mirrored = [orientation in (2, 3, 7, 8), orientation in (3, 4, 6, 7)]
    (left, top), (right, bottom) = np.sort(np.where(mirrored, 1 - corners, corners), axis=0) * size
    return (
        int(left),
        int(top),
        max(math.ceil(right), int(left) + 1),
        max(math.ceil(bottom), int(top) + 1),
    )


def _upright_srgb(image: Image.Image, data: bytes, reduction: int, part: Part) -> np.ndarray:
    image.load()
    orientation = metadata.orientation(image)
    space = metadata.colour_space(image, data)

    if part != WHOLE:
        image = image.crop(_stored_box(part, image.size, orientation))
    if image.mode.startswith("I"):
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    alpha = None
    if image.has_transparency_data:
        image = image if image.mode == "RGBA" else image.convert("RGBA")
        alpha = _reduced(image.getchannel("A"), reduction)
    image = _reduced(image if image.mode in ("RGB", "CMYK") else image.convert("RGB"), reduction)
    if alpha:
        image = Image.composite(image, Image.new("RGB", image.size, "white"), alpha)

    image = colour.to_srgb(image, space)
    if orientation != 1:
        # A copy with this tag alone, since Pillow fails on rewriting some phones' other tags.
        image = image.copy()
        image.info = {}
        image.getexif()[ExifTags.Base.Orientation] = orientation
        ImageOps.exif_transpose(image, in_place=True)
    return np.asarray(image)
