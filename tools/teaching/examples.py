"""`python -m tools.teaching.examples FACES FOLD NETWORK FILE` measures the faces of the means."""

import io
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np

from rosacea.anatomy import layout
from rosacea.classifier import explanation
from rosacea.core import files
from rosacea.core.results import NORMAL, ROSACEA
from rosacea.core.runtime import session
from rosacea.core.workspace import one_blas_thread
from tools.teaching import camera, faces, lessons

BATCHES, BATCH = 40, 100
AS_THEY_ARE = {
    "everyday": (NORMAL, 0.25),
    "studio": (NORMAL, 0.15),
    "rosacea": (ROSACEA, 0.15),
    "acne": (lessons.RASH, 0.06),
    "other rashes": (lessons.RASH, 0.025),
}
"""Photos that also count unchanged, with their label and their weight against all drawn ones."""


def examples(pools: Mapping[str, list[faces.Face]]) -> Iterator[tuple[np.ndarray, int, float]]:
    """Each one's input to the network, label and weight."""
    random = np.random.default_rng(0)
    for _ in range(BATCHES):
        for picture, label in zip(*lessons.batch(pools, BATCH, random), strict=True):
            yield picture, label, 1 / (BATCHES * BATCH)
    for name, (label, weight) in AS_THEY_ARE.items():
        for face in pools[name]:
            yield camera.as_it_is(face.pixels), label, weight / len(pools[name])


def main(aligned: str, fold: str, network: str, file: str) -> None:
    graph, rows = session(Path(network).read_bytes()), []
    for picture, *more in examples(lessons.pools(faces.load(Path(aligned), fold))):
        [maps] = graph.run(None, {graph.get_inputs()[0].name: picture[None]})
        rows.append((explanation.features(maps.reshape(layout.CHANNELS, -1)), *more))
    np.savez(content := io.BytesIO(), *zip(*rows, strict=True))
    files.write(file, content.getvalue())


if __name__ == "__main__":
    with one_blas_thread():
        main(*sys.argv[1:])
