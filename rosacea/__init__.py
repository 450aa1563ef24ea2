"""Rosacea awareness by whitened cosine similarity. Never a diagnosis."""

import os

# onnxruntime reads this when it is imported, and otherwise reports its use to its makers.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

from rosacea.api import check, evaluate, train
from rosacea.core.errors import RosaceaError
from rosacea.core.results import Outcome, Reason, Result
from rosacea.core.version import __version__
from rosacea.core.workspace import Workspace
from rosacea.modelfile.stored import load

__all__ = [
    "Outcome",
    "Reason",
    "Result",
    "RosaceaError",
    "Workspace",
    "__version__",
    "check",
    "evaluate",
    "load",
    "train",
]
