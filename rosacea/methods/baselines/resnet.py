"""The paper's deep baseline. The network itself needs the `resnet` extra."""

from dataclasses import dataclass

from rosacea.core.errors import RosaceaError, missing_extra
from rosacea.core.results import CLASSES
from rosacea.core.workspace import Workspace
from rosacea.datasets.dataset import Dataset
from rosacea.methods.base import setting
from rosacea.methods.pixels.base import PixelMethod
from rosacea.modelfile.model import Model

SMALLEST_SIZE = 48
"""Below this, the last layer has one value a channel, which batch normalisation cannot use."""


@dataclass(frozen=True)
class ResNet18(PixelMethod):
    name = "resnet18"
    title = "ResNet-18"
    heavy = True

    epochs: int = setting(50, 1, 1000, "most epochs; a perfect validation result stops sooner")
    learning_rate: float = setting(0.001, 0, 1, "step size of SGD")
    batch: int = setting(4, 1, 1024, "photos in each step")
    seed: int = setting(0, 0, 2**31, "seed of the head, the order and the crops")

    def fit(self, data: Dataset, workspace: Workspace) -> Model:
        try:
            from rosacea.methods.baselines import resnet_network
        except ImportError as error:
            raise missing_extra("ResNet-18", "resnet") from error
        if self.size < SMALLEST_SIZE:
            raise RosaceaError(
                f"resnet18 needs a size of at least {SMALLEST_SIZE}, not {self.size}."
            )
        training = self.training(data, workspace)
        validation, _ = training.store.add(data.with_classes(CLASSES).split("val"), workspace)
        return resnet_network.fine_tune(training, validation, workspace, self)
