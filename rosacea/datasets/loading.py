"""Makes a data set of named files: each photo's class, split and person, or why it is left out."""

import logging
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from rosacea.core.errors import RosaceaError
from rosacea.core.results import CLASSES, LOOKALIKE, Reason
from rosacea.core.workspace import Workspace
from rosacea.datasets import columns, grid, labelling, names, people, sheet, sources
from rosacea.datasets.dataset import Case, Dataset, digest
from rosacea.datasets.folds import assign_parts
from rosacea.datasets.sheet import Sheet
from rosacea.datasets.sources import File, FileLimits
from rosacea.photos import opening

SHARES = {"train": 0.7, "test": 0.15, "val": 0.15}
Place = str | os.PathLike[str]


@dataclass(frozen=True)
class Choices:
    """What the user has said about their data."""

    classes: Mapping[str, str] = field(default_factory=dict)
    """What other class names mean."""
    labels: Place | None = None
    """The one table to use, in place of any among the photos."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """The heading for a role: file, label, split or person."""
    seed: int = 0
    """Chooses the split where the files name none."""


def load(
    places: Place | Sequence[Place],
    workspace: Workspace | None = None,
    choices: Choices | None = None,
) -> Dataset:
    """Read a folder, a ZIP file, several of them, or a table of photos."""
    paths = [Path(places)] if isinstance(places, (str, os.PathLike)) else [*map(Path, places)]
    choices = choices or Choices()
    if len(paths) == 1 and paths[0].suffix.lower() in grid.SUFFIXES and paths[0].is_file():
        if choices.labels:
            raise RosaceaError(f"{paths[0]} is a table already. Leave out --labels.")
        choices = replace(choices, labels=paths[0])
        listed = [row.cells["file"] for row in _named_sheet(paths[0], choices).rows]
        files = sources.of_listed(listed, paths[0].parent, FileLimits())
    else:
        files = sources.of_paths(paths, FileLimits())
    name = ", ".join(sources.tidy(path.resolve().name) for path in paths)
    data = assemble(name, files, workspace or Workspace(), choices)
    return replace(data, inputs=(*data.inputs, *paths))


def assemble(
    name: str,
    files: Mapping[str, File],
    workspace: Workspace,
    choices: Choices,
    synthetic: bool = False,
) -> Dataset:
    """In synthetic data, faces repeat by design, so only names and digests link them."""
    left_out = {key: "written by this program" for key in files if _is_own_figure(key, files)}
    sheets = (
        [_named_sheet(Path(choices.labels), choices)]
        if choices.labels
        else _sheets(files, choices, left_out)
    )
    for role, heading in choices.columns.items():
        if heading and not any(role in each.roles for each in sheets):
            raise RosaceaError(f"No table that lists photos has a column {heading!r}.")
    photos = _photos(files, {each.name for each in sheets}, left_out)
    cases, unlabelled = labelling.label(photos, sheets, names.class_words(choices.classes))
    left_out |= unlabelled
    if not (cases := _with_digests(cases, workspace, left_out)):
        raise RosaceaError(f"{name} has no labelled photos. {_how_to_label(sheets)}")

    cases, own_splits = people.linked(cases, workspace, by_look=not synthetic), bool(cases[0].split)
    read = [
        *(files.get(each.name) for each in sheets),
        *(case.photo for case in cases),
        choices.labels,
    ]
    data = Dataset(
        name,
        tuple(cases if own_splits else split(cases, choices.seed)),
        left_out,
        synthetic,
        own_splits,
        (*CLASSES, LOOKALIKE) if any(case.label >= len(CLASSES) for case in cases) else CLASSES,
        tables=tuple(each.describe() for each in sheets),
        inputs=tuple(Path(each) for each in read if isinstance(each, (str, Path))),
    )
    logging.getLogger("rosacea").info("%s", data.summary())
    return data


def split(cases: list[Case], seed: int = 0) -> list[Case]:
    """Give cases a seeded, stratified split that keeps each person's photos together."""
    parts = assign_parts(cases, list(SHARES.values()), seed)
    return [
        replace(case, split=list(SHARES)[part]) for case, part in zip(cases, parts, strict=True)
    ]


def _read_sheet(name: str, file: File, choices: Choices) -> Sheet | None:
    try:
        content = opening.read(file)
    except opening.PhotoError as error:
        if error.reason == Reason.EMPTY_FILE:
            return None
        raise RosaceaError(f"Cannot read {name}: {error.reason}.") from error
    return sheet.read(name, content, names.class_words(choices.classes), choices.columns)


def _named_sheet(path: Path, choices: Choices) -> Sheet:
    if found := _read_sheet(path.name, path, choices):
        return found
    raise RosaceaError(
        f"{path} needs a heading row with a column named file and one more, then a row a photo. "
        "Name another column of files with --column file=NAME."
    )


def _sheets(files: Mapping[str, File], choices: Choices, left_out: dict[str, str]) -> list[Sheet]:
    """The tables among the files that list photos."""
    stems = {PurePosixPath(key).stem.casefold() for key in files}
    found = []
    for key, file in files.items():
        # Kaggle's sample submission has made-up labels.
        if (
            not key.lower().endswith(grid.SUFFIXES)
            or "submission" in key.rpartition("/")[2].lower()
        ):
            continue
        try:
            table = _read_sheet(key, file, choices)
        except sheet.OwnOutput:
            left_out[key] = "written by this program"
            continue
        # A column named id or name holds files only if its cells say so.
        if table and (
            names.key(table.roles["file"]) not in columns.ROLES["file"][-1].split()
            or any(PurePosixPath(row.cells["file"]).stem.casefold() in stems for row in table.rows)
        ):
            found.append(table)
    return found


def _is_own_figure(key: str, files: Mapping[str, File]) -> bool:
    """Whether it is a figure that `compare -o` wrote beside its tables."""
    found = re.fullmatch(r"(.*/)?figure-\d\.png", key)
    return bool(found and f"{found[1] or ''}tables.md" in files)


def _photos(
    files: Mapping[str, File], tables: set[str], left_out: dict[str, str]
) -> dict[str, File]:
    photos = {}
    for key, file in files.items():
        if key in left_out or key in tables:
            continue
        if ".." in key.split("/") and not isinstance(file, Path):
            left_out[key] = "its path leads out of the archive"
        elif sources.is_photo(key, file):
            photos[key] = file
        else:
            left_out[key] = "not a photo"
    return photos


def _with_digests(cases: list[Case], workspace: Workspace, left_out: dict[str, str]) -> list[Case]:
    """A file that is empty or cannot be opened is no photo of anyone, so it is left out."""

    def hashed(case: Case) -> Case | Reason:
        try:
            return replace(case, digest=digest(opening.read(case.photo)))  # type: ignore[arg-type]
        except opening.PhotoError as error:
            return error.reason

    found = list(workspace.map("Reading files", hashed, cases))
    left_out |= {
        c.name: str(each) for c, each in zip(cases, found, strict=True) if isinstance(each, Reason)
    }
    return [each for each in found if isinstance(each, Case)]


def _how_to_label(sheets: Sequence[Sheet]) -> str:
    if unlabelled := [each for each in sheets if "label" not in each.roles]:
        return (
            f"{unlabelled[0].name} has the columns {', '.join(unlabelled[0].headings)}. "
            "Rename one to label, or name it with --column label=NAME."
        )
    if sheets:
        return f"No row of {sheets[0].describe()} has both a label and a photo that is there."
    return (
        "Put them in folders named normal and rosacea, "
        "or add a CSV with the columns file and label."
    )
