"""A model's results on labelled cases, and the figures that follow from them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from rosacea.classifier.decision import outcomes
from rosacea.core.results import CLASSES, DOUBTS, NORMAL, ROSACEA, VERDICTS, Outcome, Reason, Result
from rosacea.core.tables import Brief, Rows, with_groups
from rosacea.datasets.dataset import Case, Dataset, labels_of
from rosacea.evaluation import groups, metrics
from rosacea.evaluation.curves import Curves, curves
from rosacea.evaluation.metrics import Estimate
from rosacea.evaluation.selection import Skipped
from rosacea.modelfile.card import Card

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

    The figures are about normal and rosacea photos. `against_all` counts further classes too.
    A photo without a verdict counts as a miss in accuracy, recall, specificity and F1.
    """

    cases: Sequence[Case]
    results: Sequence[Result]
    left_out: int = 0
    """Files of the data set that are no case."""
    synthetic: bool = False
    classes: Sequence[str] = CLASSES
    skipped: Skipped = field(default_factory=Skipped)
    cards: Mapping[str, Card] = field(default_factory=dict)
    """For each person, the card of the model that judged them. It holds the rule."""
    design_effect: float = 1
    of_photos: Evaluation | None = None
    """Where each case stands for a person: the results of their photos."""

    @classmethod
    def of(
        cls,
        data: Dataset,
        cases: Sequence[Case],
        results: Sequence[Result],
        skipped: Skipped,
        card: Card,
    ) -> Evaluation:
        cards = dict.fromkeys((case.person for case in cases), card)
        return cls(cases, results, len(data.left_out), data.synthetic, data.classes, skipped, cards)

    def __iter__(self) -> Iterator[tuple[Case, Result]]:
        return zip(self.cases, self.results, strict=True)

    @property
    def photos(self) -> Evaluation:
        return self.of_photos or self

    @property
    def units(self) -> str:
        return "people" if self.of_photos else "photos"

    def by_person(self) -> Evaluation:
        """One result for each person, or for each of their labels if they have several."""
        members: dict[tuple[str, int], list[tuple[Case, Result]]] = {}
        for case, result in self.photos:
            members.setdefault((case.person, case.label), []).append((case, result))
        pairs = [_as_one(each, self.cards[person]) for (person, _), each in members.items()]
        cases, results = [case for case, _ in pairs], [result for _, result in pairs]
        return replace(self, cases=cases, results=results, of_photos=self.photos)

    @cached_property
    def against_all(self) -> Evaluation | None:
        """The same, with the photos of further classes among the controls. None if it has none."""
        if len(self._counted) == len(self.cases):
            return None
        cases = [c if c.label == ROSACEA else replace(c, label=NORMAL) for c in self.cases]
        return replace(self, cases=cases, classes=CLASSES)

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
    def curves(self) -> Curves | None:
        return curves(*self.scored, self.counts["tp"], self.counts["fp"])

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
            return metrics.share(members[among], people[among], self.design_effect)

        hits, either = int(np.sum(flagged & rosacea)), flagged | rosacea
        return {
            "accuracy": share(self.right, normal | rosacea),
            "recall": share(flagged, rosacea),
            "precision": share(rosacea, flagged),
            "f1": metrics.f1(hits, int(either.sum()) - hits, people[either], self.design_effect),
            "specificity": share(cleared, normal),
            "auc": metrics.auc(*self.scored, people[usable], self.design_effect),
            "false_alarm_rate": share(flagged, normal),
            "false_clear_rate": share(cleared, rosacea),
        }

    def cell(self, label: int, outcome: int) -> list[tuple[Case, Result]]:
        """The cases of one cell of the matrix, worst first."""
        return _worst_first([(c, r) for c, r in self if (c.label, r.outcome) == (label, outcome)])

    def mistakes(self) -> list[tuple[Case, Result]]:
        """Wrong verdicts, worst first, then the unclear and the unusable."""
        return _worst_first([(c, r) for c, r in self._counted if r.outcome != VERDICTS[c.label]])

    def by(self, column: str, for_sharing: bool = False) -> dict[str, Evaluation]:
        """An evaluation for each group in a column. What is for sharing has no small group."""
        if self.of_photos:
            return {k: e.by_person() for k, e in self.of_photos.by(column, for_sharing).items()}
        values = groups.of(column, [case.groups.get(column, "") for case in self.cases])
        if for_sharing:
            values = groups.hiding(values, [c.person * (c.label <= ROSACEA) for c in self.cases])
        members: dict[str, list[Case]] = {}
        for value, case in zip(values, self.cases, strict=True):
            members.setdefault(value, []).append(case)
        return {value: self.only(members[value]) for value in sorted(members, key=groups.in_order)}

    def only(self, cases: Sequence[Case]) -> Evaluation:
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
            **({"unit": "person"} if self.of_photos else {}),
            **({"further_classes": further} if further else {}),
            **({"against_all": self.against_all.to_dict(prevalence)} if self.against_all else {}),
        }

    def matrix_rows(self) -> list[dict[str, Any]]:
        return [{"label": name, **counts} for name, counts in self.outcomes().items()]

    def headline(self) -> dict[str, Any]:
        """The main figures, as a row of a table."""
        main = {name: self.metrics[name] for name in ("recall", "specificity", "auc")}
        counts = self.counts
        return {
            "scored": f"{len(self._counted)} {self.units}",
            **main,
            "no verdict": counts["unclear"] + counts["unusable"],
        }

    def in_brief(self, prevalence: float | None = None) -> dict[str, Rows]:
        columns = {"value (95% interval)": self}
        if self.against_all:
            columns = {f"against normal ({len(self._counted)})": self}
            columns[f"against all other classes ({len(self.cases)})"] = self.against_all
        figures = {heading: each.figures(prevalence) for heading, each in columns.items()}
        rows = [
            {"metric": name} | {h: f[name] for h, f in figures.items()}
            for name in self.figures(prevalence)
        ]
        units = self.units if len(self.cases) != 1 else "person" if self.of_photos else "photo"
        title = f"{len(self.cases)} {'synthetic ' * self.synthetic}{units}. {self.skipped}"
        # A model file before format 4 gives this reason with a flag.
        rash = (Outcome.UNCLEAR, Reason.LOOKALIKE)
        named = Counter(c.label for c, r in self if (r.outcome, r.reason) == rash)
        matrix = [
            row | ({"of the unclear, another rash": named[label]} if named else {})
            for label, row in enumerate(self.matrix_rows())
        ]
        return {title.strip(): matrix, "Figures": rows}

    def to_frame(self) -> pandas.DataFrame:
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
        """A row for each photo, or for each person with their most typical photo."""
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
                **({"person": case.person} if self.of_photos else {}),
                **{f"similarity_{name}": result.similarities.get(name) for name in further},
            }
            for case, result in self
        ]


def _as_one(photos: list[tuple[Case, Result]], card: Card) -> tuple[Case, Result]:
    """The model's rule on the mean score of the usable photos, with the photo nearest to it.

    A doubt that keeps a face from being cleared holds if half of the photos raise it.
    """
    if not (usable := [(c, r, r.score) for c, r in photos if r.score is not None]):
        return photos[0]
    score, results = float(np.mean([each[2] for each in usable])), [each[1] for each in usable]
    case, first, _ = min(usable, key=lambda each: round(abs(each[2] - score), 6))
    alike = {k: float(np.mean([r.similarities[k] for r in results])) for k in first.similarities}
    if not card.band:
        return case, Result.of_score(score, similarities=alike).at(card.threshold)
    held = [r.reason for r in results if r.reason in DOUBTS]
    doubt = max(held, key=held.count) if 2 * len(held) >= len(results) else Reason.NONE
    [outcome], [reason] = outcomes(np.array([[*alike.values()]]), np.array([doubt]), card.band)
    shares = {k: float(np.mean([r.contributions[k] for r in results])) for k in first.contributions}
    return case, Result(Outcome(outcome), Reason(reason), score, alike, contributions=shares)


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
