"""The Python interface. Each function imports what it needs, so that a check starts quickly."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rosacea.core.arguments import checked
from rosacea.core.errors import RosaceaError
from rosacea.core.results import Result
from rosacea.core.workspace import Workspace
from rosacea.datasets.choices import Choices, Place
from rosacea.datasets.dataset import Dataset
from rosacea.modelfile import stored
from rosacea.modelfile.model import Model
from rosacea.modelfile.stored import ModelOrFile
from rosacea.photos.decoding import Photo

if TYPE_CHECKING:
    import pandas

    from rosacea.evaluation.audit import Audit
    from rosacea.evaluation.compare import Comparison
    from rosacea.evaluation.replay import Replay
    from rosacea.evaluation.runs import Subject
    from rosacea.evaluation.scoring import Evaluation
    from rosacea.evaluation.targets import Target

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


@checked
def load_data(
    data: Data,
    *,
    classes: Mapping[Any, str] | None = None,
    labels: Place | None = None,
    columns: Mapping[str, str] | None = None,
    seed: int = 0,
    workspace: Workspace | None = None,
) -> Dataset:
    """Read labelled photos. Every function that takes `data` does this with the defaults.

    Parameters
    ----------
    data : path, list of paths, DataFrame, (paths, labels), dict, or "demo"
        A folder, ZIP file or CSV, laid out as docs/researchers.md says. A DataFrame has the
        columns of such a CSV, and a dict gives each path's label.
    classes : dict, default=None
        What other labels mean, such as `{0: "normal", 1: "rosacea"}`.
    labels : path, default=None
        The one table of labels to use.
    columns : dict, default=None
        The heading for "file", "label", "split" or "person".
    seed : int, default=0
        Chooses the split of data that names none.

    Examples
    --------
    >>> import rosacea
    >>> rosacea.load_data({"selfie.jpg": 1}, classes={1: "rosacea"}).rows()[0]["label"]
    'rosacea'
    """
    from rosacea.datasets import given

    choices = Choices(classes or {}, labels, columns or {}, seed)
    return given.dataset(data, workspace or Workspace(), choices)


@checked
def features(
    data: Data, *, faces: bool = False, workspace: Workspace | None = None
) -> "pandas.DataFrame":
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
    ((1, 792), (192, 192, 3))
    """
    from rosacea.evaluation.features import table

    return table(data, workspace or Workspace(), faces)


@checked
def train(
    data: Data,
    method: Any = "screening",
    *,
    start: ModelOrFile = None,
    sensitivity: float | None = None,
    specificity: float | None = None,
    threshold: float | None = None,
    workspace: Workspace | None = None,
    **settings: Any,
) -> Model:
    """Fit a method to the train split, or to every photo of data that has no splits.

    Parameters
    ----------
    data : what `load_data` takes
    method : str or scikit-learn classifier, default="screening"
        A name from docs/method.md. A classifier is cloned, and learns from the skin features.
    start : model, path of a model file, or "shipped", default=None
        A screening model to add these photos to.
    sensitivity, specificity, threshold : float, default=None
        As for `with_threshold`.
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
    chosen = catalogue.method(method, None if start is None else stored.resolve(start), **settings)
    target = _target(sensitivity, specificity, threshold)
    return runs.train(chosen, load_data(data, workspace=workspace), workspace, target)


@checked
def with_threshold(
    model: ModelOrFile,
    data: Data = None,
    *,
    sensitivity: float | None = None,
    specificity: float | None = None,
    threshold: float | None = None,
    workspace: Workspace | None = None,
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
    from rosacea.evaluation import runs

    if not (target := _target(sensitivity, specificity, threshold)):
        raise RosaceaError("Give sensitivity, specificity or threshold.")
    workspace = workspace or Workspace()
    photos = load_data(data, workspace=workspace) if target.is_chosen else Dataset("", ())
    return runs.prepared(stored.resolve(model), photos, workspace, target)[0]


@checked
def evaluate(
    model: Any,
    data: Data,
    split: str | None = None,
    *,
    folds: int | None = None,
    workspace: Workspace | None = None,
) -> "Evaluation":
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
    workspace : Workspace, default=None
        Keeps the work on each photo for later calls.

    Returns
    -------
    Evaluation
        It has `counts`, and `metrics` with 95% intervals. `to_frame()` has a row a photo.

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
    subject, data = _subject(model), load_data(data, workspace=workspace)
    if folds is None:
        split = runs.split_for(subject, data, split)
        return runs.run(subject, data, workspace, [split]).evaluations[split]
    if isinstance(subject, Model) or split:
        raise RosaceaError("folds needs a method's name or a classifier as model, and no split.")
    return runs.cross_validate(subject, data, workspace, folds)


@checked
def compare(
    data: Data,
    methods: Sequence[Any] | Mapping[str, Any] | None = None,
    *,
    settings: Mapping[str, Any] | None = None,
    workspace: Workspace | None = None,
) -> "Comparison":
    """Train several methods, and judge each on the val and test splits.

    Parameters
    ----------
    methods : list or dict of methods' names and scikit-learn classifiers, default=None
        A dict names the rows. None is the paper's table without ResNet-18, and `screening`.
    settings : dict, default=None
        Such as `{"size": 64, "paper.shrinkage": 0.3}`, for the methods given by name.

    Examples
    --------
    >>> import rosacea
    >>> found = rosacea.compare("photos", ["paper", "pca"], settings={"size": 16})
    >>> found.to_frame()[["method", "split"]].values.tolist()
    [['paper', 'val'], ['paper', 'test'], ['pca', 'val'], ['pca', 'test']]
    """
    from rosacea.evaluation.compare import compare
    from rosacea.methods import catalogue

    workspace = workspace or Workspace()
    chosen = catalogue.several(methods, settings or {})
    return compare(chosen, load_data(data, workspace=workspace), workspace)


@checked
def audit(
    model: Any, data: Data, split: str | None = None, *, workspace: Workspace | None = None
) -> "Audit":
    """Test whether a model judges skin or a shortcut. The arguments are `evaluate`'s."""
    from rosacea.evaluation import runs
    from rosacea.evaluation.audit import audit

    workspace = workspace or Workspace()
    subject, data = _subject(model), load_data(data, workspace=workspace)
    ready, split = runs.model_and_split(subject, data, split, workspace)
    return audit(ready, data, split, workspace)


@checked
def report(
    model: Any,
    data: Data,
    folder: Place,
    split: str | None = None,
    *,
    faces: bool = False,
    by: Sequence[str] = (),
    sensitivity: float | None = None,
    specificity: float | None = None,
    threshold: float | None = None,
    workspace: Workspace | None = None,
    **settings: Any,
) -> Path:
    """Write a study up in `folder`, and return the path of its report.html.

    `model`, `data` and `split` are `evaluate`'s, and the rest `train`'s.
    With `faces`, the report shows the photos that the model got wrong.
    `by` names the only columns that the report and its run hold.
    """
    from rosacea.evaluation import report

    workspace, target = workspace or Workspace(), _target(sensitivity, specificity, threshold)
    subject, data = _subject(model, **settings), load_data(data, workspace=workspace)
    run, split = report.study(subject, data.for_sharing(by), split, workspace, target)
    report.write(Path(folder), report.contents(run, split, workspace, faces), data.inputs)
    return Path(folder, "report.html")


@checked
def replay(
    run: Place, data: Data, *, model: Any = None, workspace: Workspace | None = None
) -> "Replay":
    """Repeat the run in a run.zip on `data`. The result is true if every figure agrees.

    `model` is the classifier that the run used, if it was a Python object.
    """
    from rosacea.datasets import given
    from rosacea.evaluation import record
    from rosacea.evaluation.replay import replay, subject_of

    saved = record.load(run)
    return replay(saved, subject_of(saved, model), given.files(data), workspace or Workspace())


def _subject(model: Any, **settings: Any) -> "Subject":
    from rosacea.methods import catalogue

    named = isinstance(model, str) and (model in catalogue.METHODS or model.startswith("sklearn."))
    if hasattr(model, "fit") or (named and not Path(model).is_file()):
        start = settings.pop("start", None)
        return catalogue.method(model, start and stored.resolve(start), **settings)
    if settings:
        raise RosaceaError(f"{next(iter(settings))} applies to training, and model is finished.")
    return stored.resolve(model)


def _target(*values: float | None) -> "Target | None":
    from rosacea.evaluation.targets import KINDS, Target

    return Target.of(**dict(zip(KINDS, values, strict=True)))
