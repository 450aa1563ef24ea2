"""Which measurement, at which place on the face, each value of the feature vector is."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from rosacea.anatomy import template

FINE, COARSE = 12, 6
"""Rows of the two grids over the face. Each is folded, so a cell covers both sides."""
MAPS = ("redness", "pigment", "shade")
"""What is pooled on the fine grid."""
BANDS = {"small": (0.5, 1.25), "medium": (1.25, 3), "large": (3, 8)}
"""Blotch sizes, as pairs of Gaussian widths in pixels of about 2 mm."""
REGIONS = (*template.REGIONS, "overall")
"""The last holds the features that belong to no one place."""


ZONES = {"forehead": ("forehead",), "centre": ("nose", "cheeks"), "rim": ("sides", "mouth", "chin")}
"""The groups of regions over which the network's channels are pooled."""
CHANNELS = 112
ENOUGH_SKIN = 0.3
"""A cell is measured if at least this share of it is skin."""


class Feature(NamedTuple):
    """One value of the feature vector. A model's card lists these."""

    name: str
    kind: str
    """What it measures, such as redness. Each kind has its own map of weights."""
    shares: list[float]
    """How much of it lies in each of the card's regions. They add up to 1."""
    grid: int = 0
    """The rows of the grid on which it is measured, or 0 if it is on none."""
    cell: int = 0


@cache
def cells(rows: int) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """A grid of overlapping cells.

    Returns the profiles down (rows, side) and across (rows / 2, side), the flat indices of the
    cells that hold enough skin, and the area of skin in each of those.
    """
    u, y = template.places(template.SKIN_SIDE)
    middles = np.arange(rows)[:, None] + 0.5
    down = np.maximum(1 - abs(y[:, 0] * rows - middles), 0)
    across = np.maximum(1 - abs(np.maximum(u[0] * rows, 0.5) - middles[: rows // 2]), 0)
    areas = (down @ template.skin() @ across.T).ravel()
    kept = np.flatnonzero(areas > ENOUGH_SKIN * np.outer(down.sum(1), across.sum(1)).ravel())
    return down, across, kept, areas[kept]


def footprints(rows: int) -> np.ndarray:
    """(cells, side, side): the skin that each cell of a grid averages, adding up to 1."""
    down, across, kept, areas = cells(rows)
    every = (down[:, None, :, None] * across[None, :, None, :]).reshape(-1, *template.skin().shape)
    return every[kept] * template.skin() / areas[:, None, None]


def features() -> list[Feature]:
    """What the graph's source measures, in order. A finished model's are in its card."""
    everywhere = [float(region == "overall") for region in REGIONS]
    return [
        *(each for kind in MAPS for each in _on_grid(kind, kind, FINE)),
        *(each for size in BANDS for each in _on_grid(f"{size}_blotches", "blotches", COARSE)),
        *(Feature(f"{size}_blotches_hue", "hue", everywhere) for size in BANDS),
        *(each for kind in ("mean", "spread") for zone in ZONES for each in _learned(kind, zone)),
    ]


def region_shares(features: Sequence[Feature]) -> np.ndarray:
    """(features, regions)"""
    return np.array([feature.shares for feature in features], np.float32)


def _on_grid(name: str, kind: str, rows: int) -> list[Feature]:
    inside = template.regions()[..., None] == np.arange(len(REGIONS))
    return [
        Feature(
            f"{name}_{REGIONS[shares.argmax()]}_{cell}", kind, shares.round(7).tolist(), rows, cell
        )
        for cell, shares in enumerate(np.tensordot(footprints(rows), inside, 2))
    ]


def zone_mask(zone: str, side: int) -> np.ndarray:
    return np.isin(template.regions(side), [REGIONS.index(region) for region in ZONES[zone]])


def _learned(kind: str, zone: str) -> list[Feature]:
    regions = template.regions()[zone_mask(zone, template.SKIN_SIDE)]
    shares = (np.bincount(regions, minlength=len(REGIONS)) / len(regions)).round(7).tolist()
    return [
        Feature(f"learned_{kind}_{zone}_{n}", f"learned {kind}", shares) for n in range(CHANNELS)
    ]
