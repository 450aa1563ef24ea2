"""Trains the shipped model, and the models that judge its own training photos out of fold."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rosacea.build import nuisance
from rosacea.build.data import FITTED, Photos
from rosacea.datasets.dataset import Case, Dataset
from rosacea.datasets.folds import folds
from rosacea.methods.measurements import Measured, measure
from rosacea.methods.screening import Screening, ScreeningModel
from rosacea.result import Result


@dataclass
class Trained:
    photos: Photos
    model: ScreeningModel
    without: dict[str, ScreeningModel]
    """For each person in the fit, a model whose every step, band included, left them out."""

    @classmethod
    def on(cls, photos: Photos) -> "Trained":
        data = Dataset("the paper's generated faces, the London set and public portraits", tuple(photos.of(*FITTED)))
        without = {}
        for mask in folds(data.cases):
            held = [case for case, out in zip(data.cases, mask, strict=True) if out]
            people = {case.person for case in held}
            model = Screening().fit(data.holding_out(held), photos.workspace, nuisance.covariance(photos, people))
            without |= dict.fromkeys(people, model)
        return cls(photos, Screening().fit(data, photos.workspace, nuisance.covariance(photos)), without)

    def results(self, cases: Sequence[Case], measured: Sequence[Measured] | None = None) -> list[Result]:
        """Judge each photo by a model that never saw its person."""
        pairs = zip(cases, measured or measure(cases, self.photos.workspace), strict=True)
        return [self.without.get(case.person, self.model).decide([each])[0] for case, each in pairs]

    def outcomes(self, cases: Sequence[Case], measured: Sequence[Measured] | None = None) -> np.ndarray:
        return np.array([result.outcome for result in self.results(cases, measured)])

    def scores(self, cases: Sequence[Case]) -> np.ndarray:
        return np.array([result.score for result in self.results(cases) if result.score is not None])
