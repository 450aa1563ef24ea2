"""Every method by name."""

import os
from collections.abc import Container, Mapping, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from rosacea.core.errors import RosaceaError, require
from rosacea.methods.adapting import Adapted
from rosacea.methods.base import Method
from rosacea.methods.baselines.knn import KnnCosine, KnnL1, KnnL2, KnnPca
from rosacea.methods.baselines.pca import ClassPca, Pca
from rosacea.methods.baselines.resnet import ResNet18
from rosacea.methods.estimators import Estimator
from rosacea.methods.paper import Paper
from rosacea.methods.screening import Screening
from rosacea.modelfile import stored
from rosacea.modelfile.model import Model
from rosacea.modelfile.stored import ModelOrFile

METHODS: dict[str, type[Method]] = {
    kind.name: kind
    for kind in (ResNet18, ClassPca, Pca, KnnL1, KnnL2, KnnCosine, KnnPca, Paper, Screening)
}
"""In the order of the paper's tables."""
QUICK = [name for name, kind in METHODS.items() if not kind.heavy]


def method(name: Any, start: Model | None = None, /, **settings: Any) -> Method:
    """The method of this name, with the paper's settings unless others are given.

    `name` may also be a scikit-learn classifier, or the dotted name of one's class.
    `start` is a screening model to add to.
    """
    if start and name != "screening":
        raise RosaceaError("Only the screening method can start from a model.")
    if isinstance(name, type):
        raise RosaceaError(f"Give a classifier, such as {name.__name__}(), and not its class.")
    if hasattr(name, "fit"):
        if settings:
            raise RosaceaError(f"Set {next(iter(settings))} on the classifier itself.")
        return Estimator(name, {"classifier": " ".join(repr(name).split())})
    if isinstance(name, str) and "." in name:
        return Estimator.named(name, settings)
    if not isinstance(name, str) or name not in METHODS:
        raise RosaceaError(
            f"There is no method {name!r}. Choose from: {', '.join(METHODS)}, "
            "or a classifier such as sklearn.svm.SVC."
        )
    kind = Adapted if start else METHODS[name]
    known = [each.name for each in kind.options()]
    if unknown := [key for key in settings if key not in known]:
        raise RosaceaError(f"{name} has no setting {unknown[0]}. It has: {', '.join(known)}.")
    return Adapted(start, **settings) if start else kind(**settings)


def subject(given: Any, start: ModelOrFile = None, /, **settings: Any) -> Method | Model:
    """What a caller wants measured: a method that is yet to be trained, or a finished model."""
    if start is not None:
        return method("screening" if given is None else given, stored.resolve(start), **settings)
    named = (
        isinstance(given, str) and not Path(given).is_file() and not given.lower().endswith(".onnx")
    )
    if isinstance(given, Method):
        return given
    if hasattr(given, "fit") or (named and given != "shipped" and os.sep not in given):
        return method(given, None, **settings)
    if settings:
        raise RosaceaError(
            f"{next(iter(settings))} is a setting of training, and the model is finished.",
            command="Name a method with --method.",
        )
    return stored.resolve(given)


def several(
    wanted: Sequence[Any] | Mapping[str, Any] | None, settings: Mapping[str, Any]
) -> dict[str, Method | Model]:
    """What to compare, by the names of the rows. None is every method that is quick.

    A setting goes to every method that has it, and one named METHOD.NAME to that method.
    """
    wanted = QUICK if wanted is None else [wanted] if isinstance(wanted, str) else wanted
    require("methods", wanted, (list, tuple, Mapping), "a list or a dict")
    require("settings", settings, Mapping, "a dict")
    if not wanted:
        raise RosaceaError("methods is empty.")
    rows: dict[str, Any] = {}
    for name, each in (
        wanted.items() if isinstance(wanted, Mapping) else ((None, e) for e in wanted)
    ):
        made = subject(each)
        file = Path(each).name if isinstance(each, (str, os.PathLike)) else "model"
        rows[
            free_name(
                name or getattr(made, "label", "shipped" if each is None else file), rows, "{} {}"
            )
        ] = made
    for key in sorted(settings, key=lambda key: "." in key):
        only, _, name = key.rpartition(".")
        takers = {
            row: each.metadata["help"]
            for row, made in rows.items()
            for each in (made.options() if isinstance(made, Method) else ())
            if each.name == name and only in ("", made.name)
        }
        if not takers:
            raise RosaceaError(f"No method here has the setting {key}.")
        if len(set(takers.values())) > 1:
            keys = [f"{rows[row].name}.{name}" for row in takers]
            raise RosaceaError(
                f"{name} means different things to different methods.",
                python=f"Use the key {' or '.join(map(repr, keys))} in settings.",
                command=f"Use {' or '.join(f'--set {key}=N' for key in keys)}.",
            )
        rows |= {row: replace(rows[row], **{name: settings[key]}) for row in takers}
    return rows


def free_name(name: str, taken: Container[str], numbered: str = "{} ({})") -> str:
    options = (numbered.format(name, number) if number > 1 else name for number in count(1))
    return next(each for each in options if each not in taken)
