"""The paper's four nearest-neighbour baselines."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from rosacea.core.errors import RosaceaError
from rosacea.core.results import Result
from rosacea.core.workspace import Workspace
from rosacea.datasets.dataset import Dataset
from rosacea.methods.base import setting
from rosacea.methods.pixels.base import PixelMethod, PixelModel, Training
from rosacea.methods.pixels.basis import Basis, Query
from rosacea.methods.pixels.store import Store

TILE = 8
"""The side of the tiles whose sums bound the L1 distance from below."""


@dataclass(eq=False)
class Standardised:
    store: Store
    rows: np.ndarray
    mean: np.ndarray
    scale: np.ndarray
    """(width,): one over each pixel's standard deviation."""
    squares: np.ndarray
    """(rows,): each training photo's squared length."""
    _tiles: np.ndarray | None = None
    _known: dict[bytes, tuple[np.ndarray, np.ndarray]] = field(default_factory=dict)

    @classmethod
    def fit(cls, store: Store, rows: np.ndarray, workspace: Workspace) -> Standardised:
        """Labels play no part, so the last fit is reused for the same photos."""
        last = workspace.cache.get(cls)
        if last and last.store is store and np.array_equal(last.rows, rows):
            return last
        mean = store.mean(rows).astype(np.float32)

        def moments(span: tuple[int, int]) -> tuple[np.ndarray, np.ndarray]:
            squares = np.square(store.columns(rows, *span) - mean[slice(*span)])
            variance = squares.mean(axis=0)
            weight = 1 / np.where(variance > 0, variance, 1)
            return np.sqrt(weight), squares @ weight

        scales, squares = zip(*workspace.map("Standardising", moments, store.spans()), strict=True)
        fitted = cls(
            store, rows, mean, np.concatenate(scales), np.sum(squares, axis=0, dtype=float)
        )
        workspace.cache[cls] = fitted
        return fitted

    def euclidean(self, query: Query, workspace: Workspace) -> np.ndarray:
        products, squares = self._products(query, workspace)
        return np.sqrt(np.maximum(squares[:, None] + self.squares - 2 * products, 0))

    def cosine(self, query: Query, workspace: Workspace) -> np.ndarray:
        products, squares = self._products(query, workspace)
        return 1 - products / (np.sqrt(np.outer(squares, self.squares)) + 1e-30)

    def manhattan(self, query: Query, workspace: Workspace, count: int) -> np.ndarray:
        """Exact for each photo's `count` nearest, and infinite for those proved to be farther.

        Summing over tiles can only shrink an L1 distance. Training photos are tried in order of
        that bound, until the bound passes the distances already found.
        """
        from scipy.spatial.distance import cdist

        if self._tiles is None:
            photos = [self.store.rows[row] for row in self.rows]
            self._tiles = np.array(list(workspace.map("Standardising", self._tiled, photos)))
        tiles = self._tiles

        def search(pixels: np.ndarray) -> np.ndarray:
            bounds = cdist(self._tiled(pixels)[None], tiles, "cityblock")[0] * (1 - 1e-4)
            distances = np.full(len(tiles), np.inf)
            for index in np.argsort(bounds):
                if bounds[index] > np.partition(distances, count - 1)[count - 1]:
                    break
                other = self.store.rows[self.rows[index]]
                gaps = np.maximum(pixels, other) - np.minimum(pixels, other)
                distances[index] = np.einsum("i,i", gaps.astype(np.float32), self.scale)
            return distances

        photos = list(query) if query.ndim == 2 else [self.store.rows[row] for row in query]
        return np.array(list(workspace.map("Finding neighbours", search, photos)))

    def _tiled(self, pixels: np.ndarray) -> np.ndarray:
        """Pixels beyond the last whole tile are left out, which can only lower a bound."""
        size, count = self.store.size, self.store.size // TILE
        image = (pixels * self.scale).reshape(size, size, 3)[: count * TILE, : count * TILE]
        rows = image.reshape(count, TILE, count * TILE * 3).sum(axis=1)
        return rows.reshape(count, count, TILE, 3).sum(axis=2).ravel().astype(float)

    def _products(self, query: Query, workspace: Workspace) -> tuple[np.ndarray, np.ndarray]:
        """Those of stored photos are kept, since two metrics ask for the same."""
        if query.ndim == 2:
            return self._multiplied(query, workspace)
        if (key := query.tobytes()) not in self._known:
            self._known[key] = self._multiplied(query, workspace)
        return self._known[key]

    def _multiplied(self, query: Query, workspace: Workspace) -> tuple[np.ndarray, np.ndarray]:
        """The photos' products with the training photos, and their squared lengths."""
        spans = self.store.spans()
        products, squares = np.zeros((len(query), len(self.rows))), np.zeros(len(query))
        for done, (start, stop) in enumerate(spans, 1):
            mean, scale = self.mean[start:stop], self.scale[start:stop]
            x = query[:, start:stop] if query.ndim == 2 else self.store.columns(query, start, stop)
            x = (x - mean) * scale
            squares += np.einsum("ij,ij->i", x, x)
            products += (x * scale) @ (self.store.columns(self.rows, start, stop) - mean).T
            workspace.progress("Finding neighbours", done, len(spans))
        return products, squares


Distances = Callable[[Query, Workspace, int], np.ndarray]
_NEIGHBOURS = "nearest training photos that vote; a tie goes to normal"


@dataclass(frozen=True)
class Knn(PixelMethod):
    has_file = False

    neighbours: int = setting(3, 1, 1000, _NEIGHBOURS)

    @abstractmethod
    def metric(self, training: Training, workspace: Workspace) -> Distances: ...

    def fit(self, data: Dataset, workspace: Workspace) -> KnnModel:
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
