"""The paper's method, exactly: the whitened cosine on raw, uncentred pixels.

The classifier gets each photo as coordinates in the span of the training photos, which holds W.
"""

from dataclasses import dataclass

import numpy as np

from rosacea.classifier.covariance import class_means, whitening
from rosacea.classifier.similarity import templates, whitened_cosine
from rosacea.core.results import NORMAL, ROSACEA, Result
from rosacea.core.workspace import Workspace
from rosacea.datasets.dataset import Dataset
from rosacea.methods.base import setting
from rosacea.methods.pixels.base import PixelMethod, TemplateModel, Training
from rosacea.methods.pixels.basis import Basis, Query


@dataclass(frozen=True)
class Paper(PixelMethod):
    name = "paper"
    title = "Whitened cosine on pixels (the paper's)"

    components: int = setting(0, 0, 10**6, "principal components to keep; 0 keeps all")
    shrinkage: float = setting(0.0, 0, 1, "share of the way from each variance to their mean")

    def fit(self, data: Dataset, workspace: Workspace) -> PaperModel:
        training = self.training(data, workspace)
        basis = Basis.fit(training.store, training.rows, workspace, self.components)
        return PaperModel(training, basis, self.shrinkage, workspace)


class PaperModel(TemplateModel):
    """The steps of `WhitenedCosineClassifier`, without the second that scikit-learn takes."""

    def __init__(
        self, training: Training, basis: Basis, shrinkage: float, workspace: Workspace
    ) -> None:
        super().__init__(training)
        self.basis, x = basis, basis.project(training.rows, workspace)
        self.means = class_means(x, training.labels == np.array([[NORMAL], [ROSACEA]]))
        self.whitening = whitening(x, np.ones(len(x)), None, shrinkage)
        self.templates = templates(self.means, self.whitening)

    def results(self, query: Query, workspace: Workspace) -> list[Result]:
        """The score is relative, since a saved model has the similarities only up to a factor."""
        similarities = whitened_cosine(
            self.basis.project(query, workspace), self.means, self.whitening
        ).tolist()
        return [
            Result.of_score(
                (rosacea - normal) / (abs(rosacea) + abs(normal) or 1),
                similarities={"normal": normal, "rosacea": rosacea},
                ratio=rosacea / normal if normal else None,
            )
            for normal, rosacea in similarities
        ]

    def distances(self, query: Query, workspace: Workspace, count: int) -> np.ndarray:
        x, training = (self.basis.project(rows, workspace) for rows in (query, self.training.rows))
        return -whitened_cosine(x, training, self.whitening)
