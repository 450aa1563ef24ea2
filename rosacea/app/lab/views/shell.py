"""What a Streamlit page starts with, and how it shows markup."""

import re
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
import streamlit as st
from markupsafe import Markup

from rosacea.app.lab.browsing import verdict
from rosacea.app.lab.ranking import FIGURES
from rosacea.core import tables
from rosacea.core.paths import ROOT
from rosacea.evaluation.scoring import CALLED
from rosacea.selfcheck import logos, markup
from rosacea.selfcheck.colours import DARK, LIGHT

ASSETS = Path(__file__).parent


def start(title: str) -> None:
    st.set_page_config(f"{title} · Rosacea", logos.mark(LIGHT["accent"]), "wide")
    both = (f"--{name}: light-dark({light}, {DARK[name]});" for name, light in LIGHT.items())
    st.html(
        f"<style>.rc {{ {''.join(both)} }}{markup.asset('parts.css')}{asset('lab.css')}</style>"
    )


def page(name: str) -> Path:
    return ROOT / "pages" / f"{name}.py"


@cache
def component(name: str, markup: str | None = None) -> Any:
    """A script of this folder. Give it bytes: for other data Streamlit imports pandas, 60 MB."""
    script = asset(f"{name}.js")
    return st.components.v2.component(name, html=markup, js=script, isolate_styles=False)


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


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'s' * (number != 1)}"


@cache
def _macros() -> Any:
    loader = jinja2.FileSystemLoader([ASSETS, markup.TEMPLATES])
    made = markup.environment().overlay(loader=loader)
    made.filters = {**made.filters, "thousands": "{:,}".format}
    names = {"CALLED": CALLED, "FIGURES": FIGURES, "counted": counted, "verdict": verdict}
    names["to_html"] = lambda rows: Markup(tables.to_html(rows))
    return made.get_template("lab.html").make_module(names)
