"""Writing an ONNX graph. Large constants go to a second file, which the runtime maps."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from onnx import TensorProto, helper, numpy_helper, save_model

Value = str
"""The name of a tensor in the graph."""

RUNTIME_DOMAIN = "com.microsoft"
RUNTIME_OPERATORS = {"BiasGelu", "MatMulIntegerToFloat", "MultiHeadAttention"}
PAGE = 4_096


class Graph:
    """`graph.Add(x, y)` adds that operator's node. An input that is no `Value` is a constant."""

    def __init__(self, weights: BinaryIO) -> None:
        self._weights = weights
        self._inputs: list[Any] = []
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def __getattr__(self, operator: str) -> Callable[..., Value]:
        def add(*inputs: Any, **attributes: Any) -> Value:
            names = [x if isinstance(x, Value) else self.constant(x) for x in inputs]
            output = f"{operator}_{len(self._nodes)}"
            domain = RUNTIME_DOMAIN if operator in RUNTIME_OPERATORS else None
            node = helper.make_node(operator, names, [output], domain=domain, **attributes)
            self._nodes.append(node)
            return output

        return add

    def input(self, name: str) -> Value:
        shape = "texts", "tokens"
        self._inputs.append(helper.make_tensor_value_info(name, TensorProto.INT64, shape))
        return name

    def constant(self, value: Any) -> Value:
        array = np.asarray(value, np.int64 if isinstance(value, int | list) else None)
        name = f"constant_{len(self._constants)}"
        if array.nbytes < PAGE:
            self._constants.append(numpy_helper.from_array(array, name))
            return name
        kind = helper.np_dtype_to_tensor_dtype(array.dtype)
        tensor = TensorProto(
            name=name, data_type=kind, dims=array.shape, data_location=TensorProto.EXTERNAL
        )
        offset = self._weights.seek(-self._weights.tell() % PAGE, 1)
        length = self._weights.write(np.ascontiguousarray(array).view(np.uint8).data)
        place = {"location": Path(self._weights.name).name, "offset": offset, "length": length}
        for key, stated in place.items():
            tensor.external_data.add(key=key, value=str(stated))
        self._constants.append(tensor)
        return name

    def save(self, output: Value, path: Path) -> None:
        outputs = [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)]
        graph = helper.make_graph(self._nodes, "encoder", self._inputs, outputs, self._constants)
        versions = [helper.make_opsetid("", 21), helper.make_opsetid(RUNTIME_DOMAIN, 1)]
        save_model(helper.make_model(graph, opset_imports=versions, ir_version=10), path)
