"""A method is its settings. Fitting it to a data set gives a model."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import Field, dataclass, field, fields
from typing import Any, ClassVar

import numpy as np

from rosacea.core.errors import RosaceaError
from rosacea.core.workspace import Workspace
from rosacea.datasets.dataset import Case, Dataset, labels_of, people_by_class
from rosacea.modelfile.card import Card
from rosacea.modelfile.model import Model


def setting(default: float, low: float, high: float, help: str) -> Any:
    """A numeric setting. The command line and the researcher page are made from these."""
    return field(default=default, metadata={"low": low, "high": high, "help": help})


@dataclass(frozen=True)
class Method(ABC):
    name: ClassVar[str]
    title: ClassVar[str]
    has_file: ClassVar[bool] = True
    """What `Model.has_file` will be, so that a command can refuse before it trains."""
    heavy: ClassVar[bool] = False
    """True for a method that trains for minutes, and so runs only when it is asked for."""
    is_screening: ClassVar[bool] = False

    def __post_init__(self) -> None:
        for each in self.options():
            value, low, high = getattr(self, each.name), each.metadata["low"], each.metadata["high"]
            if not (isinstance(value, (int, type(each.default))) and low <= value <= high):
                kind = "a whole number" if isinstance(each.default, int) else "a number"
                raise RosaceaError(
                    f"{each.name} must be {kind} from {low} to {high}, not {value!r}."
                )

    @classmethod
    def options(cls) -> list[Field[Any]]:
        """The fields that are settings."""
        return [each for each in fields(cls) if each.metadata]

    @property
    def settings(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in self.options()}

    @property
    def label(self) -> str:
        """Its name in a table of runs."""
        return self.name

    @abstractmethod
    def fit(self, data: Dataset, workspace: Workspace) -> Model:
        """Learn from the train split. The test split is never read."""

    def card(self, data: Dataset, usable: Sequence[Case], **more: Any) -> Card:
        """Describe a fit to the usable training cases, which must hold every class."""
        photos = np.bincount(labels_of(usable), minlength=len(data.classes)).tolist()
        if not all(photos):
            raise RosaceaError(
                f"{data.name} has no usable {data.classes[photos.index(0)]} photo to train on."
            )
        return Card(
            self.name,
            data.name,
            photos,
            people_by_class(usable, data.classes),
            self.settings,
            data.synthetic,
            classes=list(data.classes),
            **more,
        ).recording(data.split("train"))
