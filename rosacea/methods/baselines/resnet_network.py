"""ResNet-18 (He et al. 2015) with timm's ImageNet weights, on PyTorch alone."""

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from rosacea.core.errors import RosaceaError

WEIGHTS = "timm/resnet18.a1_in1k"


class Block(nn.Module):
    def __init__(self, before: int, after: int) -> None:
        super().__init__()
        stride = after // before
        self.conv1 = nn.Conv2d(before, after, 3, stride, 1, bias=False)
        self.conv2 = nn.Conv2d(after, after, 3, 1, 1, bias=False)
        self.bn1, self.bn2 = nn.BatchNorm2d(after), nn.BatchNorm2d(after)
        self.downsample = nn.Sequential()
        if stride > 1:
            self.downsample.extend(
                [nn.Conv2d(before, after, 1, stride, bias=False), nn.BatchNorm2d(after)]
            )

    def forward(self, x: Tensor) -> Tensor:
        inner = self.bn2(self.conv2(self.bn1(self.conv1(x)).relu()))
        return (inner + self.downsample(x)).relu()


class Network(nn.Module):
    """Takes (n, 3, height, width) from 0 to 255, and gives a logit for each class."""

    def __init__(self) -> None:
        super().__init__()
        self.conv1, self.bn1 = nn.Conv2d(3, 64, 7, 2, 3, bias=False), nn.BatchNorm2d(64)
        self.layer1, self.layer2, self.layer3, self.layer4 = (
            nn.Sequential(Block(max(width // 2, 64), width), Block(width, width))
            for width in (64, 128, 256, 512)
        )
        self.fc = nn.Linear(512, 2)

    def forward(self, x: Tensor) -> Tensor:
        mean, spread = x.new_tensor([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]])[..., None, None]
        x = self.bn1(self.conv1((x / 255 - mean) / spread)).relu()
        x = functional.max_pool2d(x, 3, 2, 1)
        return self.fc(self.layer4(self.layer3(self.layer2(self.layer1(x)))).mean((2, 3)))


def pretrained(seed: int) -> Network:
    """The ImageNet network with a new head."""
    try:
        weights = load_file(hf_hub_download(WEIGHTS, "model.safetensors"))
    except OSError as error:
        raise RosaceaError(f"Cannot download {WEIGHTS} from huggingface.co: {error}") from error
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        network = Network()
    network.load_state_dict({**weights, "fc.weight": network.fc.weight, "fc.bias": network.fc.bias})
    return network
