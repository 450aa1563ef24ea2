"""Reads a photo file and opens it, within the limits, without decoding its pixels."""

import io
import os
import threading
import zipfile
from contextlib import suppress
from pathlib import Path
from typing import IO

from PIL import Image

from rosacea.core.errors import RosaceaError
from rosacea.core.results import Reason
from rosacea.photos import metadata

MAX_BYTES = 80 * 2**20
# Only baseline JPEG decodes at reduced size. The others need memory for every pixel.
MAX_MEGAPIXELS = {"JPEG": 210, "progressive JPEG": 51, "HEIF": 51, "other": 25}
_BYTES_A_PIXEL = {"JPEG": 0.2, "progressive JPEG": 7, "HEIF": 7.5, "WEBP": 14, "AVIF": 14}

_OTHER_FORMATS = ("PNG", "AVIF", "WEBP", "TIFF", "BMP", "GIF")
SUFFIXES = frozenset(
    f".{suffix}"
    for suffix in "jpg jpeg jpe jfif mpo png heic heif hif avif webp tif tiff bmp gif".split()  # noqa: SIM905
)


PhotoFile = str | os.PathLike[str] | zipfile.Path | bytes | IO[bytes]

_raising_the_limit = threading.Lock()


class PhotoError(RosaceaError):
    """The file cannot be read as a photo."""

    def __init__(self, reason: Reason) -> None:
        super().__init__(f"The photo cannot be read: {reason.words}.")
        self.reason = reason


def read(photo: PhotoFile) -> bytes:
    """Return the file's bytes, unless there are none or too many."""
    if isinstance(photo, (bytes, bytearray, memoryview)):
        content = bytes(photo)
    elif isinstance(photo, (str, os.PathLike, zipfile.Path)):
        try:
            with (photo if isinstance(photo, zipfile.Path) else Path(photo)).open("rb") as stream:
                content = _from_start(stream)
        except Exception as error:  # An archive's member fails in its compressor's own way.
            raise PhotoError(Reason.UNREADABLE_FILE) from error
    else:
        content = _from_start(photo)
    if not 0 < len(content) <= MAX_BYTES:
        raise PhotoError(Reason.FILE_TOO_LARGE if content else Reason.EMPTY_FILE)
    return content


def _from_start(stream: IO[bytes]) -> bytes:
    """An open file's whole content, wherever it stands, and however little a read gives."""
    if not hasattr(stream, "read") or isinstance(stream, io.TextIOBase):
        raise RosaceaError(
            "A photo is a path, bytes, a file opened with 'rb', a PIL image or an array, "
            f"not this {type(stream).__name__}."
        )
    content = bytearray()
    try:
        with suppress(AttributeError, OSError):  # A pipe or a download cannot go back.
            stream.seek(0)
        while len(content) <= MAX_BYTES and (more := stream.read(2**20)):
            content += more
    except (OSError, ValueError) as error:
        raise PhotoError(Reason.UNREADABLE_FILE) from error
    return bytes(content)


def file_behind(image: Image.Image) -> bytes:
    """The file that Pillow opened, if it is still there. It says more than `image.info` does."""
    source = getattr(image, "fp", None) or getattr(image, "filename", None)
    with suppress(PhotoError):
        return read(source) if source else b""
    return b""


def header(data: bytes) -> Image.Image:
    """Open a file without decoding it, unless it is no image or has too many pixels."""
    if metadata.RAW.match(data):
        raise PhotoError(Reason.RAW_FILE)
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


def memory_to_decode(photo: PhotoFile) -> int:
    """Like `decoding_memory`, for a file. One that does not open takes none."""
    try:
        return decoding_memory(header(read(photo)))
    except PhotoError:
        return 0


def _open(data: bytes) -> Image.Image:
    """HEIC is opened directly, since registering it would change Pillow for the whole process."""
    if data.startswith(b"\xff\xd8\xff"):
        return _open_jpeg(data)
    try:
        return Image.open(io.BytesIO(data), formats=_OTHER_FORMATS)
    except Image.UnidentifiedImageError, ValueError:
        from pillow_heif import HeifImageFile

        if data.startswith(metadata.PNG):
            return Image.open(io.BytesIO(metadata.without_text(data)), formats=["PNG"])
        return HeifImageFile(io.BytesIO(data))


def _open_jpeg(data: bytes) -> Image.Image:
    """Pillow's one pixel limit is below a phone's largest photos, so it is raised meanwhile."""
    from PIL.JpegImagePlugin import JpegImageFile

    with _raising_the_limit:
        limit = Image.MAX_IMAGE_PIXELS
        Image.MAX_IMAGE_PIXELS = limit and max(limit, MAX_MEGAPIXELS["JPEG"] * 10**6)
        try:
            return JpegImageFile(io.BytesIO(data))
        finally:
            Image.MAX_IMAGE_PIXELS = limit


def _kind(image: Image.Image) -> str:
    if image.format == "JPEG":
        return "progressive JPEG" if image.info.get("progressive") else "JPEG"
    return str(image.format)
