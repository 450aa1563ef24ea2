"""The paper's deep baseline. The network itself needs the `resnet` extra."""

from dataclasses import dataclass

from rosacea.core.errors import missing_extra
from rosacea.core.workspace import Workspace
from rosacea.datasets.dataset import Dataset
from rosacea.methods.base import setting
from rosacea.methods.pixel_base import PixelMethod
from rosacea.modelfile.model import Model


@dataclass(frozen=True)
class ResNet18(PixelMethod):
    name = "resnet18"
    title = "ResNet-18"

    epochs: int = setting(50, 1, 1000, "most epochs; a perfect validation result stops sooner")
    learning_rate: float = setting(0.001, 0, 1, "step size of SGD")
    batch: int = setting(4, 1, 1024, "photos in each step")
    seed: int = setting(0, 0, 2**31, "seed of the head, the order and the crops")

    def fit(self, data: Dataset, workspace: Workspace) -> Model:
        try:
            from rosacea.methods import resnet_training
        except ImportError as error:
            raise missing_extra("ResNet-18", "resnet") from error
        return resnet_training.fine_tune(self, data, workspace)
