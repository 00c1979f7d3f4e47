"""Multiplying activations by a layer's weights, in float32 or in 8-bit integers."""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from veracity_assets.models.backends.onnx.graph import Graph, Value

Array = NDArray[Any]
Multiply = Callable[[Graph, Value, Sequence[Array]], list[Value]]
"""Each of the weights has a row for each output, and a column for each input."""

BLOCK = 16
HADAMARD = (reduce(np.kron, [np.array([[1, 1], [1, -1]])] * 4) / BLOCK**0.5).astype(np.float32)
LARGEST = 127
TINY = 1e-12


def in_float32(graph: Graph, rows: Value, weights: Sequence[Array]) -> list[Value]:
    return [graph.MatMul(rows, weight.T) for weight in weights]


def in_int8(graph: Graph, rows: Value, weights: Sequence[Array]) -> list[Value]:
    """A few inputs of a transformer's layer are far larger than the rest, and plain rounding would
    lose the rest. So each input is first scaled by the size of its weights, and then each block of
    inputs is rotated, which spreads a large one over its block. The weights undo both.

    Each token has its own scale, so that an answer does not depend on the rest of its batch.
    """
    sizes = np.sqrt(np.square(np.concatenate(weights)).mean(0))
    balance = np.sqrt(sizes.clip(sizes.mean() / 100 + TINY))
    blocks = graph.Reshape(graph.Mul(rows, balance), [-1, BLOCK])
    rows = graph.Reshape(graph.MatMul(blocks, HADAMARD), graph.Shape(rows))
    high, low = graph.ReduceMax(rows, [2]), graph.ReduceMin(rows, [2])
    step = graph.Div(graph.Max(high, graph.Neg(low), np.float32(TINY)), np.float32(LARGEST))
    zero = np.uint8(LARGEST + 1)
    rounded = graph.QuantizeLinear(graph.Mul(rows, graph.Reciprocal(step)), np.float32(1), zero)

    def times(weight: Array) -> Value:
        weight = ((weight / balance).reshape(-1, BLOCK) @ HADAMARD).reshape(weight.shape)
        # AVX2 adds each two neighbouring products in 16 bits, so their weights' sum must fit too.
        pairs = weight[:, ::2] + weight[:, 1::2]
        steps = np.maximum(abs(weight).max(1), abs(pairs).max(1)).clip(TINY) / LARGEST
        codes = np.rint(weight.T / steps).astype(np.int8)
        return graph.MatMulIntegerToFloat(rounded, codes, step, steps, zero)

    return [*map(times, weights)]


MULTIPLY: dict[str, Multiply] = {"float32": in_float32, "int8": in_int8}
