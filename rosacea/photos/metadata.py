"""What a file says about how its pixels are to be shown. Odd metadata never costs the pixels."""

import re
from collections.abc import Iterator

from PIL import ExifTags, Image

from rosacea.photos.colour import CodePoints, Space

PNG = b"\x89PNG\r\n\x1a\n"
RAW = re.compile(
    rb"....ftypcrx |FUJIFILMCCD|II\*\0....CR|II....HEAPCCDR|IIR[OS]|MMOR|IIU\0|FOVb|\0MRM", re.S
)
"""How the RAW files of Canon, Fujifilm, Olympus, Panasonic, Sigma and Minolta start."""
SRGB_GAMMA = 1 / 2.2


def orientation(image: Image.Image) -> int:
    try:
        return int(image.getexif().get(ExifTags.Base.Orientation, 1))
    except Exception:  # Pillow has no one error for a broken EXIF block. Viewers ignore it too.
        return 1


def colour_space(image: Image.Image, data: bytes) -> Space:
    """PNG's code points outrank a profile, which outranks all else, as the standards say."""
    if stated := next((body for kind, body in _png_chunks(data) if kind == b"cICP"), None):
        return CodePoints(stated[8], stated[9])
    if profile := image.info.get("icc_profile"):
        return profile
    if nclx := image.info.get("nclx_profile"):
        return CodePoints(nclx["color_primaries"], nclx["transfer_characteristics"])
    if image.format == "AVIF" and (found := re.search(rb"colrnclx\0(.)\0(.)", data[:65536], re.S)):
        return CodePoints(ord(found[1]), ord(found[2]))
    gamma = image.info.get("gamma")
    return gamma if gamma and "srgb" not in image.info and abs(gamma - SRGB_GAMMA) > 0.02 else None


def is_raw(image: Image.Image) -> bool:
    """Other camera RAW opens as a TIFF, whose first picture is only a small preview."""
    tags = getattr(image, "tag_v2", {})
    is_preview = tags.get(ExifTags.Base.NewSubfileType, 0) & 1 and ExifTags.Base.SubIFDs in tags
    return bool(is_preview) or ExifTags.Base.DNGVersion in tags


def without_text(png: bytes) -> bytes:
    """Pillow refuses a whole PNG for one very large or broken comment."""
    kept = (body for kind, body in _png_chunks(png) if kind not in (b"tEXt", b"zTXt", b"iTXt"))
    return b"".join([PNG, *kept])


def _png_chunks(data: bytes) -> Iterator[tuple[bytes, memoryview]]:
    start = len(PNG) if data.startswith(PNG) else len(data)
    while start < len(data):
        stop = start + 12 + int.from_bytes(data[start : start + 4])
        yield data[start + 4 : start + 8], memoryview(data)[start:stop]
        start = stop
