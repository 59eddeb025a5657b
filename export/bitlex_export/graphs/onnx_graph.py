"""The ONNX file, for onnxruntime 1.17 and later."""

from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

from bitlex.arrays import Array
from bitlex.classifier.model import Model
from bitlex_export.graphs.layout import OUTPUT, Operation, lay_out, metadata

_OPSET, _IR_VERSION = 13, 7
_OPERATORS = {
    "add": "Add",
    "multiply": "Mul",
    "divide": "Div",
    "root": "Sqrt",
    "relu": "Relu",
    "softmax": "Softmax",
}


def serialise(model: Model) -> bytes:
    builder = _Builder()
    lay_out(builder, model.network)
    builder.nodes[-1].output[0] = OUTPUT
    output = helper.make_tensor_value_info(OUTPUT, _type(np.float32), [len(model.labels)])
    graph = helper.make_graph(builder.nodes, "bitlex", builder.inputs, [output], builder.constants)
    file = helper.make_model(
        graph,
        producer_name="bitlex",
        ir_version=_IR_VERSION,
        opset_imports=[helper.make_opsetid("", _OPSET)],
    )
    helper.set_model_props(file, metadata(model))
    return file.SerializeToString()


class _Builder:
    """A node is the name of its value."""

    def __init__(self) -> None:
        self.inputs: list[onnx.ValueInfoProto] = []
        self.constants: list[onnx.TensorProto] = []
        self.nodes: list[onnx.NodeProto] = []

    def input(self, name: str, dtype: type[np.generic], *row: int) -> str:
        count = "m" if name == "features" else "n"
        self.inputs.append(helper.make_tensor_value_info(name, _type(dtype), [count, *row]))
        return name

    def constant(self, array: Array) -> str:
        self.constants.append(numpy_helper.from_array(array, f"constant_{len(self.constants)}"))
        return self.constants[-1].name

    def cast(self, node: str, dtype: type[np.generic]) -> str:
        return self._add("Cast", node, to=_type(dtype))

    def length(self, node: str) -> str:
        return self._add("Shape", node)

    def take(self, node: str, rows: str) -> str:
        return self._add("Gather", node, rows)

    def reshape(self, node: str, *shape: int) -> str:
        return self._add("Reshape", node, self.constant(np.array(shape, np.int64)))

    def join(self, nodes: list[str], axis: int) -> str:
        return self._add("Concat", *nodes, axis=axis)

    def sum(self, node: str, axis: int) -> str:
        return self._add("ReduceSum", node, self.constant(np.array([axis], np.int64)))

    def project(self, node: str, weights: str) -> str:
        return self._add("Gemm", node, weights, transB=1)

    def apply(self, operation: Operation, *nodes: str) -> str:
        return self._add(_OPERATORS[operation], *nodes)

    def _add(self, operator: str, *inputs: str, **attributes: Any) -> str:
        name = f"{operator.lower()}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [name], **attributes))
        return name


def _type(dtype: type[np.generic]) -> int:
    return helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
