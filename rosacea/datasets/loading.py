"""Makes a data set of named files: each photo's class, split and person, or why it is left out."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from rosacea.core.errors import RosaceaError
from rosacea.core.results import CLASSES, LOOKALIKE, Reason
from rosacea.core.workspace import Workspace
from rosacea.datasets import duplicates, labelling, sheet, sources
from rosacea.datasets.dataset import Case, Dataset, digest
from rosacea.datasets.folds import assign_parts
from rosacea.datasets.sources import File, FileLimits
from rosacea.photos import opening

SHARES = {"train": 0.7, "test": 0.15, "val": 0.15}


def load(
    path: str | os.PathLike[str],
    workspace: Workspace | None = None,
    *,
    classes: Mapping[str, str] | None = None,
    labels: str | os.PathLike[str] | None = None,
    seed: int = 0,
) -> Dataset:
    """Read a folder or a ZIP file.

    `classes` says what other class names mean, and `labels` names a CSV that lies elsewhere.
    `seed` chooses the split where the files name none.
    """
    files = sources.of_path(Path(path), FileLimits())
    rows = _rows({str(labels): Path(labels)}, required=True)[1] if labels else None
    name = sources.tidy(Path(path).resolve().name)
    return assemble(name, files, workspace or Workspace(), classes or {}, rows, seed)


def assemble(
    name: str,
    files: Mapping[str, File],
    workspace: Workspace,
    classes: Mapping[str, str],
    rows: list[sheet.Row] | None = None,
    seed: int = 0,
) -> Dataset:
    sheet_name = ""
    if rows is None:
        sheet_name, rows = _rows(
            {k: v for k, v in files.items() if k.lower().endswith((".csv", ".tsv"))}
        )
    photos, left_out = {}, {}
    for key, file in files.items():
        if ".." in key.split("/"):
            left_out[key] = "its path leads out of the archive"
        elif sources.is_photo(key, file):
            photos[key] = file
        elif key != sheet_name:
            left_out[key] = "not a photo"
    cases, unlabelled, own_splits = labelling.label(photos, rows, classes)
    left_out |= unlabelled
    if not cases:
        raise RosaceaError(
            f"{name} has no labelled photos. Put them in folders named normal and rosacea, "
            "or add a CSV with the columns file and label."
        )
    cases = _with_people(cases, workspace, near=not own_splits)
    found = (*CLASSES, LOOKALIKE) if any(case.label >= len(CLASSES) for case in cases) else CLASSES
    cases = cases if own_splits else split(cases, seed)
    return Dataset(name, tuple(cases), left_out, own_splits=own_splits, classes=found)


def split(cases: list[Case], seed: int = 0) -> list[Case]:
    """Give cases a seeded, stratified split that keeps each person's photos together."""
    parts = assign_parts(cases, list(SHARES.values()), seed)
    return [
        replace(case, split=list(SHARES)[part]) for case, part in zip(cases, parts, strict=True)
    ]


def _rows(sheets: Mapping[str, File], required: bool = False) -> tuple[str, list[sheet.Row]]:
    """The one sheet that lists photos."""
    found = {}
    for name, file in sheets.items():
        try:
            rows = sheet.read(name, opening.read(file))
        except opening.PhotoError as error:
            if error.reason != Reason.EMPTY_FILE:
                raise RosaceaError(f"Cannot read {name}: {error.reason}.") from error
            rows = None
        if rows is not None:
            found[name] = rows
        elif required:
            raise RosaceaError(
                f"{name} needs a heading row with a column named file, and one more."
            )
    if len(found) > 1:
        raise RosaceaError(
            f"Several tables list photos: {', '.join(found)}. Keep one, or name it with --labels."
        )
    return next(iter(found.items()), ("", []))


def _with_people(cases: list[Case], workspace: Workspace, near: bool) -> list[Case]:
    """Give each case its digest, and one person to all that share a named person or a picture."""

    def hashed(case: Case) -> Case:
        try:
            return replace(case, digest=digest(opening.read(case.photo)))  # type: ignore[arg-type]
        except opening.PhotoError as error:
            return replace(case, digest=str(error.reason))

    cases = list(workspace.map("Reading files", hashed, cases))
    people = [f"person {case.person}" if case.person else case.digest for case in cases]
    pairs = duplicates.same_pairs(people) + duplicates.same_pairs(case.digest for case in cases)
    pairs += duplicates.near_pairs(cases, workspace) if near else []
    for members in duplicates.clusters(len(cases), pairs):
        shared = min(people[index] for index in members)
        for index in members:
            people[index] = shared
    return [replace(case, person=person) for case, person in zip(cases, people, strict=True)]
