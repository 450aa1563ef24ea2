"""Traces the whole path, from a photo's pixels to its outcome, into one ONNX graph."""

import ndonnx as xp
import numpy as np
import onnx

from rosacea.anatomy import layout, template
from rosacea.classifier import decision
from rosacea.classifier.decision import Fitted
from rosacea.classifier.explanation import region_map
from rosacea.core.results import CLASSES, NORMAL, ROSACEA, Outcome, Reason
from rosacea.graph import features, ops, quality, sampling, skin
from rosacea.graph.compact import compact
from rosacea.graph.locate import locate
from rosacea.graph.ops import Array
from rosacea.graph.warp import warp


def outputs(photo: Array, fitted: Fitted) -> dict[str, Array]:
    """photo → face → features → similarities → outcome."""
    photo, factor = sampling.reduced(photo)
    located = locate(photo, template.mirror())
    face, facing = warp(located.crop, located.landmarks)
    seen = skin.read(face, facing)
    fault = quality.reason(quality.measures(located, sampling.extent(photo), seen))
    measured, even = features.measure(seen), features.even_redness(face, seen)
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
        "landmarks": located.landmarks[:, :2] * factor,
        "explanation": xp.where(usable, explanation, ops.const(np.nan)),
        "face": _image(face),
        "region_map": _image(region_map(face, explanation)),
        "features": measured,
        "even_redness": even,
        "further_similarity": similarity[len(CLASSES) :],
    }


def trace() -> onnx.ModelProto:
    """Return the graph, with zeros for its fitted values."""
    count = len(layout.features())
    shapes = Fitted(origin=(count,), means=("classes", count), whitening=(count, count), band=(2,))
    fitted = Fitted(*(xp.argument(shape=shape, dtype=xp.float32) for shape in shapes))
    photo = xp.argument(shape=("height", "width", 3), dtype=xp.uint8)
    model = compact(xp.build({"photo": photo, **fitted._asdict()}, outputs(photo, fitted)))
    del model.graph.input[1:], model.metadata_props[:]
    for name, shape in shapes._asdict().items():
        zeros = onnx.numpy_helper.from_array(
            np.zeros([len(CLASSES) if size == "classes" else size for size in shape], np.float32),
            name,
        )
        model.graph.initializer.append(zeros)
    return model


def _image(planes: Array) -> Array:
    return xp.permute_dims(xp.astype(planes + 0.5, xp.uint8), (1, 2, 0))
