"""What moved a score, place by place. Like the decision, this runs on NumPy and in the graph."""

from typing import Any

import numpy as np

from rosacea.anatomy import layout, template
from rosacea.classifier.decision import Fitted
from rosacea.classifier.similarity import weights

TOWARD_ROSACEA, TOWARD_NORMAL = (150, 20, 110), (0, 105, 160)
FAINT = 0.003
"""Where no place has a share much above this, the map is drawn paler."""


def heat_map(values: np.ndarray) -> np.ndarray:
    """Draw a plane in magenta where it is positive, and in blue where it is negative."""
    scaled = np.clip(values / (np.quantile(abs(values), 0.99) + 1e-30), -1, 1)[..., None]
    ink = np.where(scaled > 0, TOWARD_ROSACEA, TOWARD_NORMAL)
    return (255 + abs(scaled) * (ink - 255)).astype(np.uint8)


def features(maps: Any) -> Any:
    """From the skin network's maps (channels, places), each channel's mean in each region."""
    xp = maps.__array_namespace__()
    return xp.reshape(xp.asarray(layout.pools()) @ maps.T, (-1,))


def place_shares(maps: Any, fitted: Fitted) -> Any:
    """Each place's share of the score, (GRID, GRID).

    The score is a weighted sum of features, and each of those is a mean over places.
    """
    xp = maps.__array_namespace__()
    x = (features(maps) - fitted.origin)[None, :]
    weight, origin = (
        xp.reshape(each, (len(template.REGIONS), -1))
        for each in (weights(x, fitted.means, fitted.whitening), fitted.origin)
    )
    terms = weight @ maps - xp.sum(weight * origin, axis=1, keepdims=True)
    return xp.reshape(xp.sum(xp.asarray(layout.pools()) * terms, axis=0), (layout.GRID,) * 2)


def region_map(face: Any, shares: Any) -> Any:
    """Mark a float face (3, side, side) with each place's share of the score.

    Stripes lean toward rosacea and dots toward normal, so the map reads without its colours.
    """
    xp = face.__array_namespace__()
    down, across = (_spread(pixels) for pixels in (layout.ROWS, layout.COLUMNS))
    strength = xp.asarray(down) @ (shares / (xp.max(xp.abs(shares)) + FAINT)) @ xp.asarray(across.T)
    strength = xp.where(xp.asarray(template.skin(template.SIDE)), strength, 0.0)
    lines = (np.arange(template.SIDE) % 6 < 2).astype(np.float32)
    rosacea, normal = xp.maximum(strength, 0.0), xp.maximum(-strength, 0.0)
    rosacea = rosacea * xp.asarray(0.4 + 0.6 * lines[:, None])
    normal = 0.25 * normal + normal * xp.asarray(0.75 * lines[:, None]) * xp.asarray(lines)
    inks = xp.asarray(np.array([TOWARD_ROSACEA, TOWARD_NORMAL], np.float32).T)
    ink = xp.reshape(
        inks @ xp.reshape(xp.stack([rosacea, normal]), (2, -1)), (3, template.SIDE, -1)
    )
    # In grey, the skin's own redness is not taken for a mark.
    return ink + (70 + 0.72 * xp.mean(face, axis=0)) * (1 - rosacea - normal)


def _spread(pixels: np.ndarray) -> np.ndarray:
    """(side, GRID): how much of each place a pixel shows, by a line between their middles."""
    middles = pixels.reshape(layout.GRID, -1).mean(axis=1)
    lines = [np.interp(np.arange(template.SIDE), middles, each) for each in np.eye(layout.GRID)]
    return np.array(lines, np.float32).T
