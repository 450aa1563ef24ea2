"""Rosacea awareness by whitened cosine similarity. Never a diagnosis."""

import os

__version__ = "0.1.0"

# onnxruntime reads this when it is imported, and otherwise reports its use to its makers.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

from rosacea.api import check, evaluate, train
from rosacea.errors import RosaceaError
from rosacea.result import Outcome, Reason, Result
from rosacea.stored import load
from rosacea.workspace import Workspace

__all__ = [
    "Outcome",
    "Reason",
    "Result",
    "RosaceaError",
    "Workspace",
    "check",
    "evaluate",
    "load",
    "train",
]
