"""The whitened cosine, and its split into a term for each feature.

These take any array-API arrays, so the same lines run on NumPy and trace into the ONNX graph.
Shapes are n samples, d features, c classes and k whitened directions.
"""

from typing import Any

from rosacea.core.results import NORMAL, ROSACEA


def whitened_cosine(x: Any, means: Any, whitening: Any) -> Any:
    """The paper's Equation 1, cos(Wᵀx, WᵀM), for x (n, d), M (c, d) and W (d, k), as (n, c)."""
    x, means = x @ whitening, means @ whitening
    return (x / lengths(x)) @ (means / lengths(means)).T


def templates(means: Any, whitening: Any) -> Any:
    """Σ⁺M / ‖WᵀM‖ as (c, d). A sample's product with one is its similarity times ‖Wᵀx‖."""
    means = means @ whitening
    return (means / lengths(means)) @ whitening.T


def score(similarities: Any) -> Any:
    """The similarity to rosacea less that to normal, (n,), from similarities (n, c)."""
    return similarities[:, ROSACEA] - similarities[:, NORMAL]


def weights(x: Any, means: Any, whitening: Any) -> Any:
    """What each feature is multiplied by in a sample's score, (n, d)."""
    each = templates(means, whitening)
    return (each[ROSACEA, :] - each[NORMAL, :]) / lengths(x @ whitening)


def contributions(x: Any, means: Any, whitening: Any) -> Any:
    """Each feature's term in the score, (n, d). A row adds up to its score."""
    return x * weights(x, means, whitening)


def lengths(rows: Any) -> Any:
    """(n, 1). Never 0, so that a sample at the origin has the similarity 0."""
    xp = rows.__array_namespace__()
    return xp.sqrt(xp.sum(rows * rows, axis=1, keepdims=True)) + 1e-30
