"""The Python interface. Each function imports what it needs, so that a check starts quickly."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rosacea.core.errors import RosaceaError, require
from rosacea.core.results import Result
from rosacea.core.workspace import Workspace
from rosacea.datasets.dataset import Dataset
from rosacea.datasets.names import Choices
from rosacea.modelfile import stored
from rosacea.modelfile.model import Model
from rosacea.modelfile.stored import ModelOrFile
from rosacea.photos.decoding import Photo

if TYPE_CHECKING:
    import pandas

    from rosacea.evaluation.audit import Audit
    from rosacea.evaluation.compare import Comparison
    from rosacea.evaluation.replay import Replay
    from rosacea.evaluation.scoring import Evaluation
    from rosacea.evaluation.study import Study

PathLike = str | os.PathLike[str]
Data = Any
"""What `load_data` takes."""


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


def load_data(
    data: Data,
    *,
    classes: Mapping[Any, str] | None = None,
    labels: PathLike | None = None,
    columns: Mapping[str, str] | None = None,
    splits: Mapping[Any, str] | None = None,
    seed: int = 0,
    workspace: Workspace | None = None,
) -> Dataset:
    """Read labelled photos. Every function that takes `data` does this with the defaults.

    Parameters
    ----------
    data : path, list of paths, DataFrame, (paths, labels), dict, or "demo"
        A folder, ZIP file or table, laid out as docs/researchers.md says. A DataFrame has the
        columns of such a table, and a dict gives each path's label.
    classes : dict, default=None
        What other labels mean, such as `{0: "normal", 1: "rosacea"}`.
    labels : path, default=None
        The one table of labels to use.
    columns : dict, default=None
        The heading for "file", "label", "split" or "person", or "" for none.
    splits : dict, default=None
        What other names of splits mean, such as `{"holdout": "test"}`.
    seed : int, default=0
        Chooses the split of data that names none.

    Examples
    --------
    >>> import rosacea
    >>> rosacea.load_data({"selfie.jpg": 1}, classes={1: "rosacea"}).rows()[0]["label"]
    'rosacea'
    """
    from rosacea.datasets import loading

    choices = Choices(classes or {}, labels, columns or {}, seed, splits or {})
    return loading.load(data, _or_new(workspace), choices)


def features(
    data: Data, *, faces: bool = False, workspace: Workspace | None = None
) -> pandas.DataFrame:
    """Measure each photo's skin. The photos need no labels.

    Returns
    -------
    DataFrame
        A row a photo: file, label, split, person, usable, reason, even_redness, any groups, and
        the features, which `attrs["features"]` names. They are NaN where it is not usable.
        A list or a DataFrame gets a row for each of its own, in its order and with its index.
        With `faces`, the column `face` holds each aligned face, (192, 192, 3) uint8.

    Examples
    --------
    >>> import rosacea
    >>> table = rosacea.features(["selfie.jpg"], faces=True)
    >>> table[table.attrs["features"]].shape, table.face[0].shape
    ((1, 96), (192, 192, 3))
    """
    from rosacea.evaluation.features import table

    return table(data, _or_new(workspace), faces)


def study(
    model: Any,
    data: Data,
    split: str | None = None,
    *,
    folds: int | None = None,
    start: ModelOrFile = None,
    sensitivity: float | None = None,
    specificity: float | None = None,
    threshold: float | None = None,
    unit: str = "photo",
    by: str | Sequence[str] = (),
    align: str = "",
    workspace: Workspace | None = None,
    **settings: Any,
) -> Study:
    """What `train`, `evaluate`, `audit` and `report` run. They all take these arguments."""
    from rosacea.datasets import loading
    from rosacea.evaluation.study import Study
    from rosacea.evaluation.targets import Target
    from rosacea.methods import catalogue

    if answer := next((k for k in ("classes", "labels", "columns", "splits") if k in settings), ""):
        raise RosaceaError(f"Give {answer} to rosacea.load_data, and use its result as data.")
    subject = catalogue.subject(model, start, **settings)
    target = Target.of(sensitivity=sensitivity, specificity=specificity, threshold=threshold)
    require("by", by, (str, list, tuple), "a column's name, or a list of them")
    by = (by,) if isinstance(by, str) else tuple(by)
    photos = loading.load(data, _or_new(workspace), Choices(groups=by))
    return Study(subject, photos, split, folds, target, unit, by=by, align=align)


def train(
    data: Data, method: Any = "screening", *, workspace: Workspace | None = None, **options: Any
) -> Model:
    """Fit a method to the train split, or to every photo of data that has no splits.

    Parameters
    ----------
    data : what `load_data` takes
    method : str or scikit-learn classifier, default="screening"
        A name from `rosacea methods`. A classifier is cloned, and learns from the skin features.
    workspace : Workspace, default=None
        Keeps the work on each photo for later calls.
    **options
        As for `evaluate`: `start`, a threshold, `align`, and the method's settings.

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
    from rosacea.evaluation.study import model_to_keep

    planned = study(method, data, workspace=(workspace := _or_new(workspace)), **options)
    if not planned.trains:
        raise RosaceaError("method is a finished model. To add photos to it, give it as start.")
    return model_to_keep(planned, workspace)


def with_threshold(
    model: ModelOrFile, data: Data = None, *, workspace: Workspace | None = None, **target: Any
) -> Model:
    """A copy of the model that decides at one threshold, which its file and exports keep.

    Parameters
    ----------
    sensitivity, specificity : float from 0 to 1, default=None
        Choose the threshold that reaches this on the usable photos of `data`'s val split.
    threshold : float, default=None
        Flag a score above this. It needs no data.

    Examples
    --------
    >>> import rosacea
    >>> rosacea.with_threshold("shipped", threshold=0.5).check("selfie.jpg").outcome.name
    'RESEMBLES_NORMAL'
    """
    from rosacea.evaluation.study import model_to_keep

    chosen = any(target.get(kind) is not None for kind in ("sensitivity", "specificity"))
    if not chosen and target.get("threshold") is None:
        raise RosaceaError("Give sensitivity, specificity or threshold.")
    photos, workspace = data if chosen else Dataset("", ()), _or_new(workspace)
    return model_to_keep(
        study(stored.resolve(model), photos, workspace=workspace, **target), workspace
    )


def evaluate(
    model: Any,
    data: Data,
    split: str | None = None,
    *,
    workspace: Workspace | None = None,
    **options: Any,
) -> Evaluation:
    """Measure a model on labelled photos.

    Parameters
    ----------
    model : model, path of a model file, None, a method's name, or scikit-learn classifier
        None is the model that comes with the package. The last two are trained first.
    data : what `load_data` takes
    split : {"train", "val", "test", "all"}, default=None
        None is the test split or, for a finished model, all of data that has no splits.
    folds : int, default=None
        Cross-validate on the train and val photos instead.
    start : model, path of a model file, or "shipped", default=None
        A screening model to add the training photos to.
    sensitivity, specificity, threshold : float, default=None
        As for `with_threshold`.
    unit : {"photo", "person"}, default="photo"
        What gets one result. A person's is from the mean score of their usable photos.
    by : str or list of str, default=()
        Columns to group by. The result's `by(column)` gives each group's evaluation.
    align : str, default=""
        The DeepFace detector, such as "opencv", that crops photos for a pixel method.
    workspace : Workspace, default=None
        Keeps the work on each photo for later calls.
    **settings
        The method's settings, such as `shrinkage=1.0`.

    Returns
    -------
    Evaluation
        It has `counts`, and `metrics` with 95% intervals. `to_frame()` has a row a photo.

    Examples
    --------
    >>> import rosacea
    >>> evaluation = rosacea.evaluate(None, "photos")
    >>> sum(evaluation.counts.values()) + evaluation.skipped.shared
    32
    >>> recall = evaluation.metrics["recall"]
    >>> recall.low < recall.value <= recall.high
    True
    """
    from rosacea.evaluation.study import run

    workspace = _or_new(workspace, single_use=not options.get("folds"))
    return run(study(model, data, split, workspace=workspace, **options), workspace).evaluation


def compare(
    data: Data,
    methods: Sequence[Any] | Mapping[str, Any] | None = None,
    *,
    settings: Mapping[str, Any] | None = None,
    split: str | None = None,
    unit: str = "photo",
    align: str = "",
    workspace: Workspace | None = None,
) -> Comparison:
    """Judge several methods and finished models on the val and test splits.

    Parameters
    ----------
    methods : list or dict of methods' names, classifiers, models and their files, default=None
        A dict names the rows. None is the paper's table without ResNet-18, and `screening`.
    settings : dict, default=None
        Such as `{"size": 64, "paper.shrinkage": 0.3}`, for the methods given by name.
    split : str, default=None
        "val" leaves the test split unopened.

    Examples
    --------
    >>> import rosacea
    >>> found = rosacea.compare("photos", ["paper", "pca"], settings={"size": 16})
    >>> found.to_frame()[["method", "split"]].values.tolist()
    [['paper', 'val'], ['paper', 'test'], ['pca', 'val'], ['pca', 'test']]
    """
    from rosacea.evaluation.compare import compare
    from rosacea.methods import catalogue

    chosen, workspace = catalogue.several(methods, settings or {}), _or_new(workspace)
    return compare(chosen, load_data(data, workspace=workspace), workspace, unit, align, split)


def audit(
    model: Any,
    data: Data,
    split: str | None = None,
    *,
    workspace: Workspace | None = None,
    **options: Any,
) -> Audit:
    """Test whether a model judges skin or a shortcut. The arguments are `evaluate`'s."""
    from rosacea.evaluation.audit import audit
    from rosacea.evaluation.study import run

    planned = study(model, data, split, workspace=(workspace := _or_new(workspace)), **options)
    if planned.folds is not None:
        raise RosaceaError("Cross-validation gives no one model to audit.")
    done = run(planned, workspace)
    return audit(done.model, done.data, planned.main_split, planned.with_aligner(workspace))


def report(
    model: Any,
    data: Data,
    folder: PathLike,
    split: str | None = None,
    *,
    faces: bool = False,
    workspace: Workspace | None = None,
    **options: Any,
) -> Path:
    """Write a study up in `folder`, and return the path of its report.html.

    The other arguments are `evaluate`'s. `by` names the only columns that the report and its run
    hold. With `faces`, the report shows the photos that the model got wrong.
    """
    from rosacea.evaluation import report
    from rosacea.evaluation.study import run

    require("folder", folder, (str, os.PathLike), "a path")
    if Path(folder).is_file():
        raise RosaceaError(f"{folder} is a file. A report is written into a folder.")
    planned = study(model, data, split, workspace=(workspace := _or_new(workspace)), **options)
    done = run(replace(planned, with_val=planned.trains), workspace)
    report.write(Path(folder), report.contents(done, workspace, faces), done.data.inputs)
    return Path(folder, "report.html")


def replay(
    run: PathLike,
    data: Data,
    *,
    model: Any = None,
    labels: PathLike | None = None,
    workspace: Workspace | None = None,
) -> Replay:
    """Repeat the run in a run.zip on the photos of `data`. It is true if every figure agrees.

    `model` is the classifier that the run used, if it was a Python object. The run's own labels
    are used, and it says if those of `data`, or of the table `labels`, have changed since.
    """
    from rosacea.evaluation import record
    from rosacea.evaluation.replay import replay, subject_of

    require("run", run, (str, os.PathLike), "a path")
    saved = record.load(Path(run))
    return replay(saved, subject_of(saved, model), data, _or_new(workspace), labels)


def _or_new(workspace: Workspace | None, single_use: bool = False) -> Workspace:
    require("workspace", workspace, (Workspace, type(None)), "a rosacea.Workspace")
    return workspace or Workspace(single_use=single_use)
