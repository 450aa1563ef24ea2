"""Graphs for the pixel methods, which take an aligned square photo."""

import numpy as np
import onnx
from onnx import numpy_helper, parser

_HEAD = '<ir_version: 10, opset_import: ["" : {opset}]>'
_OUTCOME = """
    zero = Constant <value = double {0}> ()
    two = Constant <value = int64 {2}> ()
    above = Greater(score, zero)
    flag = Cast <to = 7> (above)
    outcome = Mul(flag, two)
"""
_RELATIVE = """
    ratio = Div(rosacea, normal)
    difference = Sub(rosacea, normal)
    total = ReduceL1 <keepdims = 0> (sums)
    tiny = Constant <value = double {1e-30}> ()
    divisor = Max(total, tiny)
    score = Div(difference, divisor)
"""


def two_templates(images: np.ndarray, offsets: np.ndarray, ratio: bool) -> onnx.ModelProto:
    """Choose the class whose template (2, size, size, 3) has the larger product plus offset."""
    size = images.shape[1]
    model = parser.parse_model(f"""{_HEAD.format(opset=21)}
        templates (uint8[{size}, {size}, 3] photo)
            => (int64 outcome, double score {", double ratio" if ratio else ""}) {{
            pixels = Cast <to = 11> (photo)
            column = Flatten <axis = 3> (pixels)
            weights = Cast <to = 11> (images)
            products = MatMul(weights, column)
            sums = Add(products, offsets)
            first, second = Split <num_outputs = 2> (sums)
            normal = Squeeze(first)
            rosacea = Squeeze(second)
            {_RELATIVE if ratio else "score = Sub(rosacea, normal)"}
            {_OUTCOME}
        }}""")
    stored = {"images": images.reshape(2, -1).astype(np.float32), "offsets": offsets.reshape(2, 1)}
    model.graph.initializer.extend(numpy_helper.from_array(v, k) for k, v in stored.items())
    return model


def with_outcome(network: onnx.ModelProto) -> onnx.ModelProto:
    """Add the outcome to a graph whose one output is its score."""
    head = _HEAD.format(opset=network.opset_import[0].version)
    tail = parser.parse_model(f"{head} tail (double score) => (int64 outcome) {{ {_OUTCOME} }}")
    network.graph.node.extend(tail.graph.node)
    network.graph.output.extend(tail.graph.output)
    return network
