"""Traces the whole path, from a photo's pixels to its outcome, into one ONNX graph."""

import ndonnx as xp
import numpy as np
import onnx
import onnx_ir
from onnx_ir.passes import Sequential, common
from onnxscript import optimizer

from rosacea.anatomy import layout, template
from rosacea.classifier import decision
from rosacea.classifier.decision import Fitted
from rosacea.classifier.explanation import region_map
from rosacea.core.results import CLASSES, NORMAL, ROSACEA, Outcome, Reason
from tools.graph import features, learned, obstacles, ops, quality, sampling, skin
from tools.graph.locate import locate
from tools.graph.ops import Array
from tools.graph.quality import closer_look
from tools.graph.sampling import warp


def outputs(photo: Array, fitted: Fitted) -> dict[str, Array]:
    """photo → face → features → similarities → outcome."""
    located = locate(photo, template.mirror())
    face, facing = warp(located.crop, located.landmarks)
    seen = skin.read(face, facing)
    fault = quality.reason(
        quality.measures(located, sampling.extent(photo), seen) | obstacles.measures(face, seen)
    )
    measured = xp.concat([features.measure(seen), learned.measure(face, seen)])
    even = features.even_redness(face, seen)
    decided = decision.decide(
        measured[None, :], even[None], fitted, layout.region_shares(layout.features())
    )

    usable = fault == int(Reason.NONE)
    similarity = xp.where(usable, decided.similarity[0, :], ops.const(np.nan))
    explanation = decided.explanation[0, :]
    return {
        "similarity": xp.take(similarity, xp.asarray([NORMAL, ROSACEA])),
        "outcome": xp.where(usable, decided.outcome[0], int(Outcome.UNUSABLE)),
        "reason": xp.where(usable, decided.reason[0], fault),
        "landmarks": located.landmarks[:, :2],
        "explanation": xp.where(usable, explanation, ops.const(np.nan)),
        "face": _image(face),
        "region_map": _image(region_map(face, explanation)),
        "features": measured,
        "even_redness": even,
        "closer_look": closer_look(located.landmarks[:, :2], sampling.extent(photo), fault),
        "further_similarity": similarity[len(CLASSES) :],
    }


def trace() -> onnx.ModelProto:
    """Return the graph, with zeros for its fitted values."""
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
    model = compact(xp.build({"photo": photo, **fitted}, outputs(photo, widened)))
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
