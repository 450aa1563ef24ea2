"""Reads the optional CSV that gives photos their labels, splits, people and groups."""

import csv
import io
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import PurePosixPath

from bs4 import UnicodeDammit

from rosacea.core.errors import RosaceaError
from rosacea.datasets.names import key
from rosacea.datasets.sources import tidy

COLUMNS = {
    "file": "file filename filepath path image imagename imagepath imagefile photo",
    "label": "label class diagnosis",
    "split": "split set subset",
    "person": "person personid subject subjectid patient patientid",
}
_ROLES = {word: role for role, words in COLUMNS.items() for word in words.split()}


@dataclass
class Row:
    place: str
    """The sheet and line, for messages."""
    cells: dict[str, str]
    """By role (file, label, split, person), or for any other column by its heading."""


def read(name: str, content: bytes) -> list[Row] | None:
    """Return the rows, or None if this is some other table, with no column of files."""
    text = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    try:
        found = [head for mark in ",;\t|" if (head := _heading(text, mark))]
        if not found:
            return None
        _, skip, mark, columns = max(found)
        named = [column for column in columns if column]
        if twice := next((column for column in named if named.count(column) > 1), None):
            raise RosaceaError(f"{name} has two columns for {twice}. Rename or remove one.")
        reader, rows = _reader(text, mark), []
        for line, cells in enumerate(islice(reader, skip + 1, None), skip + 2):
            if any(cell.strip() for cell in cells[len(columns) :]):
                raise RosaceaError(f"{name}, line {line}, has more cells than the heading.")
            pairs = zip(columns, map(str.strip, cells), strict=False)
            row = {column: cell for column, cell in pairs if column and cell}
            if "file" in row and _ROLES.get(key(row["file"])) != "file":
                rows.append(Row(f"{name}, line {line}", row))
    except csv.Error as error:
        raise RosaceaError(f"{name} cannot be read as CSV: {error}. Check its quotes.") from error
    return rows


def match(rows: list[Row], photos: Mapping[str, str]) -> tuple[dict[str, Row], list[Row]]:
    """Return each photo's row, and the rows that name no photo.

    `photos` gives each name without its wrapping folders. A row may give any end of a
    photo's path, or a longer path that ends in it.
    """
    ends, whole = defaultdict(list), defaultdict(list)
    for name, unwrapped in photos.items():
        path = PurePosixPath(name.casefold())
        whole[unwrapped.casefold()].append(name)
        for end in {*_ends(str(path)), *_ends(str(path.with_suffix("")))}:
            ends[end].append(name)
    matched, missing = dict[str, Row](), []
    for row in rows:
        given = tidy(row.cells["file"]).casefold()
        longer = next((whole[end] for end in _ends(given) if end in whole), [])
        names = whole.get(given) or ends.get(given) or longer
        if len(names) > 1:
            raise RosaceaError(
                f"{row.place}: {row.cells['file']} could be {names[0]} or {names[1]}. "
                "Give the folder too."
            )
        if not names:
            missing.append(row)
        elif (first := matched.setdefault(names[0], row)).cells != row.cells:
            raise RosaceaError(f"{row.place} and {first.place} disagree about {names[0]}.")
    return matched, missing


def _ends(path: str) -> list[str]:
    parts = path.split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]


def _reader(text: str, mark: str) -> Iterable[list[str]]:
    return csv.reader(io.StringIO(text, newline=None), delimiter=mark, skipinitialspace=True)


def _heading(text: str, mark: str) -> tuple[int, int, str, list[str]] | None:
    """The width, place, mark and columns of the heading, which may follow a title."""
    for index, cells in enumerate(islice(_reader(text, mark), 20)):
        columns = [_ROLES.get(key(cell), cell.strip()) for cell in cells]
        if "file" in columns and sum(map(bool, columns)) > 1:
            return len(columns), index, mark, columns
    return None
