"""A model's results on labelled cases, and the figures that follow from them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from rosacea.core.results import CLASSES, Outcome, Reason, Result
from rosacea.datasets.dataset import Case, labels_of
from rosacea.evaluation import metrics
from rosacea.evaluation.metrics import Estimate

RIGHT = (Outcome.RESEMBLES_NORMAL, Outcome.RESEMBLES_ROSACEA)
"""The right outcome for each label."""


@dataclass(frozen=True, eq=False)
class Evaluation:
    """A photo without a verdict counts as a miss in accuracy, recall, specificity and F1."""

    cases: Sequence[Case]
    results: Sequence[Result]
    left_out: int = 0
    """Files of the data set that are no case."""
    synthetic: bool = False

    def __iter__(self) -> Iterator[tuple[Case, Result]]:
        return zip(self.cases, self.results, strict=True)

    @cached_property
    def matrix(self) -> np.ndarray:
        """Counts by label (2) and outcome (4)."""
        cells = [4 * case.label + result.outcome for case, result in self]
        return np.bincount(np.array(cells, int), minlength=8).reshape(2, 4)

    @property
    def counts(self) -> dict[str, int]:
        (tn, _, fp, _), (fn, _, tp, _) = self.matrix.tolist()
        _, unclear, _, unusable = self.matrix.sum(axis=0).tolist()
        return {"tp": tp, "fp": fp, "tn": tn, "fn": fn, "unclear": unclear, "unusable": unusable}

    @property
    def right(self) -> np.ndarray:
        return np.array([result.outcome == RIGHT[case.label] for case, result in self], bool)

    @cached_property
    def scored(self) -> tuple[np.ndarray, np.ndarray]:
        """The labels and scores of the usable photos."""
        usable = [(case, result.score) for case, result in self if result.score is not None]
        return labels_of([case for case, _ in usable]), np.array([score for _, score in usable])

    @cached_property
    def metrics(self) -> dict[str, Estimate | None]:
        tp, fp, tn = (self.counts[name] for name in ("tp", "fp", "tn"))
        normal, rosacea = self.matrix.sum(axis=1).tolist()
        return {
            "accuracy": metrics.proportion(tp + tn, normal + rosacea),
            "recall": metrics.proportion(tp, rosacea),
            "precision": metrics.proportion(tp, tp + fp),
            "f1": metrics.f1(tp, fp + rosacea - tp),
            "specificity": metrics.proportion(tn, normal),
            "auc": metrics.auc(*self.scored),
        }

    def cell(self, label: int, outcome: int) -> list[tuple[Case, Result]]:
        """The cases of one cell of the matrix, worst first."""
        return _worst_first([(c, r) for c, r in self if (c.label, r.outcome) == (label, outcome)])

    def mistakes(self) -> list[tuple[Case, Result]]:
        """Wrong verdicts, worst first, then the unclear and the unusable."""
        return _worst_first([(c, r) for c, r in self if r.outcome != RIGHT[c.label]])

    def by(self, group: str) -> dict[str, "Evaluation"]:
        members: dict[str, list[tuple[Case, Result]]] = {}
        for case, result in self:
            members.setdefault(case.groups.get(group, "(none)"), []).append((case, result))
        return {
            value: Evaluation([case for case, _ in pairs], [result for _, result in pairs])
            for value, pairs in sorted(members.items())
        }

    def at(self, threshold: float) -> "Evaluation":
        """The same scores, decided at one threshold with no unclear band."""
        results = [
            r
            if r.score is None
            else replace(r, outcome=RIGHT[r.score > threshold], reason=Reason.NONE)
            for r in self.results
        ]
        return replace(self, results=results)

    def predictive_values(self, prevalence: float) -> dict[str, float | None]:
        """The shares of the cleared and of the flagged that are right, at this prevalence."""
        totals = self.matrix.sum(axis=1, keepdims=True)
        shares = self.matrix / np.maximum(totals, 1) * [[1 - prevalence], [prevalence]]
        names = ("negative_predictive_value", "positive_predictive_value")
        return {
            name: float(shares[label, outcome] / total) if totals.all() and total else None
            for label, (name, outcome) in enumerate(zip(names, RIGHT, strict=True))
            for total in [shares[:, outcome].sum()]
        }

    def to_dict(self) -> dict[str, Any]:
        estimates = self.metrics.items()
        return {
            **self.counts,
            **{name: estimate and estimate.value for name, estimate in estimates},
            "intervals": {name: estimate and list(estimate[1:]) for name, estimate in estimates},
            "photos": len(self.cases),
            "left_out": self.left_out,
            "synthetic": self.synthetic,
        }

    def rows(self) -> list[dict[str, Any]]:
        """A row for each photo."""
        return [
            {
                "file": case.name,
                "label": CLASSES[case.label],
                "outcome": str(result.outcome),
                "similarity_normal": result.similarity and result.similarity.normal,
                "similarity_rosacea": result.similarity and result.similarity.rosacea,
                "score": result.score,
                "reason": str(result.reason) if result.reason else None,
                "split": case.split,
            }
            for case, result in self
        ]


def _worst_first(pairs: list[tuple[Case, Result]]) -> list[tuple[Case, Result]]:
    def margin(pair: tuple[Case, Result]) -> float:
        case, result = pair
        return np.inf if result.score is None else result.score * (2 * case.label - 1)

    return sorted(pairs, key=lambda pair: (pair[1].outcome not in RIGHT, margin(pair)))
