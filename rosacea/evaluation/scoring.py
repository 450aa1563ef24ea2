"""A model's results on labelled cases, and the figures that follow from them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from rosacea.core.results import CLASSES, NORMAL, ROSACEA, VERDICTS, Outcome, Result
from rosacea.core.tables import Brief, Rows, with_groups
from rosacea.datasets.dataset import Case, labels_of
from rosacea.evaluation import groups, metrics
from rosacea.evaluation.metrics import Estimate
from rosacea.evaluation.selection import Skipped

if TYPE_CHECKING:
    import pandas

CALLED = ("normal", "unclear", "rosacea", "unusable")
"""Each outcome in a word, to head a column of the matrix."""
PREDICTIVE = (
    "The positive predictive value follows from recall and the false alarm rate, and the negative "
    "from specificity and the false clear rate. A photo without a verdict is in neither."
)


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation(Brief):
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

    @property
    def shares(self) -> np.ndarray:
        """Each count of the matrix as a share of its row."""
        return self.matrix / np.maximum(self.matrix.sum(axis=1, keepdims=True), 1)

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
    def people(self) -> np.ndarray:
        """The person in each normal or rosacea photo."""
        return np.array([case.person for case, _ in self._counted])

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
        labels = labels_of([case for case, _ in self._counted])
        people = self.people
        outcomes = np.array([result.outcome for _, result in self._counted])
        usable = np.array([result.score is not None for _, result in self._counted], bool)
        normal, rosacea = labels == NORMAL, labels == ROSACEA
        cleared, flagged = (outcomes == verdict for verdict in VERDICTS)

        def share(members: np.ndarray, among: np.ndarray) -> Estimate | None:
            return metrics.share(members[among], people[among])

        hits, either = int(np.sum(flagged & rosacea)), flagged | rosacea
        return {
            "accuracy": share(self.right, normal | rosacea),
            "recall": share(flagged, rosacea),
            "precision": share(rosacea, flagged),
            "f1": metrics.f1(hits, int(either.sum()) - hits, people[either]),
            "specificity": share(cleared, normal),
            "auc": metrics.auc(*self.scored, people[usable]),
            "false_alarm_rate": share(flagged, normal),
            "false_clear_rate": share(cleared, rosacea),
        }

    def cell(self, label: int, outcome: int) -> list[tuple[Case, Result]]:
        """The cases of one cell of the matrix, worst first."""
        return _worst_first([(c, r) for c, r in self if (c.label, r.outcome) == (label, outcome)])

    def mistakes(self) -> list[tuple[Case, Result]]:
        """Wrong verdicts, worst first, then the unclear and the unusable."""
        return _worst_first([(c, r) for c, r in self._counted if r.outcome != VERDICTS[c.label]])

    def by(self, column: str, for_sharing: bool = False) -> dict[str, "Evaluation"]:
        """An evaluation for each group in a column. What is for sharing has no small group."""
        values = groups.of(column, [case.groups.get(column, "") for case in self.cases])
        if for_sharing:
            values = groups.hiding(values, [case.person for case in self.cases])
        members: dict[str, list[Case]] = {}
        for value, case in zip(values, self.cases, strict=True):
            members.setdefault(value, []).append(case)
        return {value: self.only(members[value]) for value in sorted(members, key=groups.in_order)}

    def only(self, cases: Sequence[Case]) -> "Evaluation":
        results = [self._results[case] for case in cases]
        return replace(self, cases=cases, results=results, left_out=0, skipped=Skipped())

    @cached_property
    def _results(self) -> dict[Case, Result]:
        return dict(self)

    def predictive_values(self, prevalence: float) -> dict[str, Estimate | None]:
        """The shares of the cleared and of the flagged that are right, at this prevalence.

        They follow from four of `metrics`, since a photo without a verdict is in neither.
        """

        def value(right: str, wrong: str, share: float) -> Estimate | None:
            rates = self.metrics[right], self.metrics[wrong]
            return (
                metrics.predictive_value(rates[0], rates[1], share)
                if rates[0] and rates[1]
                else None
            )

        return {
            "negative_predictive_value": value("specificity", "false_clear_rate", 1 - prevalence),
            "positive_predictive_value": value("recall", "false_alarm_rate", prevalence),
        }

    def outcomes(self) -> dict[str, dict[str, int]]:
        """The matrix by the names of classes and outcomes."""
        return {
            name: dict(zip(map(str, Outcome), counts, strict=True))
            for name, counts in zip(self.classes, self.matrix.tolist(), strict=True)
        }

    def figures(self, prevalence: float | None = None) -> dict[str, Estimate | None]:
        return self.metrics | (self.predictive_values(prevalence) if prevalence else {})

    def to_dict(self, prevalence: float | None = None) -> dict[str, Any]:
        estimates = self.figures(prevalence).items()
        further = {name: row for name, row in self.outcomes().items() if name not in CLASSES}
        return {
            **self.counts,
            **{name: estimate and estimate.value for name, estimate in estimates},
            "intervals": {name: estimate and list(estimate[1:]) for name, estimate in estimates},
            "photos": len(self._counted),
            **self.skipped.to_dict(),
            "left_out": self.left_out,
            "synthetic": self.synthetic,
            **({"further_classes": further} if further else {}),
        }

    def matrix_rows(self) -> list[dict[str, Any]]:
        return [{"label": name, **counts} for name, counts in self.outcomes().items()]

    def headline(self) -> dict[str, Any]:
        """The main figures, as a row of a table."""
        main = {name: self.metrics[name] for name in ("recall", "specificity", "auc")}
        counts = self.counts
        return {
            "photos": len(self._counted),
            **main,
            "no verdict": counts["unclear"] + counts["unusable"],
        }

    def in_brief(self, prevalence: float | None = None) -> dict[str, Rows]:
        figures = [
            {"metric": k, "value (95% interval)": e} for k, e in self.figures(prevalence).items()
        ]
        title = f"{len(self.cases)} {'synthetic ' * self.synthetic}photos. {self.skipped}".strip()
        return {
            title: self.matrix_rows(),
            f"Figures, of the {len(self._counted)} normal and rosacea": figures,
        }

    def to_frame(self) -> "pandas.DataFrame":
        """A row for each photo: `rows`, then its person, its groups and each region's share."""
        import pandas

        regions = next((r.contributions for r in self.results if r.contributions), {})
        rows = [
            row
            | {"person": case.person}
            | {f"share_{k}": result.contributions.get(k) for k in regions}
            for row, (case, result) in zip(self.rows(), self, strict=True)
        ]
        return with_groups(pandas.DataFrame(rows), [case.groups for case in self.cases])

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


def flat(figures: dict[str, Any]) -> dict[str, Any]:
    """`Evaluation.to_dict` as one row, with a column for each end of each interval."""
    return {key: value for key, value in figures.items() if not isinstance(value, dict)} | {
        f"{metric}_{end}": interval and interval[index]
        for metric, interval in figures["intervals"].items()
        for index, end in enumerate(("low", "high"))
    }


def _worst_first(pairs: list[tuple[Case, Result]]) -> list[tuple[Case, Result]]:
    def margin(pair: tuple[Case, Result]) -> float:
        case, result = pair
        return (
            np.inf
            if result.score is None
            else (result.score if case.label == ROSACEA else -result.score)
        )

    return sorted(pairs, key=lambda pair: (pair[1].outcome not in VERDICTS, margin(pair)))
