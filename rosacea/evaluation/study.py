"""A study says what is measured, on which photos, and how. Running one gives every figure.

The API, the command line, the researcher page and `replay` each build a `Study`, and call `run`.
"""

import time
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import compress
from numbers import Integral

import numpy as np

from rosacea.core.errors import RosaceaError, require
from rosacea.core.results import Result
from rosacea.core.workspace import Workspace
from rosacea.datasets.dataset import SPLITS, Case, Dataset, Edit, people_by_class
from rosacea.datasets.folds import folds, with_validation
from rosacea.evaluation import metrics
from rosacea.evaluation.scoring import Evaluation
from rosacea.evaluation.selection import NothingFair, Skipped, fair_cases
from rosacea.evaluation.targets import Target
from rosacea.methods.base import Method
from rosacea.methods.fitted import at_threshold, in_memory
from rosacea.modelfile import stored
from rosacea.modelfile.card import Card
from rosacea.modelfile.model import Model
from rosacea.photos import align

OUT_OF_FOLD = "out of fold"
AFTER_TEST = (
    "This run was made after test results on this data had been seen, "
    "so its own test figures may lean high."
)
TUNED = "The threshold was chosen on the validation photos, so their figures lean high."
UNRECORDED = "This model file does not record its training photos, so none is left out."

Subject = Method | Model
"""What is measured: a method that is yet to be trained, or a finished model."""


@dataclass(frozen=True)
class Study:
    subject: Subject
    data: Dataset
    split: str | None = None
    """None is test or, for a finished model, all of data that names no test split."""
    folds: int | None = None
    """Cross-validate on the train and val photos instead."""
    target: Target | None = None
    unit: str = "photo"
    """What gets one result: each "photo", or each "person"."""
    edits: tuple[Edit, ...] = ()
    by: tuple[str, ...] = ()
    """The columns whose groups get figures of their own."""
    align: str = ""
    """The DeepFace detector that crops its photos."""
    with_val: bool = False
    """Whether the figures on val stand beside those on test."""
    after_test: bool = False
    """Whether it was set up after a test result on this data had been seen."""

    def __post_init__(self) -> None:
        require("folds", self.folds, (Integral, type(None)), "a whole number")
        if not isinstance(self.split, str | None) or self.split not in (None, *SPLITS, "all"):
            raise RosaceaError(f"split is train, val, test or all, not {self.split!r}.")
        if not isinstance(self.unit, str) or self.unit not in ("photo", "person"):
            raise RosaceaError(f"unit is photo or person, not {self.unit!r}.")
        if self.folds is not None and (self.split or not self.trains):
            raise RosaceaError(
                "Cross-validation trains a model for each fold.",
                python="folds needs a method's name or a classifier as model, and no split.",
                command="Name a method with --method.",
            )
        if self.folds is not None and self.chooses_threshold:
            raise RosaceaError("Cross-validation gives no one model to choose a threshold for.")
        if self.align and self.subject.is_screening:
            raise RosaceaError(align.NOT_FOR_SCREENING)
        if missing := [column for column in self.by if column not in self.data.group_names]:
            there = ", ".join(self.data.group_names) or "none"
            raise RosaceaError(f"There is no group column {missing[0]!r}. There are: {there}.")

    @property
    def trains(self) -> bool:
        return isinstance(self.subject, Method)

    @property
    def chooses_threshold(self) -> bool:
        return bool(self.target and self.target.is_chosen)

    @property
    def main_split(self) -> str:
        whole = not (self.trains or (self.data.own_splits and self.data.split("test")))
        return OUT_OF_FOLD if self.folds is not None else self.split or ("all" if whole else "test")

    @property
    def finished_model(self) -> Model | None:
        """The one that it judges, or adds its photos to."""
        return (
            self.subject
            if isinstance(self.subject, Model)
            else getattr(self.subject, "parent", None)
        )

    @property
    def label(self) -> str:
        if isinstance(self.subject, Method):
            return self.subject.label
        shipped = stored.is_shipped(self.subject)
        return "the shipped model" if shipped else f"a finished {self.subject.card.method} model"

    def in_unit(self, evaluation: Evaluation) -> Evaluation:
        return evaluation.by_person() if self.unit == "person" else evaluation

    def with_aligner(self, workspace: Workspace) -> Workspace:
        return replace(workspace, align=align.deepface(self.align)) if self.align else workspace

    def edited_data(self) -> Dataset:
        """Where it needs a val split and there is none, a fifth of the training people are lent."""
        data = self.data.edited(self.edits) if self.edits else self.data
        needs_val = self.chooses_threshold or self.split == "val"
        return with_validation(data) if needs_val else data


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    study: Study
    data: Dataset
    """The study's, as it was edited and split."""
    model: Model
    """With folds there is no one model, and this is the last fold's."""
    evaluations: dict[str, Evaluation]
    """By split. The last is the study's own."""
    seconds: float

    @property
    def evaluation(self) -> Evaluation:
        return self.evaluations[self.study.main_split]

    @property
    def band(self) -> list[float]:
        """The scores between which it is unclear, or its threshold twice. Folds have none."""
        card = self.model.card
        return [] if self.study.folds else card.band or [card.threshold or 0] * 2

    @property
    def notes(self) -> list[str]:
        """What a reader of its figures must know."""
        card = self.model.card
        cautions = {
            AFTER_TEST: self.study.after_test,
            TUNED: bool(card.tuned_on) and "val" in self.evaluations,
            UNRECORDED: not card.trained_on,
        }
        return [*(text for text, holds in cautions.items() if holds), *card.notes]

    def on(self, split: str, workspace: Workspace) -> Run:
        """The same model's run on another split, without training again."""
        if split == self.study.main_split:
            return self
        study = replace(self.study, split=split, with_val=True)
        return replace(
            self,
            study=study,
            evaluations=_judged(study, self.model, self.data, workspace, self.evaluations),
        )

    def at_threshold(self, threshold: float, workspace: Workspace) -> Evaluation:
        """Its photos under the rule that a model with this threshold has."""
        found, model = self.evaluation.photos, at_threshold(self.model, threshold, "")
        # A screening model's doubts are not in its results. Its measurements are at hand.
        results = (
            model.judge(found.cases, workspace)
            if model.is_screening
            else [r.at(threshold) for r in found.results]
        )
        return self.study.in_unit(
            replace(found, results=results, cards=dict.fromkeys(found.cards, model.card))
        )


def run(study: Study, workspace: Workspace) -> Run:
    """Train if need be, set the threshold, and judge the photos that pass the gate."""
    start, data = time.perf_counter(), study.edited_data()
    if study.folds is None:
        data.require(study.main_split)
        model = _model(study, data, workspace)
        evaluations = _judged(study, model, data, workspace, {})
    else:
        model, evaluation = _cross_validated(study, study.folds, data, workspace)
        evaluations = {OUT_OF_FOLD: study.in_unit(evaluation)}
    return Run(study, data, model, evaluations, time.perf_counter() - start)


def model_to_keep(study: Study, workspace: Workspace) -> Model:
    """Nothing is scored, so data that names no splits is all trained on, but for a target's val."""
    data = study.edited_data()
    if not data.own_splits:
        held = "val" if study.chooses_threshold else ""
        cases = (c if c.split == held else replace(c, split="train") for c in data.cases)
        data = replace(data, cases=tuple(cases))
    return _model(study, data, workspace)


def _model(study: Study, data: Dataset, workspace: Workspace) -> Model:
    subject, workspace = study.subject, study.with_aligner(workspace)
    model = subject.fit(data, workspace) if isinstance(subject, Method) else in_memory(subject)
    return study.target.applied(model, data, workspace, study.in_unit) if study.target else model


def _judged(
    study: Study, model: Model, data: Dataset, workspace: Workspace, known: dict[str, Evaluation]
) -> dict[str, Evaluation]:
    def judged(split: str) -> Evaluation:
        cases, skipped = fair_cases(model.card, data, split)
        results = model.judge(cases, study.with_aligner(workspace))
        if split == "all" and not data.own_splits:
            cases = [replace(case, split=split) for case in cases]
        return study.in_unit(Evaluation.of(data, cases, results, skipped, model.card))

    found = {}
    if study.with_val and study.main_split == "test" and data.split("val"):
        with suppress(NothingFair):
            found["val"] = known.get("val") or judged("val")
    return found | {study.main_split: known.get(study.main_split) or judged(study.main_split)}


def _cross_validated(
    study: Study, count: int, data: Dataset, workspace: Workspace
) -> tuple[Model, Evaluation]:
    """Judge each train and val photo by a model that saw no photo of its person."""
    pool = [case for case in data.cases if case.split != "test"]
    if count > (fewest := min(people_by_class(pool))) >= 2:
        raise RosaceaError(
            f"{count} folds need {count} people in each class, and the train and val photos of "
            f"{data.name} allow at most {fewest}."
        )
    results, cards, skipped = dict[str, Result](), dict[str, Card](), list[Skipped]()
    for done, mask in enumerate(folds(pool, count)):
        workspace.progress("Cross-validating", done, count)
        fold = replace(data, cases=tuple(pool)).holding_out([*compress(pool, mask)])
        model = _model(study, fold, workspace)
        try:
            found = _judged(replace(study, folds=None, split="test"), model, fold, workspace, {})[
                "test"
            ]
        except NothingFair as error:
            skipped.append(error.skipped)
        else:
            skipped.append(found.skipped)
            results |= {case.name: result for case, result in found.photos}
            cards |= found.cards
    total = Skipped(*np.sum(skipped, axis=0).tolist())
    cases: list[Case] = [case for case in pool if case.name in results]
    if not cases:
        raise NothingFair(data, OUT_OF_FOLD, total)
    scored = [results[case.name] for case in cases]
    pooled = Evaluation.of(data, cases, scored, total, model.card)
    return model, replace(pooled, cards=cards, design_effect=metrics.OUT_OF_FOLD)
