"""What every model can do, whether it was just trained or loaded from a file."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from rosacea.core import files
from rosacea.core.errors import RosaceaError, require
from rosacea.core.results import Result
from rosacea.core.workspace import Workspace
from rosacea.datasets.dataset import Case
from rosacea.modelfile.card import FEWEST_PEOPLE, Card
from rosacea.photos import align
from rosacea.photos.decoding import Original, Photo
from rosacea.photos.opening import PhotoError

FRAMING = (
    "This model compares raw pixels, so its answer depends on how the face is framed. "
    "It is for research only."
)
RECOGNISABLE = (
    f"A class has fewer than {FEWEST_PEOPLE} people, who could be recognised in this model's "
    "templates. Do not share it."
)


def not_saved(method: str) -> RosaceaError:
    return RosaceaError(
        f"No file is written for {method}: its model is its training photos, or a Python object.",
        python="Give it to rosacea.evaluate or rosacea.compare.",
        command="Run it with `evaluate --method` or `compare`.",
    )


class Model(ABC):
    """Judges photos. `rosacea.train` and `rosacea.load` give one, and `card` describes it."""

    card: Card

    def __repr__(self) -> str:
        return f"<{self.card.method} model: {self.card.photos_text} photos of {self.card.data}>"

    @property
    def is_screening(self) -> bool:
        """Whether it judges aligned skin. Only such a model is shown to the public."""
        return self.card.method == "screening"

    @property
    def has_file(self) -> bool:
        """False for a model that is its training photos, or a Python object."""
        return type(self).to_onnx is not Model.to_onnx

    def check(self, photo: Photo, workspace: Workspace | None = None) -> Result:
        """Judge one photo, and keep nothing of it. A file that cannot be read is `unusable`."""
        try:
            return self.check_original(Original(photo), workspace or Workspace())
        except PhotoError as error:
            return Result.unusable(error.reason)

    @abstractmethod
    def check_original(self, photo: Original, workspace: Workspace) -> Result:
        """Judge an opened photo. May raise `PhotoError`."""

    def check_all(self, photos: Iterable[np.ndarray], workspace: Workspace) -> list[Result]:
        """Like `check` for a few photos, which some models judge faster together."""
        return [self.check(each, workspace) for each in photos]

    def judge(self, cases: Sequence[Case], workspace: Workspace) -> list[Result]:
        """Judge many cases, using what the workspace knows of them. Results carry no picture."""
        return list(
            workspace.map(
                "Judging photos",
                lambda case: self.check(case.photo, workspace).without_face(),
                cases,
            )
        )

    def aligner(self, workspace: Workspace) -> Callable[[np.ndarray, int], np.ndarray] | None:
        """The crop that the caller asks for, or else the one that the model was trained with."""
        return workspace.align or (align.deepface(self.card.align) if self.card.align else None)

    def pictures(self) -> dict[str, np.ndarray]:
        """The class means and the discriminant, as uint8 images by caption."""
        return {}

    def nearest(self, case: Case, workspace: Workspace, count: int = 4) -> list[Case]:
        """The training cases most like this one, in the model's own measure."""
        return []

    def full_card(self) -> Card:
        """The card as the model file holds it."""
        return self.card

    def to_onnx(self) -> bytes:
        """The model file."""
        raise not_saved(self.card.method)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model file, whole or not at all."""
        require("path", path, (str, os.PathLike), "a path")
        files.write(path, self.to_onnx())
