"""A host's logo, small enough for the page, and the icons of a home screen."""

import base64
import cmath
import io
import re
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageOps

from rosacea.core.errors import RosaceaError
from rosacea.photos import decoding, opening

LARGEST_SVG = 200_000
SVG = "http://www.w3.org/2000/svg"
WHITE, GREY = "#ffffff", "#666666"
"""A logo's backdrop. The grey is for a white one, and shows any black in it too."""
_PAINT = re.compile(rb"""(?:fill|stroke|stop-color)\s*[:=][\s"']*([#\w]+)""")
_PETALS = (0.56 * cmath.exp(2j * cmath.pi * (petal / 5 - 0.25)) for petal in range(5))
_ROSETTE = [*((each.real, each.imag, 0.42) for each in _PETALS), (0, 0, 0.27)]
"""Our mark is a wild rose: five circles around a sixth, each as its centre and radius."""


class Logo(NamedTuple):
    address: str
    """For an `img` element, in which an SVG file's scripts do not run."""
    image: Image.Image | None
    """On its backdrop. None for an SVG file."""
    backdrop: str


def read(path: Path) -> Logo:
    if not path.exists():
        near = [
            each.name for each in path.parent.glob("*") if each.stem.lower() == path.stem.lower()
        ]
        raise RosaceaError(
            f"There is no file {path}." + "".join(f" Did you mean {n}?" for n in near[:1])
        )
    try:
        content = opening.read(path)
        if path.suffix.lower() == ".svg" and b"<svg" in content:
            return _drawing(path, content)
        image, backdrop = Image.fromarray(decoding.decode(content, 1024)), WHITE
    except opening.PhotoError as error:
        raise RosaceaError(
            f"The logo {path} cannot be used: {error.reason.words}. Use a PNG, JPEG or SVG file."
        ) from error
    if np.quantile(np.asarray(image.convert("L")), 0.002) > 215:  # It would not show on white.
        with opening.header(content) as file:
            if not file.has_transparency_data:
                raise RosaceaError(f"The logo {path} is blank, or too pale to see.")
            image, backdrop = ImageOps.contain(file.convert("RGBA"), image.size), GREY
        image = Image.alpha_composite(Image.new("RGBA", image.size, GREY), image).convert("RGB")
    # Without its margins, which would leave little of it to see.
    image = image.crop(
        ImageChops.difference(image, Image.new("RGB", image.size, backdrop))
        .point(lambda level: 255 * (level > 24))
        .getbbox()
    )
    small = image.copy()
    small.thumbnail((360, 96))
    return Logo(_address("png", _png(small)), image, backdrop)


def _drawing(path: Path, content: bytes) -> Logo:
    if len(content) > LARGEST_SVG:
        raise RosaceaError(f"The logo {path} is over 200 kB. Use a PNG file.")
    try:
        root = ElementTree.fromstring(content)
    except ElementTree.ParseError as error:
        raise RosaceaError(f"The logo {path} is no valid SVG file: {error}.") from error
    if root.tag != f"{{{SVG}}}svg":
        raise RosaceaError(f'No browser shows the logo {path}. Add xmlns="{SVG}" to its <svg> tag.')
    paints = {*_PAINT.findall(content.lower())} - {b"none"}
    white = paints and paints <= {b"#fff", b"#ffffff", b"white"}
    return Logo(_address("svg+xml", content), None, GREY if white else WHITE)


def mark(accent: str) -> str:
    """Our own mark, as SVG."""
    circle = '<circle cx="{:.2f}" cy="{:.2f}" r="{}" fill="{}"/>'.format
    circles = "".join(circle(*each, accent if any(each[:2]) else "#fff") for each in _ROSETTE)
    return f'<svg xmlns="{SVG}" viewBox="-1 -1 2 2">{circles}</svg>'


def icon(logo: Logo | None, accent: str, side: int) -> bytes:
    """The logo, or else our mark, inside the part of a square that no phone cuts off."""
    if logo and logo.image:
        inner = ImageOps.pad(logo.image, (640, 640), color=logo.backdrop)
        image = ImageOps.expand(inner, 192, logo.backdrop)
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
