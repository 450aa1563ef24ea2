"""Writes rows of cells as CSV, HTML, Markdown or aligned text. A cell's text never becomes code."""

from __future__ import annotations

import csv
import io
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from html import escape
from itertools import chain, repeat
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas

Rows = Sequence[Mapping[str, Any]]
_FORMULA = re.compile(r"'*([\t\r\n]|\s*[=+@-])")


class Brief(ABC):
    """A result that shows as a few small tables, at a prompt and in a notebook."""

    @abstractmethod
    def in_brief(self) -> Mapping[str, Rows]:
        """The tables by title."""

    @abstractmethod
    def rows(self) -> Rows:
        """The whole result, in numbers."""

    def to_frame(self) -> pandas.DataFrame:
        import pandas

        return pandas.DataFrame(self.rows())

    def __repr__(self) -> str:
        return titled(self.in_brief())

    def _repr_html_(self) -> str:
        shown = self.in_brief().items()
        return "".join(f"<p>{escape(title)}</p>{to_html(rows)}" for title, rows in shown)


def with_groups(frame: pandas.DataFrame, groups: Rows) -> pandas.DataFrame:
    """The frame with a column for each group. A name that is in use gets "_group" after it."""
    import pandas

    used = set(frame.columns)
    columns = pandas.DataFrame(list(groups)).rename(
        columns=lambda n: f"{n}_group" if n in used else n
    )
    return frame.join(columns)


def to_csv(rows: Rows) -> bytes:
    """UTF-8. Text that a spreadsheet would run as a formula gets an apostrophe in front."""

    def safe(cell: Any) -> Any:
        return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell

    stream = io.StringIO()
    csv.writer(stream).writerows(map(safe, line) for line in _lines(rows))
    return stream.getvalue().encode()


def from_cell(cell: str) -> str:
    """A cell's text without the apostrophe that `to_csv` gave it."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell, 1) else cell


def to_markdown(rows: Rows) -> str:
    head, *body = (list(map(markdown_text, line)) for line in _text(rows))
    return "".join(f"| {' | '.join(line)} |\n" for line in (head, ["---"] * len(head), *body))


def markdown_text(text: str) -> str:
    """The text on one line, with nothing in it that Markdown would obey."""
    return re.sub(r"([\\|<>*`\[\]&~]|\b_|_\b)", r"\\\1", printable(text))


def to_html(rows: Rows) -> str:
    head, *body = (
        "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in line)
        for tag, line in zip(chain(["th"], repeat("td")), _text(rows), strict=False)
    )
    lines = "".join(f"<tr>{line}</tr>" for line in body)
    return f"<table><thead><tr>{head}</tr></thead><tbody>{lines}</tbody></table>"


def to_text(rows: Rows) -> str:
    lines = _text(rows)
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join(
        "  ".join(map(str.ljust, line, widths, strict=True)).rstrip() for line in lines
    )


def titled(tables: Mapping[str, Rows]) -> str:
    return "\n\n".join(f"{printable(k)}\n{to_text(rows)}".strip() for k, rows in tables.items())


def printable(text: str) -> str:
    """The text without the control characters that a terminal would obey."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def _lines(rows: Rows) -> list[list[Any]]:
    return [list(rows[0] if rows else ()), *(list(row.values()) for row in rows)]


def _text(rows: Rows) -> list[list[str]]:
    return [
        ["–" if cell is None else printable(str(cell)) for cell in line] for line in _lines(rows)
    ]
