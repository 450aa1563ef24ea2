"""A data set is a list of labelled cases. Photos stay in their files until a method reads them."""

import hashlib
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from rosacea.core.errors import RosaceaError
from rosacea.core.results import CLASSES
from rosacea.photos.decoding import Photo

SPLITS = ("train", "val", "test")


@dataclass(frozen=True, eq=False)
class Case:
    """One labelled photo."""

    name: str
    """The path inside the data set, with forward slashes."""
    photo: Photo = field(repr=False)
    digest: str
    """A hash of the photo's content: the key under which work on it is cached."""
    label: int
    """An index into its data set's `classes`."""
    split: str
    person: str
    """Cases that share this (one person, or duplicates) stay in one split and one fold."""
    groups: Mapping[str, str] = field(default_factory=dict)
    weight: float = 1.0
    """How much it counts in a screening model's means and covariance."""
    simulated: bool = False
    """A generated face or an altered copy is learned from, and does not set the unclear band."""


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Labelled photos in splits."""

    name: str
    cases: tuple[Case, ...]
    left_out: Mapping[str, str] = field(default_factory=dict)
    """The reason for each file that is no case."""
    synthetic: bool = False
    own_splits: bool = True
    """False where the files named no splits, and a seeded split was made."""
    classes: tuple[str, ...] = CLASSES
    tables: tuple[str, ...] = ()
    """Each table that was used, with its columns."""
    inputs: tuple[Path, ...] = field(default=(), repr=False)
    """The files that it was read from, which no command may overwrite."""

    def __repr__(self) -> str:
        return f"<{self.summary()}>"

    def summary(self) -> str:
        """What was used, and what was found."""

        def counted(split: str) -> str:
            counts = Counter(case.label for case in self.split(split))
            return ", ".join(f"{counts[n]} {name}" for n, name in enumerate(self.classes))

        source = ", ".join(self.tables) or "folders alone"
        found = "; ".join(f"{split} {counted(split)}" for split in self.splits)
        return (
            f"Read {self.title}: {len(self.cases)} photos, from {source}. "
            + (
                f"Its splits: {found}."
                if self.own_splits
                else f"It names no splits. Made, if one is needed: {found}."
            )
            + (f" Files left out: {len(self.left_out)}." if self.left_out else "")
        )

    def split(self, name: str) -> list[Case]:
        """The cases of one split, or of "all"."""
        return [case for case in self.cases if name in (case.split, "all")]

    def require(self, name: str) -> list[Case]:
        """Like `split`, for one that must not be empty."""
        if cases := self.split(name):
            return cases
        raise RosaceaError(f"{self.name} has no {name} photos. It has: {', '.join(self.splits)}.")

    @property
    def title(self) -> str:
        return f"{self.name} (synthetic)" if self.synthetic else self.name

    @property
    def splits(self) -> list[str]:
        return [name for name in SPLITS if self.split(name)]

    @property
    def group_names(self) -> list[str]:
        return list(dict.fromkeys(name for case in self.cases for name in case.groups))

    @property
    def fingerprint(self) -> str:
        """Changes when a photo, label, split or person does."""
        rows = sorted(f"{c.digest} {c.label} {c.split} {c.person}" for c in self.cases)
        return digest("\n".join(rows).encode(errors="replace"))

    def rows(self) -> list[dict[str, str]]:
        """The cases as a table that can be read again as a data set's CSV."""
        groups = self.group_names
        return [
            {"file": c.name, "label": self.classes[c.label], "split": c.split, "person": c.person}
            | {name: c.groups.get(name, "") for name in groups}
            for c in self.cases
        ]

    def for_sharing(self, by: Sequence[str] = ()) -> "Dataset":
        """A copy with these group columns alone, in which a photo's digest names each person."""
        if missing := [column for column in by if column not in self.group_names]:
            raise RosaceaError(
                f"There is no group column {missing[0]!r}. There are: {self.group_names}."
            )
        names = {c.person: c.digest for c in sorted(self.cases, key=lambda c: c.digest)}
        cases = (
            replace(c, person=names[c.person], groups={k: c.groups.get(k, "") for k in by})
            for c in self.cases
        )
        return replace(self, cases=tuple(cases))

    def holding_out(self, held: Collection[Case]) -> "Dataset":
        """A copy that trains on all the other cases."""
        held = set(held)
        cases = (replace(c, split="test" if c in held else "train") for c in self.cases)
        return replace(self, cases=tuple(cases))

    def with_classes(self, classes: Sequence[str]) -> "Dataset":
        """A copy with these classes, in this order, and without the cases of any other."""
        if tuple(classes) == self.classes:
            return self
        labels = {n: classes.index(name) for n, name in enumerate(self.classes) if name in classes}
        cases = (
            case if labels[case.label] == case.label else replace(case, label=labels[case.label])
            for case in self.cases
            if case.label in labels
        )
        return replace(self, cases=tuple(cases), classes=tuple(classes))

    def edited(self, labels: Mapping[str, int | None]) -> "Dataset":
        """A copy with new labels by case name, where None excludes a case. No file changes."""
        cases = [
            replace(c, label=label)
            for c in self.cases
            if (label := labels.get(c.name, c.label)) is not None
        ]
        excluded = {name: "excluded" for name, label in labels.items() if label is None}
        return replace(self, cases=tuple(cases), left_out={**self.left_out, **excluded})


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:24]


def labels_of(cases: Sequence[Case]) -> np.ndarray:
    return np.array([case.label for case in cases], int)


def people_by_class(cases: Sequence[Case], classes: Sequence[str] = CLASSES) -> list[int]:
    return [len({c.person for c in cases if c.label == label}) for label in range(len(classes))]
