"""Principal components of stored photos, without ever writing them out as images."""

from dataclasses import dataclass

import numpy as np

from rosacea.core.errors import RosaceaError
from rosacea.core.workspace import Workspace
from rosacea.methods.pixels.store import Store, products

Query = np.ndarray
"""Photos to judge: rows of the store (n,), or uint8 pixels (n, width) that are not in it."""


@dataclass(eq=False)
class Basis:
    """Orthonormal directions of falling variance, as in section III-B of the paper.

    Where pixels outnumber photos, each direction is a weighted sum of the photos, found from
    their Gram matrix. Otherwise it is an image, found from the pixels' covariance.
    """

    store: Store
    rows: np.ndarray
    weights: np.ndarray
    """(photos, components) in the first case, and (pixels, components) in the second."""

    @classmethod
    def fit(
        cls,
        store: Store,
        rows: np.ndarray,
        workspace: Workspace,
        components: int = 0,
        centred: bool = True,
    ) -> Basis:
        """Keep this many components, or with 0, all in which the photos vary."""
        direct = len(rows) > store.width
        if direct:
            x = store.columns(rows, 0, store.width).astype(float)
            if centred:
                x -= x.mean(axis=0)
            scatter = raw = x.T @ x
        else:
            scatter = raw = store.gram(workspace)[np.ix_(rows, rows)]
            if centred:
                means = raw.mean(axis=0)
                scatter = raw - means - means[:, None] + means.mean()
        values, vectors = np.linalg.eigh(scatter)
        noise = 10 * np.finfo(float).eps * np.trace(raw)
        kept = np.flatnonzero(values > noise)[::-1][: components or None]
        if not len(kept):
            raise RosaceaError("The training photos are all the same.")
        vectors = vectors[:, kept]
        if not direct:
            vectors = vectors - vectors.mean(axis=0) if centred else vectors
            vectors /= np.sqrt(values[kept])
        return cls(store, rows, vectors)

    @property
    def direct(self) -> bool:
        return len(self.rows) > self.store.width

    def project(self, query: Query, workspace: Workspace) -> np.ndarray:
        """Each photo's coordinates (n, components). The photo is not centred."""
        store = self.store
        if self.direct:
            return (
                query if query.ndim == 2 else store.columns(query, 0, store.width)
            ) @ self.weights
        if query.ndim == 1:
            return store.gram(workspace)[np.ix_(query, self.rows)] @ self.weights
        parts = workspace.map(
            "Comparing photos", lambda block: products(block, query), store.blocks
        )
        return np.vstack(list(parts))[self.rows].T @ self.weights

    def images(self, coordinates: np.ndarray) -> np.ndarray:
        """The images (n, size, size, 3) at these coordinates (n, components)."""
        flat = coordinates @ self.weights.T
        flat = flat if self.direct else self.store.combine(flat, self.rows)
        return flat.reshape(-1, self.store.size, self.store.size, 3)
