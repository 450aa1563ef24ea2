"""Which measurement, at which place on the face, each value of the feature vector is."""

from functools import cache

import numpy as np

from rosacea.anatomy import template

FINE, COARSE = 12, 6
"""Rows of the two grids over the face. Each is folded, so a cell covers both sides."""
MAPS = ("redness", "pigment", "shade")
"""What is pooled on the fine grid."""
BANDS = ((0.5, 1.25), (1.25, 3), (3, 8))
"""Blotch sizes, as pairs of Gaussian widths in pixels of about 2 mm."""
REGIONS = (*template.REGIONS, "overall")
"""The last holds the features that belong to no one place."""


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
    kept = np.flatnonzero(areas > 0.3 * np.outer(down.sum(1), across.sum(1)).ravel())
    return down, across, kept, areas[kept]


def groups() -> np.ndarray:
    """Each feature's group. Features of one group share a unit."""
    fine, coarse = len(cells(FINE)[2]), len(cells(COARSE)[2])
    sizes = dict.fromkeys(MAPS, fine) | {"blotches": coarse * len(BANDS), "kind": len(BANDS)}
    return np.repeat(list(sizes), list(sizes.values()))


def footprints(rows: int) -> np.ndarray:
    """(cells, side, side): the skin that each cell of a grid averages, adding up to 1."""
    down, across, kept, areas = cells(rows)
    every = (down[:, None, :, None] * across[None, :, None, :]).reshape(-1, *template.skin().shape)
    return every[kept] * template.skin() / areas[:, None, None]


@cache
def region_shares() -> np.ndarray:
    """(features, REGIONS): how much of each feature lies in each region. Rows add up to 1."""
    inside = template.regions()[..., None] == np.arange(len(REGIONS))
    fine, coarse = (np.tensordot(footprints(rows), inside, 2) for rows in (FINE, COARSE))
    everywhere = np.eye(len(REGIONS))[[-1] * len(BANDS)]
    return np.concatenate([*[fine] * len(MAPS), *[coarse] * len(BANDS), everywhere]).astype(
        np.float32
    )
