"""The model file: a complete ONNX graph, with its card, version and checksum as metadata."""

import hashlib
from collections.abc import Iterator

import numpy as np
import onnx
from google.protobuf.message import DecodeError
from onnx import helper, numpy_helper

from rosacea.classifier.decision import Fitted
from rosacea.core.errors import RosaceaError
from rosacea.core.version import __version__
from rosacea.modelfile.card import Card

FORMAT_VERSION = 4


def seal(model: onnx.ModelProto, card: Card, text: str | None = None) -> bytes:
    """The file for a graph, which obeys the card's threshold. `text` is a fuller model card."""
    if card.threshold is not None and card.method == "screening":
        place = next(each for each in model.graph.initializer if each.name == "band")
        place.CopyFrom(numpy_helper.from_array(np.array(card.band, np.float32), "band"))
    elif card.threshold is not None:
        constant = next(node for node in model.graph.node if node.output == ["zero"])
        constant.attribute[0].t.CopyFrom(numpy_helper.from_array(np.array(card.threshold, float)))
    model.producer_name, model.producer_version = "rosacea", __version__
    details = card.to_json()
    metadata = {
        "format_version": str(FORMAT_VERSION),
        "version": __version__,
        "model_card": text or card.to_markdown(),
        "details": details,
        "sha256": _checksum(model, details),
    }
    helper.set_model_props(model, metadata)
    return model.SerializeToString()


def metadata(content: bytes) -> dict[str, str]:
    return {each.key: each.value for each in onnx.load_model_from_string(content).metadata_props}


def verify(content: bytes, name: str) -> None:
    """Refuse anything but a whole model file of a known format, before any of it runs."""
    try:
        model = onnx.load_model_from_string(content)
    except DecodeError as error:
        raise RosaceaError(f"{name} is damaged, or is not a model file.") from error
    metadata = {entry.key: entry.value for entry in model.metadata_props}
    version = str(metadata.get("format_version", ""))
    if model.producer_name != "rosacea" or not version.isdecimal():
        raise RosaceaError(f"{name} is not a Rosacea model file, or is cut short.")
    if float(version) > FORMAT_VERSION:
        raise RosaceaError(
            f"{name} has format {version[:9]}, which is newer than this release reads "
            f"({FORMAT_VERSION}). Upgrade Rosacea to open it."
        )
    if metadata.get("sha256") != _checksum(model, str(metadata.get("details"))):
        raise RosaceaError(f"{name} is damaged: its contents do not match its checksum.")
    if model.functions or not all(_self_contained(model.graph)):
        raise RosaceaError(
            f"{name} uses custom operators or other files, as no Rosacea model does."
        )


def with_fitted(model: onnx.ModelProto, fitted: Fitted) -> onnx.ModelProto:
    """Put newly fitted values into a screening graph."""
    for tensor in model.graph.initializer:
        if tensor.name in Fitted._fields:
            value = np.asarray(
                getattr(fitted, tensor.name), helper.tensor_dtype_to_np_dtype(tensor.data_type)
            )
            tensor.CopyFrom(numpy_helper.from_array(value, tensor.name))
    return model


def refitted(content: bytes, fitted: Fitted, card: Card, text: str | None = None) -> bytes:
    """A screening model's file with other fitted values."""
    return seal(with_fitted(onnx.load_model_from_string(content), fitted), card, text)


def with_card(content: bytes, card: Card, text: str | None = None) -> bytes:
    return seal(onnx.load_model_from_string(content), card, text)


def fitted_of(content: bytes) -> Fitted:
    """The fitted values in a screening model's file of format 2 or later."""
    stored = {each.name: each for each in onnx.load_model_from_string(content).graph.initializer}
    return Fitted(
        *(numpy_helper.to_array(stored[name]).astype(np.float32) for name in Fitted._fields)
    )


def same_graph(first: bytes, second: bytes) -> bool:
    """Whether two files differ only in their fitted values and their cards."""

    def unfitted(content: bytes) -> bytes:
        model = onnx.load_model_from_string(content)
        return with_fitted(model, Fitted(0, 0, 0, 0, 0)).graph.SerializeToString()

    return unfitted(first) == unfitted(second)


def _checksum(model: onnx.ModelProto, details: str) -> str:
    return hashlib.sha256(model.graph.SerializeToString() + details.encode()).hexdigest()


def _self_contained(graph: onnx.GraphProto) -> Iterator[bool]:
    yield not graph.sparse_initializer
    yield not any(tensor.external_data for tensor in graph.initializer)
    for node in graph.node:
        yield node.domain in ("", "ai.onnx")
        for attribute in node.attribute:
            yield not (attribute.t.external_data or attribute.HasField("sparse_tensor"))
            if attribute.HasField("g"):
                yield from _self_contained(attribute.g)
