"""The development photos, by set. The model card says where each comes from."""

import csv
import hashlib
from bisect import bisect
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from rosacea.core.results import LOOKALIKE, THREE_CLASSES
from rosacea.datasets.dataset import Case, digest
from rosacea.photos import prints
from rosacea.photos.decoding import Original

GENERATED = ("generated normal", "generated rosacea")
LIGHTING = ("lighting", "lighting-more")
ORDINARY = ("london", "portraits", "fairface", "bare-faces", *LIGHTING)
REAL_ROSACEA = ("rosacea, atlas", "rosacea, web")
LOOKALIKES = ("lookalikes", "lookalikes-more")
FITTED = (*GENERATED, *ORDINARY, *REAL_ROSACEA, *LOOKALIKES)
UNTOUCHED = ("paper/test/rosacea", "paper/test/normal", "fairface, set aside")
"""Nothing is fitted, chosen or calibrated on these."""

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
        label = "rosacea" if "rosacea" in name else LOOKALIKE if name in LOOKALIKES else "normal"
        file, content = path.relative_to(root).as_posix(), digest(path.read_bytes())
        case = Case(
            file, path, content, THREE_CLASSES.index(label), "train", person or file, groups
        )
        known = prints.of(Original(path)) if name in FITTED else None
        sets.setdefault(name, []).append(replace(case, print=known))
    return sets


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
        "generated normal": ("paper/train/normal/*", "paper/val/normal/*"),
        "generated rosacea": ("paper/train/rosacea/*", "paper/val/rosacea/*"),
        "bare-faces": ("dev/bare-faces/*",),
        "lookalikes": ("dev/lookalikes/*",),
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
    for path, row in with_rows("dev/lookalikes-more"):
        yield "lookalikes-more", path, row["person"], {}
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
    for path, row in with_rows("open/fairface"):
        aside = hashlib.sha256(path.name.encode()).digest()[0] % 4 == 0
        groups = {column: row[column] for column in ("sex", "age", "group")}
        yield "fairface, set aside" if aside else "fairface", path, "", groups
