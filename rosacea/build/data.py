"""The development photos, by set. docs/method.md says where each comes from."""

import csv
from bisect import bisect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from rosacea.core.workspace import Workspace
from rosacea.datasets.dataset import Case, digest
from rosacea.methods.measurements import Measured, of_outputs
from rosacea.modelfile import stored
from rosacea.photos import decoding

FITTED = ("generated normal", "generated rosacea", "london", "portraits")
_PATTERNS = {
    "generated normal": ("paper/train/normal/*", "paper/val/normal/*"),
    "generated rosacea": ("paper/train/rosacea/*", "paper/val/rosacea/*"),
    "london": ("open/london/*/*",),
    "portraits": ("open/portraits/*",),
    "dev/rosacea": ("dev/rosacea/*",),
    "dev/bare-faces": ("dev/bare-faces/*",),
    "dev/lighting": ("dev/lighting/*",),
    "distance": ("open/distance/*",),
    "dev/selfies, front": ("dev/selfies/*front*",),
    "dev/selfies, side": ("dev/selfies/*side*",),
    "dev/lookalikes": ("dev/lookalikes/*",),
    "dev/close-ups": ("dev/close-ups/*",),
    "paper/test/rosacea": ("paper/test/rosacea/*",),
    "paper/test/normal": ("paper/test/normal/*",),
}
_LIGHTING_PEOPLE = (22, 42, 47, 69, 90)
"""The photo numbers at which dev/lighting moves on to another person (model-labelled)."""

Variation = Callable[[np.ndarray, np.ndarray], np.ndarray]
"""Changes a photo, given its pixels and landmarks."""


@dataclass
class Photos:
    sets: dict[str, list[Case]]
    workspace: Workspace

    @classmethod
    def read(cls, root: Path, workspace: Workspace) -> "Photos":
        london, portraits = _table(root / "open/london.csv"), _table(root / "open/portraits.csv")

        def case(kind: str, path: Path) -> Case:
            name = path.relative_to(root).as_posix()
            made = Case(
                name, path, digest(path.read_bytes()), int("rosacea" in kind), "train", name
            )
            if kind == "london":
                row = london[path.name[:3]]
                age = row["face_age"]
                age = (
                    ("under 30" if int(age) < 30 else "30 and over")
                    if age.isdecimal()
                    else "unknown"
                )
                groups = {"sex": row["face_gender"], "age": age, "ethnicity": row["face_eth"]}
                return replace(made, person=f"london {path.name[:3]}", groups=groups)
            if kind == "portraits":
                row = portraits[path.name]
                born = min(max(int(row["birth_decade"]), 1940), 1980)
                decade = {1940: "1940s or before", 1980: "1980s or after"}.get(born, f"{born}s")
                sex = {"F": "female", "M": "male"}[row["sex"]]
                return replace(made, groups={"sex": sex, "born": decade})
            if kind == "dev/lighting":
                return replace(
                    made, person=f"lighting {bisect(_LIGHTING_PEOPLE, int(path.stem[-4:]))}"
                )
            return replace(made, person=kind) if kind == "distance" else made

        sets = {
            kind: [case(kind, path) for pattern in patterns for path in sorted(root.glob(pattern))]
            for kind, patterns in _PATTERNS.items()
        }
        return cls(sets, workspace)

    def of(self, *kinds: str) -> list[Case]:
        return [case for kind in kinds for case in self.sets[kind]]

    def london(self, expression: str = "neutral") -> list[Case]:
        return [case for case in self.sets["london"] if expression in case.name]

    def varied(self, cases: Sequence[Case], name: str, variation: Variation) -> list[Measured]:
        """Measure the photos after a variation. Results are cached under its name."""
        run = stored.shipped().run

        def locate(case: Case) -> np.ndarray:
            return run(decoding.decode(case.photo))["landmarks"].copy()

        landmarks = dict(
            zip(
                cases,
                self.workspace.map_cached("Locating", locate, cases, "landmarks"),
                strict=True,
            )
        )

        def measure(case: Case) -> Measured:
            changed = variation(decoding.decode(case.photo), landmarks[case])
            return of_outputs(run(np.ascontiguousarray(changed)))

        return self.workspace.map_cached(name, measure, cases, name)


def plain(change: Callable[[np.ndarray], np.ndarray]) -> Variation:
    return lambda pixels, landmarks: change(pixels)


def _table(path: Path) -> dict[str, dict[str, str]]:
    with path.open(encoding="utf-8") as table:
        return {next(iter(row.values())): row for row in csv.DictReader(table)}
