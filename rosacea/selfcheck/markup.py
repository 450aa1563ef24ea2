"""The self-check's HTML, from the one set of templates that the app and the offline page share."""

from functools import cache
from pathlib import Path
from string import Template
from typing import Any

import jinja2

from rosacea.core.results import Outcome
from rosacea.photos import encoding
from rosacea.selfcheck import advice, wording

TEMPLATES = Path(__file__).with_name("templates")


@cache
def environment() -> jinja2.Environment:
    made = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    made.globals.update(words=wording, advice=advice, Outcome=Outcome, asset=asset)
    made.filters.update(data_uri=encoding.data_uri, signed="{:+.3f}".format)
    return made


def parts(name: str = "parts.html") -> Any:
    """A template's macros. Each returns HTML in which every value is escaped."""
    return environment().get_template(name).module


@cache
def asset(name: str) -> str:
    return (TEMPLATES / name).read_text(encoding="utf-8")


def article(name: str) -> str:
    """A page of Markdown."""
    text = (Path(__file__).with_name("articles") / f"{name}.md").read_text(encoding="utf-8")
    return Template(text).substitute(prompt_care=wording.PROMPT_CARE, steroids=wording.STEROIDS)
