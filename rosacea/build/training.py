"""Trains the shipped model, and the models that judge its own training photos out of fold."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from rosacea.build import nuisance
from rosacea.build.data import FITTED, Photos
from rosacea.core.results import Result
from rosacea.datasets.dataset import Case, Dataset
from rosacea.datasets.folds import folds
from rosacea.methods.measurements import Measured, measure
from rosacea.methods.screening import Screening, ScreeningModel, Start
from rosacea.modelfile import stored


def fit(photos: Photos, held: Sequence[Case] = ()) -> ScreeningModel:
    name = "the paper's generated faces, the London set and public portraits"
    data = Dataset(name, tuple(photos.of(*FITTED))).holding_out(held)
    covariance = nuisance.covariance(photos, {case.person for case in held})
    return Screening().fit(data, photos.workspace, Start(stored.shipped(), covariance))


@dataclass
class Trained:
    photos: Photos
    model: ScreeningModel
    without: dict[str, ScreeningModel]
    """For each person in the fit, a model whose every step, band included, left them out."""

    @classmethod
    def on(cls, photos: Photos) -> "Trained":
        cases, without = photos.of(*FITTED), dict[str, ScreeningModel]()
        for mask in folds(cases):
            held = list(compress(cases, mask))
            without |= dict.fromkeys((case.person for case in held), fit(photos, held))
        return cls(photos, fit(photos), without)

    def results(
        self, cases: Sequence[Case], measured: Sequence[Measured] | None = None
    ) -> list[Result]:
        """Judge each photo by a model that never saw its person."""
        pairs = zip(cases, measured or measure(cases, self.photos.workspace), strict=True)
        return [self.without.get(case.person, self.model).decide([each])[0] for case, each in pairs]

    def outcomes(
        self, cases: Sequence[Case], measured: Sequence[Measured] | None = None
    ) -> np.ndarray:
        return np.array([result.outcome for result in self.results(cases, measured)])

    def scores(self, cases: Sequence[Case]) -> np.ndarray:
        return np.array(
            [result.score for result in self.results(cases) if result.score is not None]
        )
