"""Algorithm 1 of "Interpretable Automatic Rosacea Detection with Whitened Cosine Similarity".

arXiv:2504.08073. The screening model runs it on skin features. The `paper` method runs it on
pixels, written as coordinates in the span of the training photos, where all of W lies.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from rosacea.core.errors import RosaceaError


def whitened_cosine(x: Any, means: Any, whitening: Any) -> Any:
    """Equation 1 for samples (n, d), class means (2, d) and W (d, k), as (n, 2).

    Takes any array-API arrays, so that the same lines trace into the ONNX graph.
    """
    x, means = x @ whitening, means @ whitening
    return (x / _norms(x)) @ (means / _norms(means)).T


def contributions(x: Any, means: Any, whitening: Any) -> Any:
    """Each input's term (n, d) in the rosacea similarity minus the normal similarity."""
    normal_and_rosacea = templates(means, whitening)
    return x * (normal_and_rosacea[1, :] - normal_and_rosacea[0, :]) / _norms(x @ whitening)


def templates(means: Any, whitening: Any) -> Any:
    """Σ⁺M / ‖WᵀM‖ as (2, d). A sample's product with one is its similarity times ‖Wᵀx‖."""
    means = means @ whitening
    return (means / _norms(means)) @ whitening.T


def _norms(rows: Any) -> Any:
    xp = rows.__array_namespace__()
    return xp.sqrt(xp.sum(rows * rows, axis=1, keepdims=True)) + 1e-30


@dataclass
class WhitenedCosine:
    """Compares a sample with the two class means after whitening. The defaults are the paper's.

    Parameters
    ----------
    shrinkage : move the covariance this share (0 to 1) of the way to its mean variance times I.
    origin : measure angles from this share (0 to 1) of the way from the normal mean to the
        rosacea mean; None measures them from zero.
    nuisance : (d, d) covariance of variation to discount, added to that of the samples.
    """

    shrinkage: float = 0.0
    origin: float | None = None
    nuisance: np.ndarray | None = None

    def fit(self, samples: np.ndarray, labels: np.ndarray) -> Self:
        """Fit to samples (n, d) with labels (n,) of 0 for normal and 1 for rosacea."""
        if set(np.unique(labels)) != {0, 1}:
            raise RosaceaError("Training needs at least one usable photo of each class.")
        x = np.asarray(samples, np.float64)

        means = np.stack([x[labels == 0].mean(axis=0), x[labels == 1].mean(axis=0)])
        centred = x - x.mean(axis=0)
        covariance = centred.T @ centred / (len(x) - 1)
        if self.nuisance is not None:
            covariance += self.nuisance
        variances, vectors = np.linalg.eigh(covariance)
        kept = variances > max(variances[-1], 0) * 1e-13
        if not kept.any():
            raise RosaceaError("The training photos are all the same.")
        variances, vectors = variances[kept], vectors[:, kept]
        variances += self.shrinkage * (variances.mean() - variances)

        self.whitening_ = vectors / np.sqrt(variances)
        self.origin_ = np.zeros(x.shape[1])
        if self.origin is not None:
            self.origin_ = means[0] + self.origin * (means[1] - means[0])
        self.means_ = means - self.origin_
        return self

    def similarity(self, samples: np.ndarray) -> np.ndarray:
        """Return (n, 2): the similarity to each mean. A sample's class is that of the larger."""
        return whitened_cosine(samples - self.origin_, self.means_, self.whitening_)
