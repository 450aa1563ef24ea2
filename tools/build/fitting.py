"""Fits the classifier to each taught network, and sets its band on faces that it never saw."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from rosacea.anatomy import layout
from rosacea.classifier import calibration
from rosacea.classifier.similarity import lengths, score, whitened_cosine
from rosacea.core.results import NORMAL, ROSACEA, THREE_CLASSES, Result
from rosacea.datasets.dataset import Case
from rosacea.methods.fitted import FittedModel
from rosacea.methods.measurements import measure, stacked
from rosacea.modelfile.card import Card
from rosacea.modelfile.stored import StoredModel
from tools.build.data import BAND, FOLDS, fold_of_each_person
from tools.build.photos import Photos
from tools.build.variations import Variation

SHRINKAGE = 0.1
BELOW_BAND, ABOVE_BAND, UNFAMILIAR = 0.965, 0.013, 0.003
"""Shares of the faces that set the band. All were chosen on the development photos."""


def fit(photos: Photos, source: StoredModel, examples: Path) -> FittedModel:
    x, labels, weights = np.load(examples).values()
    means, whitening = calibration.whitened_means(x, labels, weights, SHRINKAGE * x.var(axis=0))

    measured = measure(photos.sets[BAND], photos.workspace, source)
    unseen = stacked([each for each in measured if not each.fault])[0]
    edges = [BELOW_BAND, 1 - ABOVE_BAND]
    middle = np.quantile(calibration.position(unseen, means, whitening), edges).mean()
    origin = means[NORMAL] + middle * (means[ROSACEA] - means[NORMAL])
    low, high = np.quantile(
        score(whitened_cosine(unseen - origin, means - origin, whitening)), edges
    )
    band = calibration.around_zero(low, high)
    familiar = np.quantile(lengths((unseen - origin) @ whitening), [1 - UNFAMILIAR])
    card = Card(
        "screening",
        "the sets that its model card names",
        settings={"shrinkage": SHRINKAGE, "false_alarms": ABOVE_BAND},
        classes=list(THREE_CLASSES),
        features=layout.features(),
        regions=list(layout.REGIONS),
        band=band.tolist(),
    )
    return FittedModel(card, source, calibration.as_saved(origin, means, whitening, band, familiar))


@dataclass
class Trained:
    photos: Photos
    model: FittedModel
    without: dict[str, FittedModel]
    """For each person in a small set, a model whose network and means never saw them."""

    @classmethod
    def of(cls, photos: Photos, work: Path) -> Trained:
        *folds, shipped = (
            fit(
                photos,
                StoredModel((work / f"graph-{n}.onnx").read_bytes()),
                work / f"examples-{n}.npz",
            )
            for n in (*range(FOLDS), "all")
        )
        people = fold_of_each_person(photos.sets)
        return cls(photos, shipped, {person: folds[fold] for person, fold in people.items()})

    def results(
        self, cases: Sequence[Case], name: str = "", variation: Variation | None = None
    ) -> list[Result]:
        """Judge each photo, or a named variation of it, by a model that never saw its person."""
        by_model: dict[FittedModel, list[Case]] = {}
        for case in cases:
            by_model.setdefault(self.without.get(case.person, self.model), []).append(case)
        found: dict[Case, Result] = {}
        for model, its in by_model.items():
            results = (
                model.decide(self.photos.varied(its, name, variation, model.source))
                if variation
                else model.judge(its, self.photos.workspace)
            )
            found.update(zip(its, results, strict=True))
        return [found[case] for case in cases]

    def outcomes(
        self, cases: Sequence[Case], name: str = "", variation: Variation | None = None
    ) -> np.ndarray:
        return np.array([result.outcome for result in self.results(cases, name, variation)])

    def usable(self, *names: str) -> list[Case]:
        cases = self.photos.of(*names)
        return [c for c, r in zip(cases, self.results(cases), strict=True) if r.score is not None]
