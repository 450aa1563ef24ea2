"""Shrinks a traced graph, so that the file is small and opens quickly."""

import onnx
import onnx_ir
from onnx_ir.passes import Sequential, common
from onnxscript import optimizer

FOLDED = 4096
"""Larger constants are left for onnxruntime to work out, which keeps them at half precision."""


def compact(traced: onnx.ModelProto) -> onnx.ModelProto:
    _assume_nothing_is_empty(traced.graph)
    model = onnx_ir.from_proto(traced)
    optimizer.optimize(model, 3, input_size_limit=FOLDED, output_size_limit=FOLDED)
    # Each network is traced several times, and is stored once.
    Sequential(
        common.LiftConstantsToInitializersPass(lift_all_constants=True, size_limit=0),
        common.LiftSubgraphInitializersToMainGraphPass(),
        common.DeduplicateHashedInitializersPass(),
        common.CommonSubexpressionEliminationPass(),
        common.RemoveUnusedNodesPass(),
        common.ClearMetadataAndDocStringPass(),
    )(model)
    return onnx_ir.to_proto(model)


def _assume_nothing_is_empty(graph: onnx.GraphProto) -> None:
    """ndonnx asks an array's Size only to guard a product or reduction against an empty one."""
    for node in graph.node:
        if node.op_type == "Size":
            node.CopyFrom(
                onnx.helper.make_node("Constant", [], node.output, node.name, value_int=1)
            )
        for attribute in node.attribute:
            _assume_nothing_is_empty(attribute.g)
