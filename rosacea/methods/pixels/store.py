"""Keeps photos as uint8 rows with their Gram matrix, which serves every subset and labelling."""

from collections.abc import Sequence
from functools import cache
from itertools import chain, compress
from typing import Any

import numpy as np
import psutil

from rosacea.core.errors import RosaceaError
from rosacea.core.paths import MODELS
from rosacea.core.results import Reason
from rosacea.core.runtime import session
from rosacea.core.workspace import Workspace
from rosacea.datasets.dataset import Case
from rosacea.photos import decoding, opening, resizing

BLOCK = 192
"""Photos in one array. Blocks let the store grow without a copy."""
SQUARE_MATRICES = 6
"""How many float64 matrices a fit holds at once, besides the Gram matrix."""


class Store:
    def __init__(self, size: int) -> None:
        self.size, self.width = size, size * size * 3
        self.blocks: list[np.ndarray] = []
        self.rows: list[np.ndarray] = []
        self.index: dict[str, int] = {}
        self.faults: dict[str, Reason] = {}
        self._gram = np.zeros((0, 0))

    @classmethod
    def of(cls, workspace: Workspace, size: int) -> Store:
        """The workspace's store. It has one size and one crop at a time."""
        kind, store = workspace.cache.get(cls, (None, None))
        if kind != (size, workspace.align):
            workspace.cache[cls] = _, store = (size, workspace.align), cls(size)
        return store

    def add(self, cases: Sequence[Case], workspace: Workspace) -> tuple[list[Case], np.ndarray]:
        """Read the photos that are new. Return the readable cases and their rows."""
        new = self.reserve(cases, workspace)

        def read(job: tuple[Case, np.ndarray]) -> Reason:
            try:
                job[1][:] = resizing.squared(
                    decoding.decode(job[0].photo), self.size, workspace.align
                ).ravel()
            except opening.PhotoError as error:
                return error.reason
            return Reason.NONE

        blocks = [
            np.zeros((len(new[at : at + BLOCK]), self.width), np.uint8)
            for at in range(0, len(new), BLOCK)
        ]
        jobs = list(zip(new, chain(*blocks), strict=True))
        faults = list(workspace.map("Reading photos", read, jobs))
        for (case, row), fault in zip(jobs, faults, strict=True):
            if fault:
                self.faults[case.digest] = fault
            else:
                self.index[case.digest] = len(self.rows)
            self.rows.append(row)
        self.blocks += blocks
        usable = [case for case in cases if case.digest in self.index]
        return usable, np.array([self.index[case.digest] for case in usable], int)

    def reserve(self, cases: Sequence[Case], workspace: Workspace) -> list[Case]:
        """Return the cases that are new, or refuse at once if they would not fit in memory."""
        unique = {case.digest: case for case in cases}
        new = [c for key, c in unique.items() if key not in self.index and key not in self.faults]
        count = len(self.rows) + len(new)
        free = int(0.8 * psutil.virtual_memory().available) + len(self.rows) * self.width
        allowed = min(workspace.memory or free, free)
        if new and _memory(count, self.size) > allowed:
            fits = next((s for s in range(self.size, 3, -1) if _memory(count, s) <= allowed), None)
            raise RosaceaError(
                f"{count} photos at size {self.size} "
                f"need {_memory(count, self.size) / 1e9:.2g} GB, "
                f"and {allowed / 1e9:.2g} GB can be used. "
                + (f"Size {fits} would fit." if fits else "Use fewer photos.")
            )
        return new

    def gram(self, workspace: Workspace) -> np.ndarray:
        """All rows' dot products, exactly. Only those of new blocks are computed."""
        starts = np.cumsum([0, *map(len, self.blocks)])
        known = len(self._gram)
        if known < len(self.rows):
            gram = np.pad(self._gram, (0, len(self.rows) - known))
            fresh = compress(range(len(self.blocks)), starts >= known)
            pairs = [(i, j) for i in fresh for j in range(i + 1)]
            parts = workspace.map(
                "Comparing photos", lambda p: products(self.blocks[p[0]], self.blocks[p[1]]), pairs
            )
            for (i, j), part in zip(pairs, parts, strict=True):
                down, across = slice(*starts[i : i + 2]), slice(*starts[j : j + 2])
                gram[down, across], gram[across, down] = part, part.T
            self._gram = gram
        return self._gram

    def columns(self, rows: np.ndarray, start: int, stop: int) -> np.ndarray:
        """Some columns of some rows, as uint8."""
        return np.concatenate([block[:, start:stop] for block in self.blocks])[rows]

    def spans(self, step: int = 4096) -> list[tuple[int, int]]:
        return [(start, min(start + step, self.width)) for start in range(0, self.width, step)]

    def combine(self, weights: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """Weighted sums (k, width) of rows, for weights (k, rows)."""
        return np.hstack([weights @ self.columns(rows, *span) for span in self.spans(512)])

    def mean(self, rows: np.ndarray) -> np.ndarray:
        total = np.zeros(self.width, np.uint32)
        for row in rows:
            total += self.rows[row]
        return total / len(rows)


def _memory(photos: int, size: int) -> int:
    width = size * size * 3
    return photos * width + 8 * photos * (photos + SQUARE_MATRICES * min(photos, width))


COLUMNS = 4096
"""Columns at a time: few enough to stay in cache, and for their sums to fit 32 bits."""


def products(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Return a @ b.T as int64, for uint8 (n, d) and (m, d)."""
    signed = _signed_is_exact()
    total = np.zeros((len(a), len(b)), np.int64)
    for start in range(0, a.shape[1], COLUMNS):
        left, right = a[:, start : start + COLUMNS], b[:, start : start + COLUMNS]
        if signed:
            # A last row of ones gives the sums that undo the shift by 128.
            shifted = np.ones((len(b) + 1, right.shape[1]), np.uint8)
            np.bitwise_xor(right, 128, out=shifted[:-1])
            part = _multiply(left, shifted.view(np.int8))
            total += part[:, :-1] + 128 * part[:, -1:]
        else:
            total += _multiply(left, right)
    return total


@cache
def _signed_is_exact() -> bool:
    """Unsigned times signed bytes is the fastest kernel, but saturates on older processors."""
    a, b = np.full((16, 64), 255, np.uint8), np.full((16, 64), -128, np.int8)
    return bool((_multiply(a, b) == 255 * -128 * 64).all())


def _multiply(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return _kernel(b.dtype.name).run(
        None, {"a": np.ascontiguousarray(a), "b": np.ascontiguousarray(b)}
    )[0]


@cache
def _kernel(kind: str) -> Any:
    return session((MODELS / "networks" / f"products-{kind}.onnx").read_bytes())
