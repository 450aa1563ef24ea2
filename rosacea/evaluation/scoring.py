"""A model's results on labelled cases, and the figures that follow from them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from rosacea.core.errors import RosaceaError
from rosacea.core.results import CLASSES, NORMAL, ROSACEA, VERDICTS, Outcome, Reason, Result
from rosacea.datasets.dataset import Case, labels_of
from rosacea.evaluation import metrics
from rosacea.evaluation.metrics import Estimate
from rosacea.evaluation.selection import Skipped


@dataclass(frozen=True, eq=False)
class Evaluation:
    """Each case with its result.

    The figures are about normal and rosacea photos. A further class is a row of the matrix only.
    A photo without a verdict counts as a miss in accuracy, recall, specificity and F1.
    """

    cases: Sequence[Case]
    results: Sequence[Result]
    left_out: int = 0
    """Files of the data set that are no case."""
    synthetic: bool = False
    classes: Sequence[str] = CLASSES
    skipped: Skipped = field(default_factory=Skipped)

    def __iter__(self) -> Iterator[tuple[Case, Result]]:
        return zip(self.cases, self.results, strict=True)

    @cached_property
    def matrix(self) -> np.ndarray:
        """Counts by label and outcome, (classes, 4)."""
        counts = np.zeros((len(self.classes), len(Outcome)), int)
        for case, result in self:
            counts[case.label, result.outcome] += 1
        return counts

    @cached_property
    def _counted(self) -> list[tuple[Case, Result]]:
        return [(case, result) for case, result in self if case.label in (NORMAL, ROSACEA)]

    @property
    def counts(self) -> dict[str, int]:
        """True and false positives and negatives, and the photos without a verdict."""
        rows = self.matrix[[NORMAL, ROSACEA]]
        (tn, _, fp, _), (fn, _, tp, _) = rows.tolist()
        _, unclear, _, unusable = rows.sum(axis=0).tolist()
        return {"tp": tp, "fp": fp, "tn": tn, "fn": fn, "unclear": unclear, "unusable": unusable}

    @property
    def right(self) -> np.ndarray:
        """Whether each normal or rosacea photo got the verdict of its label."""
        return np.array([r.outcome == VERDICTS[case.label] for case, r in self._counted], bool)

    @cached_property
    def scored(self) -> tuple[np.ndarray, np.ndarray]:
        """The labels and scores of the usable photos."""
        usable = [(case, r.score) for case, r in self._counted if r.score is not None]
        return labels_of([case for case, _ in usable]), np.array([score for _, score in usable])

    @cached_property
    def metrics(self) -> dict[str, Estimate | None]:
        """Each figure with its 95% interval, or None where there is nothing to count."""
        tp, fp, tn = (self.counts[name] for name in ("tp", "fp", "tn"))
        normal, rosacea = self.matrix[[NORMAL, ROSACEA]].sum(axis=1).tolist()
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
        return _worst_first([(c, r) for c, r in self._counted if r.outcome != VERDICTS[c.label]])

    def by(self, group: str) -> dict[str, "Evaluation"]:
        """An evaluation for each value of a group column."""
        members: dict[str, list[tuple[Case, Result]]] = {}
        for case, result in self:
            members.setdefault(case.groups.get(group, "(none)"), []).append((case, result))
        return {
            value: replace(
                self,
                cases=[c for c, _ in pairs],
                results=[r for _, r in pairs],
                left_out=0,
                skipped=Skipped(),
            )
            for value, pairs in sorted(members.items())
        }

    def at(self, threshold: float) -> "Evaluation":
        """The same scores, decided at one threshold with no unclear band."""
        if not np.isfinite(threshold):
            raise RosaceaError(f"A threshold must be a number, not {threshold}.")

        def decided(result: Result) -> Result:
            if result.score is None:
                return result
            label = ROSACEA if result.score > threshold else NORMAL
            return replace(result, outcome=VERDICTS[label], reason=Reason.NONE)

        return replace(self, results=[decided(result) for result in self.results])

    def predictive_values(self, prevalence: float) -> dict[str, float | None]:
        """The shares of the cleared and of the flagged that are right, at this prevalence."""
        rows = self.matrix[[NORMAL, ROSACEA]]
        totals = rows.sum(axis=1, keepdims=True)
        shares = rows / np.maximum(totals, 1) * [[1 - prevalence], [prevalence]]

        def share_right(label: int) -> float | None:
            called = shares[:, VERDICTS[label]]
            return float(called[label] / called.sum()) if totals.all() and called.any() else None

        return {
            "negative_predictive_value": share_right(NORMAL),
            "positive_predictive_value": share_right(ROSACEA),
        }

    def outcomes(self) -> dict[str, dict[str, int]]:
        """The matrix by the names of classes and outcomes."""
        return {
            name: dict(zip(map(str, Outcome), counts, strict=True))
            for name, counts in zip(self.classes, self.matrix.tolist(), strict=True)
        }

    def to_dict(self) -> dict[str, Any]:
        estimates = self.metrics.items()
        further = {name: row for name, row in self.outcomes().items() if name not in CLASSES}
        return {
            **self.counts,
            **{name: estimate and estimate.value for name, estimate in estimates},
            "intervals": {name: estimate and list(estimate[1:]) for name, estimate in estimates},
            "photos": len(self._counted),
            **self.skipped._asdict(),
            "left_out": self.left_out,
            "synthetic": self.synthetic,
            **({"further_classes": further} if further else {}),
        }

    def rows(self) -> list[dict[str, Any]]:
        """A row for each photo."""
        further = sorted({name for r in self.results for name in r.similarities} - set(CLASSES))
        return [
            {
                "file": case.name,
                "label": self.classes[case.label],
                "outcome": str(result.outcome),
                "similarity_normal": result.similarity and result.similarity.normal,
                "similarity_rosacea": result.similarity and result.similarity.rosacea,
                "score": result.score,
                "reason": str(result.reason) if result.reason else None,
                "split": case.split,
                **{f"similarity_{name}": result.similarities.get(name) for name in further},
            }
            for case, result in self
        ]


def _worst_first(pairs: list[tuple[Case, Result]]) -> list[tuple[Case, Result]]:
    def margin(pair: tuple[Case, Result]) -> float:
        case, result = pair
        return (
            np.inf
            if result.score is None
            else (result.score if case.label == ROSACEA else -result.score)
        )

    return sorted(pairs, key=lambda pair: (pair[1].outcome not in VERDICTS, margin(pair)))
