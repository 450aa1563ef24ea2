"""`python -m tools.build.networks` converts MediaPipe's two face networks from TFLite to ONNX."""

import hashlib
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import tflite
from onnx import TensorProto, helper, numpy_helper

from rosacea.core.paths import MODELS

WHEEL = "mediapipe==0.10.21"
SMALL_KERNEL, LARGE_KERNEL = 200, 10_000
NETWORKS = {
    "detector.onnx": (
        "mediapipe/modules/face_detection/face_detection_short_range.tflite",
        "bbff11cebd1eb27a1e004cae0b0e63ec8c551cbf34a4451148b4908b8db3eca8",
    ),
    "landmarks.onnx": (
        "mediapipe/modules/face_landmark/face_landmark.tflite",
        "1055cb9d4a9ca8b8c688902a3a5194311138ba256bcc94e336d8373a5f30c814",
    ),
}


def build(folder: Path) -> None:
    """Download the makers' wheel, and write its networks and its licence into the folder."""
    folder.mkdir(exist_ok=True)
    write_products(folder)
    with tempfile.TemporaryDirectory() as scratch:
        download = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", WHEEL]
        platform = ["--python-version=3.11", "--platform=manylinux_2_28_x86_64"]
        subprocess.run([*download, *platform, "--dest", scratch], check=True)
        with zipfile.ZipFile(next(Path(scratch).glob("*.whl"))) as wheel:
            (folder / "LICENSE").write_bytes(wheel.read("mediapipe-0.10.21.dist-info/LICENSE"))
            for name, (member, sha256) in NETWORKS.items():
                source = wheel.read(member)
                if hashlib.sha256(source).hexdigest() != sha256:
                    raise ValueError(f"{member} is not the pinned file")
                onnx.save(shrunk(_Converter(source).model()), folder / name)


def shrunk(model: onnx.ModelProto) -> onnx.ModelProto:
    """Keep a large kernel as bytes with a scale for each output, and any other at half precision.

    onnxruntime widens them when it opens the file.
    """
    graph, widening = model.graph, []
    for tensor in [*graph.initializer]:
        name, kernel = tensor.name, numpy_helper.to_array(tensor)
        if kernel.ndim != 4 or kernel.size < SMALL_KERNEL:
            continue
        small, wide = kernel.astype(np.float16), name
        if kernel.size >= LARGE_KERNEL:
            scales = abs(kernel).max(axis=(1, 2, 3), keepdims=True) / 127 + np.float32(1e-12)
            small, wide = (kernel / scales).round().astype(np.int8), f"{name}_steps"
            graph.initializer.append(numpy_helper.from_array(scales, f"{name}_scales"))
        tensor.CopyFrom(numpy_helper.from_array(small, f"{name}_small"))
        widening.append(helper.make_node("Cast", [tensor.name], [wide], to=TensorProto.FLOAT))
        if wide != name:
            widening.append(helper.make_node("Mul", [wide, f"{name}_scales"], [name]))
    nodes = [*widening, *graph.node]
    del graph.node[:]
    graph.node.extend(nodes)
    return model


def write_products(folder: Path) -> None:
    """The pixel methods' kernel. As a file, it spares them the time that importing onnx takes."""
    for kind in ("int8", "uint8"):
        graph = f"""<ir_version: 10, opset_import: ["" : 21]>
            products (uint8[n, d] a, {kind}[m, d] b) => (int32[n, m] c) {{
                columns = Transpose(b)
                c = MatMulInteger(a, columns)
            }}"""
        onnx.save(onnx.parser.parse_model(graph), folder / f"products-{kind}.onnx")


class _Converter:
    """Rewrites one network channels-first with a free batch size."""

    def __init__(self, source: bytes) -> None:
        self.source = tflite.Model.GetRootAsModel(source)
        self.graph = self.source.Subgraphs(0)
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []
        self.weights: dict[int, np.ndarray] = {}

    def model(self) -> onnx.ModelProto:
        for index in range(self.graph.OperatorsLength()):
            self.convert(self.graph.Operators(index))
        inputs, outputs = (
            [self.port(index) for index in indices]
            for indices in (self.graph.InputsAsNumpy(), self.graph.OutputsAsNumpy())
        )
        graph = helper.make_graph(self.nodes, "network", inputs, outputs, self.constants)
        return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 21)], ir_version=10)

    def convert(self, operator: Any) -> None:
        kind = tflite.opcode2name(self.source.OperatorCodes(operator.OpcodeIndex()).BuiltinCode())
        inputs, output = operator.InputsAsNumpy(), operator.Outputs(0)
        x, y = f"t{inputs[0]}", f"t{output}"
        match kind:
            case "DEQUANTIZE":
                self.weights[output] = self.stored(inputs[0], np.float16)
            case "CONV_2D" | "DEPTHWISE_CONV_2D":
                dense = kind == "CONV_2D"
                options = _options(
                    operator, tflite.Conv2DOptions if dense else tflite.DepthwiseConv2DOptions
                )
                kernel = self.weights[inputs[1]].transpose((0, 3, 1, 2) if dense else (3, 0, 1, 2))
                size, stride = kernel.shape[2], options.StrideH()
                covered = (self.shape(output)[1] - 1) * stride + size
                padding = max(covered - self.shape(inputs[0])[1], 0)
                self.add(
                    "Conv",
                    [x, self.weight(kernel), self.weight(self.weights[inputs[2]])],
                    y,
                    strides=[stride] * 2,
                    pads=[padding // 2] * 2 + [padding - padding // 2] * 2,
                    group=1 if dense else len(kernel),
                )
            case "MAX_POOL_2D":
                options = _options(operator, tflite.Pool2DOptions)
                size, stride = options.FilterHeight(), options.StrideH()
                self.add("MaxPool", [x], y, kernel_shape=[size] * 2, strides=[stride] * 2)
            case "PRELU":
                # a x + (1 - a) relu(x). As convolutions, it keeps onnxruntime in its blocked
                # memory layout, which makes the network three times faster than PRelu does.
                slopes = self.weights[inputs[1]].reshape(-1, 1, 1, 1).astype(np.float32)
                self.add("Relu", [x], f"{y}_relu")
                for source, factor in ((x, slopes), (f"{y}_relu", 1 - slopes)):
                    scaled = f"{source}_scaled"
                    self.add("Conv", [source, self.constant(factor)], scaled, group=len(slopes))
                self.add("Add", [f"{x}_scaled", f"{y}_relu_scaled"], y)
            case "RELU":
                self.add("Relu", [x], y)
            case "ADD":
                self.add("Add", [x, f"t{inputs[1]}"], y)
            case "PAD":
                pads = self.stored(inputs[1], np.int32)[[0, 3, 1, 2]].T.ravel()
                self.add("Pad", [x, self.constant(pads.astype(np.int64))], y)
            case "RESHAPE":
                shape = self.constant(np.array([0, *self.shape(output)[1:]], np.int64))
                self.add("Transpose", [x], f"{y}_last", perm=[0, 2, 3, 1])
                self.add("Reshape", [f"{y}_last", shape], y)
            case "CONCATENATION":
                self.add("Concat", [f"t{index}" for index in inputs], y, axis=1)
            case _:
                raise ValueError(f"no conversion for {kind}")

    def add(self, kind: str, inputs: list[str], output: str, **attributes: Any) -> None:
        self.nodes.append(helper.make_node(kind, inputs, [output], **attributes))

    def constant(self, value: np.ndarray) -> str:
        name = f"c{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(value, name))
        return name

    def weight(self, value: np.ndarray) -> str:
        return self.constant(value.astype(np.float32))

    def shape(self, index: int) -> list[int]:
        return self.graph.Tensors(index).ShapeAsNumpy().tolist()

    def stored(self, index: int, dtype: type) -> np.ndarray:
        buffer = self.source.Buffers(self.graph.Tensors(index).Buffer())
        return buffer.DataAsNumpy().view(dtype).reshape(self.shape(index))

    def port(self, index: int) -> onnx.ValueInfoProto:
        shape = self.shape(index)[1:]
        if len(shape) == 3:
            shape = [shape[2], *shape[:2]]
        return helper.make_tensor_value_info(f"t{index}", TensorProto.FLOAT, [None, *shape])


def _options(operator: Any, kind: type) -> Any:
    options, table = kind(), operator.BuiltinOptions()
    options.Init(table.Bytes, table.Pos)
    return options


if __name__ == "__main__":
    build(MODELS / "networks")
