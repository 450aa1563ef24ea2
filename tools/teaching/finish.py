"""`python -m tools.teaching.finish FACES FOLD TAUGHT FILE` writes a taught network as ONNX."""

import sys
from pathlib import Path

import numpy as np
import torch
from onnx_ir.passes.common import ClearMetadataAndDocStringPass
from torch import Tensor, nn

from rosacea.anatomy import layout
from rosacea.core import files
from rosacea.core.results import NORMAL
from rosacea.core.workspace import one_blas_thread
from tools.build.networks import shrunk
from tools.teaching import faces, lessons, network

BATCHES, BATCH = 100, 20


class Finished(nn.Module):
    """The body's main channels, each less its value at that place of an ordinary face."""

    def __init__(self, body: network.Body, axes: np.ndarray, ordinary: np.ndarray) -> None:
        super().__init__()
        self.body, self.axes = body, torch.tensor(axes).float()[..., None, None]
        self.ordinary = torch.tensor(axes @ ordinary).float().reshape(-1, layout.GRID, layout.GRID)

    def forward(self, x: Tensor) -> Tensor:
        return nn.functional.conv2d(self.body(x), self.axes) - self.ordinary


@torch.no_grad()
def main(aligned: str, fold: str, taught: str, file: str) -> None:
    torch.set_num_threads(1)
    (pupil := network.Pupil().eval()).load_state_dict(torch.load(taught))
    pools, random = lessons.pools(faces.load(Path(aligned), fold)), np.random.default_rng(0)
    drawn = []
    for pictures, kinds in (lessons.batch(pools, BATCH, random) for _ in range(BATCHES)):
        shown = torch.from_numpy(pictures).contiguous(memory_format=torch.channels_last)
        drawn.append((pupil.body(shown).flatten(2).numpy(), kinds))
    maps, labels = map(np.concatenate, zip(*drawn, strict=True))

    means = layout.pools() @ (maps - maps.mean(axis=0)).transpose(0, 2, 1)
    axes = np.linalg.eigh(np.cov(means.reshape(-1, network.WIDTH).T))[1].T[::-1][: layout.CHANNELS]
    finished = Finished(pupil.body, axes.copy(), maps[labels == NORMAL].mean(axis=0)).eval()
    exported = torch.onnx.export(
        finished,
        (torch.zeros(1, *shown.shape[1:]),),
        opset_version=21,
        verbose=False,
    )
    assert exported
    ClearMetadataAndDocStringPass()(exported.model)  # They name this machine's files.
    files.write(file, shrunk(exported.model_proto).SerializeToString())


if __name__ == "__main__":
    with one_blas_thread():
        main(*sys.argv[1:])
