"""Chooses the photos on which a model may fairly be scored. Every figure goes through this."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from rosacea.core.errors import RosaceaError
from rosacea.datasets.dataset import SPLITS, Case, Dataset
from rosacea.modelfile.card import Card


class Skipped(NamedTuple):
    """How many photos of a split are not scored, by cause."""

    trained: int = 0
    """The model was trained on this photo, or on a copy of it."""
    tuned: int = 0
    """Its threshold was chosen on one."""
    shared: int = 0
    """Its person or picture is in an earlier split, or among what the model has seen."""
    copies: int = 0
    """The same file again in this split. Where the labels differ, all of them."""
    taught: int = 0
    """This photo, or a copy of it, taught the skin network that the model uses."""

    def causes(self) -> dict[str, int]:
        words = (
            "that the model was trained on",
            "that chose the threshold",
            "whose person or picture is also in training or validation",
            "that repeat another file",
            "that taught the skin network, which every model on skin features uses",
        )
        return {cause: count for cause, count in zip(words, self, strict=True) if count}

    def to_dict(self) -> dict[str, int]:
        seen = self.trained + self.tuned + self.taught
        return {"seen": seen, "shared": self.shared, "copies": self.copies}

    def __str__(self) -> str:
        parts = [f"{count} {cause}" for cause, count in self.causes().items()]
        return f"Photos not scored: {'; '.join(parts)}." if parts else ""


class NothingFair(RosaceaError):
    def __init__(self, data: Dataset, split: str, skipped: Skipped) -> None:
        cause = (
            f"Nothing of {data.name} ({split}) can be scored fairly. {skipped} Use other photos."
        )
        advice = {
            "python": "Or use cross-validation: give a method's name and folds=5.",
            "command": "Or use cross-validation: evaluate with --method and --folds.",
        }
        super().__init__(cause, **({} if skipped.taught else advice))
        self.skipped = skipped


def fair_cases(card: Card, data: Dataset, split: str) -> tuple[list[Case], Skipped]:
    """The split without what the model or an earlier split has seen, and without repeats."""
    taught = {*card.taught_on}
    recorded = {
        "taught": card.taught_on,
        "trained": [each for each in card.trained_on if each not in taught],
        "tuned": [] if split == "val" else card.tuned_on,
    }
    seen = {cause: set.union(*card.knows(data.cases, each)) for cause, each in recorded.items()}
    earlier = SPLITS[: SPLITS.index(split)] if split in SPLITS else ()
    known = {case.person for cases in seen.values() for case in cases}
    known |= {case.person for case in data.cases if case.split in earlier}

    given = data.require(split)
    causes = Counter(
        next((cause for cause in seen if case in seen[cause]), "shared")
        for case in given
        if case.person in known
    )
    cases = distinct([case for case in given if case.person not in known])
    skipped = Skipped(**causes, copies=len(given) - causes.total() - len(cases))
    if not cases:
        raise NothingFair(data, split, skipped)
    return cases, skipped


def distinct(cases: Sequence[Case]) -> list[Case]:
    """Each file's content once, and not at all where its copies' labels differ."""
    first = {(case.digest, case.label): case for case in reversed(cases)}
    labels = Counter(digest for digest, _ in first)
    return [
        case
        for case in cases
        if first[case.digest, case.label] is case and labels[case.digest] == 1
    ]
