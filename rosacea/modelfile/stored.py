"""Models that run from their file. The file's own graph does all the work."""

import os
import threading
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from rosacea.core.errors import RosaceaError, require
from rosacea.core.paths import SHIPPED_MODEL
from rosacea.core.results import Face, Outcome, Reason, Result
from rosacea.core.runtime import session
from rosacea.core.workspace import Workspace
from rosacea.datasets.dataset import Case
from rosacea.modelfile.card import Card
from rosacea.modelfile.model import Model
from rosacea.photos import encoding, resizing
from rosacea.photos.decoding import WHOLE, Original

ModelOrFile = Model | str | os.PathLike[str] | None

MAX_MODEL_BYTES = 200 * 2**20
_opening = threading.Lock()


class StoredModel(Model):
    """A model file. Opening its graph takes a second, so with its `card` that waits for a photo."""

    def __init__(self, content: bytes, card: Card | None = None) -> None:
        self._content, self._opened, self._opening = content, None, threading.Lock()
        self.card = card or Card.from_json(
            self._session.get_modelmeta().custom_metadata_map["details"]
        )

    @property
    def _session(self) -> Any:
        with self._opening:
            self._opened = self._opened or session(self._content)
        return self._opened

    def __reduce__(self) -> tuple[type, tuple[bytes]]:
        """A session cannot be pickled, as joblib and multiprocessing need. Its file can."""
        return StoredModel, (self._content,)

    def run(self, pixels: np.ndarray) -> dict[str, Any]:
        """The graph's outputs by name."""
        names = [output.name for output in self._session.get_outputs()]
        return dict(zip(names, self._session.run(None, {"photo": pixels}), strict=True))

    def run_on_original(self, photo: Original, workspace: Workspace) -> dict[str, Any]:
        """Run on a reduced photo, and again on finer pixels where the graph asks for a closer look.

        The landmarks are given in the first, reduced photo.
        """
        reduction, part = photo.reduction(), WHOLE
        first = pixels = photo.pixels(reduction)
        out = self.run(pixels)
        while part == WHOLE and "closer_look" in out:
            *box, zoom, least = out["closer_look"].tolist()
            if (finer := int(max(reduction / zoom, least))) >= reduction:
                break
            reduction, part = finer, tuple(box)
            with workspace.reserved(photo.memory(reduction)):
                pixels = photo.pixels(reduction, part)
            out = self.run(pixels)
        if pixels is not first:
            low, high = np.reshape(part, (2, 2))
            shares = low + out["landmarks"] / pixels.shape[1::-1] * (high - low)
            out["landmarks"] = shares * first.shape[1::-1]
        return out

    def landmarks(self, pixels: np.ndarray) -> np.ndarray | None:
        """The main face's landmarks, even where it cannot be judged."""
        out = self.run(pixels)
        return None if out["reason"] == Reason.NO_FACE else out["landmarks"]

    def check_original(self, photo: Original, workspace: Workspace) -> Result:
        if not self.is_screening:
            size = self._session.get_inputs()[0].shape[0]
            out = self.run(resizing.squared(photo.within(), size, self.aligner(workspace)))
            ratio = float(out["ratio"]) if np.isfinite(out.get("ratio", np.nan)) else None
            return Result(Outcome(int(out["outcome"])), score=float(out["score"]), ratio=ratio)
        return self.result_of(self.run_on_original(photo, workspace))

    def result_of(self, out: dict[str, Any]) -> Result:
        """From a screening graph's outputs."""
        if out["outcome"] == Outcome.UNUSABLE:
            return Result.unusable(Reason(int(out["reason"])))
        similarity = np.append(out["similarity"], out.get("further_similarity", []))
        decided = similarity, out["outcome"], out["reason"], out["explanation"]
        return Result.of_decision(decided, self.card.classes, self.card.regions, face_of(out))

    def judge(self, cases: Sequence[Case], workspace: Workspace) -> list[Result]:
        return workspace.map_cached(
            "Judging photos",
            lambda case: self.check(case.photo, workspace).without_face(),
            cases,
            self,
        )

    def pictures(self) -> dict[str, np.ndarray]:
        faces = self.card.mean_faces.items()
        return {f"Mean {name} face": encoding.from_base64(face) for name, face in faces}

    def to_onnx(self) -> bytes:
        return self._content


def face_of(out: dict[str, Any]) -> Face:
    """From a screening graph's outputs."""
    pictures, even = (out["face"], out["region_map"]), float(out["even_redness"])
    return Face(out["landmarks"], *pictures, out["features"], even, out.get("place_shares"))


def load(path: str | os.PathLike[str]) -> StoredModel:
    """Open a model file. A damaged, foreign or newer one is refused before anything in it runs.

    Parameters
    ----------
    path : path of a file that `Model.save`, `rosacea train` or `rosacea export` wrote

    Returns
    -------
    Model
        It runs the file's own graph, so its answers are those that it gave when it was saved.

    Examples
    --------
    >>> import rosacea
    >>> rosacea.train("photos", "pca", size=32).save("mine.onnx")
    >>> card = rosacea.load("mine.onnx").card
    >>> card.method, card.classes
    ('pca', ['normal', 'rosacea'])
    """
    require("path", path, (str, os.PathLike), "a path")
    try:
        with Path(path).open("rb") as stream:
            content = stream.read(MAX_MODEL_BYTES)
    except OSError as error:
        raise RosaceaError(f"Cannot read {path}: {error.strerror}.") from error
    return of_content(content, str(path))


def of_content(content: bytes, name: str) -> StoredModel:
    """Like `load`, for a file's bytes."""
    from rosacea.modelfile import sealing

    sealing.verify(content, name)
    try:
        model = StoredModel(content, Card.from_json(sealing.metadata(content)["details"]))
        if not sealing.same_graph(content, SHIPPED_MODEL.read_bytes()):
            model.check(np.zeros((8, 8, 3), np.uint8), Workspace(align=resizing.squared))
    except Exception as error:  # onnxruntime's errors share no base class.
        raise RosaceaError(f"{name} is damaged: its graph does not run.") from error
    return model


def resolve(model: ModelOrFile) -> Model:
    """The model that a caller means: itself, the one in a file, or the shipped one."""
    require("model", model, (Model, str, os.PathLike, type(None)), "a model or a path")
    if model is None or (model == "shipped" and not Path("shipped").is_file()):
        return shipped()
    return model if isinstance(model, Model) else load(model)


def shipped() -> StoredModel:
    """The screening model that comes with the package. All callers share one."""
    with _opening:
        return _shipped()


def is_shipped(model: Model) -> bool:
    return model.card == shipped().card


@cache
def _shipped() -> StoredModel:
    return StoredModel(SHIPPED_MODEL.read_bytes())
