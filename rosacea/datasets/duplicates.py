"""Finds photos that are the same picture, saved again, resized or mirrored."""

from collections.abc import Hashable, Iterable, Sequence

import numpy as np
from PIL import Image, ImageFilter

from rosacea.core.workspace import Workspace
from rosacea.datasets.dataset import Case
from rosacea.photos import decoding, opening

SIDE = 24
ALIKE = 0.95
"""The correlation of two photos' fine structure above which they count as one picture."""


def near_pairs(cases: Sequence[Case], workspace: Workspace) -> list[tuple[int, int]]:
    """For each photo that repeats an earlier one, both indices."""
    prints = np.array(workspace.map_cached("Looking for duplicates", _print, cases, _print))
    flat, mirrored = prints.reshape(len(cases), -1), prints[..., ::-1].reshape(len(cases), -1)
    pairs = []
    for start in range(0, len(cases), 512):
        rows = slice(start, start + 512)
        alike = np.maximum(flat[rows] @ flat[: rows.stop].T, mirrored[rows] @ flat[: rows.stop].T)
        alike = np.tril(alike, start - 1)
        repeats = np.flatnonzero(alike.max(axis=1) > ALIKE)
        pairs += [(int(alike[row].argmax()), start + int(row)) for row in repeats]
    return pairs


def same_pairs(keys: Iterable[Hashable]) -> list[tuple[int, int]]:
    """For each key that repeats an earlier one, both indices."""
    first: dict[Hashable, int] = {}
    return [(first[key], i) for i, key in enumerate(keys) if first.setdefault(key, i) != i]


def clusters(count: int, pairs: Iterable[tuple[int, int]]) -> list[list[int]]:
    """The sets of two or more indices that the pairs connect."""
    if not (pairs := list(pairs)):
        return []
    from scipy.cluster.hierarchy import DisjointSet

    sets = DisjointSet(range(count))
    for pair in pairs:
        sets.merge(*pair)
    return sorted(sorted(members) for members in sets.subsets() if len(members) > 1)


def _print(case: Case) -> np.ndarray:
    try:
        grey = Image.fromarray(decoding.decode(case.photo, 8 * SIDE)).convert("L")
    except opening.PhotoError:
        return np.zeros((SIDE, SIDE), np.float32)
    small = grey.resize((SIDE, SIDE), Image.Resampling.BILINEAR)
    detail = np.asarray(small, np.float32) - np.asarray(small.filter(ImageFilter.GaussianBlur(1)))
    return detail / (np.linalg.norm(detail) + 1e-9)
