"""Places each photo in its class, split and person, from its folders and its row.

It places what it knows. What looks like classes, splits or people and is not known is asked about.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from rosacea.core.errors import RosaceaError
from rosacea.datasets import names
from rosacea.datasets.dataset import SPLITS, UNLABELLED, Case, Dataset
from rosacea.datasets.names import SKIP, Choices
from rosacea.datasets.tables import Index, Row, Table

UNLISTED = "not in the table of labels"
_SPLIT_LIKE = re.compile(r"(\b|_)(train|test|val(id|\b|\d|_)|hold|held|eval|unseen|external)", re.I)
_ID_LIKE = re.compile(r"\b(id|no|nr|number|code)$|mrn|record|patient|subject|case|name$")
_GROUP_LIKE = re.compile(
    r"\b(age|site|cent(er|re)|clinic|hospital|camera|device|country|source|date|year|visit|grade"
    r"|severity|(sub|photo)?type|tone|fitz\w*|fold|batch)\b(?! (no|nr|number|record|mrn|patient))"
)
"""These are for headings in lower case, with spaces between their words."""

Column = dict[str, str]
"""A filled cell for each photo. A level of folders is a column too, named such as "folder 2"."""


def label(index: Index, tables: Sequence[Table], choices: Choices, needed: bool) -> Dataset:
    """The photos as cases without digests, and why the rest are left out.

    Where a table has labels, it lists exactly the photos to use. Otherwise folders give them.
    A case's split is "" where the files name none. Unless labels are `needed`, it may have none.
    """
    rows, left_out = _rows_by_photo(tables, index)
    by_table = any("label" in table.roles for table in tables)
    unlisted = [key for key in index.photos if by_table and key not in rows]
    left_out |= dict.fromkeys(unlisted, UNLISTED)
    rows = {key: rows.get(key, Row("", {}, {})) for key in index.photos if key not in left_out}
    folders = {key: index.unwrapped[key].split("/")[:-1] for key in rows}
    levels: dict[str, Column] = {}
    for key, parts in folders.items():
        for depth, folder in enumerate(parts, 1):
            if names.key(folder) not in choices.class_words and not names.condition(folder):
                levels.setdefault(f"folder {depth}", {})[key] = folder
    # One folder that holds all the others only wraps them.
    in_folders = sum(map(bool, folders.values()))
    levels = {k: c for k, c in levels.items() if len(c) < in_folders or len({*c.values()}) > 1}
    columns: dict[str, Column] = {}
    for key, row in rows.items():
        for heading, cell in row.groups.items():
            columns.setdefault(heading, {})[key] = cell
    for role, heading in choices.columns.items():
        if heading and heading not in levels and not any(role in t.roles for t in tables):
            raise RosaceaError(f"No table that lists photos has a column {heading!r}.")
    free = {h: column for h, column in columns.items() if h not in choices.groups}

    splits, split_column = _splits(rows, free, levels, choices, left_out)
    labels, unknown, flat = {}, set(), not any(folders.values())
    for key in (key for key in rows if key not in left_out):
        if by_table:
            words = [rows[key].cells["label"]] if "label" in rows[key].cells else []
        else:
            # With all photos in one folder, that folder may be their class.
            words = key.split("/")[-2:-1] if flat else folders[key]
            person = levels.get(choices.columns.get("person", ""), {}).get(key)
            words = [word for word in words if not choices.split_of(word) and word != person]
        found = {choices.class_words.get(names.key(word)) for word in words} - {None}
        found = found or set(filter(None, map(names.condition, words)))
        if SKIP in found:
            left_out[key] = "its class is skipped"
        elif len(found) > 1:
            left_out[key] = "in folders of several classes"
        elif found:
            labels[key] = str(found.pop())
        elif words:
            unknown.add(words[0])
        elif needed:
            left_out[key] = "its label is blank" if by_table else "has no class folder or label"
    # Where no label is needed and none is known, the folders may be named for anything.
    if unknown and (needed or labels or by_table):
        raise names.which_classes(unknown)

    people = {key: row.cells["person"] for key, row in rows.items() if "person" in row.cells}
    people |= levels.get(choices.columns.get("person", ""), {})
    if not people and "person" not in choices.columns:
        unplaced = {h: c for h, c in (free | levels).items() if h != split_column}
        if likely := {h: c.values() for h, c in unplaced.items() if _names_people(h, c, labels)}:
            raise names.which_people(likely)
    classes, people = names.in_order(labels.values()), _somebody(people)
    cases = [
        Case(
            key,
            index.photos[key],
            "",
            classes.index(labels[key]) if key in labels else UNLABELLED,
            splits.get(key, ""),
            people.get(key, ""),
            {heading: cell for heading, cell in row.groups.items() if heading != split_column},
            listed_as=row.cells.get("file", ""),
        )
        for key, row in rows.items()
        if key not in left_out
    ]
    return Dataset("", tuple(cases), left_out, classes=classes)


def _splits(
    rows: Mapping[str, Row],
    columns: Mapping[str, Column],
    levels: Mapping[str, Column],
    choices: Choices,
    left_out: dict[str, str],
) -> tuple[Column, str]:
    """Each photo's split, and the heading of the column that gave it, if that was a group."""
    if choices.columns.get("split") == "":
        return {}, ""
    named = {key: row.cells["split"] for key, row in rows.items() if "split" in row.cells}
    heading = ""
    for each, column in ({} if named else columns).items():
        values = set(column.values())
        words = [*values, each] if len(values) == 2 else values
        if len(values) < min(7, len(column)) and any(map(_SPLIT_LIKE.search, words)) and not named:
            named, heading = column, each
    if unknown := {word for word in named.values() if not choices.split_of(word)}:
        raise names.which_splits(f"the column {heading or 'of splits'}", unknown)

    splits: Column = {}
    for level, column in sorted(levels.items(), reverse=True):
        meanings = {word: choices.split_of(word) for word in set(column.values())}
        unknown = {word for key, word in column.items() if not (meanings[word] or key in named)}
        splits |= {key: split for key, word in column.items() if (split := meanings[word])}
        known = set(meanings.values()) - {None}
        # Beside all three splits, a further folder is left out. Beside test alone, it is training.
        rest_is_train = bool(known) and "train" not in known and len(unknown) == 1
        like = bool(known) or (len(meanings) < 7 and any(map(_SPLIT_LIKE.search, unknown)))
        if unknown and like and not (rest_is_train or known >= {*SPLITS}):
            raise names.which_splits(level, unknown)
    splits |= {key: str(choices.split_of(word)) for key, word in named.items()}

    left_out |= {key: "its split is skipped" for key, split in splits.items() if split == SKIP}
    if not named and set(splits.values()) <= {"train", SKIP}:
        return {}, heading
    if "train" not in splits.values():
        return dict.fromkeys(rows, "train") | splits, heading
    left_out |= {key: "in no split, where other photos are" for key in rows if key not in splits}
    return splits, heading


def _names_people(heading: str, column: Column, labels: Mapping[str, str]) -> bool:
    """Many values that repeat: under a heading like an ID's, as codes, or each with one label."""
    cells = {key: cell for key, cell in _somebody(column).items() if key in labels}
    sizes = Counter(cells.values())
    repeats = len(cells) - len(sizes)
    heading = re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", " ", heading).lower().strip()
    if len(sizes) < 4 or not repeats or _GROUP_LIKE.search(heading):
        return False
    codes = all(re.search(r"\d", cell) and re.search(r"[^\W\d]", cell) for cell in sizes)
    mixed = len({(cell, labels[key]) for key, cell in cells.items()}) - len(sizes)
    small = len(sizes) >= 6 and len(cells) / 4 <= repeats <= 20 * len(sizes)
    return bool(_ID_LIKE.search(heading)) or codes or (small and mixed <= repeats / 10)


def _somebody(people: Column) -> Column:
    """Without what stands for nobody: "n.a.", or words that outdo every numbered person."""
    sizes = Counter(name for name in people.values() if not names.is_missing(name))
    numbered = [size for name, size in sizes.items() if re.search(r"\d", name)]
    most = max([*numbered, 2]) if len(numbered) >= 0.8 * len(sizes) else len(people)
    return {key: name for key, name in people.items() if 0 < sizes[name] <= most}


def _rows_by_photo(tables: Sequence[Table], index: Index) -> tuple[dict[str, Row], dict[str, str]]:
    """Each photo's row, joined from every table, and the rows that name no photo."""
    rows, missing, by_name = dict[str, Row](), {}, dict[str, str]()
    for table in tables:
        for row in table.rows:
            if (photo := index.find(row, table.name)) is None:
                missing[row.cells["file"]] = f"no such photo ({row.place})"
                continue
            first = rows.setdefault(photo, replace(row, cells={}, groups={}))
            if any(
                role != "file" and names.key(first.cells.get(role, cell)) != names.key(cell)
                for role, cell in row.cells.items()
            ):
                raise RosaceaError(
                    f"{row.place} and {first.place} disagree about {photo}. Correct one.",
                    python="Or name the table to use with rosacea.load_data(..., labels=FILE).",
                    command="Or name the table to use with --labels.",
                )
            first.cells |= row.cells
            for heading, cell in row.groups.items():
                same = first.groups.get(heading, cell) == cell
                first.groups[heading] = cell if same else "(rows disagree)"
            # Kaggle's train.csv and test.csv say by their names what they hold.
            if len(tables) > 1 and (split := names.split_of_table(table.name)):
                by_name.setdefault(photo, split)
    for photo, split in by_name.items():
        rows[photo].cells.setdefault("split", split)
    return rows, missing
