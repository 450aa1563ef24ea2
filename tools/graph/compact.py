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
    # The optimiser's time grows with the square of the graph, most of which folds away.
    optimizer.fold_constants(
        model, onnx_shape_inference=True, input_size_limit=FOLDED, output_size_limit=FOLDED
    )
    optimizer.remove_unused_nodes(model)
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
    # The traced names would take a twentieth of the file.
    ports = {*model.graph.inputs, *model.graph.outputs}
    for number, node in enumerate(onnx_ir.traversal.RecursiveGraphIterator(model.graph)):
        node.name = None
        for index, value in enumerate(node.outputs):
            value.name = value.name if value in ports else f"{number}.{index}"
    compacted = onnx_ir.to_proto(model)
    # An output that is merged with a value inside the graph loses its type.
    for output, before in zip(compacted.graph.output, traced.graph.output, strict=True):
        output.type.CopyFrom(before.type)
    return compacted


def _assume_nothing_is_empty(graph: onnx.GraphProto) -> None:
    """ndonnx asks an array's Size only to guard a product or reduction against an empty one."""
    for node in graph.node:
        if node.op_type == "Size":
            node.CopyFrom(
                onnx.helper.make_node("Constant", [], node.output, node.name, value_int=1)
            )
        for attribute in node.attribute:
            _assume_nothing_is_empty(attribute.g)
