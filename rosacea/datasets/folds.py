"""Assigns whole people into folds or splits that keep the balance of the classes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from statistics import mode

import numpy as np

from rosacea.core.errors import RosaceaError
from rosacea.core.results import NORMAL, ROSACEA
from rosacea.datasets.dataset import Case, Dataset, digest, people_by_class

SHARES = {"train": 0.7, "test": 0.15, "val": 0.15}


def assign_parts(cases: Sequence[Case], shares: Sequence[float], seed: int = 0) -> np.ndarray:
    """Return each case's part, as an index into `shares`.

    scikit-learn's StratifiedGroupKFold has only equal parts, depends on the order of the files,
    and takes seconds where most people have one photo.
    """
    people: dict[str, list[int]] = {}
    for index, case in enumerate(cases):
        people.setdefault(case.person, []).append(index)

    def order(members: list[int]) -> tuple[int, str]:
        content = min(cases[index].digest for index in members)
        return -len(members), digest(f"{seed} {content}".encode())

    parts = np.empty(len(cases), int)
    counts = defaultdict[int, list[int]](lambda: [0] * len(shares))
    for members in sorted(people.values(), key=order):
        labels = [cases[index].label for index in members]
        # A person goes to the part that is shortest of their commonest class.
        so_far = counts[mode(sorted(labels, reverse=True))]
        parts[members] = part = min(range(len(shares)), key=lambda i: so_far[i] / shares[i])
        for label in labels:
            counts[label][part] += 1
    return parts


def split(cases: Sequence[Case], seed: int = 0) -> list[Case]:
    """Give cases a seeded, stratified split that keeps each person's photos together."""
    parts = assign_parts(cases, list(SHARES.values()), seed)
    return [replace(c, split=list(SHARES)[part]) for c, part in zip(cases, parts, strict=True)]


def with_validation(data: Dataset) -> Dataset:
    """The data, with a fifth of its training people as the val split if it has none."""
    if data.split("val"):
        return data
    train = data.split("train")
    held = set(compress(train, assign_parts(train, [0.8, 0.2])))
    cases = (replace(case, split="val") if case in held else case for case in data.cases)
    return replace(data, cases=tuple(cases))


def folds(cases: Sequence[Case], count: int = 5, seed: int = 0) -> list[np.ndarray]:
    """Return a mask of the held-out cases for each fold. A small set gets fewer folds."""
    people = people_by_class(cases)
    if min(count, *people) < 2:
        raise RosaceaError(
            "Holding people out needs at least 2 folds, and usable photos of at least 2 people in "
            f"each class. There are {people[NORMAL]} normal and {people[ROSACEA]} rosacea."
        )
    parts = assign_parts(cases, [1] * min(count, *people), seed)
    return [parts == part for part in np.unique(parts)]
