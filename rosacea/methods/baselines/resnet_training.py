"""Fine-tunes ResNet-18 as the paper's baseline was."""

import copy
import io
import warnings
from dataclasses import replace

import numpy as np
import onnx
import torch
from torch import Tensor, nn
from torch.nn import functional

from rosacea.core.results import VERDICTS, Result
from rosacea.core.workspace import Workspace
from rosacea.datasets.dataset import Case
from rosacea.methods.baselines.resnet_network import Network, pretrained
from rosacea.methods.pixels import graphs
from rosacea.methods.pixels.base import PixelModel, Training
from rosacea.methods.pixels.basis import Query
from rosacea.modelfile import sealing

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
    training: Training,
    validation: list[Case],
    workspace: Workspace,
    *,
    epochs: int,
    learning_rate: float,
    batch_size: int,
    seed: int,
) -> ResNetModel:
    """Keep the best epoch on the validation photos. Without any, keep the last."""
    network = pretrained(seed).to(DEVICE, memory_format=torch.channels_last)  # type: ignore[call-overload, unused-ignore]
    model = ResNetModel(training, network)
    optimiser = torch.optim.SGD(network.parameters(), learning_rate, momentum=0.9)
    random = np.random.default_rng(seed)
    labels = torch.tensor(training.labels, device=DEVICE)

    best, kept, weights = -1, 0, network.state_dict()
    for epoch in range(1, epochs + 1):
        network.train()
        order = random.permutation(len(labels))
        for start in range(0, len(order), batch_size):
            batch = order[start : start + batch_size]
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
