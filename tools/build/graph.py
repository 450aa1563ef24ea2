"""`python -m tools.build.graph NETWORK FILE` writes the graph around a skin network, unfitted."""

import sys

import onnx

from rosacea.core import files
from rosacea.modelfile import sealing
from rosacea.modelfile.card import Card
from tools.graph import tracing

if __name__ == "__main__":
    files.write(sys.argv[2], sealing.seal(tracing.trace(onnx.load(sys.argv[1])), Card("screening")))
