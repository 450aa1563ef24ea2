"""Draws the sign of a plane."""

import numpy as np

TOWARD_ROSACEA, TOWARD_NORMAL = (150, 20, 110), (0, 105, 160)


def signed(values: np.ndarray) -> np.ndarray:
    """Draw a plane in magenta where it is positive, and in blue where it is negative."""
    scaled = np.clip(values / (np.quantile(abs(values), 0.99) + 1e-30), -1, 1)[..., None]
    ink = np.where(scaled > 0, TOWARD_ROSACEA, TOWARD_NORMAL)
    return (255 + abs(scaled) * (ink - 255)).astype(np.uint8)
