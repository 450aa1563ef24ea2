"""What a Streamlit page starts with, and how it shows markup."""

import re
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
import streamlit as st
from markupsafe import Markup

from rosacea.core import tables
from rosacea.selfcheck import logos, markup
from rosacea.selfcheck.colours import DARK, LIGHT

ASSETS = Path(__file__).parent


def start(title: str) -> None:
    st.set_page_config(title, logos.mark(LIGHT["accent"]), "wide")
    both = (f"--{name}: light-dark({light}, {DARK[name]});" for name, light in LIGHT.items())
    st.html(
        f"<style>.rc {{ {''.join(both)} }}{markup.asset('parts.css')}{asset('lab.css')}</style>"
    )
    show("menu")


@cache
def asset(name: str) -> str:
    return (ASSETS / name).read_text(encoding="utf-8")


def html(macro: str, *values: Any) -> str:
    """A macro of lab.html, in which users' text stays text."""
    return getattr(_macros(), macro)(*values)


def show(macro: str, *values: Any) -> None:
    st.html(html(macro, *values))


def plain(text: str) -> str:
    """Users' text for a widget's label, which Streamlit reads as Markdown."""
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", tables.printable(text))


@cache
def _macros() -> Any:
    loader = jinja2.FileSystemLoader([ASSETS, markup.TEMPLATES])
    template = markup.environment().overlay(loader=loader).get_template("lab.html")
    return template.make_module({"to_html": lambda rows: Markup(tables.to_html(rows))})
