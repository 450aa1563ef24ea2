"""The whitening matrix, from the covariance of the training samples."""

import numpy as np
from numpy.typing import ArrayLike

from rosacea.core.errors import RosaceaError

NEGLIGIBLE = 1e-13
"""A variance below this share of the largest is rounding error: float64 keeps about 16 digits."""


def class_means(x: np.ndarray, members: np.ndarray) -> np.ndarray:
    """(classes, d), from each sample's weight in each class (classes, n)."""
    return members @ x / members.sum(axis=1, keepdims=True)


def whitening(
    x: np.ndarray, weights: np.ndarray, nuisance: ArrayLike | None, shrinkage: float
) -> np.ndarray:
    """Return W = ΦΛ^-1/2 (d, k) for the weighted covariance of x (n, d), plus `nuisance` (d, d)."""
    samples, features = x.shape
    shares = weights / weights.sum() * samples / (samples - 1)
    centred = x - weights @ x / weights.sum()
    centred *= np.sqrt(shares)[:, None]

    if nuisance is None and features > samples:
        # Section III-B of the paper: the same eigenvalues, from the n × n products of the samples.
        variances, mixtures = _eigenvectors(centred @ centred.T)
        axes = centred.T @ mixtures / np.sqrt(variances)
    else:
        covariance = centred.T @ centred
        covariance += np.asarray(0 if nuisance is None else nuisance)
        if (
            nuisance is not None
            and not shrinkage
            and (quick := _triangular(covariance)) is not None
        ):
            return quick
        variances, axes = _eigenvectors(covariance)
    return axes / np.sqrt(variances + shrinkage * (variances.mean() - variances))


def _triangular(covariance: np.ndarray) -> np.ndarray | None:
    """Where Σ has full rank, its Cholesky factor gives a rotation of W, several times sooner."""
    from scipy.linalg import lapack

    factor, failed = lapack.dpotrf(covariance.T)  # The same matrix, in the order that LAPACK reads.
    if failed or factor.diagonal().min() ** 2 <= covariance.diagonal().max() * NEGLIGIBLE:
        return None
    return lapack.dtrtri(factor, overwrite_c=True)[0]


def _eigenvectors(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    values, vectors = np.linalg.eigh(matrix)
    kept = values > max(values[-1], 0) * NEGLIGIBLE
    if not kept.any():
        raise RosaceaError("The training samples are all the same.")
    return values[kept], vectors[:, kept]
