"""ResNet-18 (He et al. 2015) with timm's ImageNet weights, fine-tuned as the paper's was."""

import copy
import io
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from huggingface_hub import constants, hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from rosacea.core.errors import RosaceaError
from rosacea.core.results import VERDICTS, Result
from rosacea.core.workspace import Workspace
from rosacea.datasets.dataset import Case
from rosacea.methods.pixels import graphs
from rosacea.methods.pixels.base import PixelModel, Training
from rosacea.methods.pixels.basis import Query
from rosacea.modelfile import sealing
from rosacea.modelfile.model import Model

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


def downloaded(weights: str) -> Path:
    # Some set this to years, to mean no limit. The client overflows past 24 days.
    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, 86_400)
    try:
        return Path(hf_hub_download(weights, "model.safetensors"))
    except OSError as error:
        raise RosaceaError(f"Cannot download {weights} from huggingface.co: {error}") from error


def pretrained(seed: int) -> Network:
    """The ImageNet network with a new head."""
    weights = load_file(downloaded(WEIGHTS))
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        network = Network()
    network.load_state_dict({**weights, "fc.weight": network.fc.weight, "fc.bias": network.fc.bias})
    return network


CROP = 450 / 512
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


class Scorer(nn.Module):
    """One square uint8 photo's score, from its central crop."""

    def __init__(self, network: Network, size: int) -> None:
        super().__init__()
        self.network, self.margin = network, round(size * (1 - CROP) / 2)

    def forward(self, photo: Tensor) -> Tensor:
        centre = slice(self.margin, -self.margin)
        logits = self.network(photo[centre, centre].permute(2, 0, 1)[None].float())[0]
        return (logits[1] - logits[0]).double()


class ResNetModel(PixelModel):
    def __init__(self, training: Training, network: Network) -> None:
        super().__init__(training)
        self.scorer = Scorer(network, training.store.size)

    def results(self, query: Query, workspace: Workspace) -> list[Result]:
        store, results = self.training.store, []
        self.scorer.eval()
        for done, pixels in enumerate(query if query.ndim == 2 else [store.rows[r] for r in query]):
            with torch.no_grad():
                results.append(Result.of_score(self.scorer(_tensor(pixels, store.size)).item()))
            workspace.progress("Judging photos", done + 1, len(query))
        return results

    def to_onnx(self) -> bytes:
        stream, store = io.BytesIO(), self.training.store
        with warnings.catch_warnings(action="ignore"):
            torch.onnx.export(
                self.scorer.eval(),
                (_tensor(store.rows[0], store.size),),
                stream,  # type: ignore[arg-type, unused-ignore]
                input_names=["photo"],
                output_names=["score"],
                dynamo=False,
            )
        graph = graphs.with_outcome(onnx.load_model_from_string(stream.getvalue()))
        return sealing.seal(graph, self.card)


def fine_tune(
    training: Training, validation: list[Case], workspace: Workspace, method: Any
) -> Model:
    """Keep the best epoch on the validation photos. Without any, keep the last."""
    network = pretrained(method.seed).to(DEVICE, memory_format=torch.channels_last)  # type: ignore[call-overload, unused-ignore]
    model = ResNetModel(training, network)
    optimiser = torch.optim.SGD(network.parameters(), method.learning_rate, momentum=0.9)
    random = np.random.default_rng(method.seed)
    labels = torch.tensor(training.labels, device=DEVICE)

    best, kept, weights = -1, 0, network.state_dict()
    for epoch in range(1, method.epochs + 1):
        network.train()
        order = random.permutation(len(labels))
        for start in range(0, len(order), method.batch):
            batch = order[start : start + method.batch]
            photos = (
                _tensor(training.store.rows[row], training.store.size)
                for row in training.rows[batch]
            )
            crops = torch.cat([_random_crop(photo, random) for photo in photos])
            optimiser.zero_grad()
            functional.cross_entropy(network(crops), labels[batch]).backward()
            optimiser.step()
            workspace.progress(f"Epoch {epoch}", start + len(batch), len(order))
        results = model.judge(validation, workspace)
        right = sum(
            r.outcome == VERDICTS[c.label] for r, c in zip(results, validation, strict=True)
        )
        if right > best or not validation:
            best, kept, weights = right, epoch, copy.deepcopy(network.state_dict())
        if validation and right == len(validation):
            break
    network.load_state_dict(weights)
    note = (
        f"Kept epoch {kept} of {epoch}, with {best} of {len(validation)} validation photos right."
    )
    model.card = replace(model.card, notes=[*model.card.notes, note])
    return model


def _tensor(pixels: np.ndarray, size: int) -> Tensor:
    return torch.tensor(pixels.reshape(size, size, 3), device=DEVICE)


def _random_crop(photo: Tensor, random: np.random.Generator) -> Tensor:
    """From 8% to all of the area, at an aspect of 3:4 to 4:3, mirrored half of the time."""
    size = len(photo)
    area, aspect = random.uniform(0.08, 1), (4 / 3) ** random.uniform(-1, 1)
    height, width = (min(round(size * (area * aspect**p) ** 0.5), size) for p in (-1, 1))
    top, left = (random.integers(size - side + 1) for side in (height, width))
    crop = photo[top : top + height, left : left + width].permute(2, 0, 1)[None].float()
    crop = crop.flip(3) if random.random() < 0.5 else crop
    return functional.interpolate(crop, round(size * CROP), mode="bilinear", antialias=True)
