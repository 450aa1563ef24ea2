"""Prints each figure, and keeps each part's latest in RESULTS.md."""

import platform
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path

from rosacea.core import files, tables
from rosacea.core.workspace import cores

FILE = Path(__file__).with_name("RESULTS.md")
_rows: list[dict[str, str]] = []


def say(what: str, figure: str) -> None:
    print(f"{what:<58} {figure}", flush=True)
    _rows.append({"what": what.strip(), "result": figure})


@contextmanager
def section(name: str, about: str) -> Iterator[None]:
    """What is said inside takes the place of this part's earlier figures."""
    print(f"\n## {name}", flush=True)
    _rows.clear()
    yield
    machine = f"{cores()} cores ({platform.machine()}) with Python {platform.python_version()}"
    text = f"## {name}\n\n{about} Measured on {date.today()}, on {machine}.\n\n"
    sections = re.split(r"(?m)^(?=## )", FILE.read_text(encoding="utf-8"))
    by_heading = {each.partition("\n")[0]: each.strip() for each in sections}
    by_heading[f"## {name}"] = text + tables.to_markdown(_rows).strip()
    files.write(FILE, ("\n\n".join(by_heading.values()) + "\n").encode())
