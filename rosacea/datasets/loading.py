"""Makes a data set of named files: each photo's class, split and person, or why it is left out."""

import os
from collections.abc import Mapping
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from rosacea import photo
from rosacea.datasets import duplicates, names, sheet, sources
from rosacea.datasets.dataset import Case, Dataset, digest
from rosacea.datasets.folds import deal
from rosacea.datasets.sources import File, Limits
from rosacea.errors import RosaceaError
from rosacea.result import CLASSES, Reason
from rosacea.workspace import Workspace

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
    files = sources.of_path(Path(path), Limits())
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
    left_out = {}
    for key, file in files.items():
        if ".." in key.split("/"):
            left_out[key] = "its path leads out of the archive"
        elif key != sheet_name and not sources.is_photo(key, file):
            left_out[key] = "not a photo"
    photos = [key for key in files if key not in left_out and key != sheet_name]
    unwrapped = _unwrapped(photos)
    listed, missing = sheet.match(rows, unwrapped)
    left_out |= {row.cells["file"]: f"no such photo ({row.place})" for row in missing}

    folders = {key: name.split("/")[:-1] for key, name in unwrapped.items()}
    if not any(folders.values()):
        # With all photos in one folder, that folder may be their class.
        folders = {key: key.split("/")[-2:-1] for key in photos}
    splits = {key: _split(folders[key], listed.get(key)) for key in photos}
    own_splits = len(set(splits.values()) - {None}) > 1
    words, unknown, cases = names.class_words(classes), set(), []
    for key in photos:
        cells = dict(listed[key].cells) if key in listed else {}
        given = [cells["label"]] if "label" in cells else folders[key]
        given = [word for word in given if not names.split_of(word)]
        found = {words[word] for word in map(names.key, given) if word in words}
        if own_splits and not splits[key]:
            left_out[key] = "in no split, where other photos are"
        elif names.SKIP in found:
            left_out[key] = "its class is skipped"
        elif len(found) > 1:
            left_out[key] = "in folders of both classes"
        elif found:
            groups = {
                k: v for k, v in cells.items() if k not in ("file", "label", "split", "person")
            }
            label, person = CLASSES.index(found.pop()), names.key(cells.get("person", ""))
            cases.append(Case(key, files[key], "", label, splits[key] or "", person, groups))
        elif given and ("label" in cells or not any("label" in row.cells for row in rows[:50])):
            unknown.add(given[0])
        else:
            left_out[key] = "has no class folder or label"
    if unknown:
        raise names.UnknownClasses(unknown)
    if not cases:
        raise RosaceaError(
            f"{name} has no labelled photos. Put them in folders named normal and rosacea, "
            "or add a CSV with the columns file and label."
        )
    cases = _with_people(cases, workspace, near=not own_splits)
    return Dataset(
        name, tuple(cases if own_splits else split(cases, seed)), left_out, False, own_splits
    )


def split(cases: list[Case], seed: int = 0) -> list[Case]:
    """Give cases a seeded, stratified split that keeps each person's photos together."""
    parts = deal(cases, list(SHARES.values()), seed)
    return [
        replace(case, split=list(SHARES)[part]) for case, part in zip(cases, parts, strict=True)
    ]


def _rows(sheets: Mapping[str, File], required: bool = False) -> tuple[str, list[sheet.Row]]:
    """The one sheet that lists photos."""
    found = {}
    for name, file in sheets.items():
        try:
            rows = sheet.read(name, photo.read(file))
        except photo.PhotoError as error:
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


def _unwrapped(photos: list[str]) -> dict[str, str]:
    """Each photo's name without the folders that wrap the whole set."""
    levels = zip(*(name.split("/")[:-1] for name in photos), strict=False)
    shared = len(list(takewhile(lambda level: len(set(level)) == 1, levels)))
    return {name: name.split("/", shared)[-1] for name in photos}


def _split(folders: list[str], row: sheet.Row | None) -> str | None:
    if row and (word := row.cells.get("split")):
        if not names.split_of(word):
            raise RosaceaError(f"{row.place}: the split {word!r} is not train, val or test.")
        return names.split_of(word)
    return next(filter(None, map(names.split_of, folders)), None)


def _with_people(cases: list[Case], workspace: Workspace, near: bool) -> list[Case]:
    """Give each case its digest, and one person to all that share a named person or a picture."""

    def hashed(case: Case) -> Case:
        try:
            return replace(case, digest=digest(photo.read(case.photo)))  # type: ignore[arg-type]
        except photo.PhotoError as error:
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
