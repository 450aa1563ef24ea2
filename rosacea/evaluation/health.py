"""Checks a data set for the faults that flatter or spoil a result."""

from dataclasses import dataclass

from rosacea.core.workspace import Workspace
from rosacea.datasets import duplicates
from rosacea.datasets.dataset import Dataset
from rosacea.methods.measurements import measure


@dataclass(frozen=True)
class Health:
    counts: dict[str, dict[str, int]]
    """Photos by split and class."""
    exact_duplicates: list[list[str]]
    near_duplicates: list[list[str]]
    leaks: list[list[str]]
    """Photos of one picture or one person that lie in more than one split."""
    label_conflicts: list[list[str]]
    """Copies of one picture that have both labels."""
    unusable: dict[str, str]
    """The photos that the screening model refuses, with the reason."""
    left_out: dict[str, str]

    def count_rows(self) -> list[dict[str, object]]:
        return [{"split": split, **counts} for split, counts in self.counts.items()]

    def findings(self) -> dict[str, list[dict[str, str]]]:
        """A table for each kind of fault, by title."""
        sets = {
            "Leaks between splits": self.leaks,
            "Exact duplicates": self.exact_duplicates,
            "Near duplicates": self.near_duplicates,
            "Duplicates with both labels": self.label_conflicts,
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
    cases = data.cases
    exact = duplicates.same_pairs(case.digest for case in cases)
    near = duplicates.near_pairs(cases, workspace)
    people = duplicates.same_pairs(case.person for case in cases)

    def sets(pairs: list[tuple[int, int]], differing: str = "name") -> list[list[str]]:
        found = (
            [cases[index] for index in each] for each in duplicates.clusters(len(cases), pairs)
        )
        return [
            [c.name for c in each]
            for each in found
            if len({getattr(c, differing) for c in each}) > 1
        ]

    measured = zip(cases, measure(cases, workspace), strict=True)
    return Health(
        counts={
            split: {
                name: sum(c.label == label for c in data.split(split))
                for label, name in enumerate(data.classes)
            }
            for split in data.splits
        },
        exact_duplicates=sets(exact),
        near_duplicates=sets(near, "digest"),
        leaks=sets(exact + near + people, "split"),
        label_conflicts=sets(exact + near, "label"),
        unusable={case.name: str(each.fault) for case, each in measured if each.fault},
        left_out=dict(data.left_out),
    )
