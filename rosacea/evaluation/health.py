"""Checks a data set for the faults that flatter or spoil a result."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from rosacea.core.results import Reason
from rosacea.core.workspace import Workspace
from rosacea.datasets.dataset import UNLABELLED, Case, Dataset
from rosacea.methods.measurements import refused


@dataclass(frozen=True)
class Health:
    counts: dict[str, dict[str, int]]
    """Photos by split and class."""
    exact_duplicates: list[list[str]]
    near_duplicates: list[list[str]]
    leaks: list[list[str]]
    """Photos of one picture or one person that lie in more than one split."""
    label_conflicts: list[list[str]]
    """Copies of one picture that have different labels."""
    unusable: dict[str, str]
    """The photos that the screening model refuses, with the reason."""
    left_out: dict[str, str]

    def count_rows(self) -> list[dict[str, object]]:
        return [{"split": split, **counts} for split, counts in self.counts.items()]

    def totals(self) -> dict[str, int]:
        return {title: len(rows) for title, rows in self.findings().items()}

    def findings(self) -> dict[str, list[dict[str, str]]]:
        """A table for each kind of fault, by title."""
        sets = {
            "Leaks between splits": self.leaks,
            "Exact duplicates": self.exact_duplicates,
            "Near duplicates": self.near_duplicates,
            "Duplicates with different labels": self.label_conflicts,
        }
        reasons = {"Unusable photos": self.unusable, "Files left out": self.left_out}
        return {
            **{title: [{"files": ", ".join(s)} for s in found] for title, found in sets.items()},
            **{
                title: [{"file": f, "reason": r} for f, r in found.items()]
                for title, found in reasons.items()
            },
        }


def health(data: Dataset, workspace: Workspace) -> Health:
    return health_given(data, refused(data.cases, workspace))


def health_given(data: Dataset, unusable: Mapping[str, Reason]) -> Health:
    """Its copies and people are those of the data set, by which the gate leaves photos out."""

    def sets(same: Callable[[Case], str], differing: Callable[[Case], object]) -> list[list[str]]:
        found: dict[str, list[Case]] = {}
        for case in data.cases:
            found.setdefault(same(case) or case.digest, []).append(case)
        return [
            [case.name for case in each]
            for each in found.values()
            if len({*map(differing, each)} - {UNLABELLED}) > 1
        ]

    # Where others have labels, every other command leaves these out.
    unlabelled = {case.name: "has no label" for case in data.cases if case.label == UNLABELLED}
    return Health(
        counts=data.counts(),
        exact_duplicates=sets(lambda case: case.digest, lambda case: case.name),
        near_duplicates=sets(lambda case: case.picture, lambda case: case.digest),
        leaks=sets(lambda case: case.person, lambda case: case.split),
        label_conflicts=sets(lambda case: case.picture, lambda case: case.label),
        unusable={
            case.name: str(unusable[case.name]) for case in data.cases if case.name in unusable
        },
        left_out={**data.left_out, **unlabelled}
        if len(unlabelled) < len(data.cases)
        else dict(data.left_out),
    )
