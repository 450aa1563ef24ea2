"""A host's logo, small enough for the page, and the icons of a home screen."""

import base64
import cmath
import io
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageOps

from rosacea.core.errors import RosaceaError
from rosacea.photos import decoding, opening

LARGEST_SVG = 200_000
_PETALS = (0.56 * cmath.exp(2j * cmath.pi * (petal / 5 - 0.25)) for petal in range(5))
_ROSETTE = [*((each.real, each.imag, 0.42) for each in _PETALS), (0, 0, 0.27)]
"""Our mark is a wild rose: five circles around a sixth, each as its centre and radius."""


class Logo(NamedTuple):
    address: str
    """For an `img` element, in which an SVG file's scripts do not run."""
    image: Image.Image | None
    """On white. None for an SVG file."""


def read(path: Path) -> Logo:
    try:
        content = opening.read(path)
        if path.suffix.lower() == ".svg" and b"<svg" in content:
            if len(content) > LARGEST_SVG:
                raise RosaceaError(f"The logo {path} is over 200 kB. Use a PNG file.")
            return Logo(_address("svg+xml", content), None)
        image = Image.fromarray(decoding.decode(content, 1024))
    except opening.PhotoError as error:
        raise RosaceaError(
            f"The logo {path} cannot be used: {str(error.reason).replace('_', ' ')}. "
            "Use a PNG, JPEG or SVG file."
        ) from error
    small = image.copy()
    small.thumbnail((360, 96))
    return Logo(_address("png", _png(small)), image)


def mark(accent: str) -> str:
    """Our own mark, as SVG."""
    circle = '<circle cx="{:.2f}" cy="{:.2f}" r="{}" fill="{}"/>'.format
    circles = "".join(circle(*each, accent if any(each[:2]) else "#fff") for each in _ROSETTE)
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="-1 -1 2 2">{circles}</svg>'


def icon(logo: Logo | None, accent: str, side: int) -> bytes:
    """The logo, or else our mark, inside the part of a square that no phone cuts off."""
    if logo and logo.image:
        inner = ImageOps.pad(logo.image, (640, 640), color="white")
        image = ImageOps.expand(inner, 192, "white")
    else:
        image = Image.new("RGB", (1024, 1024), accent)
        for x, y, radius in _ROSETTE:
            ink = accent if x == y == 0 else "white"
            ImageDraw.Draw(image).circle((512 + 320 * x, 512 + 320 * y), 320 * radius, ink)
    return _png(image.resize((side, side), Image.Resampling.LANCZOS))


def _png(image: Image.Image) -> bytes:
    stream = io.BytesIO()
    image.save(stream, "PNG")
    return stream.getvalue()


def _address(kind: str, content: bytes) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"
