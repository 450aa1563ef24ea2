"""The tables that give photos their labels, splits, people and groups: CSV, JSON or Excel."""

import csv
import io
import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import islice, pairwise, takewhile
from pathlib import PurePosixPath
from urllib.parse import unquote

from rosacea.core.errors import RosaceaError
from rosacea.core.tables import from_cell
from rosacea.datasets import names
from rosacea.datasets.sources import WORKBOOKS, File, tidy

ROLES = {
    "file": (
        "file filename filepath path image imagename imagepath imagefile photo",
        "imageid img imgid imgname imgpath photoid idcode fname",
        "id name",
    ),
    "label": ("label class diagnosis", "labels target category dx classname classlabel choice"),
    "split": ("split set subset", "partition"),
    "person": (
        "person personid subject subjectid patient patientid",
        "participant participantid individual individualid pid",
    ),
}
"""For each role, its headings from the surest to the least sure. A lesser one becomes a group."""
RESULTS = ({"outcome", "similarity_normal"}, {"fault", "photos"})
"""A table with these headings is one that `--cases` or a report wrote."""
YES, NO = ("1", "1.0", "true", "yes"), ("0", "0.0", "false", "no", "")
_LABEL_STUDIO = re.compile(r".*/data/local-files/\?d=|/data/upload/\d+/[0-9a-f]{8}-")
"""What Label Studio puts before a file's own name."""
_BY_CONTENT = re.compile(r"sha256:([0-9a-f]{24}):(\d+)")
"""How a run lists a photo: by its digest, and its place among the files that have that digest."""

Lines = Iterable[tuple[int, list[str]]]
Grid = dict[int, dict[str, str]]
"""Each row's cells by heading, by its line."""


class OwnOutput(RosaceaError):
    """The table is one of results, which this package wrote."""


@dataclass
class Row:
    place: str
    """The table and line, for messages."""
    cells: dict[str, str]
    """The filled cells by role: file, label, split and person."""
    groups: dict[str, str]
    """The other filled cells, by heading."""


@dataclass
class Table:
    file: str
    name: str
    """The file's, with the sheet's after it for a workbook."""
    rows: list[Row]
    roles: dict[str, str]
    """The heading that each role was read from."""
    headings: list[str]

    def describe(self) -> str:
        used = (r if r == heading else f"{r} from {heading}" for r, heading in self.roles.items())
        return f"{self.name} ({', '.join(used)})"


def read(
    name: str, content: bytes, choices: names.Choices, is_photo: Callable[[str], bool]
) -> list[Table]:
    """The tables in a file that have a column of photos. A workbook may have one on each sheet."""
    file_words = names.key(choices.columns.get("file", "")) or " ".join(ROLES["file"])

    def heading_of(lines: Lines) -> tuple[int, int, list[str]]:
        """It may follow a title. It has a word for files, or stands above a photo's name."""
        filled = [(line, cells) for line, cells in islice(lines, 20) if sum(map(bool, cells)) > 1]
        found = [e for e in filled if set(map(names.key, e[1])) & set(file_words.split())] or [
            above
            for above, (_, below) in pairwise(filled)
            if any(map(is_photo, below)) and not any(map(is_photo, above[1]))
        ]
        return max(((len(cells), -line, cells) for line, cells in found), default=(0, 0, []))

    if name.lower().endswith((".json", ".jsonl")):
        grids = {name: _json(text_of(content), by_line=name.lower().endswith("l"))}
    elif name.lower().endswith(WORKBOOKS):
        sheets = _sheets(name, content).items()
        grids = {key: _grid(key, lines, *heading_of(lines)[1:]) for key, lines in sheets}
    else:
        try:
            # Its separator is the one that cuts the heading into the most cells.
            text = text_of(content)
            heading, separator = max((heading_of(_csv(text, each)), each) for each in ",;\t|")
            grids = {name: _grid(name, _csv(text, separator), *heading[1:], separator)}
        except csv.Error as error:
            raise RosaceaError(
                f"{name} cannot be read as CSV: {error}. Check its quotes."
            ) from error
    found = (_table(name, key, grid, choices, is_photo) for key, grid in grids.items() if grid)
    return [table for table in found if table]


def text_of(content: bytes) -> str:
    from bs4 import UnicodeDammit  # It takes longer to import than three photos to check.

    return UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""


def _csv(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    line = 1
    for cells in reader:
        yield line, [from_cell(cell.strip()).strip() for cell in cells]
        line = reader.line_num + 1


def _sheets(name: str, content: bytes) -> dict[str, list[tuple[int, list[str]]]]:
    import openpyxl

    def text(cell: object) -> str:
        cell = cell.isoformat(" ").removesuffix(" 00:00:00") if isinstance(cell, datetime) else cell
        return "" if cell is None else str(cell).strip()

    try:
        book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # Some programs state a size that is wrong.
        return {
            f"{name}:{sheet.title}": [
                (line, [*map(text, cells)]) for line, cells in enumerate(sheet.values, 1) if cells
            ]
            for sheet in book.worksheets
            if sheet.sheet_state == "visible"
        }
    except Exception as error:  # openpyxl has no one error for a broken file.
        raise RosaceaError(
            f"{name} is damaged, has a password, or is no .xlsx workbook. Save it as .xlsx or CSV."
        ) from error


def _json(text: str, by_line: bool) -> Grid:
    try:
        records = (
            [*map(json.loads, filter(str.strip, text.split("\n")))] if by_line else json.loads(text)
        )
    except ValueError:
        return {}
    if not (isinstance(records, list) and all(isinstance(each, dict) for each in records)):
        return {}
    flat = [
        {k: str(v).strip() for k, v in each.items() if isinstance(v, (str, int, float))}
        for each in records
    ]
    blank = {heading: "" for row in flat for heading in row}
    return {line: blank | row for line, row in enumerate(flat, 1)}


def _grid(name: str, lines: Lines, before: int, headings: list[str], separator: str = "") -> Grid:
    if twice := next((h for h in headings if h and headings.count(h) > 1), None):
        raise RosaceaError(f"{name} has two columns named {twice}. Rename or remove one.")
    grid, others = {}, sum(map(bool, headings)) - 1
    for line, cells in lines if headings else ():
        if line <= -before or cells == headings:
            continue
        if separator and any(
            later.count(separator) >= others for cell in cells for later in cell.split("\n")[1:]
        ):
            raise RosaceaError(
                f'{name}, line {line}, opens a " that takes in the next rows. Close or remove it.'
            )
        if separator and any(cells[len(headings) :]):
            raise RosaceaError(f"{name}, line {line}, has more cells than the heading.")
        pairs = zip(headings, cells + [""] * len(headings), strict=False)
        grid[line] = {heading: cell for heading, cell in pairs if heading}
    return grid


def _table(
    file: str, name: str, grid: Grid, choices: names.Choices, is_photo: Callable[[str], bool]
) -> Table | None:
    lines, words = list(grid.values()), choices.class_words
    columns = {heading: [line[heading] for line in lines] for heading in lines[0]}
    if any(each <= columns.keys() for each in RESULTS):
        raise OwnOutput(f"{name} holds a model's results. Name a table of labels instead.")
    roles, one_hot = _roles(name, list(columns), choices.columns), []
    # Under any heading, a column holds files if its cells say so. Under id or name, only then.
    if (
        "file" not in choices.columns
        and names.key(roles.get("file", "id")) in ROLES["file"][-1].split()
    ):
        found = {h: len({*filter(is_photo, cells)}) for h, cells in columns.items()}
        best = max(found, key=lambda heading: (found[heading], heading == roles.get("file")))
        if found[best] < (1 if best == roles.get("file") else 0.8 * len(lines)):
            return None
        roles["file"] = best
    if "file" not in roles:
        return None
    if "label" not in roles and "label" not in choices.columns:
        free = {h: set(cells) for h, cells in columns.items() if h not in roles.values()}
        one_hot = _class_columns(lines, free, words)
        if heading := " and ".join(one_hot) or _column_of_classes(free, words):
            roles["label"] = heading

    rows = []
    for number, line in grid.items():
        place = f"{name}, line {number}"
        cells = {role: line.get(heading, "") for role, heading in roles.items()}
        if one_hot:
            cells["label"] = _ticked_class(place, {h: line[h] for h in one_hot}, words)
        cells = {role: cell for role, cell in cells.items() if not _is_blank(role, cell, words)}
        groups = {
            h: cell for h, cell in line.items() if cell and h not in (*roles.values(), *one_hot)
        }
        if "file" in cells:
            rows.append(Row(place, cells, groups))
    return Table(file, name, rows, roles, list(columns))


def _roles(table: str, headings: Sequence[str], chosen: Mapping[str, str]) -> dict[str, str]:
    """The heading for each role. The user's choices come first, and "" chooses none."""
    if unknown := chosen.keys() - ROLES.keys():
        raise RosaceaError(f"A column's role is one of {', '.join(ROLES)}, not {unknown.pop()!r}.")
    found, taken = {}, set(map(names.key, chosen.values()))
    for role, ranks in ROLES.items():
        words = [names.key(chosen[role])] if role in chosen else ranks
        free = [h for h in headings if role in chosen or names.key(h) not in taken]
        fitting = ([h for h in free if names.key(h) in rank.split()] for rank in words)
        best = next(filter(None, fitting), [])
        if len(best) > 1:
            raise RosaceaError(
                f"{table} has two columns for {role}: {best[0]} and {best[1]}. Rename one.",
                python=f"Or choose with rosacea.load_data(..., columns={ {role: best[0]} }).",
                command=f"Or choose with --column {role}={best[0]}.",
            )
        if best:
            found[role] = best[0]
    return found


def _class_columns(
    lines: Sequence[Mapping[str, str]], columns: Mapping[str, set[str]], words: Mapping[str, str]
) -> list[str]:
    """Columns that are named after a class and hold only yes or no, as Roboflow writes them."""
    ticks = [h for h, cells in columns.items() if {*map(str.casefold, cells)} <= {*YES, *NO}]
    named = [heading for heading in ticks if names.key(heading) in words]
    with_conditions = [h for h in ticks if h in named or names.condition(h)]
    # A condition that a photo may have as well as its class is a group.
    apart = all(sum(line[h].casefold() in YES for h in with_conditions) <= 1 for line in lines)
    return with_conditions if named and apart else named


def _column_of_classes(columns: Mapping[str, set[str]], words: Mapping[str, str]) -> str | None:
    """A column under any heading that holds rosacea and other class names, and nothing else."""
    for heading, cells in columns.items():
        meanings = {words.get(names.key(cell)) or names.condition(cell) for cell in cells - {""}}
        if "rosacea" in meanings and None not in meanings:
            return heading
    return None


def _ticked_class(place: str, ticks: Mapping[str, str], words: Mapping[str, str]) -> str:
    ticked = [heading for heading, cell in ticks.items() if cell.casefold() in YES]
    if len(ticked) > 1:
        raise RosaceaError(f"{place} is marked as both {ticked[0]} and {ticked[1]}. Keep one.")
    if not ticked and all(ticks.values()):
        # In a lone column for rosacea, no means normal.
        known = [words[key] for key in map(names.key, ticks) if key in words]
        return "normal" if known == ["rosacea"] else ""
    return ticked[0] if ticked else ""


def _is_blank(role: str, cell: str, words: Mapping[str, str]) -> bool:
    """As a label, "none" may mean normal, so it is asked about."""
    if role == "file" or names.key(cell) in words or (role, cell.casefold()) == ("label", "none"):
        return not cell
    return names.is_missing(cell)


def by_content(digest: str, place: int) -> str:
    return f"sha256:{digest}:{place}"


class Index:
    """Finds the photo that a row names.

    A row may give any end of its path, with or without the extension, or a longer path.
    """

    def __init__(self, photos: Mapping[str, File], digests: Callable[[], Mapping]) -> None:
        """`digests` gives the photos that have each digest."""
        self.photos, self.digests = photos, digests
        # Each name without the folders that wrap the whole set.
        levels = zip(*(name.split("/")[:-1] for name in photos), strict=False)
        shared = len([*takewhile(lambda level: len(set(level)) == 1, levels)])
        self.unwrapped = {name: name.split("/", shared)[-1] for name in photos}
        self.exact, self.whole, self.ends, self.numbers = (
            defaultdict[str, list](list) for _ in range(4)
        )
        for name, inner in self.unwrapped.items():
            path = PurePosixPath(name.casefold().strip())
            self.exact[name.strip()].append(name)
            self.whole[inner.casefold()].append(name)
            self.numbers[_number(path.stem)].append(name)
            for end in {*_ends(str(path)), *_ends(str(path.with_suffix("")))}:
                self.ends[end].append(name)
        self.numbers.pop("", None)

    def fitting(self, written: str, folder: str = "") -> list[str]:
        if content := _BY_CONTENT.fullmatch(written):
            return self.digests().get(content[1], [])[int(content[2]) :][:1]
        for spelling in map(
            tidy, (written, unquote(written), unquote(_LABEL_STUDIO.sub("", written)))
        ):
            folded = spelling.casefold()
            longer = next((self.whole[end] for end in _ends(folded) if end in self.whole), [])
            exact = self.exact.get(f"{folder}/{spelling}") or self.exact.get(spelling)
            if found := exact or self.whole.get(folded) or self.ends.get(folded) or longer:
                return found
        return self.numbers.get(_number(written), [])

    def find(self, row: Row, table: str) -> str | None:
        """Where several photos fit, those beside the table win, then those of its split or name."""
        written, folder = row.cells["file"], table.rpartition("/")[0]
        if len(found := self.fitting(written, folder)) < 2:
            return found[0] if found else None
        split = names.split_of(row.cells.get("split", "")) or names.split_of_table(table)
        for preferred in (
            lambda name: name.startswith(f"{folder}/"),
            lambda name: split and split in map(names.split_of, name.split("/")[:-1]),
            lambda name: PurePosixPath(table).stem in name.split("/")[:-1],
            lambda name: name.endswith(tidy(written)),
        ):
            found = list(filter(preferred, found)) or found
        if len(found) > 1:
            raise RosaceaError(
                f"{row.place}: {written} could be {found[0]} or {found[1]}. Give the folder too."
            )
        return found[0]


def _number(text: str) -> str:
    """A spreadsheet writes 001 as 1, or as 1.0."""
    return found[1] if (found := re.fullmatch(r"0*(\d+)(\.0+)?", text)) else ""


def _ends(path: str) -> list[str]:
    parts = path.split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]
