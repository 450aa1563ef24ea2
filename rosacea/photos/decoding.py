"""A photo file's bytes as upright sRGB pixels."""

import math

import numpy as np
from PIL import ExifTags, Image, ImageOps

from rosacea.core.errors import RosaceaError
from rosacea.core.results import Reason
from rosacea.photos import colour, metadata
from rosacea.photos.opening import PhotoError, PhotoFile, file_behind, header, read

MAX_SIDE = 1920
"""A longer photo is averaged down by the smallest power of two that brings it within this."""

Part = tuple[float, ...]
"""Left, top, right and bottom, as shares of the upright photo."""
WHOLE: Part = (0, 0, 1, 1)

Photo = PhotoFile | np.ndarray | Image.Image


def decode(photo: Photo, max_side: int = MAX_SIDE) -> np.ndarray:
    """Return the photo as (height, width, 3) uint8. An array is taken to be upright sRGB."""
    return Original(photo).within(max_side)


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
        elif isinstance(photo, Image.Image):
            self._data = file_behind(photo)
            # Until Pillow has decoded it, nobody can have changed it, so its file says it all.
            photo = (
                header(self._data)
                if self._data and getattr(photo, "tile", None) and not photo.tell()
                else photo
            )
        else:
            self._data = read(photo)
            photo = header(self._data)
        self._image = photo
        self._size = photo.shape[1::-1] if isinstance(photo, np.ndarray) else photo.size
        unread = self._data and getattr(photo, "tile", None)
        self._is_jpeg = bool(unread) and getattr(photo, "format", None) == "JPEG"

    def reduction(self, max_side: int = MAX_SIDE) -> int:
        """The smallest power of two that brings it within this side. An array is never reduced."""
        if isinstance(self._image, np.ndarray):
            return 1
        return 2 ** math.ceil(math.log2(max(max(self._size) / max_side, 1)))

    def within(self, max_side: int = MAX_SIDE) -> np.ndarray:
        """The whole photo, reduced to fit this side."""
        return self.pixels(self.reduction(max_side))

    def memory(self, reduction: int) -> float:
        """About the bytes that one more call of `pixels` takes."""
        return (
            0 if isinstance(self._image, np.ndarray) else 4.5 * math.prod(self._size) / reduction**2
        )

    def pixels(self, reduction: int, part: Part = WHOLE) -> np.ndarray:
        """A part of the upright photo in sRGB, averaged down by a power of two."""
        image = self._image
        if isinstance(image, np.ndarray):
            return image
        try:
            if self._is_jpeg:
                # JPEG decodes at reduced size, so each further size needs a decoder of its own.
                image = image if getattr(image, "tile", None) else header(self._data)
                width, height = (max(side // reduction, 1) for side in self._size)
                image.draft(None, (width, height))
                reduction = max(reduction // round(max(self._size) / max(image.size)), 1)
            return _upright_srgb(image, self._data, reduction, part)
        except Exception as error:  # Each decoder has its own exceptions for a broken file.
            raise PhotoError(Reason.DAMAGED_FILE) from error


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
