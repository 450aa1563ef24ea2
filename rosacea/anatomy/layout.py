"""What the skin network sees of an aligned face, and where each of its measurements lies."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from rosacea.anatomy import template

ROWS, COLUMNS = np.r_[10:42, 74:186], np.r_[24:168]
"""The forehead, and the face below the eyes. The rest holds no skin."""
STRIDE, GRID = 16, 9
"""The network describes a grid of places, each this many pixels wide."""
CHANNELS = 16
REGIONS = (*template.REGIONS, "overall")
"""The last is for measurements that lie in no one place. Only files of formats 1 to 3 have any."""


class Feature(NamedTuple):
    """One value of the feature vector. A model's card lists these."""

    name: str
    kind: str
    shares: list[float]
    """How much of it lies in each of the card's regions. They add up to 1."""


@cache
def pools() -> np.ndarray:
    """(regions, places): each place's weight, by its skin, in the region that has most of it."""
    inside = template.regions(template.SIDE)[np.ix_(ROWS, COLUMNS)]
    members = inside == np.arange(len(template.REGIONS))[:, None, None]
    areas = members.reshape(-1, GRID, STRIDE, GRID, STRIDE).sum(axis=(2, 4)).reshape(-1, GRID**2)
    weights = areas.sum(axis=0) * (areas.argmax(axis=0) == np.arange(len(areas))[:, None])
    return (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)


def features() -> list[Feature]:
    """Each channel's mean in each region, in order. A finished model's are in its card."""
    return [
        Feature(f"skin_{region}_{channel}", "skin", [int(region == each) for each in REGIONS])
        for region in template.REGIONS
        for channel in range(CHANNELS)
    ]


def region_shares(features: Sequence[Feature]) -> np.ndarray:
    """(features, regions)"""
    return np.array([feature.shares for feature in features], np.float32)
