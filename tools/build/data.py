"""The development photos, by set. The model card says where each comes from."""

import csv
import hashlib
from bisect import bisect
from collections.abc import Iterator
from pathlib import Path

from rosacea.core.results import LOOKALIKE, THREE_CLASSES
from rosacea.datasets.dataset import Case, digest
from rosacea.datasets.folds import assign_parts

GENERATED = ("generated normal", "generated rosacea")
LIGHTING = ("lighting", "lighting-more")
STUDIO = ("london", "portraits", "bare-faces", *LIGHTING)
REAL_ROSACEA = ("rosacea, atlas", "rosacea, web")
RASHES = ("acne", "other rashes")
FOLDED = (*STUDIO, "freckles", *REAL_ROSACEA, *RASHES)
"""Small sets. Each photo is judged by the one of `FOLDS` networks that never saw its person."""
TAUGHT = (*GENERATED, "fairface, taught", *FOLDED)
BAND, SET_ASIDE = "fairface, band", "fairface, set aside"
UNTOUCHED = ("paper/test/rosacea", "paper/test/normal", SET_ASIDE)
"""Nothing is taught, chosen or calibrated on these."""
FOLDS = 3
PINNED = "82b85857d630d3b36d57b300"
"""Of the photos, people and groups that the shipped model is made from."""

_LIGHTING_PEOPLE = (22, 42, 47, 69, 90)
"""The photo numbers at which dev/lighting moves on to another person (model-labelled)."""
_ATLAS_PEOPLE = (
    "a01 b57 b58, a02 a03 a04, a06 a07 a23 a43, a08 b34, a10 a50, a11 a51, a12 a52, a13 b47, "
    "a14 a15, a16 a19, a17 a18, a20 a21 a22, b35 b37, b38 b40, b41 b42, b44 b51 b56, b45 b48, "
    "b46 b55, b49 b52 b54"
)
"""Photos of dev/rosacea (a) and dev/rosacea-more (b) that may be of one person (model-labelled)."""


def read(root: Path) -> dict[str, list[Case]]:
    sets: dict[str, list[Case]] = {}
    for name, path, person, groups in _listed(root):
        label = "rosacea" if "rosacea" in name else LOOKALIKE if name in RASHES else "normal"
        file, content = path.relative_to(root).as_posix(), digest(path.read_bytes())
        case = Case(
            file, path, content, THREE_CLASSES.index(label), "train", person or file, groups
        )
        sets.setdefault(name, []).append(case)
    return sets


def pinned(root: Path) -> dict[str, list[Case]]:
    sets = read(root)
    used = [(c.digest, c.person, c.groups) for name in (*TAUGHT, BAND) for c in sets.get(name, [])]
    if (found := digest(repr(used).encode())) != PINNED:
        raise SystemExit(f"{root} is not the pinned data. To build from it, set PINNED to {found}.")
    return sets


def fold_of_each_person(sets: dict[str, list[Case]]) -> dict[str, int]:
    return {
        case.person: fold
        for name in FOLDED
        for case, fold in zip(sets[name], assign_parts(sets[name], [1] * FOLDS), strict=True)
    }


def _listed(root: Path) -> Iterator[tuple[str, Path, str, dict[str, str]]]:
    """Each photo's set, path, person where people repeat, and groups."""

    def photos(*patterns: str) -> list[Path]:
        return [path for pattern in patterns for path in sorted(root.glob(pattern))]

    def with_rows(folder: str) -> list[tuple[Path, dict[str, str]]]:
        with (root / f"{folder}.csv").open(encoding="utf-8") as table:
            rows = {next(iter(row.values())): row for row in csv.DictReader(table)}
        return [(p, rows.get(p.name) or rows[p.name[:3]]) for p in photos(f"{folder}/**/*.*")]

    def in_atlas(photo: str) -> str:
        return next((same for same in _ATLAS_PEOPLE.split(", ") if photo in same), photo)

    for name, patterns in {
        "generated normal": ("paper/train/normal/*",),
        "generated rosacea": ("paper/train/rosacea/*",),
        "paper/val/normal": ("paper/val/normal/*",),
        "paper/val/rosacea": ("paper/val/rosacea/*",),
        "bare-faces": ("dev/bare-faces/*",),
        "other rashes": ("dev/lookalikes/*",),
        "selfies, front": ("dev/selfies/*front*",),
        "selfies, side": ("dev/selfies/*side*",),
        "close-ups": ("dev/close-ups/*",),
        "unfit": ("dev/unfit/*",),
        "paper/test/rosacea": ("paper/test/rosacea/*",),
        "paper/test/normal": ("paper/test/normal/*",),
    }.items():
        yield from ((name, path, "", {}) for path in photos(*patterns))
    for path in photos("open/distance/*"):
        yield "distance", path, "distance", {}
    for path in photos("dev/lighting/*"):
        yield "lighting", path, f"lighting {bisect(_LIGHTING_PEOPLE, int(path.stem[-4:]))}", {}
    for path, row in with_rows("dev/lighting-more"):
        yield "lighting-more", path, row["person"], {}
    for path in photos("dev/rosacea/*"):
        yield "rosacea, atlas", path, in_atlas(f"a{path.stem}"), {}
    for path, row in with_rows("dev/rosacea-more"):
        name = "rosacea, atlas" if row["source"] == "Dermnet.com" else "rosacea, web"
        yield name, path, row["person"] or in_atlas(f"b{path.stem}"), {}
    for path, row in with_rows("dev/lookalikes-more") + with_rows("dev/acne-and-others"):
        pigment = "freckles" in row["diagnosis"] or row["diagnosis"] == "melasma"
        rash = "acne" if row["diagnosis"] == "acne" else "other rashes"
        name = "freckles" if pigment else "doubtful rashes" if row["doubtful"] else rash
        yield name, path, row["person"], {}
    for path, row in with_rows("open/london"):
        groups = {"sex": row["face_gender"], "ethnicity": row["face_eth"]}
        if row["face_age"].isdecimal():
            groups["age"] = "under 30" if int(row["face_age"]) < 30 else "30 and over"
        yield "london", path, f"london {path.name[:3]}", groups
    for path, row in with_rows("open/portraits"):
        born = min(max(int(row["birth_decade"]), 1940), 1980)
        decade = {1940: "1940s or before", 1980: "1980s or after"}.get(born, f"{born}s")
        yield (
            "portraits",
            path,
            "",
            {"sex": {"F": "female", "M": "male"}[row["sex"]], "born": decade},
        )
    for path, row in with_rows("open/fairface") + with_rows("open/fairface-more"):
        quarter = hashlib.sha256(path.name.encode()).digest()[0] % 4
        groups = {column: row[column] for column in ("sex", "age", "group")}
        yield {0: SET_ASIDE, 1: BAND}.get(quarter, "fairface, taught"), path, "", groups
