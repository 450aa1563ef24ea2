"""The paper's method, exactly: the whitened cosine on raw, uncentred pixels.

The classifier gets each photo as coordinates in the span of the training photos, which holds W.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from rosacea.classifier.similarity import templates, whitened_cosine
from rosacea.core.results import Result
from rosacea.core.workspace import Workspace
from rosacea.datasets.dataset import Dataset
from rosacea.methods.base import setting
from rosacea.methods.pixels.base import PixelMethod, TemplateModel, Training
from rosacea.methods.pixels.basis import Basis, Query

if TYPE_CHECKING:
    from rosacea.classifier.whitened_cosine import WhitenedCosineClassifier


@dataclass(frozen=True)
class Paper(PixelMethod):
    name = "paper"
    title = "Whitened cosine on pixels (the paper's)"

    components: int = setting(0, 0, 10**6, "principal components to keep; 0 keeps all")
    shrinkage: float = setting(0.0, 0, 1, "share of the way from each variance to their mean")

    def fit(self, data: Dataset, workspace: Workspace) -> "PaperModel":
        # Here, so that the baselines start without scikit-learn.
        from rosacea.classifier.whitened_cosine import WhitenedCosineClassifier

        training = self.training(data, workspace)
        basis = Basis.fit(training.store, training.rows, workspace, self.components)
        x = basis.project(training.rows, workspace)
        classifier = WhitenedCosineClassifier(shrinkage=self.shrinkage).fit(x, training.labels)
        return PaperModel(training, basis, classifier)


class PaperModel(TemplateModel):
    def __init__(
        self, training: Training, basis: Basis, classifier: "WhitenedCosineClassifier"
    ) -> None:
        super().__init__(training)
        self.basis, self.classifier = basis, classifier
        self.templates = templates(classifier.means_, classifier.whitening_)

    def results(self, query: Query, workspace: Workspace) -> list[Result]:
        """The score is relative, since a saved model has the similarities only up to a factor."""
        similarities = self.classifier.similarity(self.basis.project(query, workspace)).tolist()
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
        return -whitened_cosine(x, training, self.classifier.whitening_)
