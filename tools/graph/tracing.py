"""Traces the whole path, from a photo's pixels to its outcome, into one ONNX graph."""

import ndonnx as xp
import numpy as np
import onnx
import onnx_ir
from onnx_ir.passes import Sequential, common
from onnxscript import optimizer

from rosacea.anatomy import layout
from rosacea.classifier import decision, explanation
from rosacea.classifier.decision import Fitted
from rosacea.core.results import CLASSES, NORMAL, ROSACEA, Outcome, Reason
from tools.graph import obstacles, ops, picture, quality, sampling, skin
from tools.graph.even_redness import even_redness
from tools.graph.locate import locate
from tools.graph.ops import Array
from tools.graph.quality import closer_look
from tools.graph.sampling import warp


def outputs(photo: Array, network: onnx.ModelProto, fitted: Fitted) -> dict[str, Array]:
    """photo → face → the skin network's maps → features → similarities → outcome."""
    located = locate(photo)
    face, facing = warp(located.crop, located.landmarks)
    seen = skin.read(face, facing)
    found = quality.measures(located, sampling.extent(photo), seen) | obstacles.measures(face, seen)
    found["even_redness"] = even_redness(face, seen)
    fault, doubt = quality.reason(found), quality.doubt(found)

    shown = picture.of(face, 255 * skin.mean(seen.srgb, seen.weight))
    maps = xp.reshape(ops.inlined(network, shown[None, ...])[0], (layout.CHANNELS, -1))
    features, shares = explanation.features(maps), explanation.place_shares(maps, fitted)
    regions = layout.region_shares(layout.features())
    decided = decision.decide(features[None, :], doubt[None], fitted, regions)

    usable = fault == int(Reason.NONE)
    similarity = xp.where(usable, decided.similarity[0, :], ops.const(np.nan))
    return {
        "similarity": xp.take(similarity, xp.asarray([NORMAL, ROSACEA])),
        "outcome": xp.where(usable, decided.outcome[0], int(Outcome.UNUSABLE)),
        "reason": xp.where(usable, decided.reason[0], fault),
        "landmarks": located.landmarks[:, :2],
        "explanation": xp.where(usable, decided.explanation[0, :], ops.const(np.nan)),
        "face": _image(face),
        "region_map": _image(explanation.region_map(face, shares)),
        "features": features,
        "even_redness": found["even_redness"],
        "closer_look": closer_look(located.landmarks[:, :2], sampling.extent(photo), fault),
        "further_similarity": similarity[len(CLASSES) :],
        "place_shares": xp.where(usable, shares, ops.const(np.nan)),
        "skin_maps": maps,
        "doubt": doubt,
    }


def trace(network: onnx.ModelProto) -> onnx.ModelProto:
    """Return the graph around this skin network, with zeros for its fitted values."""
    count = len(layout.features())
    zeros = Fitted(
        origin=np.zeros(count, np.float32),
        means=np.zeros((len(CLASSES), count), np.float32),
        whitening=np.zeros((count, count), np.float16),
        band=np.zeros(2, np.float32),
        familiar=np.zeros(1, np.float32),
    )._asdict()
    shapes = {name: value.shape for name, value in zeros.items()} | {"means": ("classes", count)}
    fitted = {
        name: xp.argument(shape=shapes[name], dtype=xp.from_numpy_dtype(value.dtype))
        for name, value in zeros.items()
    }
    photo = xp.argument(shape=("height", "width", 3), dtype=xp.uint8)
    widened = Fitted(**{name: ops.real(value) for name, value in fitted.items()})
    model = compact(xp.build({"photo": photo, **fitted}, outputs(photo, network, widened)))
    del model.graph.input[1:], model.metadata_props[:]
    model.graph.initializer.extend(onnx.numpy_helper.from_array(v, k) for k, v in zeros.items())
    return model


def _image(planes: Array) -> Array:
    return xp.permute_dims(xp.astype(planes + 0.5, xp.uint8), (1, 2, 0))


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
    _give_branches_their_kernels(model.graph)
    # The traced names would take a twentieth of the file.
    ports = {*model.graph.inputs, *model.graph.outputs}
    for number, node in enumerate(onnx_ir.traversal.RecursiveGraphIterator(model.graph)):
        node.name = None
        for index, value in enumerate(node.outputs):
            value.name = value.name if value in ports else f"{number}.{index}"
    compacted = onnx_ir.to_proto(model)
    del compacted.graph.value_info[:]
    # An output that is merged with a value inside the graph loses its type.
    for output, before in zip(compacted.graph.output, traced.graph.output, strict=True):
        output.type.CopyFrom(before.type)
    return compacted


def _give_branches_their_kernels(graph: onnx_ir.Graph) -> None:
    """onnxruntime uses its quick convolution only on constants of the branch that it is in.

    It makes the sum of one constant into such a copy when it opens the file.
    """
    for node in [*onnx_ir.traversal.RecursiveGraphIterator(graph)]:
        if node.op_type == "Conv" and node.graph is not graph:
            for index, value in enumerate(node.inputs):
                if value and value.is_initializer():
                    node.prepend(copy := onnx_ir.node("Sum", [value]))
                    node.replace_input_with(index, copy.outputs[0])


def _assume_nothing_is_empty(graph: onnx.GraphProto) -> None:
    """ndonnx asks an array's Size only to guard a product or reduction against an empty one."""
    for node in graph.node:
        if node.op_type == "Size":
            node.CopyFrom(
                onnx.helper.make_node("Constant", [], node.output, node.name, value_int=1)
            )
        for attribute in node.attribute:
            _assume_nothing_is_empty(attribute.g)
