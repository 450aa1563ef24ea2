"""Learns the mean face shape from the training photos."""

import json
from collections.abc import Sequence
from pathlib import Path

import ndonnx as xp
import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from rosacea.core.runtime import session
from rosacea.photos import decoding
from tools.graph import locate


def build(photos: Sequence[decoding.Photo], file: Path) -> None:
    """Write the mean landmarks, symmetric and within the unit square, and their mirror twins."""
    pixels = xp.argument(shape=("height", "width", 3), dtype=xp.uint8)
    found = locate.find(pixels)
    both, _ = locate.mesh_twice(locate.surroundings(pixels, found), found)
    finder = session(xp.build({"photo": pixels}, {"both": both}).SerializeToString())
    faces = np.array([finder.run(None, {"photo": decoding.decode(path)})[0] for path in photos])

    mirror = linear_sum_assignment(sum(cdist(*pair) for pair in faces))[1]
    points = faces[:, 0, :, 0] + 1j * faces[:, 0, :, 1]
    left, right = locate.EYE_CORNERS
    level = (points - points.mean(1, keepdims=True)) / (points[:, [right]] - points[:, [left]])
    mean = level.mean(axis=0)
    mean = (mean - mean[mirror].conj()) / 2
    x = 0.5 + 0.98 * mean.real / np.ptp(mean.imag)
    y = 0.01 + 0.98 * (mean.imag - mean.imag.min()) / np.ptp(mean.imag)
    shape = {"points": np.c_[x, y].round(4).tolist(), "mirror": mirror.tolist()}
    file.write_text(json.dumps(shape) + "\n", encoding="utf-8")
