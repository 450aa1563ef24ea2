"""Writes the early layers of MobileNetV3 (Howard et al. 2019), with timm's weights, as ONNX."""

import hashlib
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import spox
import spox.opset.ai.onnx.v21 as op
from huggingface_hub import hf_hub_download
from safetensors.numpy import load

WEIGHTS = "timm/mobilenetv3_large_100.ra_in1k"
SHA256 = "f425af34cc1cead2b5d6211f789a1f30b94835dc32f9c0fcc5a916e4fd2dde85"
GROUPS = ((1, 1), (2, 2), (3, 2), (4, 2), (2, 1))
"""For each group that is kept, its count of blocks and the stride of the first."""
FIRST_HARD_SWISH = 3
"""The groups before this one use ReLU."""
LARGE_KERNEL = 10_000
MEAN, SPREAD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
"""ImageNet's colours, from 0 to 1."""


def build(file: Path) -> None:
    """It takes (1, 3, height, width) from 0 to 255, and gives 112 maps a sixteenth as wide."""
    content = Path(hf_hub_download(WEIGHTS, "model.safetensors")).read_bytes()
    if hashlib.sha256(content).hexdigest() != SHA256:
        raise ValueError(f"{WEIGHTS} is not the pinned file")
    layers = _Layers(load(content))

    picture = spox.argument(spox.Tensor(np.float32, (1, 3, None, None)))
    mean, spread = (
        op.const(255 * np.array(each, np.float32)[:, None, None]) for each in (MEAN, SPREAD)
    )
    x = op.hard_swish(
        layers.convolution(op.div(op.sub(picture, mean), spread), "conv_stem", "bn1", 2)
    )
    for group, (blocks, stride) in enumerate(GROUPS):
        activation = op.relu if group < FIRST_HARD_SWISH else op.hard_swish
        for block in range(blocks):
            x = layers.block(x, f"blocks.{group}.{block}", stride if block == 0 else 1, activation)
    onnx.save(spox.build({"picture": picture}, {"maps": x}), file)


class _Layers:
    def __init__(self, weights: dict[str, np.ndarray]) -> None:
        self.weights = weights

    def block(self, x: spox.Var, name: str, stride: int, activation: Any) -> spox.Var:
        """Widen, filter each channel, weigh the channels where the block does, and narrow."""
        if f"{name}.conv_pwl.weight" not in self.weights:  # The first block does not widen.
            y = activation(self.convolution(x, f"{name}.conv_dw", f"{name}.bn1"))
            return op.add(x, self.convolution(y, f"{name}.conv_pw", f"{name}.bn2"))
        y = activation(self.convolution(x, f"{name}.conv_pw", f"{name}.bn1"))
        y = activation(self.convolution(y, f"{name}.conv_dw", f"{name}.bn2", stride))
        if f"{name}.se.conv_reduce.weight" in self.weights:
            gate = op.relu(self.convolution(op.global_average_pool(y), f"{name}.se.conv_reduce"))
            gate = self.convolution(gate, f"{name}.se.conv_expand")
            y = op.mul(y, op.hard_sigmoid(gate, alpha=1 / 6))
        y = self.convolution(y, f"{name}.conv_pwl", f"{name}.bn3")
        same_shape = stride == 1 and x.unwrap_tensor().shape[1] == y.unwrap_tensor().shape[1]  # type: ignore[index]
        return op.add(x, y) if same_shape else y

    def convolution(self, x: spox.Var, name: str, norm: str = "", stride: int = 1) -> spox.Var:
        """With its batch normalisation folded in."""
        kernel, bias = self.weights[f"{name}.weight"], self.weights.get(f"{name}.bias")
        if norm:
            scale, shift, mean, variance = (
                self.weights[f"{norm}.{part}"]
                for part in ("weight", "bias", "running_mean", "running_var")
            )
            scale = scale / np.sqrt(variance + 1e-5)
            kernel, bias = kernel * scale[:, None, None, None], shift - mean * scale
        return op.conv(
            x,
            _stored(kernel),
            op.const(np.asarray(bias, np.float32)),
            group=len(kernel) if name.endswith("_dw") else 1,
            pads=[kernel.shape[2] // 2] * 4,
            strides=[stride] * 2,
        )


def _stored(kernel: np.ndarray) -> spox.Var:
    """A large kernel is kept as bytes, with a scale for each output."""
    if kernel.size < LARGE_KERNEL:
        return op.cast(op.const(kernel.astype(np.float16)), to=np.float32)
    scales = abs(kernel).max(axis=(1, 2, 3), keepdims=True) / 127 + np.float32(1e-12)
    steps = op.const((kernel / scales).round().astype(np.int8))
    return op.mul(op.cast(steps, to=np.float32), op.const(scales))
