"""The first five groups of MobileNetV3 (Howard et al. 2019), under the names of timm's weights."""

import hashlib

import torch
from safetensors.torch import load
from torch import Tensor, nn
from torch.nn import functional

from rosacea.anatomy import layout
from rosacea.core.results import THREE_CLASSES
from rosacea.methods.baselines.resnet_network import downloaded

WEIGHTS = "timm/mobilenetv3_large_100.ra_in1k"
SHA256 = "f425af34cc1cead2b5d6211f789a1f30b94835dc32f9c0fcc5a916e4fd2dde85"
WIDTH = 112
GROUPS = (
    [(16, 64, 24, 3, 2, 0), (24, 72, 24, 3, 1, 0)],
    [(24, 72, 40, 5, 2, 24), (40, 120, 40, 5, 1, 32), (40, 120, 40, 5, 1, 32)],
    [(40, 240, 80, 3, 2, 0), (80, 200, 80, 3, 1, 0), *[(80, 184, 80, 3, 1, 0)] * 2],
    [(80, 480, WIDTH, 3, 1, 120), (WIDTH, 672, WIDTH, 3, 1, 168)],
)
"""After the first. For each block: channels in, inside and out, kernel, stride, and gate."""


class First(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.conv_dw = nn.Conv2d(16, 16, 3, 1, 1, groups=16, bias=False)
        self.conv_pw = nn.Conv2d(16, 16, 1, bias=False)
        self.bn1, self.bn2 = nn.BatchNorm2d(16), nn.BatchNorm2d(16)

    def forward(self, x: Tensor) -> Tensor:
        return x + self.bn2(self.conv_pw(self.bn1(self.conv_dw(x)).relu()))


class Gate(nn.Module):
    def __init__(self, channels: int, inside: int) -> None:
        super().__init__()
        self.conv_reduce = nn.Conv2d(channels, inside, 1)
        self.conv_expand = nn.Conv2d(inside, channels, 1)

    def forward(self, x: Tensor) -> Tensor:
        whole = functional.adaptive_avg_pool2d(x, 1)
        return x * functional.hardsigmoid(self.conv_expand(self.conv_reduce(whole).relu()))


class Block(nn.Module):
    """Widen, filter each channel, weigh the channels where there is a gate, and narrow."""

    def __init__(
        self, before: int, inside: int, after: int, kernel: int, stride: int, gate: int
    ) -> None:
        super().__init__()
        # The last stride starts half a step in, so that each output is the middle of its place.
        self.shifted = stride == 2 and after == 80
        padding = 0 if self.shifted else kernel // 2
        self.conv_pw = nn.Conv2d(before, inside, 1, bias=False)
        self.conv_dw = nn.Conv2d(inside, inside, kernel, stride, padding, groups=inside, bias=False)
        self.conv_pwl = nn.Conv2d(inside, after, 1, bias=False)
        self.bn1, self.bn2, self.bn3 = map(nn.BatchNorm2d, (inside, inside, after))
        self.se = Gate(inside, gate) if gate else nn.Identity()
        self.bend = functional.hardswish if after >= 80 else functional.relu

    def forward(self, x: Tensor) -> Tensor:
        y = self.bend(self.bn1(self.conv_pw(x)))
        y = functional.pad(y, (0, 1, 0, 1)) if self.shifted else y
        y = self.bn3(self.conv_pwl(self.se(self.bend(self.bn2(self.conv_dw(y))))))
        return x + y if x.shape == y.shape else y


class Body(nn.Module):
    """From what `picture.of` gives to (n, WIDTH, GRID, GRID)."""

    def __init__(self) -> None:
        super().__init__()
        self.conv_stem, self.bn1 = nn.Conv2d(3, 16, 3, 2, 1, bias=False), nn.BatchNorm2d(16)
        later = (nn.Sequential(*(Block(*block) for block in group)) for group in GROUPS)
        self.blocks = nn.Sequential(nn.Sequential(First()), *later)

    def forward(self, x: Tensor) -> Tensor:
        return self.blocks(functional.hardswish(self.bn1(self.conv_stem(x))))


class Pupil(nn.Module):
    """The body, under a head that is dropped once it has been taught."""

    def __init__(self) -> None:
        super().__init__()
        self.body, self.pools = Body(), nn.Buffer(torch.tensor(layout.pools()))
        self.head = nn.Linear(len(self.pools) * WIDTH, len(THREE_CLASSES))
        for each in self.head.parameters():
            nn.init.zeros_(each)

    def forward(self, x: Tensor) -> Tensor:
        maps = self.body(x.contiguous(memory_format=torch.channels_last))
        maps = functional.dropout2d(maps, 0.15, self.training)
        return self.head((self.pools @ maps.flatten(2).mT).flatten(1) * 0.15)


def from_imagenet() -> Pupil:
    content = downloaded(WEIGHTS).read_bytes()
    if hashlib.sha256(content).hexdigest() != SHA256:
        raise ValueError(f"{WEIGHTS} is not the pinned file")
    pupil, weights = Pupil(), load(content)
    pupil.body.load_state_dict({name: weights[name] for name in pupil.body.state_dict()})
    return pupil.to(memory_format=torch.channels_last)
