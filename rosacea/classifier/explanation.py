"""Pictures of what moved a score."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from rosacea.anatomy import layout, template
from rosacea.anatomy.layout import Feature

TOWARD_ROSACEA, TOWARD_NORMAL = (150, 20, 110), (0, 105, 160)


def heat_map(values: np.ndarray) -> np.ndarray:
    """Draw a plane in magenta where it is positive, and in blue where it is negative."""
    scaled = np.clip(values / (np.quantile(abs(values), 0.99) + 1e-30), -1, 1)[..., None]
    ink = np.where(scaled > 0, TOWARD_ROSACEA, TOWARD_NORMAL)
    return (255 + abs(scaled) * (ink - 255)).astype(np.uint8)


def region_map(face: Any, explanation: Any) -> Any:
    """Mark a float face (3, side, side) with each region's share of the score.

    Stripes lean toward rosacea and dots toward normal, so the map reads without its colours.
    """
    xp = face.__array_namespace__()
    side, count = template.SIDE, explanation.shape[0]
    y, x = np.indices((side, side))
    regions = template.regions(side)
    stripes, dots = (x + y) % 7 < 2, (x % 6 < 2) & (y % 6 < 2)
    # Each pixel looks its ink up by region, and by whether it is on a stripe or on a dot.
    key = np.where(regions < 0, count, regions) * 4 + stripes * 2 + dots
    strength = xp.concat([explanation / (xp.max(xp.abs(explanation)) + 0.01), explanation[:1] * 0])
    up, down = (xp.maximum(signed, 0.0)[:, None] for signed in (strength, -strength))
    up = xp.reshape(up * xp.asarray(np.array([0.2, 0.2, 0.9, 0.9], np.float32)), (1, -1))
    down = xp.reshape(down * xp.asarray(np.array([0.2, 1, 0.2, 1], np.float32)), (1, -1))
    colours = xp.asarray(np.array([TOWARD_ROSACEA, TOWARD_NORMAL], np.float32)[..., None])
    table = xp.concat([colours[0, ...] * up + colours[1, ...] * down, 1 - up - down])
    ink = xp.reshape(xp.take(table.T, xp.asarray(key.ravel()), axis=0).T, (4, side, side))
    return ink[:3, ...] + face * ink[3:, ...]


def weight_maps(weights: np.ndarray, features: Sequence[Feature]) -> dict[str, np.ndarray]:
    """For each kind of feature that lies on a grid, a heat map of its weights on the face."""
    footprints = {grid: layout.footprints(grid) for grid in {f.grid for f in features} - {0}}
    planes: dict[str, np.ndarray] = {}
    for feature, weight in zip(features, weights, strict=True):
        if feature.grid:
            part = weight * footprints[feature.grid][feature.cell]
            planes[feature.kind] = planes.get(feature.kind, 0) + part
    return {kind: heat_map(np.kron(plane, np.ones((2, 2)))) for kind, plane in planes.items()}
