"""The path from pixels to outcome, as array code that `tracing.trace` turns into one ONNX graph.

It runs only when the shipped model is rebuilt. Every user of a model runs the graph.
"""
