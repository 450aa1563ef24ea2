"""Measures the development photos, as they are and after simulated changes."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from PIL import Image

from rosacea.core.workspace import Workspace
from rosacea.datasets.dataset import Case
from rosacea.methods.measurements import Measured, of_outputs
from rosacea.modelfile.stored import StoredModel
from rosacea.photos import decoding
from tools.build.variations import Variation, face_width

MARGIN, WIDEST_FACE = 0.6, 400
"""To save time, a photo is first cut to this many face widths around the face, and scaled down."""


@dataclass
class Photos:
    sets: dict[str, list[Case]]
    workspace: Workspace

    def of(self, *names: str) -> list[Case]:
        return [case for name in names for case in self.sets[name]]

    def london(self) -> list[Case]:
        return [case for case in self.sets["london"] if "neutral" in case.name]

    def varied(
        self, cases: Sequence[Case], name: str, variation: Variation, graph: StoredModel
    ) -> list[Measured]:
        """Measure usable photos after a variation. Its name is the seed and the cache key."""
        heads = self.workspace.map_cached("Locating", partial(_head, graph), cases, "heads")
        by_case = dict(zip(cases, heads, strict=True))

        def one(case: Case) -> Measured:
            random = np.random.default_rng(zlib.crc32(f"{name} {case.digest}".encode()))
            return of_outputs(graph.run(np.ascontiguousarray(variation(*by_case[case], random))))

        return self.workspace.map_cached(name, one, cases, (name, graph))


def _head(graph: StoredModel, case: Case) -> tuple[np.ndarray, np.ndarray]:
    """The pixels around the face, and the landmarks in them."""
    pixels = decoding.decode(case.photo)
    landmarks = graph.run(pixels)["landmarks"]
    reach, scale = MARGIN * face_width(landmarks), min(WIDEST_FACE / face_width(landmarks), 1)
    left, top = np.maximum(landmarks.min(axis=0) - reach, 0).astype(int)
    right, bottom = (landmarks.max(axis=0) + reach).astype(int)
    head = Image.fromarray(pixels[top:bottom, left:right])
    head = head.resize(
        (round(head.width * scale), round(head.height * scale)), Image.Resampling.LANCZOS
    )
    return np.asarray(head), (landmarks - [left, top]) * scale
