"""The ONNX operators that the array API has no word for."""

from collections.abc import Callable, Sequence
from typing import Any

import ndonnx as xp
import numpy as np
import onnx
import spox
import spox.opset.ai.onnx.v21 as op

from rosacea.core.paths import MODELS

Array = Any
"""An ndonnx array. Its operators mix with Python numbers more freely than its types admit."""


def const(value: Any) -> Array:
    return xp.asarray(np.asarray(value, np.float32))


def stored(value: np.ndarray) -> Array:
    """A large constant, kept in the file at half precision and widened when the file is opened."""
    return _hidden(value.astype(np.float16), np.float32)


def indices(value: np.ndarray) -> Array:
    """Many small indices, kept in the file as 16 bits each."""
    return _hidden(value.astype(np.int16), np.int64)


def _hidden(value: np.ndarray, dtype: type) -> Array:
    # Left to itself, ndonnx would do the cast while tracing and store the wide result.
    return xp.asarray(op.cast(op.const(value), to=dtype))


def real(x: Array) -> Array:
    return xp.astype(x, xp.float32)


def whole(x: Array) -> Array:
    return xp.astype(x, xp.int64)


def ramp(x: Array, zero: float, one: float) -> Array:
    """0 at `zero`, 1 at `one`, linear between and flat beyond. Either may be the larger."""
    return clip((x - zero) / (one - zero), 0, 1)


def clip(x: Array, low: float, high: float) -> Array:
    return xp.asarray(
        op.clip(x.unwrap_spox(), op.const(np.float32(low)), op.const(np.float32(high)))
    )


def histogram(levels: Array, weights: Array) -> Array:
    """The sum of the weights at each of 256 levels."""
    places, added = (xp.reshape(x, (-1,)).unwrap_spox() for x in (whole(levels), weights))
    zeros = op.const(np.zeros(256, np.float32))
    return xp.asarray(op.scatter_elements(zeros, places, added, reduction="add"))


def length(vectors: Array) -> Array:
    return xp.sqrt(xp.sum(vectors * vectors, axis=-1))


def pick(rows: Array, index: Array) -> Array:
    """From (n, m, k), the one of m that each of the indices (n, 1) names, as (n, k)."""
    return xp.asarray(op.gather_nd(rows.unwrap_spox(), index.unwrap_spox(), batch_dims=1))


def network(name: str, pictures: Array) -> list[Array]:
    return inlined(onnx.load(MODELS / "networks" / name), pictures)


def inlined(model: onnx.ModelProto, pictures: Array) -> list[Array]:
    outputs = spox.inline(model)(pictures.unwrap_spox())
    return [xp.asarray(output) for output in outputs.values()]


def branch(
    condition: Array, then: Callable[[], Sequence[Array]], otherwise: Callable[[], Sequence[Array]]
) -> list[Array]:
    """Compute only the chosen side."""
    results = op.if_(
        condition.unwrap_spox(),
        then_branch=lambda: [op.identity(x.unwrap_spox()) for x in then()],
        else_branch=lambda: [op.identity(x.unwrap_spox()) for x in otherwise()],
    )
    return [xp.asarray(result) for result in results]


def repeat(
    times: int, step: Callable[..., Sequence[Array]], done: Callable[..., Array], *start: Array
) -> list[Array]:
    """Feed a step its own results until they are `done`. The step is in the graph only once."""

    def body(count: spox.Var, going: spox.Var, *state: spox.Var) -> list[spox.Var]:
        results = step(*map(xp.asarray, state))
        return [x.unwrap_spox() for x in (~done(*results)[None], *results)]

    first = [x.unwrap_spox() for x in start]
    last = op.loop(op.const([times]), op.const([True]), first, body=body)
    return [xp.asarray(op.reshape(x, op.const(s.shape))) for x, s in zip(last, start, strict=True)]


def scan(rows: Array, step: Callable[[Array], Array]) -> Array:
    """Stack a step's results for each row. The count of rows is only known when the graph runs."""

    def body(row: spox.Var) -> list[spox.Var]:
        return [step(xp.asarray(row)).unwrap_spox()]

    return xp.asarray(op.scan([rows.unwrap_spox()], body=body, num_scan_inputs=1)[0])


def window(photo: Array, start: Array, stop: Array) -> Array:
    """`photo[y0:y1, x0:x1]` for (x, y) pairs that are only known when the graph runs."""
    bounds = (whole(start).unwrap_spox(), whole(stop).unwrap_spox())
    return xp.asarray(op.slice(photo.unwrap_spox(), *bounds, op.const([1, 0])))


def columns(photo: Array, start: Array, count: Array) -> Array:
    """`photo[:, start:start + count]`, likewise."""
    first, last = (whole(x[None]).unwrap_spox() for x in (start, start + count))
    return xp.asarray(op.slice(photo.unwrap_spox(), first, last, op.const([1])))


def times_transposed(a: Array, b: Array) -> Array:
    """`a @ b.T`, without a transposed copy of b."""
    return xp.asarray(op.gemm(a.unwrap_spox(), b.unwrap_spox(), transB=1))


def sum_rows(blocks: Array, rows: Array) -> Array:
    """Sum uint8 (n, rows, width) over its rows, without a wide copy of it."""
    ones = xp.astype(xp.arange(whole(rows))[None, :] >= 0, xp.uint8)
    return real(xp.asarray(op.matmul_integer(ones.unwrap_spox(), blocks.unwrap_spox())))


def resize(crop: Array, size: Array) -> Array:
    """Scale (1, channels, height, width) to an (x, y) size, averaging what it drops."""
    sizes = whole(size).unwrap_spox()
    resized = op.resize(crop.unwrap_spox(), sizes=sizes, axes=[3, 2], mode="linear", antialias=1)
    return xp.asarray(resized)


def crop_and_resize(crop: Array, box: Array, side: int) -> Array:
    """`box` is top, left, bottom and right, from the first pixel at 0 to the last at 1."""
    how: Any = {"mode": "linear", "coordinate_transformation_mode": "tf_crop_and_resize"}
    sizes = op.const([side] * 2)
    cut = op.resize(crop.unwrap_spox(), box.unwrap_spox(), sizes=sizes, axes=[2, 3], **how)
    return xp.reshape(xp.asarray(cut), (1, 3, side, side))


def sample(crop: Array, grid: Array) -> Array:
    """Read a picture at (1, rows, columns, 2) points from -1 to 1. Outside it is black."""
    return xp.asarray(op.grid_sample(crop.unwrap_spox(), grid.unwrap_spox(), mode="linear"))


def halve(planes: Array) -> Array:
    """Average (channels, height, width) over blocks of 2 x 2."""
    pooled = op.average_pool(planes[None, ...].unwrap_spox(), kernel_shape=[2, 2], strides=[2, 2])
    return xp.asarray(pooled)[0, ...]
