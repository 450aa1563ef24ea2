"""Simulated changes to a face. They test a model, and none of them teaches one."""

from collections.abc import Callable

import numpy as np

Variation = Callable[[np.ndarray, np.ndarray, np.random.Generator], np.ndarray]
"""Changes a photo, given its pixels, its landmarks and a source of chance."""


def plain(change: Callable[[np.ndarray], np.ndarray]) -> Variation:
    return lambda pixels, landmarks, random: change(pixels)


def face_width(landmarks: np.ndarray) -> float:
    return float(np.ptp(landmarks[:, 0]))
