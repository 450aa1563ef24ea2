"""Chooses a model's threshold on validation photos."""

import math
from dataclasses import dataclass

import numpy as np

from rosacea.core.errors import RosaceaError
from rosacea.core.results import CLASSES, NORMAL, ROSACEA
from rosacea.core.workspace import Workspace
from rosacea.datasets.dataset import Dataset
from rosacea.evaluation.scoring import Evaluation
from rosacea.evaluation.selection import fair_cases
from rosacea.methods.fitted import at_threshold
from rosacea.modelfile.model import Model

KINDS = ("sensitivity", "specificity", "threshold")


@dataclass(frozen=True)
class Target:
    """A sensitivity or specificity to reach among usable photos, or a threshold as it is."""

    kind: str
    value: float

    def __post_init__(self) -> None:
        if not isinstance(self.value, (int, float, np.number)) or not math.isfinite(self.value):
            raise RosaceaError(f"A {self.kind} must be a number, not {self.value}.")
        if self.is_chosen and not 0 < self.value <= 1:
            raise RosaceaError(f"{self.kind} is a share such as 0.95, not {self.value}.")

    def __str__(self) -> str:
        return (
            f"{100 * self.value:g}% {self.kind}" if self.is_chosen else f"threshold {self.value:g}"
        )

    @classmethod
    def of(cls, **values: float | None) -> "Target | None":
        """The one of `KINDS` that is given, if any is."""
        given = [cls(kind, value) for kind, value in values.items() if value is not None]
        if len(given) > 1:
            raise RosaceaError(f"Give {given[0].kind} or {given[1].kind}, not both.")
        return given[0] if given else None

    @property
    def is_chosen(self) -> bool:
        return self.kind != "threshold"

    def applied(self, model: Model, data: Dataset, workspace: Workspace) -> Model:
        """The model with the threshold that meets this target on the val split."""
        if not self.is_chosen:
            return at_threshold(model, float(self.value), "which was set by hand")
        cases, _ = fair_cases(model.card, data, "val")
        labels, scores = Evaluation(cases, model.judge(cases, workspace)).scored
        label, sign = (ROSACEA, 1) if self.kind == "sensitivity" else (NORMAL, -1)
        if not (count := np.sum(labels == label)):
            raise RosaceaError(f"{data.name} has no usable {CLASSES[label]} photo in val.")
        threshold = sign * _below(sign * scores[labels == label], sign * scores, self.value)
        why = f"chosen for {self} on {count} {CLASSES[label]} validation photos of {data.name}"
        return at_threshold(model, threshold, why, cases)


def _below(wanted: np.ndarray, every: np.ndarray, share: float) -> float:
    """A cut with at least this share of `wanted` above it, half way to the next lower score."""
    last = np.sort(wanted)[-math.ceil(round(share * len(wanted), 9) or 1)]
    lower = every[every < last]
    return float((last + lower.max()) / 2 if len(lower) else last - 1e-3 * (abs(last) or 1))
