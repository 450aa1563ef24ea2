"""Finds the most alike pairs among many small pictures, in nearly linear time."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

LEAF = 2048
"""Up to this many pictures, every pair is compared."""
TREES = 12
"""Beyond, they are halved at random down to such groups, this many times over."""


class Neighbour(NamedTuple):
    correlation: float
    row: int
    mirrored: bool


def candidates(prints: np.ndarray, alike: float, count: int = 2) -> dict[int, list[Neighbour]]:
    """For pictures (n, side, side) of length 1: the earlier ones most like each, best first.

    Only a correlation above `alike` counts.
    """
    flat, mirrored = prints.reshape(len(prints), -1), prints[..., ::-1].reshape(len(prints), -1)
    found: dict[int, dict[int, Neighbour]] = {}
    random = np.random.default_rng(0)
    for _ in range(TREES if len(prints) > LEAF else 1):
        for rows in _groups(flat, mirrored, np.arange(len(prints)), random):
            group = flat[rows]
            direct = group @ group.T
            either = np.tril(np.maximum(direct, mirrored[rows] @ group.T), -1)
            for later in np.flatnonzero(either.max(axis=1) > alike):
                for earlier in np.argpartition(-either[later], count - 1)[:count]:
                    if (value := float(either[later, earlier])) > alike:
                        near = Neighbour(
                            value, int(rows[earlier]), bool(value > direct[later, earlier])
                        )
                        found.setdefault(int(rows[later]), {})[near.row] = near
    return {
        later: sorted(each.values(), reverse=True)[:count] for later, each in sorted(found.items())
    }


def _groups(
    flat: np.ndarray, mirrored: np.ndarray, rows: np.ndarray, random: np.random.Generator
) -> Iterator[np.ndarray]:
    if len(rows) <= LEAF:
        yield np.sort(rows)
        return
    # The direction is its own mirror image, so a mirrored copy goes the same way.
    first, second = random.choice(rows, 2, replace=False)
    along = flat[rows] @ (flat[first] + mirrored[first] - flat[second] - mirrored[second])
    for half in np.array_split(rows[np.argsort(along)], 2):
        yield from _groups(flat, mirrored, half, random)
