"""The paper's Tables I and II and Figures 1 and 2, with any further methods and models."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import permutations
from typing import Any, NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from rosacea.core import tables
from rosacea.core.errors import RosaceaError
from rosacea.core.results import CLASSES, NORMAL, ROSACEA
from rosacea.core.tables import Brief, Rows
from rosacea.core.workspace import Workspace
from rosacea.datasets.dataset import Dataset, labels_of
from rosacea.evaluation import metrics
from rosacea.evaluation.audit import Finding, shortcuts
from rosacea.evaluation.metrics import Difference
from rosacea.evaluation.scoring import Evaluation, flat
from rosacea.evaluation.selection import NothingFair
from rosacea.evaluation.study import Run, Study, Subject, run
from rosacea.methods.base import Method
from rosacea.photos import encoding, resizing

TITLES = {"val": "Table I: validation data", "test": "Table II: test data", "all": "All the data"}
LEGEND = (
    "Brackets give 95% intervals. A photo without a verdict counts as a miss. The column p is "
    "McNemar's exact test of accuracy against the paper's method, by person. Seconds include "
    "reading the photos, for the first method that needs them. A difference is on the photos that "
    "both scored, with people as clusters: for the AUC by DeLong's method in Obuchowski's form, "
    "and otherwise with Bonett and Price's interval and the exact test that swaps whole people. "
    "No p is adjusted for the number of comparisons."
)
WARNING = "Warning: a high rank here need not come from the skin."
TILE = 192


class Paired(NamedTuple):
    size: int
    """The photos, or people, that both scored."""
    figures: dict[str, Difference | None]

    def to_dict(self) -> dict[str, Any]:
        found = {
            k: d and {"difference": d.value, "interval": [d.low, d.high], "p": d.p}
            for k, d in self.figures.items()
        }
        return {"photos": self.size, **found}


@dataclass(frozen=True, repr=False)
class Comparison(Brief):
    """Several methods, trained and judged on the same photos."""

    runs: dict[str, Run]
    shortcuts: dict[str, Finding]
    """By split: what tells the classes apart with no look at the skin."""

    def on(self, split: str) -> dict[str, Evaluation]:
        """A finished model has no row on a split that it was trained on."""
        return {n: r.evaluations[split] for n, r in self.runs.items() if split in r.evaluations}

    @cached_property
    def differences(self) -> dict[str, dict[tuple[str, str], Paired]]:
        """By split, each row less each other row."""
        return {
            split: {
                (a, b): paired(x, y) for (a, x), (b, y) in permutations(self.on(split).items(), 2)
            }
            for split in self.shortcuts
        }

    def p_value(self, name: str, split: str) -> float | None:
        rows = self.on(split)
        return mcnemar(rows[name], rows["paper"]) if name != "paper" and "paper" in rows else None

    def to_dict(self) -> dict[str, dict[str, Any]]:
        return {
            name: {
                split: evaluation.to_dict()
                | {
                    "seconds": each.seconds,
                    "p_vs_paper": self.p_value(name, split),
                    "shortcuts": {k: e.value for k, e in self.shortcuts[split].values.items()},
                    "differences": {
                        b: d.to_dict() for (a, b), d in self.differences[split].items() if a == name
                    },
                }
                for split, evaluation in each.evaluations.items()
            }
            for name, each in self.runs.items()
        }

    def notes(self) -> list[str]:
        """What a reader of the ranking must know."""
        notes = []
        for split, found in self.shortcuts.items():
            skipped: dict[str, list[str]] = {}
            for name in self.runs:
                row = self.on(split).get(name)
                skipped.setdefault(str(row.skipped) if row else "It has seen them all.", []).append(
                    name
                )
            whose = [
                f"{', '.join(names)}: {text}" if len(skipped) > 1 else text
                for text, names in skipped.items()
                if text
            ]
            notes.append(
                " ".join(
                    [f"{split}:", *([] if found.passed else [WARNING]), found.sentence, *whose]
                )
            )
        return notes

    def tables(self) -> dict[str, Rows]:
        """For people to read, by title. Many rows are set against the paper's, and any model's."""
        made: dict[str, Rows] = {}
        yardsticks = [n for n, run in self.runs.items() if n == "paper" or not run.study.trains]
        yardsticks = [*self.runs] if len(self.runs) <= 4 else yardsticks or [*self.runs][:1]
        for split, differences in self.differences.items():
            rows = self.on(split)
            most = max(rows.values(), key=lambda each: len(each.cases))
            size = f"{sum(most.counts.values())} {most.units}{' (synthetic)' * most.synthetic}"
            made[f"{TITLES[split]}, {size}"] = [
                self._row(name, split, e) for name, e in rows.items()
            ]
            if every := [
                self._row(n, split, e.against_all) for n, e in rows.items() if e.against_all
            ]:
                made[
                    f"The same against all other classes, {len(most.cases)} {most.units} in {split}"
                ] = every
            shown = [
                {"difference": f"{a} less {b}", most.units: each.size, **each.figures}
                for (a, b), each in differences.items()
                if b in yardsticks and a not in yardsticks[: yardsticks.index(b)]
            ]
            made |= {f"Paired differences on {split}": shown} if shown else {}
        return made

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
            "differences.csv": tables.to_csv(
                [
                    {"split": split, "method": a, "less": b, "count": each.size, "figure": name}
                    | found._asdict()
                    for split, pairs in self.differences.items()
                    for (a, b), each in pairs.items()
                    for name, found in each.figures.items()
                    if found
                ]
            ),
        }
        if (paper := self.runs.get("paper")) and paper.study.trains:
            made |= {
                "figure-1.png": _means_and_examples(paper),
                "figure-2.png": _misclassified(paper),
            }
        return made

    def _row(self, name: str, split: str, evaluation: Evaluation) -> dict[str, Any]:
        p = self.p_value(name, split) if evaluation is self.on(split)[name] else None
        counts = evaluation.counts
        return {
            "method": name,
            evaluation.units: sum(counts.values()),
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
    named: Mapping[str, Subject],
    data: Dataset,
    workspace: Workspace,
    unit: str = "photo",
    align: str = "",
    split: str | None = None,
) -> Comparison:
    """Finished models alone get the split that `evaluate` gives them."""
    trains = any(isinstance(each, Method) for each in named.values())
    if split not in (None, "val", "test"):
        raise RosaceaError(f"split is val or test, not {split!r}.")
    if trains and not split:
        split = "test" if data.split("test") else "val"
    runs = {}
    # The paper's method runs first, so that its time is that of a cold start.
    for name in sorted(named, key=lambda name: name != "paper"):
        crop = "" if named[name].is_screening else align
        try:
            runs[name] = run(
                Study(named[name], data, split, unit=unit, align=crop, with_val=True), workspace
            )
        except NothingFair as error:
            raise RosaceaError(f"{name}: {error.for_page}") from error
    scored = {split: each for done in runs.values() for split, each in done.evaluations.items()}
    found = {
        split: shortcuts(scored[split].photos.cases, workspace)
        for split in TITLES
        if split in scored
    }
    return Comparison({name: runs[name] for name in named}, found)


def paired(first: Evaluation, second: Evaluation) -> Paired:
    """The first less the second. The AUC uses what is usable to both."""
    first, second = _on_the_same(first, second)
    labels, people = labels_of(first.cases), first.people
    scores = np.array([[r.score for r in each.results] for each in (first, second)], float)
    usable = ~np.isnan(scores).any(axis=0)
    figures = {
        "auc": metrics.auc_difference(
            labels[usable], scores[0, usable], scores[1, usable], people[usable]
        )
    }
    for name, among in (("sensitivity", labels == ROSACEA), ("specificity", labels == NORMAL)):
        figures[name] = metrics.share_difference(
            first.right[among], second.right[among], people[among]
        )
    return Paired(len(labels), figures)


def mcnemar(first: Evaluation, second: Evaluation) -> float | None:
    """The exact paired test of whether two methods are right equally often, by person."""
    first, second = _on_the_same(first, second)
    found = metrics.share_difference(first.right, second.right, first.people)
    return found.p if found else None


def _on_the_same(first: Evaluation, second: Evaluation) -> tuple[Evaluation, Evaluation]:
    """Both on the normal and rosacea photos that they share, under one label, in one order."""
    theirs = {(c.digest, c.label): r for c, r in second.photos if c.label in (NORMAL, ROSACEA)}
    ours = first.photos.only([c for c in first.photos.cases if (c.digest, c.label) in theirs])
    results = [theirs[case.digest, case.label] for case in ours.cases]
    other = replace(ours, results=results)
    if not (first.of_photos and second.of_photos):
        return ours, other
    rules = {case.digest: second.cards[case.person] for case in second.photos.cases}
    other = replace(other, cards={case.person: rules[case.digest] for case in ours.cases})
    return ours.by_person(), other.by_person()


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
