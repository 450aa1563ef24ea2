"""A screening graph's measurements of each photo, cached. No fitted value affects them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from rosacea.core.results import Outcome, Reason
from rosacea.core.workspace import Workspace
from rosacea.datasets.dataset import Case
from rosacea.modelfile import stored
from rosacea.modelfile.stored import StoredModel
from rosacea.photos import decoding, encoding, opening

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True, eq=False)
class Measured:
    fault: Reason
    """Why the photo is unusable. The features hold only where this is NONE."""
    features: Any = None
    even_redness: float = 0.0
    doubt: Reason = Reason.NONE
    """Why it must not be cleared, if it is usable."""
    portrait: bytes = b""
    """The aligned face as a small JPEG, for the class means."""


def of_outputs(outputs: dict[str, Any]) -> Measured:
    fault = (
        Reason(int(outputs["reason"])) if outputs["outcome"] == Outcome.UNUSABLE else Reason.NONE
    )
    if fault == Reason.NO_FACE:
        return Measured(fault)
    portrait = encoding.encode(outputs["face"], quality=80)
    # The copy lets go of onnxruntime's buffer.
    features, even = outputs["features"].copy(), float(outputs["even_redness"])
    return Measured(fault, features, even, Reason(int(outputs.get("doubt", 0))), portrait)


def measure(
    cases: Sequence[Case], workspace: Workspace, model: StoredModel | None = None
) -> list[Measured]:
    """Measure with a model's graph: by default, the shipped one."""
    model = model or stored.shipped()

    def one(case: Case) -> Measured:
        try:
            return of_outputs(model.run_on_original(decoding.Original(case.photo), workspace))
        except opening.PhotoError as error:
            return Measured(error.reason)

    return workspace.map_cached("Measuring skin", one, cases, (Measured, model))


def refused(cases: Sequence[Case], workspace: Workspace) -> dict[str, Reason]:
    """Why each photo is unusable to the shipped graph, by name."""
    measured = zip(cases, measure(cases, workspace), strict=True)
    return {case.name: each.fault for case, each in measured if each.fault}


def stacked(measured: Sequence[Measured]) -> tuple[np.ndarray, np.ndarray]:
    """The features (n, features) and doubts (n,) of usable faces."""
    features = np.array([each.features for each in measured], np.float64)
    return features, np.array([each.doubt for each in measured])


def feature_frame(measured: Sequence[Measured]) -> pandas.DataFrame:
    """The shipped graph's features in named columns. An unusable photo's are NaN."""
    import pandas

    names = [feature.name for feature in stored.shipped().card.features]
    rows = [np.full(len(names), np.nan) if each.fault else each.features for each in measured]
    return pandas.DataFrame(np.array(rows, np.float64), columns=names)
