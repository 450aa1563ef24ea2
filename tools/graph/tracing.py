"""Traces the whole path, from a photo's pixels to its outcome, into one ONNX graph."""

import ndonnx as xp
import numpy as np
import onnx

from rosacea.anatomy import layout, template
from rosacea.classifier import decision
from rosacea.classifier.decision import Fitted
from rosacea.classifier.explanation import region_map
from rosacea.core.results import CLASSES, NORMAL, ROSACEA, Outcome, Reason
from tools.graph import features, learned, obstacles, ops, quality, sampling, skin
from tools.graph.closer import closer_look
from tools.graph.compact import compact
from tools.graph.locate import locate
from tools.graph.ops import Array
from tools.graph.warp import warp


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
