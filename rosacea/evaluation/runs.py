"""A run: one method, trained on one data set and judged on its held-out splits."""

import io
import json
import time
import zipfile
from dataclasses import dataclass, replace
from typing import Any

from rosacea.core import tables
from rosacea.core.errors import RosaceaError
from rosacea.core.results import Result
from rosacea.core.version import __version__
from rosacea.core.workspace import Workspace
from rosacea.datasets.dataset import Case, Dataset
from rosacea.datasets.folds import folds
from rosacea.evaluation.scoring import Evaluation
from rosacea.evaluation.selection import Skipped, distinct, fair_cases
from rosacea.methods.base import Method
from rosacea.modelfile.model import Model


@dataclass(frozen=True, eq=False)
class Run:
    method: Method
    data: Dataset
    model: Model
    evaluations: dict[str, Evaluation]
    seconds: float

    def to_dict(self) -> dict[str, Any]:
        return {
            "method": self.method.name,
            "settings": self.model.card.settings,
            "data": self.data.name,
            "synthetic": self.data.synthetic,
            "fingerprint": self.data.fingerprint,
            "left_out": dict(self.data.left_out),
            "notes": self.model.card.notes,
            "seconds": self.seconds,
            "version": __version__,
            "results": {split: each.to_dict() for split, each in self.evaluations.items()},
        }

    def to_zip(self) -> bytes:
        """The settings and figures, each photo's result, and the labels that were used."""
        rows = [row for each in self.evaluations.values() for row in each.rows()]
        stream = io.BytesIO()
        with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("run.json", json.dumps(self.to_dict(), indent=2))
            archive.writestr("cases.csv", tables.to_csv(rows))
            archive.writestr("labels.csv", tables.to_csv(self.data.rows()))
        return stream.getvalue()


def train(method: Method, data: Dataset, workspace: Workspace) -> Model:
    """Fit a model to keep: on the train split, or on every photo of data that names no splits."""
    return method.fit(data if data.own_splits else data.holding_out([]), workspace)


def model_and_split(
    subject: Method | Model, data: Dataset, split: str | None, workspace: Workspace
) -> tuple[Model, str]:
    """The model to judge, which a method is trained to give, and the split to judge it on.

    That is test, unless one is named. A finished model gets all of data that names no test split.
    """
    finished = isinstance(subject, Model)
    split = split or (
        "all" if finished and not (data.own_splits and data.split("test")) else "test"
    )
    data.require(split)
    return subject if isinstance(subject, Model) else subject.fit(data, workspace), split


def evaluate(model: Model, data: Dataset, split: str, workspace: Workspace) -> Evaluation:
    cases, skipped = fair_cases(model.card, data, split)
    return Evaluation(
        cases,
        model.judge(cases, workspace),
        len(data.left_out),
        data.synthetic,
        data.classes,
        skipped,
    )


def run(method: Method, data: Dataset, workspace: Workspace) -> Run:
    """Train, then judge val and test, whichever there are."""
    splits = [name for name in data.splits if name != "train"]
    if not splits:
        raise RosaceaError(f"{data.name} has no val or test photos to judge a model on.")
    start = time.perf_counter()
    model = method.fit(data, workspace)
    evaluations = {split: evaluate(model, data, split, workspace) for split in splits}
    return Run(method, data, model, evaluations, time.perf_counter() - start)


def cross_validate(
    method: Method, data: Dataset, workspace: Workspace, count: int = 5
) -> Evaluation:
    """Judge each train and val photo by a model that saw no photo of its person."""
    given = [case for case in data.cases if case.split != "test"]
    pool = replace(data, cases=tuple(distinct(given)))
    skipped = Skipped(copies=len(given) - len(pool.cases))
    results: dict[Case, Result] = {}
    for done, mask in enumerate(masks := folds(pool.cases, count)):
        workspace.progress("Cross-validating", done, len(masks))
        held = [case for case, out in zip(pool.cases, mask, strict=True) if out]
        model = method.fit(pool.holding_out(held), workspace)
        results.update(zip(held, model.judge(held, workspace), strict=True))
    return Evaluation(
        pool.cases,
        [results[c] for c in pool.cases],
        len(data.left_out),
        data.synthetic,
        data.classes,
        skipped,
    )
