"""The page's colours, with a host's own in place of ours as long as all text stays readable."""

from collections.abc import Mapping

import numpy as np
from PIL import ImageColor

from rosacea.core.errors import RosaceaError
from rosacea.photos.colour import to_linear

Palette = dict[str, str]
LIGHT = {
    "paper": "#fbfaf7",
    "card": "#ffffff",
    "ink": "#1f2428",
    "panel": "#f1eee8",
    "line": "#d9d4cc",
    "quiet": "#55595e",
    "accent": "#176b70",
    "rosacea": "#96146e",
    "normal": "#0069a0",
    "urgent": "#b3261e",
}
DARK = {
    "paper": "#14191d",
    "card": "#20272d",
    "ink": "#e9ecee",
    "panel": "#20272d",
    "line": "#3c444b",
    "quiet": "#b4bac0",
    "accent": "#6cc9ce",
    "rosacea": "#f08fd0",
    "normal": "#7cc4ee",
    "urgent": "#ffb4ab",
}
CHOICES = {"accent": "accent", "background": "paper", "text": "ink"}
"""What a host may set, and its name in a palette."""
READABLE = 4.5
"""WCAG 2's least contrast for ordinary text."""
_TEXT = {
    "ink": "the text",
    "accent": "the accent",
    "quiet": "small print",
    "urgent": "urgent advice",
    "rosacea": "a result",
    "normal": "a result",
}


def palettes(light: Mapping[str, str], dark: Mapping[str, str]) -> tuple[Palette, Palette]:
    """The light and the dark palette. With no dark accent, the light one is lightened to suit."""
    for_light = _palette(LIGHT, light, "colours")
    if "accent" in light and "accent" not in dark:
        behind = _palette(DARK, dark, "colours.dark")["panel"]
        tints = (_mixed(for_light["accent"], "#ffffff", step / 20) for step in range(21))
        dark = {**dark, "accent": next((t for t in tints if contrast(t, behind) >= 7), "#ffffff")}
    return for_light, _palette(DARK, dark, "colours.dark")


def scheme(palette: Palette) -> str:
    """Whether the browser's own controls should be "light" or "dark"."""
    paper = palette["paper"]
    return "light" if contrast(paper, "#000000") > contrast(paper, "#ffffff") else "dark"


def contrast(first: str, second: str) -> float:
    """WCAG 2's ratio, from 1 to 21."""
    darker, lighter = sorted(map(_luminance, (first, second)))
    return (lighter + 0.05) / (darker + 0.05)


def _palette(ours: Palette, chosen: Mapping[str, str], table: str) -> Palette:
    theirs = {CHOICES[name]: _hex(f"{table}.{name}", value) for name, value in chosen.items()}
    if paper := theirs.get("paper"):
        ours = LIGHT if scheme(theirs) == "light" else DARK
        panel = _mixed(paper, ours["ink"], 0.04)
        ours = ours | {
            "card": _mixed(paper, "#ffffff", 0.7) if ours is LIGHT else panel,
            "panel": panel,
            "line": _mixed(paper, ours["ink"], 0.2),
        }
    palette = ours | theirs

    def on_both(ink: str) -> float:
        return min(contrast(ink, palette[behind]) for behind in ("paper", "panel"))

    for name, what in _TEXT.items():
        if (ratio := on_both(palette[name])) < READABLE:
            end = "#000000" if scheme(palette) == "light" else "#ffffff"
            shades = (_mixed(palette[name], end, step / 50) for step in range(51))
            nearest = next((each for each in shades if on_both(each) >= READABLE), None)
            remedy = (
                f"The nearest shade that can be read is {nearest}."
                if nearest and name in theirs
                else "Make the background lighter or darker."
            )
            raise RosaceaError(
                f"With these {table}, {what} ({palette[name]}) would be hard to read on "
                f"{palette['paper']} and its panels: the contrast is {int(ratio * 10) / 10}, and "
                f"must be {READABLE}. {remedy}"
            )
    return palette


def _hex(name: str, value: str) -> str:
    try:
        red, green, blue = ImageColor.getrgb(value)  # type: ignore[misc]
        return f"#{bytes([red, green, blue]).hex()}"
    except ValueError as error:
        raise RosaceaError(
            f'{name} must be a solid colour such as "#176b70", not {value!r}.'
        ) from error


def _mixed(colour: str, other: str, share: float) -> str:
    first, second = (np.array(ImageColor.getrgb(each)) for each in (colour, other))
    return f"#{(first + share * (second - first)).round().astype(np.uint8).tobytes().hex()}"


def _luminance(colour: str) -> float:
    return float(to_linear(np.array(ImageColor.getrgb(colour)) / 255) @ [0.2126, 0.7152, 0.0722])
