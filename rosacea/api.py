"""The Python interface. Each function imports what it needs, so that a check starts quickly."""

import os
from typing import TYPE_CHECKING, Any

from rosacea.core.results import Result
from rosacea.core.workspace import Workspace
from rosacea.datasets.dataset import Dataset
from rosacea.modelfile.model import Model
from rosacea.modelfile.stored import load, shipped
from rosacea.photos.decoding import Photo

if TYPE_CHECKING:
    from rosacea.evaluation.scoring import Evaluation

Data = Dataset | str | os.PathLike[str]
ModelOrFile = Model | str | os.PathLike[str] | None


def check(photo: Photo, model: ModelOrFile = None) -> Result:
    """Judge a path, a file's bytes, an open file, a PIL image or a uint8 array."""
    return as_model(model).check(photo)


def train(
    data: Data, method: str = "screening", *, workspace: Workspace | None = None, **settings: Any
) -> Model:
    """Fit a method to the train split, or to every photo of data that has no splits."""
    from rosacea.methods import catalogue

    workspace = workspace or Workspace()
    chosen, data = catalogue.method(method, **settings), as_dataset(data, workspace)
    return chosen.fit(data if data.own_splits else data.holding_out([]), workspace)


def evaluate(
    model: ModelOrFile, data: Data, split: str | None = None, *, workspace: Workspace | None = None
) -> "Evaluation":
    """Judge the test split, or all of data that has no splits. None is the shipped model."""
    from rosacea.evaluation import runs

    workspace = workspace or Workspace()
    model, data = as_model(model), as_dataset(data, workspace)
    return runs.evaluate(model, data, split or data.held_out, workspace)


def as_model(model: ModelOrFile) -> Model:
    if model is None:
        return shipped()
    return model if isinstance(model, Model) else load(model)


def as_dataset(data: Data, workspace: Workspace) -> Dataset:
    from rosacea.datasets import loading

    return data if isinstance(data, Dataset) else loading.load(data, workspace)
