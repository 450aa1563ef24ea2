"""The files that a model becomes: ONNX, and the offline page."""
