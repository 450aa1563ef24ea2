"""The Python interface. Each function imports what it needs, so that a check starts quickly."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from rosacea.core.results import Result
from rosacea.core.workspace import Workspace
from rosacea.datasets.dataset import Dataset
from rosacea.modelfile import stored
from rosacea.modelfile.model import Model
from rosacea.modelfile.stored import ModelOrFile
from rosacea.photos.decoding import Photo

if TYPE_CHECKING:
    from rosacea.evaluation.scoring import Evaluation

Data = Dataset | str | os.PathLike[str] | Sequence[str | os.PathLike[str]]


def check(photo: Photo, model: ModelOrFile = None) -> Result:
    """Judge one photo. Nothing of it is kept.

    Parameters
    ----------
    photo : path, bytes, open file, PIL image, or uint8 array of shape (height, width, 3)
        An array is taken to be sRGB.
    model : model or path of a model file, default=None
        None is the model that comes with the package.

    Returns
    -------
    Result
        A file that cannot be read, like a face that cannot be judged, is `unusable`.

    Examples
    --------
    >>> import rosacea
    >>> result = rosacea.check("selfie.jpg")
    >>> print(result.outcome, result.similarity.rosacea > result.similarity.normal)
    resembles_rosacea True
    >>> print(rosacea.check(b"no photo").reason)
    not_an_image
    """
    return stored.resolve(model).check(photo)


def train(
    data: Data, method: str = "screening", *, workspace: Workspace | None = None, **settings: Any
) -> Model:
    """Fit a method to the train split, or to every photo of data that has no splits.

    Parameters
    ----------
    data : path of a folder, ZIP file or CSV, or a list of folders
        Labelled photos, laid out as docs/researchers.md says.
    method : str, default="screening"
        One of those that `rosacea methods` lists.
    workspace : Workspace, default=None
        Keeps the work on each photo for later calls.
    **settings
        The method's settings, such as `shrinkage=1.0`.

    Returns
    -------
    Model
        It has `check(photo)`, `save(path)` and `card`.

    Examples
    --------
    >>> import rosacea
    >>> model = rosacea.train("photos", "paper", size=32)
    >>> model.card.photos
    [66, 66]
    >>> model.save("mine.onnx")
    """
    from rosacea.evaluation import runs
    from rosacea.methods import catalogue

    workspace = workspace or Workspace()
    return runs.train(catalogue.method(method, **settings), _dataset(data, workspace), workspace)


def evaluate(
    model: ModelOrFile, data: Data, split: str | None = None, *, workspace: Workspace | None = None
) -> "Evaluation":
    """Measure a model on labelled photos.

    Parameters
    ----------
    model : model, path of a model file, or None
        None is the model that comes with the package.
    data : path of a folder, ZIP file or CSV, or a list of folders
    split : {"train", "val", "test", "all"}, default=None
        None is the test split, or all of data that has no splits.
    workspace : Workspace, default=None
        Keeps the work on each photo for later calls.

    Returns
    -------
    Evaluation
        It has `counts`, and `metrics` with 95% intervals. Iterating gives each case and its result.

    Examples
    --------
    >>> import rosacea
    >>> evaluation = rosacea.evaluate(None, "photos")
    >>> sum(evaluation.counts.values())
    32
    >>> recall = evaluation.metrics["recall"]
    >>> recall.low < recall.value <= recall.high
    True
    """
    from rosacea.evaluation import runs

    workspace = workspace or Workspace()
    model, data = stored.resolve(model), _dataset(data, workspace)
    model, split = runs.model_and_split(model, data, split, workspace)
    return runs.evaluate(model, data, split, workspace)


def _dataset(data: Data, workspace: Workspace) -> Dataset:
    from rosacea.datasets import loading

    return data if isinstance(data, Dataset) else loading.load(data, workspace)
