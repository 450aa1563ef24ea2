"""A data set is a list of labelled cases. Photos stay in their files until a method reads them."""

import hashlib
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rosacea.core.errors import RosaceaError
from rosacea.core.results import CLASSES
from rosacea.datasets import names
from rosacea.photos.decoding import Photo
from rosacea.photos.prints import Print

SPLITS = ("train", "val", "test")
UNLABELLED = -1
"""The label of a photo that has none, in a data set that is only looked at."""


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
    picture: str = ""
    """Copies of one picture share this."""
    print: Print | None = field(default=None, repr=False)
    listed_as: str = ""
    """Its name as a table wrote it."""


class Edit(NamedTuple):
    """A researcher's change to one photo's label. No file is touched."""

    name: str
    digest: str
    """The photo that was on screen. If its file has changed since, the edit does not apply."""
    label: str | None
    """None excludes it."""
    blind: bool = False
    """Whether it was made before any result on its data had been seen."""

    def __str__(self) -> str:
        return f"relabelled as {self.label}" if self.label else "excluded"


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
    choices: names.Choices = field(default_factory=names.Choices)
    inputs: tuple[Path, ...] = field(default=(), repr=False)
    """The files that it was read from, which no command may overwrite."""

    def __repr__(self) -> str:
        return f"<{self.summary()}>"

    def summary(self) -> str:
        """What was used, and what was found."""

        counts = self.counts()
        found = "; ".join(
            f"{split} {', '.join(f'{n} {name}' for name, n in each.items())}"
            for split, each in counts.items()
        )
        return (
            f"Read {self.title}: {len(self.cases)} photos, "
            f"from {', '.join(self.tables) or 'folders alone'}. "
            + (
                "Its splits: "
                if self.own_splits
                else "It names no splits. Made, if one is needed: "
            )
            + f"{found}."
            + (f" Files left out: {len(self.left_out)}." if self.left_out else "")
        )

    def counts(self) -> dict[str, dict[str, int]]:
        """Photos by split and class."""
        found, classes = (
            Counter((c.split, c.label) for c in self.cases),
            dict(enumerate(self.classes)),
        )
        if any(label == UNLABELLED for _, label in found):
            classes[UNLABELLED] = "unlabelled"
        return {s: {name: found[s, n] for n, name in classes.items()} for s in self.splits}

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

    @cached_property
    def splits(self) -> list[str]:
        return [name for name in SPLITS if self.split(name)]

    @cached_property
    def by_name(self) -> dict[str, Case]:
        return {case.name: case for case in self.cases}

    def find(self, name: str, digest: str) -> Case | None:
        """The case of this name, unless its file has changed."""
        case = self.by_name.get(name)
        return case if case and case.digest == digest else None

    def person_named(self, case: Case) -> str:
        """The person as the data names them, or "" where only a digest stands for them."""
        return "" if case.person in self._digests else case.person

    @cached_property
    def _digests(self) -> set[str]:
        return {case.digest for case in self.cases}

    @cached_property
    def group_names(self) -> list[str]:
        return list(dict.fromkeys(name for case in self.cases for name in case.groups))

    @cached_property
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

    def holding_out(self, held: Collection[Case]) -> Dataset:
        """A copy that trains on all the other cases."""
        held = set(held)
        cases = (replace(c, split="test" if c in held else "train") for c in self.cases)
        return replace(self, cases=tuple(cases))

    def with_classes(self, classes: Sequence[str]) -> Dataset:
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

    def edited(self, edits: Sequence[Edit]) -> Dataset:
        labels = {(edit.name, edit.digest): edit.label for edit in edits}
        classes = names.in_order([*self.classes, *filter(None, labels.values())])
        cases, left_out = [], dict(self.left_out)
        for case in self.with_classes(classes).cases:
            if label := labels.get((case.name, case.digest), classes[case.label]):
                cases.append(replace(case, label=classes.index(label)))
            else:
                left_out[case.name] = "excluded"
        return replace(self, cases=tuple(cases), classes=classes, left_out=left_out)


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:24]


def labels_of(cases: Sequence[Case]) -> np.ndarray:
    return np.array([case.label for case in cases], int)


def people_by_class(cases: Sequence[Case], classes: Sequence[str] = CLASSES) -> list[int]:
    return [len({c.person for c in cases if c.label == label}) for label in range(len(classes))]
