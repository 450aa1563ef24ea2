"""Measures the development photos, as they are and after simulated changes."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image

from rosacea.core.workspace import Workspace
from rosacea.datasets.dataset import Case
from rosacea.methods.measurements import Measured, measure, of_outputs
from rosacea.modelfile import stored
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

    def measured(self, cases: Sequence[Case]) -> list[Measured]:
        return measure(cases, self.workspace)

    def usable(self, *names: str) -> list[Case]:
        cases = self.of(*names)
        return [c for c, each in zip(cases, self.measured(cases), strict=True) if not each.fault]

    def varied(self, cases: Sequence[Case], name: str, variation: Variation) -> list[Measured]:
        """Measure usable photos after a variation. Its name is the seed and the cache key."""
        heads = self.workspace.map_cached("Locating", _head, cases, "heads")
        by_case = dict(zip(cases, heads, strict=True))

        def one(case: Case) -> Measured:
            random = np.random.default_rng(zlib.crc32(f"{name} {case.digest}".encode()))
            changed = np.ascontiguousarray(variation(*by_case[case], random))
            return of_outputs(stored.shipped().run(changed))

        return self.workspace.map_cached(name, one, cases, name)


def _head(case: Case) -> tuple[np.ndarray, np.ndarray]:
    """The pixels around the face, and the landmarks in them."""
    pixels = decoding.decode(case.photo)
    landmarks = stored.shipped().run(pixels)["landmarks"]
    reach, scale = MARGIN * face_width(landmarks), min(WIDEST_FACE / face_width(landmarks), 1)
    left, top = np.maximum(landmarks.min(axis=0) - reach, 0).astype(int)
    right, bottom = (landmarks.max(axis=0) + reach).astype(int)
    head = Image.fromarray(pixels[top:bottom, left:right])
    head = head.resize(
        (round(head.width * scale), round(head.height * scale)), Image.Resampling.LANCZOS
    )
    return np.asarray(head), (landmarks - [left, top]) * scale
