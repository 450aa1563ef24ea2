"""Makes a data set of whatever a user gives: folders, ZIP files, a table, or photos with labels."""

import logging
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from rosacea.core import runtime
from rosacea.core.errors import RosaceaError
from rosacea.core.results import Reason
from rosacea.core.tables import to_csv
from rosacea.core.workspace import Workspace, one_blas_thread
from rosacea.datasets import copies, folds, labelling, sources, tables
from rosacea.datasets.dataset import Case, Dataset, digest
from rosacea.datasets.names import Choices, FileInMemory
from rosacea.datasets.sources import File, FileLimits
from rosacea.datasets.tables import Index, Table
from rosacea.photos import opening, prints
from rosacea.photos.decoding import Original

OWN_OUTPUT = "written by this program"
_UNNAMED = (OWN_OUTPUT, "not a photo", labelling.UNLISTED)
SMALL_SET = 500
"""After so few photos, the face finder stays open: it takes as long to open as 100 to read."""
_PATH = (str, os.PathLike)


@dataclass(frozen=True)
class Source:
    """The files of a data set, before any is read."""

    name: str
    files: Mapping[str, File]
    table: Path | FileInMemory | None = None
    """The table that the user gave as the data."""
    listed: Sequence[str] = ()
    """The paths as written and in order, where the caller listed the photos one by one."""
    paths: Sequence[Path] = ()
    synthetic: bool = False
    """In synthetic data faces repeat by design, so only names and digests link them."""


def load(
    data: Any, workspace: Workspace, choices: Choices | None = None, need_labels: bool = True
) -> Dataset:
    """`data` is what `rosacea.load_data` takes, or a `Source`."""
    choices = choices or Choices()
    if not choices.labels and (isinstance(data, Dataset) or _is_demo(data)):
        return _ready(data)
    source = source_of(data, choices)
    if need_labels and source.listed and not (source.table or choices.labels):
        raise NoPhotos(
            "These photos have no labels.",
            python="Give (paths, labels), or their folder.",
            command="Give their folder, or use `rosacea check`.",
        )
    if source.table and choices.labels:
        raise RosaceaError(
            f"{source.name} is a table of labels already.",
            python="Leave out labels.",
            command="Leave out --labels.",
        )
    choices = replace(choices, labels=choices.labels or source.table)
    photos, left_out = _photos(source.files)
    index = Index(photos, cache(partial(_by_digest, photos, workspace)))
    if choices.labels:
        used = _named_tables(choices, lambda cell: bool(index.fitting(cell)))
    else:
        used = list(_tables_among(source.files, choices, index, left_out))
    table_files = {table.file for table in used}
    left_out = {key: why for key, why in left_out.items() if key not in table_files}
    placed = labelling.label(index, used, choices, need_labels)
    cases, left_out = list(placed.cases), left_out | dict(placed.left_out)
    if source.table:  # The table is the data, so whatever else lies beside it is not.
        left_out = {k: why for k, why in left_out.items() if why not in _UNNAMED}
    if not (cases := _read(cases, workspace, left_out, not source.synthetic)):
        raise _nothing_in(source, used, left_out)

    cases, own_splits = copies.linked(cases, workspace), bool(cases[0].split)
    # Results name a photo as the caller did, so that they can be joined to the caller's table.
    written = {sources.tidy(path): path for path in source.listed}
    cases = [replace(case, name=written.get(case.name, case.name)) for case in cases]
    read = [*source.paths, *map(source.files.get, table_files), *photos.values(), choices.labels]
    found = Dataset(
        source.name,
        tuple(cases if own_splits else folds.split(cases, choices.seed)),
        left_out,
        source.synthetic,
        own_splits,
        placed.classes,
        tables=tuple(table.describe() for table in used),
        choices=choices,
        inputs=tuple(Path(each) for each in read if isinstance(each, _PATH)),
    )
    logging.getLogger("rosacea").info("%s", found.summary())
    return found


def source_of(data: Any, choices: Choices) -> Source:
    if isinstance(data, Source):
        return data
    if isinstance(data, Dataset) or _is_demo(data):
        ready = _ready(data)
        files: dict[str, Any] = {case.name: case.photo for case in ready.cases}
        return Source(ready.name, files, synthetic=ready.synthetic)
    data = list(data) if isinstance(data, Iterator) else data
    if table := _as_table(data):
        rows = _named_tables(replace(choices, labels=table), os.path.isfile)[0].rows
        return _of_photos(table.name, [row.cells["file"] for row in rows], table)

    listed = list(data) if isinstance(data, Iterable) and not isinstance(data, _PATH) else [data]
    if not listed or not all(isinstance(each, _PATH) for each in listed):
        raise RosaceaError(
            "data must be a folder, ZIP file or table, a list of them, a DataFrame, "
            f"or (paths, labels), not this {type(data).__name__}."
        )
    paths = [*map(Path, listed)]
    if all(path.suffix.lower() in opening.SUFFIXES for path in paths):
        return _of_photos("the list of photos", [*map(os.fspath, listed)], None)
    if len(paths) == 1 and paths[0].suffix.lower() in sources.TABLES and paths[0].is_file():
        return Source(paths[0].stem, _beside(paths[0], choices), paths[0], paths=paths)
    # Several are named after the folder that holds them, since each may be a patient's.
    name = Path(os.path.commonpath([path.resolve() for path in paths])).name
    return Source(sources.tidy(name), sources.of_paths(paths, FileLimits()), paths=paths)


def _is_demo(data: Any) -> bool:
    return (
        isinstance(data, (str, list)) and data in ("demo", ["demo"]) and not Path("demo").exists()
    )


def _ready(data: Any) -> Dataset:
    if isinstance(data, Dataset):
        return data
    from rosacea.datasets.synthetic.demo import demo

    return demo()


def _as_table(data: Any) -> FileInMemory | None:
    """A DataFrame, or paths with labels, as a CSV. None for anything else."""
    if hasattr(data, "columns"):
        named_index = any(name is not None for name in data.index.names)
        # A gap turns a column of whole numbers into floats, and this turns it back.
        return FileInMemory(
            "the DataFrame", data.convert_dtypes().to_csv(index=named_index).encode()
        )
    data = list(data.items()) if isinstance(data, Mapping) else data
    if not isinstance(data, (list, tuple)) or not data:
        return None
    if not all(hasattr(each, "__len__") and not isinstance(each, _PATH) for each in data):
        return None
    # Two pairs look like (paths, labels), but for the second path being a file.
    if len(data) == 2 and not (len(data[1]) and os.path.isfile(str(next(iter(data[1]))))):  # noqa: PTH113
        if len(data[0]) != len(data[1]):
            raise RosaceaError(f"data has {len(data[0])} paths and {len(data[1])} labels.")
        data = list(zip(*data, strict=True))
    if not data or any(len(pair) != 2 for pair in data):
        return None
    rows = [{"file": str(path), "label": "" if label is None else label} for path, label in data]
    return FileInMemory("the list of photos", to_csv(rows))


def _of_photos(name: str, listed: list[str], table: FileInMemory | None) -> Source:
    """The files are sorted, so that no result depends on the order of a list."""
    if listed and not any(map(os.path.isfile, listed)):
        raise RosaceaError(
            f"No photo of {name} is there. The first is {Path(listed[0]).absolute()}."
        )
    return Source(
        name, dict(sorted((sources.tidy(each), Path(each)) for each in listed)), table, listed
    )


def _beside(table: Path, choices: Choices) -> dict[str, File]:
    """The files that a table names. If any is not at its path, all of the table's folder."""
    folder = cache(lambda: sources.of_path(table.parent, FileLimits()))
    index = cache(lambda: Index(_photos(folder())[0], dict))
    found = _named_tables(replace(choices, labels=table), lambda cell: bool(index().fitting(cell)))
    named = {sources.tidy(row.cells["file"]): row.cells["file"] for t in found for row in t.rows}
    paths = {key: table.parent / named[key].replace("\\", "/") for key in sorted(named)}
    there: dict[str, File] = {key: path for key, path in paths.items() if os.path.isfile(path)}  # noqa: PTH113
    return there if len(there) == len(paths) else folder() | there


def _photos(files: Mapping[str, File]) -> tuple[dict[str, File], dict[str, str]]:
    """The files that are photos, and why the others are left out."""
    left_out = {}
    for key, file in files.items():
        figure = re.fullmatch(r"(.*/)?figure-\d\.png", key)
        if figure and f"{figure[1] or ''}tables.md" in files:
            left_out[key] = OWN_OUTPUT
        elif ".." in key.split("/") and not isinstance(file, Path):
            left_out[key] = "its path leads out of the archive"
        elif not sources.is_photo(key, file):
            left_out[key] = "not a photo"
    return {key: file for key, file in files.items() if key not in left_out}, left_out


def _tables_in(name: str, file: File, choices: Choices, is_photo: Any) -> list[Table]:
    try:
        return tables.read(name, opening.read(file), choices, is_photo)
    except opening.PhotoError as error:
        if error.reason == Reason.EMPTY_FILE:
            return []
        raise RosaceaError(f"Cannot read {name}: {error.reason}.") from error


def _named_tables(choices: Choices, is_photo: Any) -> list[Table]:
    table: Any = choices.labels
    name, file = table if isinstance(table, FileInMemory) else (Path(table).name, Path(table))
    if found := _tables_in(name, file, choices, is_photo):
        return found
    raise RosaceaError(
        f"{name} needs a heading row with a column named file and one more, then a row a photo.",
        python="Name another column of files with rosacea.load_data(..., columns={'file': NAME}).",
        command="Name another column of files with --column file=NAME.",
    )


def _tables_among(
    files: Mapping[str, File], choices: Choices, index: Index, left_out: dict[str, str]
) -> Iterator[Table]:
    for key, file in files.items():
        # Kaggle's sample submission has made-up labels.
        if (
            not key.lower().endswith(sources.TABLES)
            or "submission" in key.rpartition("/")[2].lower()
        ):
            continue
        try:
            yield from _tables_in(key, file, choices, lambda cell: bool(index.fitting(cell)))
        except tables.OwnOutput:
            left_out[key] = OWN_OUTPUT
        except RosaceaError:
            if key.lower().endswith(sources.WORKBOOKS) or _mentions(file, index):
                raise


def _mentions(file: File, index: Index) -> bool:
    """Whether a table that cannot be read may name any of the photos, and so matters."""
    with suppress(opening.PhotoError):
        cells = re.split(r'[,;|\t\r\n"]', tables.text_of(opening.read(file)))
        return any(index.fitting(cell.strip()) for cell in cells if cell)
    return True


def _by_digest(photos: Mapping[str, File], workspace: Workspace) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for case in _read(
        [Case(*each, "", 0, "", "") for each in photos.items()], workspace, {}, False
    ):
        found.setdefault(case.digest, []).append(case.name)
    return found


def _read(
    cases: list[Case], workspace: Workspace, left_out: dict[str, str], with_prints: bool
) -> list[Case]:
    """Give each its digest and print. A file that does not open is no photo of anyone."""
    known = workspace.cache.setdefault(prints.Print, {})

    def read(case: Case) -> Case | Reason:
        try:
            key = digest(content := opening.read(case.photo))  # type: ignore[arg-type]
            if with_prints and key not in known:
                known[key] = prints.of(Original(content))
            return replace(case, digest=key, print=known[key] if with_prints else None)
        except opening.PhotoError as error:
            return error.reason

    with one_blas_thread():
        found = dict(zip(cases, workspace.map("Reading files", read, cases), strict=True))
    if len(cases) > SMALL_SET or not runtime.keep_memory:
        prints.free_memory()
    left_out |= {case.name: str(each) for case, each in found.items() if isinstance(each, Reason)}
    return [each for each in found.values() if isinstance(each, Case)]


class NoPhotos(RosaceaError):
    """Nothing in the data is a labelled photo."""


def _nothing_in(source: Source, used: Sequence[Table], left_out: Mapping[str, str]) -> NoPhotos:
    cause = f"{source.name} has no labelled photos."
    if unread := [name for name, why in left_out.items() if why in map(str, Reason)]:
        return NoPhotos(
            f"{cause} {len(unread)} cannot be read: {unread[0]} is {left_out[unread[0]]}."
        )
    if unlabelled := [table for table in used if "label" not in table.roles]:
        return NoPhotos(
            f"{cause} {unlabelled[0].name} has the columns {', '.join(unlabelled[0].headings)}. "
            "Rename one to label.",
            python="Or name it with rosacea.load_data(..., columns={'label': NAME}).",
            command="Or name it with --column label=NAME.",
        )
    if used:
        return NoPhotos(
            f"{cause} No row of {used[0].describe()} has both a label and a photo that is there."
        )
    return NoPhotos(
        f"{cause} Put them in folders named normal and rosacea, "
        "or add a table with the columns file and label."
    )
