"""A model as one file for other people: its ONNX graph, or a page with the runtime in it."""

import base64
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from onnx import load_model_from_string, numpy_helper
from onnx.helper import make_tensor_value_info

from rosacea.core.errors import RosaceaError
from rosacea.modelfile.model import RECOGNISABLE, Model
from rosacea.selfcheck import page, web_runtime
from rosacea.selfcheck.branding import Branding

PIECE = 3 * 2**15
"""The bytes in one piece. The page counts pieces to show how much of it has arrived."""


def parts(model: Model, runtime: Path | None = None) -> dict[str, bytes]:
    """All that a page needs to judge on the device. `runtime` is as for `web_runtime.parts`."""
    page.require_screening(model)
    own = zip(("model", "weights"), map(web_runtime.packed, _apart(model.to_onnx())), strict=True)
    return page.pictures() | web_runtime.parts(runtime) | dict(own)


def _apart(content: bytes) -> tuple[bytes, bytes]:
    """The graph with its large tensors as inputs, and those tensors after a line that lists them.

    The runtime takes over a second to set the graph up, and can then do so while they arrive.
    """
    model, listed, values = load_model_from_string(content), [], []
    for tensor in [each for each in model.graph.initializer if each.ByteSize() > 1024]:
        array = numpy_helper.to_array(tensor)
        listed.append([tensor.name, array.dtype.name, array.shape, array.nbytes])
        values.append(array.tobytes())
        model.graph.input.append(make_tensor_value_info(tensor.name, tensor.data_type, array.shape))
        model.graph.initializer.remove(tensor)
    del model.metadata_props[:]  # They would tell whether a given photo was trained on.
    return model.SerializeToString(), b"".join([json.dumps(listed).encode(), b"\n", *values])


def in_pieces(whole: Mapping[str, bytes]) -> tuple[dict[str, Any], list[tuple[str, str]]]:
    """The `parts` and `pieces` of a page that carries these."""
    described, pieces = {}, []
    for name, content in whole.items():
        starts = range(0, len(content), PIECE)
        described[name] = {"size": len(content), "pieces": len(starts)}
        pieces += [(name, base64.b64encode(content[at : at + PIECE]).decode()) for at in starts]
    return described, pieces


def single_file(model: Model, host: Branding | None = None, runtime: Path | None = None) -> bytes:
    return page.render(model, host or Branding(), "device", *in_pieces(parts(model, runtime)))


def onnx(model: Model) -> bytes:
    if model.card.shows_people:
        raise RosaceaError(f"This model is not exported. {RECOGNISABLE}")
    return model.to_onnx()


def as_file(
    suffix: str, model: Model, host: Branding | None = None, runtime: Path | None = None
) -> bytes:
    """The export whose name ends in .onnx or .html."""
    return onnx(model) if suffix == ".onnx" else single_file(model, host, runtime)
