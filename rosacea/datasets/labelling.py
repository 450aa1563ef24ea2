"""Reads each photo's class, split, person and groups from its folders and its row."""

from collections.abc import Mapping
from itertools import takewhile

from rosacea.core.errors import RosaceaError
from rosacea.datasets import names, sheet
from rosacea.datasets.dataset import Case
from rosacea.datasets.sources import File


def label(
    photos: Mapping[str, File], rows: list[sheet.Row], classes: Mapping[str, str]
) -> tuple[list[Case], dict[str, str], bool]:
    """Return the cases, without digests; what is left out and why; and whether splits are named."""
    unwrapped = _unwrapped(list(photos))
    listed, missing = sheet.match(rows, unwrapped)
    left_out = {row.cells["file"]: f"no such photo ({row.place})" for row in missing}
    folders = {key: name.split("/")[:-1] for key, name in unwrapped.items()}
    if not any(folders.values()):
        # With all photos in one folder, that folder may be their class.
        folders = {key: key.split("/")[-2:-1] for key in photos}
    splits = {key: _split(folders[key], listed.get(key)) for key in photos}
    own_splits = len(set(splits.values()) - {None}) > 1
    sheet_labels = any("label" in row.cells for row in rows)

    words, unknown, cases = names.class_words(classes), set(), []
    for key, file in photos.items():
        cells = listed[key].cells if key in listed else {}
        given = [cells["label"]] if "label" in cells else folders[key]
        given = [word for word in given if not names.split_of(word)]
        found = {words[word] for word in map(names.key, given) if word in words}
        if own_splits and not splits[key]:
            left_out[key] = "in no split, where other photos are"
        elif names.SKIP in found:
            left_out[key] = "its class is skipped"
        elif len(found) > 1:
            left_out[key] = "in folders of several classes"
        elif found:
            groups = {column: cell for column, cell in cells.items() if column not in sheet.COLUMNS}
            index, person = names.ANSWERS.index(found.pop()), cells.get("person", "").casefold()
            cases.append(Case(key, file, "", index, splits[key] or "", person, groups))
        elif given and ("label" in cells or not sheet_labels):
            unknown.add(given[0])
        else:
            left_out[key] = "has no class folder or label"
    if unknown:
        raise names.UnknownClasses(unknown)
    return cases, left_out, own_splits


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
