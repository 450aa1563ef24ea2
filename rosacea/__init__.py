"""Rosacea awareness by whitened cosine similarity. Never a diagnosis."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

# onnxruntime reads this when it is imported, and otherwise reports its use to its makers.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

from rosacea.api import (
    audit,
    check,
    compare,
    evaluate,
    features,
    load_data,
    replay,
    report,
    train,
    with_threshold,
)
from rosacea.core.errors import RosaceaError
from rosacea.core.results import Outcome, Reason, Result
from rosacea.core.version import __version__
from rosacea.core.workspace import Workspace
from rosacea.modelfile.stored import load

if TYPE_CHECKING:
    from rosacea.classifier.whitened_cosine import WhitenedCosineClassifier

__all__ = [
    "Outcome",
    "Reason",
    "Result",
    "RosaceaError",
    "WhitenedCosineClassifier",
    "Workspace",
    "__version__",
    "audit",
    "check",
    "compare",
    "evaluate",
    "features",
    "load",
    "load_data",
    "replay",
    "report",
    "train",
    "with_threshold",
]


def __getattr__(name: str) -> type:
    """scikit-learn takes longer to import than a check takes, so it waits until it is needed."""
    if name != "WhitenedCosineClassifier":
        raise AttributeError(f"module 'rosacea' has no attribute {name!r}")
    from rosacea.classifier.whitened_cosine import WhitenedCosineClassifier

    return WhitenedCosineClassifier
