"""The paper's four nearest-neighbour baselines."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from rosacea.core.errors import RosaceaError
from rosacea.core.results import Result
from rosacea.core.workspace import Workspace
from rosacea.datasets.dataset import Dataset
from rosacea.methods.base import setting
from rosacea.methods.pixels.base import PixelMethod, PixelModel, Training
from rosacea.methods.pixels.basis import Basis, Query
from rosacea.methods.pixels.standardised import Standardised

Distances = Callable[[Query, Workspace, int], np.ndarray]
_NEIGHBOURS = "nearest training photos that vote; a tie goes to normal"


@dataclass(frozen=True)
class Knn(PixelMethod):
    saves = False

    neighbours: int = setting(3, 1, 1000, _NEIGHBOURS)

    @abstractmethod
    def metric(self, training: Training, workspace: Workspace) -> Distances: ...

    def fit(self, data: Dataset, workspace: Workspace) -> "KnnModel":
        training = self.training(data, workspace)
        if self.neighbours > len(training.rows):
            raise RosaceaError(
                f"{self.name} needs {self.neighbours} neighbours, "
                f"and there are {len(training.rows)} training photos."
            )
        return KnnModel(training, self.metric(training, workspace), self.neighbours)


class KnnModel(PixelModel):
    def __init__(self, training: Training, metric: Distances, neighbours: int) -> None:
        super().__init__(training)
        self.metric, self.neighbours = metric, neighbours

    def distances(self, query: Query, workspace: Workspace, count: int) -> np.ndarray:
        return self.metric(query, workspace, count)

    def results(self, query: Query, workspace: Workspace) -> list[Result]:
        order = np.argsort(self.metric(query, workspace, self.neighbours), axis=1, kind="stable")
        votes = self.training.labels[order[:, : self.neighbours]].mean(axis=1)
        return [Result.of_score(2 * share - 1) for share in votes]


@dataclass(frozen=True)
class KnnL1(Knn):
    name = "knn-l1"
    title = "KNN with L1 metric"

    def metric(self, training: Training, workspace: Workspace) -> Distances:
        return Standardised.fit(training.store, training.rows, workspace).manhattan


@dataclass(frozen=True)
class KnnL2(Knn):
    name = "knn-l2"
    title = "KNN with L2 metric"

    neighbours: int = setting(5, 1, 1000, _NEIGHBOURS)

    def metric(self, training: Training, workspace: Workspace) -> Distances:
        space = Standardised.fit(training.store, training.rows, workspace)
        return lambda query, workspace, count: space.euclidean(query, workspace)


@dataclass(frozen=True)
class KnnCosine(Knn):
    name = "knn-cosine"
    title = "KNN with cosine metric"

    def metric(self, training: Training, workspace: Workspace) -> Distances:
        space = Standardised.fit(training.store, training.rows, workspace)
        return lambda query, workspace, count: space.cosine(query, workspace)


@dataclass(frozen=True)
class KnnPca(Knn):
    name = "knn-pca"
    title = "KNN with L2 metric after PCA"

    components: int = setting(100, 0, 10**6, "principal components to keep; 0 keeps all")

    def metric(self, training: Training, workspace: Workspace) -> Distances:
        from scipy.spatial.distance import cdist

        basis = Basis.fit(training.store, training.rows, workspace, self.components)
        x = basis.project(training.rows, workspace)
        return lambda query, workspace, count: cdist(basis.project(query, workspace), x)
