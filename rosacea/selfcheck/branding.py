"""What a host may make their own, read from a TOML file. It only ever adds to the page."""

import os
import re
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from rosacea.core.errors import RosaceaError
from rosacea.datasets.tables import text_of
from rosacea.selfcheck import colours, languages, logos
from rosacea.selfcheck.colours import Palette

Text = Mapping[str, str]
"""By language."""
KEYS: tuple[str, ...] = ("name", "logo", "language", "address", "urgent_number", "care_advice")
KEYS += ("colours", "design", "links")
MOST_LINKS, MOST_BYTES = 10, 100_000
DESIGN = {"text_size": (1, 1.3), "spacing": (0.8, 1.4), "corners": (0, 2), "icon_line": (0.6, 1.5)}
"""What a host may multiply a token of templates/tokens.css by: from this, to this."""


class Link(NamedTuple):
    text: Text
    url: str


@dataclass(frozen=True)
class Branding:
    name: Text = field(default_factory=dict)
    logo: logos.Logo | None = None
    urgent_number: str = ""
    care_advice: Text = field(default_factory=dict)
    links: tuple[Link, ...] = ()
    light: Palette = field(default_factory=colours.LIGHT.copy)
    dark: Palette = field(default_factory=colours.DARK.copy)
    design: Mapping[str, str] = field(default_factory=dict)
    """CSS variables and their values."""
    language: str = ""
    """The one that the page opens in. Without it, the page follows the browser."""
    address: str = ""
    """A site's folder on the web, which a link's preview needs."""

    @property
    def first_language(self) -> str:
        return self.language or languages.SOURCE

    @property
    def path(self) -> str:
        return urlsplit(self.address).path

    @property
    def dialled(self) -> str:
        """The urgent number as a phone takes it. The 0 of +44 (0)20 is not dialled."""
        return re.sub(r"(?<=.)\(0\)|[^\d+]", "", self.urgent_number)


def load(path: str | os.PathLike[str] | None) -> Branding:
    """None gives the page as it comes."""
    if path is None:
        return Branding()
    try:
        with Path(path).open("rb") as stream:
            if len(content := stream.read(MOST_BYTES + 1)) > MOST_BYTES:
                raise RosaceaError("It is too large to be a configuration.")
        return _branding(tomllib.loads(text_of(content)), Path(path).parent)
    except OSError as error:
        raise RosaceaError(f"Cannot read {error.filename}: {error.strerror}.") from error
    except tomllib.TOMLDecodeError as error:
        line = [*error.doc.splitlines(), ""][error.lineno - 1].strip()[:100]
        advice = (
            "An explanation keeps its #."
            if "=" not in line and not line.startswith("[")
            else "Write a number with a point, such as 1.1."
            if re.search(r"=\s*\d+,\d", line)
            else 'Text goes in straight "quotes", a path uses /, and each setting stands once.'
        )
        raise RosaceaError(
            f"{path} is not valid TOML at line {error.lineno}: {line}  {advice}"
        ) from error
    except RosaceaError as error:
        raise RosaceaError(f"{path}: {error}") from error


def _branding(given: dict[str, Any], folder: Path) -> Branding:
    _table("the file", given, KEYS)
    light = _table("colours", given.get("colours", {}), [*colours.CHOICES, "dark"])
    dark = _table("colours.dark", light.pop("dark", {}), colours.CHOICES)
    if not isinstance(links := given.get("links", []), list) or len(links) > MOST_LINKS:
        raise RosaceaError(f"Write each link under [[links]], and at most {MOST_LINKS}.")
    logo = _line("logo", given.get("logo", ""), 4096)
    return Branding(
        _text("name", given.get("name", ""), 80),
        logos.read(folder / logo) if logo else None,
        _number(given.get("urgent_number", "")),
        _text("care_advice", given.get("care_advice", ""), 800),
        tuple(map(_link, links)),
        *colours.palettes(
            *({k: _line(k, v, 40) for k, v in each.items()} for each in (light, dark))
        ),
        design=_design(_table("design", given.get("design", {}), ["font", *DESIGN])),
        language=_language(_line("language", given.get("language", ""), 20)),
        address=folder_address(_line("address", given.get("address", ""), 2000)),
    )


def _language(given: str) -> str:
    known = {code.lower(): code for code in ["", *languages.codes()]}
    if (code := known.get(given.lower().replace("_", "-"))) is None:
        raise RosaceaError(f"language is one of {', '.join(languages.codes())}, not {given!r}.")
    return code


def folder_address(given: str) -> str:
    if given and not re.fullmatch(r"https?://[^\s?#]+", given):
        raise RosaceaError(f"address must be such as https://example.org/check/, not {given!r}.")
    return given and given.removesuffix("index.html").rstrip("/") + "/"


def _design(given: dict[str, Any]) -> dict[str, str]:
    font = _line("font", given.pop("font", ""), 60)
    if not re.fullmatch(r"[\w -]*", font):
        raise RosaceaError(f'font must be the name of one font, such as "Georgia", not {font!r}.')
    for name, factor in given.items():
        low, high = DESIGN[name]
        if type(factor) not in (int, float) or not low <= factor <= high:
            raise RosaceaError(f"{name} must be a number from {low} to {high}, not {factor!r}.")
    factors = {name.replace("_", "-"): str(factor) for name, factor in given.items()}
    return factors | (
        {"font": font if font in ("serif", "sans-serif") else f'"{font}"'} if font else {}
    )


def _table(name: str, given: Any, keys: Collection[str]) -> dict[str, Any]:
    if not isinstance(given, dict):
        raise RosaceaError(f"{name} must be a table, with any of: {', '.join(keys)}.")
    if unknown := [key for key in given if key not in keys]:
        misplaced = " Move it above the first [heading]." * (unknown[0] in KEYS)
        misplaced += " A link starts with the line [[links]]." * (unknown[0] in ("text", "url"))
        raise RosaceaError(
            f"There is no setting {unknown[0]} in {name}. There are: {', '.join(keys)}.{misplaced}"
        )
    return given


def _line(name: str, given: Any, longest: int) -> str:
    if not isinstance(given, str):
        raise RosaceaError(f"{name} must be text in quotes, not {given!r}.")
    if len(text := given.strip()) > longest:
        raise RosaceaError(f"{name} has {len(text)} characters. The limit is {longest}.")
    return text


def _text(name: str, given: Any, longest: int) -> Text:
    """One text for all languages, or a table by language. One that is missing gets the first."""
    by_language = _table(name, given, languages.codes()) if isinstance(given, dict) else {"": given}
    texts = {code: _line(name, each, longest) for code, each in by_language.items()}
    first = next(iter(texts.values()), "")
    return {code: texts.get(code, first) for code in languages.codes()} if first else {}


def _number(given: Any) -> str:
    number = _line("urgent_number", str(given) if type(given) is int else given, 24)
    if number and not re.fullmatch(r"\+?[\s()./-]*(\d[\s()./-]*){2,}", number):
        raise RosaceaError(f"urgent_number must be a phone number alone, not {number!r}.")
    return number


def _link(given: Any) -> Link:
    given = _table("links", given, ("text", "url"))
    link = Link(
        _text("A link's text", given.get("text", ""), 80), _line("url", given.get("url", ""), 2000)
    )
    if not (link.text and re.fullmatch(r"(https?://|mailto:|tel:)\S+", link.url, re.I)):
        raise RosaceaError(
            "A link needs a text, and a url that starts with https://, http://, mailto: or tel:. "
            f"One has {link.url!r}."
        )
    return link
