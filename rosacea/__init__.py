"""Rosacea awareness by whitened cosine similarity. Never a diagnosis."""

import os

__version__ = "0.1.0"

# onnxruntime reads this when it is imported, and otherwise reports its use to its makers.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
