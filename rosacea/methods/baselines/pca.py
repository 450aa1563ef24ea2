"""The paper's two baselines that choose the nearer class mean after PCA."""

from dataclasses import dataclass

import numpy as np

from rosacea.core.results import NORMAL, ROSACEA, Result
from rosacea.core.workspace import Workspace
from rosacea.datasets.dataset import Dataset
from rosacea.methods.base import setting
from rosacea.methods.pixels.base import PixelMethod, PixelModel, TemplateModel, Training
from rosacea.methods.pixels.basis import Basis, Query

_COMPONENTS = "principal components to keep; 0 keeps all"


@dataclass(frozen=True)
class Pca(PixelMethod):
    name = "pca"
    title = "Class-independent PCA"

    components: int = setting(10, 0, 10**6, _COMPONENTS)

    def fit(self, data: Dataset, workspace: Workspace) -> PcaModel:
        return PcaModel(self.training(data, workspace), self.components, workspace)


class PcaModel(TemplateModel):
    """The nearer mean m is the one with the larger x·m − ‖m‖²/2."""

    def __init__(self, training: Training, components: int, workspace: Workspace) -> None:
        super().__init__(training)
        self.basis = Basis.fit(training.store, training.rows, workspace, components)
        x = self.basis.project(training.rows, workspace)
        self.templates = np.stack(
            [x[training.labels == label].mean(axis=0) for label in (NORMAL, ROSACEA)]
        )
        self.offsets = -np.square(self.templates).sum(axis=1) / 2

    def results(self, query: Query, workspace: Workspace) -> list[Result]:
        sums = self.basis.project(query, workspace) @ self.templates.T + self.offsets
        return [Result.of_score(rosacea - normal) for normal, rosacea in sums]


@dataclass(frozen=True)
class ClassPca(PixelMethod):
    name = "class-pca"
    title = "Class-dependent PCA"
    has_file = False

    components: int = setting(180, 0, 10**6, _COMPONENTS)
    per_class: int = setting(250, 1, 10**6, "training photos of each class to use, first by name")

    def fit(self, data: Dataset, workspace: Workspace) -> ClassPcaModel:
        training = self.training(data, workspace)
        classes = [
            training.rows[training.labels == label][: self.per_class] for label in (NORMAL, ROSACEA)
        ]
        bases = [
            Basis.fit(training.store, rows, workspace, self.components, centred=False)
            for rows in classes
        ]
        return ClassPcaModel(training, bases, workspace)


class ClassPcaModel(PixelModel):
    def __init__(self, training: Training, bases: list[Basis], workspace: Workspace) -> None:
        super().__init__(training)
        self.classes = [
            (basis, basis.project(basis.rows, workspace).mean(axis=0)) for basis in bases
        ]

    def results(self, query: Query, workspace: Workspace) -> list[Result]:
        normal, rosacea = (
            np.linalg.norm(basis.project(query, workspace) - mean, axis=1)
            for basis, mean in self.classes
        )
        return [Result.of_score(score) for score in normal - rosacea]
