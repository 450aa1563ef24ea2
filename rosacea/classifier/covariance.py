"""The covariance of the training samples, as its eigenvalues and eigenvectors."""

import numpy as np
from numpy.typing import ArrayLike

from rosacea.core.errors import RosaceaError

NEGLIGIBLE = 1e-13
"""A variance below this share of the largest is rounding error: float64 keeps about 16 digits."""


def principal_axes(
    x: np.ndarray, weights: np.ndarray, nuisance: ArrayLike | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Return Λ (k,) and Φ (d, k) of the weighted covariance of x (n, d), plus `nuisance` (d, d).

    Where features outnumber samples, they come from the n × n products of the samples, as in
    section III-B of the paper.
    """
    samples, features = x.shape
    shares = weights / weights.sum() * samples / (samples - 1)
    centred = (x - np.average(x, 0, weights)) * np.sqrt(shares)[:, None]
    if nuisance is None and features > samples:
        variances, mixtures = _eigenvectors(centred @ centred.T)
        return variances, centred.T @ mixtures / np.sqrt(variances)
    return _eigenvectors(centred.T @ centred + np.asarray(0 if nuisance is None else nuisance))


def _eigenvectors(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    values, vectors = np.linalg.eigh(matrix)
    kept = values > max(values[-1], 0) * NEGLIGIBLE
    if not kept.any():
        raise RosaceaError("The training samples are all the same.")
    return values[kept], vectors[:, kept]
