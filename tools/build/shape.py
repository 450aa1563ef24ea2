"""`python -m tools.build.shape DATA` learns the mean face shape.

Model files, prints and composites all rest on that shape, so `make models` leaves it as it is.
"""

import json
import sys
from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from rosacea.core.paths import MODELS
from rosacea.modelfile import stored
from rosacea.photos import decoding
from tools.graph import locate

SAMPLE = {"paper/train/rosacea/*": 2, "paper/train/normal/*": 4, "open/london/neutral/*": 1}


def _both_ways(file: Path) -> list[np.ndarray]:
    """The landmarks of a face, and of its mirror image turned back."""
    pixels = decoding.decode(file)
    direct, mirrored = (
        stored.shipped().run(p.copy())["landmarks"] for p in (pixels, pixels[:, ::-1])
    )
    return [direct, [pixels.shape[1], 0] + mirrored * [-1, 1]]


def main(root: Path) -> None:
    """Write the mean landmarks, symmetric and within the unit square."""
    photos = [
        file for pattern, step in SAMPLE.items() for file in sorted(root.glob(pattern))[::step]
    ]
    faces = np.array([*map(_both_ways, photos)])
    mirror = linear_sum_assignment(sum(cdist(*pair) for pair in faces))[1]
    points = faces[:, 0, :, 0] + 1j * faces[:, 0, :, 1]
    left, right = locate.EYE_CORNERS
    level = (points - points.mean(1, keepdims=True)) / (points[:, [right]] - points[:, [left]])
    mean = level.mean(axis=0)
    mean = (mean - mean[mirror].conj()) / 2
    x = 0.5 + 0.98 * mean.real / np.ptp(mean.imag)
    y = 0.01 + 0.98 * (mean.imag - mean.imag.min()) / np.ptp(mean.imag)
    shape = {"points": np.c_[x, y].round(4).tolist()}
    (MODELS / "shape.json").write_text(json.dumps(shape) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
