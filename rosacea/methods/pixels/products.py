"""Exact dot products of uint8 rows, in onnxruntime's integer kernels.

They are several times faster than float32 BLAS, and need no float copy of the photos.
"""

from functools import cache
from typing import Any

import numpy as np

from rosacea.core.runtime import session

COLUMNS = 8192
"""Columns at a time: few enough to stay in cache, and for their sums to fit 32 bits."""


def products(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Return a @ b.T as int64, for uint8 (n, d) and (m, d)."""
    signed = _signed_is_exact()
    total = np.zeros((len(a), len(b)), np.int64)
    for start in range(0, a.shape[1], COLUMNS):
        left, right = a[:, start : start + COLUMNS], b[:, start : start + COLUMNS]
        if signed:
            # A last row of ones gives the sums that undo the shift by 128.
            shifted = np.ones((len(b) + 1, right.shape[1]), np.uint8)
            np.bitwise_xor(right, 128, out=shifted[:-1])
            part = _multiply(left, shifted.view(np.int8))
            total += part[:, :-1] + 128 * part[:, -1:]
        else:
            total += _multiply(left, right)
    return total


@cache
def _signed_is_exact() -> bool:
    """Unsigned times signed bytes is the fastest kernel, but saturates on older processors."""
    a, b = np.full((16, 64), 255, np.uint8), np.full((16, 64), -128, np.int8)
    return bool((_multiply(a, b) == 255 * -128 * 64).all())


def _multiply(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return _kernel(b.dtype.name).run(
        None, {"a": np.ascontiguousarray(a), "b": np.ascontiguousarray(b)}
    )[0]


@cache
def _kernel(kind: str) -> Any:
    from onnx import parser

    return session(
        parser.parse_model(f"""<ir_version: 10, opset_import: ["" : 21]>
            products (uint8[n, d] a, {kind}[m, d] b) => (int32[n, m] c) {{
                columns = Transpose(b)
                c = MatMulInteger(a, columns)
            }}""").SerializeToString()
    )
