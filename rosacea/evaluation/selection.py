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

    def causes(self) -> dict[str, int]:
        words = (
            "that the model was trained on",
            "that chose the threshold",
            "whose person or picture is also in training or validation",
            "that repeat another file",
        )
        return {cause: count for cause, count in zip(words, self, strict=True) if count}

    def to_dict(self) -> dict[str, int]:
        return {"seen": self.trained + self.tuned, "shared": self.shared, "copies": self.copies}

    def __str__(self) -> str:
        parts = [f"{count} {cause}" for cause, count in self.causes().items()]
        return f"Photos not scored: {'; '.join(parts)}." if parts else ""


class NothingFair(RosaceaError):
    def __init__(self, data: Dataset, split: str, skipped: Skipped) -> None:
        super().__init__(
            f"Nothing of {data.name} ({split}) can be scored fairly. {skipped} Use other photos.",
            python="Or use cross-validation: give a method's name and folds=5.",
            command="Or use cross-validation: evaluate with --method and --folds.",
        )
        self.skipped = skipped


def fair_cases(card: Card, data: Dataset, split: str) -> tuple[list[Case], Skipped]:
    """The split without what the model or an earlier split has seen, and without repeats."""
    trained, like_trained = card.knows(data.cases, card.trained_on)
    tuned, like_tuned = card.knows(data.cases, [] if split == "val" else card.tuned_on)
    earlier = SPLITS[: SPLITS.index(split)] if split in SPLITS else ()
    seen = trained | like_trained | tuned | like_tuned
    known = {case.person for case in data.cases if case in seen or case.split in earlier}

    given = data.require(split)
    causes = Counter(
        "trained"
        if case in trained or case in like_trained
        else "tuned"
        if case in seen
        else "shared"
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
