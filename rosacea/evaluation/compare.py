"""The paper's Tables I and II and Figures 1 and 2, with the screening model as a further row."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from PIL import Image, ImageDraw
from scipy.special import bdtr

from rosacea.core import tables
from rosacea.core.results import CLASSES
from rosacea.core.tables import Brief, Rows
from rosacea.core.workspace import Workspace
from rosacea.datasets.dataset import Dataset
from rosacea.evaluation.audit import Finding, shortcuts
from rosacea.evaluation.scoring import Evaluation, flat
from rosacea.evaluation.study import Run, Study, Subject, run
from rosacea.photos import encoding, resizing

TITLES = {"val": "Table I: validation data", "test": "Table II: test data"}
LEGEND = (
    "Brackets give 95% intervals. A photo without a verdict counts as a miss. p is McNemar's exact "
    "test against the paper's method. Seconds include reading the photos, for the first method "
    "that needs them."
)
WARNING = "Warning: a high rank here need not come from the skin."
TILE = 192


@dataclass(frozen=True, repr=False)
class Comparison(Brief):
    """Several methods, trained and judged on the same photos."""

    runs: dict[str, Run]
    shortcuts: dict[str, Finding]
    """By split: what tells the classes apart with no look at the skin."""

    def p_value(self, name: str, split: str) -> float | None:
        if name == "paper" or "paper" not in self.runs:
            return None
        return mcnemar(self.runs[name].evaluations[split], self.runs["paper"].evaluations[split])

    def to_dict(self) -> dict[str, dict[str, Any]]:
        return {
            name: {
                split: evaluation.to_dict()
                | {
                    "seconds": each.seconds,
                    "p_vs_paper": self.p_value(name, split),
                    "shortcuts": {
                        name: e.value for name, e in self.shortcuts[split].values.items()
                    },
                }
                for split, evaluation in each.evaluations.items()
            }
            for name, each in self.runs.items()
        }

    def notes(self) -> list[str]:
        """What a reader of the ranking must know."""
        evaluations = next(iter(self.runs.values())).evaluations
        return [
            " ".join(
                filter(
                    None,
                    [
                        f"{split}:",
                        "" if found.passed else WARNING,
                        found.sentence,
                        str(evaluations[split].skipped),
                    ],
                )
            )
            for split, found in self.shortcuts.items()
        ]

    def tables(self) -> dict[str, Rows]:
        """A table for people to read, by title."""
        first = next(iter(self.runs.values()))
        synthetic = " (synthetic)" if first.data.synthetic else ""
        return {
            f"{TITLES[split]}, {len(evaluation.cases)} photos{synthetic}": [
                self._row(name, split) for name in self.runs
            ]
            for split, evaluation in first.evaluations.items()
        }

    def in_brief(self) -> dict[str, Rows]:
        return self.tables() | {note: [] for note in [*self.notes(), LEGEND]}

    def rows(self) -> list[dict[str, Any]]:
        """The figures as numbers, a row for each method and split."""
        return [
            {"method": name, "split": split} | flat(figures)
            for name, splits in self.to_dict().items()
            for split, figures in splits.items()
        ]

    def files(self) -> dict[str, bytes]:
        """The tables as Markdown and CSV, and the figures, by file name."""
        text = "".join(
            f"## {title}\n\n{tables.to_markdown(rows)}\n" for title, rows in self.tables().items()
        )
        made = {
            "tables.md": (text + "\n\n".join([*self.notes(), LEGEND]) + "\n").encode(),
            "tables.csv": tables.to_csv(self.rows()),
        }
        if paper := self.runs.get("paper"):
            made |= {
                "figure-1.png": _means_and_examples(paper),
                "figure-2.png": _misclassified(paper),
            }
        return made

    def _row(self, name: str, split: str) -> dict[str, Any]:
        evaluation, p = self.runs[name].evaluations[split], self.p_value(name, split)
        counts = evaluation.counts
        return {
            "method": name,
            "tp/fp": f"{counts['tp']}/{counts['fp']}",
            "no verdict": counts["unclear"] + counts["unusable"],
            **{
                metric: e
                for metric, e in evaluation.metrics.items()
                if metric in ("accuracy", "recall", "precision", "f1", "auc")
            },
            "p": None if p is None else f"{p:.2g}",
            "seconds": f"{self.runs[name].seconds:.1f}",
        }


def compare(
    named: Mapping[str, Subject], data: Dataset, workspace: Workspace, align: str = ""
) -> Comparison:
    """The paper's method runs first, so that its time is that of a cold start."""
    split = "test" if data.split("test") else "val"
    runs = {
        name: run(
            Study(
                named[name],
                data,
                split,
                with_val=True,
                align="" if named[name].is_screening else align,
            ),
            workspace,
        )
        for name in sorted(named, key=lambda name: name != "paper")
    }
    scored = next(iter(runs.values())).evaluations
    found = {split: shortcuts(each.cases, workspace) for split, each in scored.items()}
    return Comparison({name: runs[name] for name in named}, found)


def mcnemar(first: Evaluation, second: Evaluation) -> float:
    """The exact paired test of whether two methods are right equally often, by person."""
    margins = Counter[str]()
    for person, ours, theirs in zip(first.people, first.right, second.right, strict=True):
        margins[person] += int(ours) - int(theirs)
    wins, losses = sum(m > 0 for m in margins.values()), sum(m < 0 for m in margins.values())
    return min(2 * float(bdtr(min(wins, losses), wins + losses, 0.5)), 1.0)


def _means_and_examples(paper: Run) -> bytes:
    random, means, rows = np.random.default_rng(0), paper.model.pictures(), []
    for label, name in enumerate(CLASSES):
        cases = [case for case in paper.data.split("train") if case.label == label]
        chosen = [(name, cases[index].photo) for index in random.permutation(len(cases))[:6]]
        rows.append([(f"{name}: mean", means[f"Mean {name} photo"]), *chosen])
    return _sheet(rows)


def _misclassified(paper: Run) -> bytes:
    wrong = [
        (case.name, case.photo) for case, _ in [*paper.evaluations.values()][-1].mistakes()[:56]
    ]
    none = [("none misclassified", np.full((1, 1, 3), 255, np.uint8))]
    return _sheet([wrong[start : start + 7] for start in range(0, len(wrong), 7)] or [none])


def _sheet(rows: Sequence[Sequence[tuple[str, Any]]]) -> bytes:
    wide, tall = TILE + 8, TILE + 28
    sheet = Image.new("RGB", (wide * max(map(len, rows)), tall * len(rows)), "white")
    for down, row in enumerate(rows):
        for across, (caption, source) in enumerate(row):
            x, y = across * wide + 4, down * tall + 4
            sheet.paste(Image.fromarray(resizing.thumbnail(source, TILE)), (x, y))
            ImageDraw.Draw(sheet).text(
                (x, y + TILE + 3), tables.printable(caption)[-28:], "black", font_size=13
            )
    return encoding.encode(np.asarray(sheet), "PNG")
