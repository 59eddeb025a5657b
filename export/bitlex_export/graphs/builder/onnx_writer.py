"""Writes a graph as an ONNX file, for onnxruntime 1.17 and later."""

from collections.abc import Mapping, Sequence
from itertools import count
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

from bitlex.arrays import Array
from bitlex_export.graphs.builder.tensor import ANY, Body, Graph, Tensor, ancestors

_OPSET = 13
_LATER_OPSETS = {"ScatterElements": 16, "BitwiseXor": 18, "ReduceMax": 18}
_OPERATORS = {
    "abs": "Abs",
    "add": "Add",
    "and": "And",
    "divide": "Div",
    "equal": "Equal",
    "floor": "Floor",
    "less": "Less",
    "less_equal": "LessOrEqual",
    "log": "Log",
    "maximum": "Max",
    "minimum": "Min",
    "mod": "Mod",
    "multiply": "Mul",
    "not": "Not",
    "or": "Or",
    "power": "Pow",
    "relu": "Relu",
    "softmax": "Softmax",
    "sqrt": "Sqrt",
    "subtract": "Sub",
    "take": "Gather",
    "where": "Where",
    "xor": "BitwiseXor",
}


def serialise(graph: Graph) -> bytes:
    """Returns the bytes of the `.onnx` file, in the oldest opset that has the graph's operators."""
    file = _File()
    scope = _Scope(file, {tensor.serial: tensor.attributes["name"] for tensor in graph.inputs})
    main = scope.graph(graph.inputs, graph.outputs)
    main.initializer.extend(file.constants.values())
    opsets = [helper.make_opsetid("", file.opset)]
    model = helper.make_model_gen_version(main, producer_name="bitlex", opset_imports=opsets)
    helper.set_model_props(model, dict(graph.metadata))
    return model.SerializeToString()


class _File:
    """What the main graph and its subgraphs share. A subgraph sees every name around it."""

    def __init__(self) -> None:
        self.opset = _OPSET
        self.constants: dict[tuple[Any, ...], onnx.TensorProto] = {}
        self._serials = count()

    def new_name(self) -> str:
        return f"t{next(self._serials)}"

    def constant(self, array: Array) -> str:
        key = (array.dtype, array.shape, array.tobytes())
        if key not in self.constants:
            self.constants[key] = numpy_helper.from_array(array, self.new_name())
        return self.constants[key].name


class _Scope:
    """The nodes of the main graph or of one subgraph."""

    def __init__(self, file: _File, names: dict[int, str]) -> None:
        self._file = file
        self._names = names  # by a tensor's serial
        self._nodes: list[onnx.NodeProto] = []
        self._read: set[tuple[int, int]] = set()  # each result's branch or loop, and its index

    def graph(self, inputs: Sequence[Tensor], outputs: Mapping[str, Tensor]) -> onnx.GraphProto:
        needed = ancestors(outputs.values(), stop=lambda tensor: tensor.serial in self._names)
        self._read = {
            (t.inputs[0].serial, t.attributes["index"]) for t in needed if t.operation == "result"
        }
        for tensor in needed:
            if tensor.serial not in self._names:
                self._names[tensor.serial] = self._translate(tensor)
        for name, tensor in outputs.items():
            self._nodes.append(helper.make_node("Identity", [self._names[tensor.serial]], [name]))
        taken = [_declare(self._names[tensor.serial], tensor) for tensor in inputs]
        given = [_declare(name, tensor) for name, tensor in outputs.items()]
        return helper.make_graph(self._nodes, "bitlex", taken, given)

    def _translate(self, tensor: Tensor) -> str:
        inputs = [self._names[source.serial] for source in tensor.inputs]
        attributes = tensor.attributes
        match tensor.operation:
            case "constant":
                return self._file.constant(attributes["value"])
            case "cast":
                return self._node("Cast", *inputs, to=_type(tensor))
            case "reshape":
                return self._node("Reshape", *inputs, self._int64(tensor.shape))
            case "slice":
                start, stop = attributes["start"], attributes["start"] + len(tensor)
                return self._node("Slice", *inputs, self._int64([start]), self._int64([stop]))
            case "concatenate":
                return self._node("Concat", *inputs, axis=attributes["axis"])
            case "sum" | "max":
                operator = "ReduceSum" if tensor.operation == "sum" else "ReduceMax"
                return self._node(operator, *inputs, self._int64([attributes["axis"]]))
            case "cumsum":
                return self._node("CumSum", *inputs, self._int64(attributes["axis"]))
            case "argmax" | "argmin":
                operator = "ArgMax" if tensor.operation == "argmax" else "ArgMin"
                index = self._node(operator, *inputs, axis=1, keepdims=0)
                return self._node("Cast", index, to=_type(tensor))
            case "top_k":
                self._node("TopK", *inputs, self._int64(tensor.shape[-1:]))
                self._nodes[-1].output.append(indices := self._file.new_name())
                return self._node("Cast", indices, to=_type(tensor))
            case "length":
                return self._node("Cast", self._node("Shape", *inputs), to=_type(tensor))
            case "linear":
                return self._node("Gemm", *inputs, transB=1)
            case "floor_divide":  # Div rounds towards zero, so it is given an exact multiple
                multiple = self._node("Sub", inputs[0], self._node("Mod", *inputs))
                return self._node("Div", multiple, inputs[1])
            case "bincount":
                sums = self._full_like(tensor, 0)
                weights = inputs[1] if inputs[1:] else self._full_like(tensor.inputs[0], 1)
                return self._node("ScatterElements", sums, inputs[0], weights, reduction="add")
            case "branch":
                return self._branch(tensor.serial, attributes["body"], inputs)
            case "loop":
                return self._loop(attributes["body"], inputs)
            case "result":
                return f"{inputs[0]}.{attributes['index']}"
            case operation:
                return self._node(_OPERATORS[operation], *inputs)

    def _branch(self, serial: int, body: Body, inputs: list[str]) -> str:
        """Returns the prefix of its results' names.

        It gives only those that are read, or else onnxruntime 1.17 mixes up its buffers.
        """
        read = [index for index in range(len(body.results)) if (serial, index) in self._read]
        prefix, (condition, *state) = self._file.new_name(), inputs
        names = {t.serial: name for t, name in zip(body.parameters, state, strict=False)}
        node = helper.make_node(
            "If",
            [condition],
            [f"{prefix}.{index}" for index in read],
            then_branch=self._subgraph(names, [], [body.results[index] for index in read]),
            else_branch=self._subgraph(names, [], [body.parameters[index] for index in read]),
        )
        self._nodes.append(node)
        return prefix

    def _loop(self, body: Body, inputs: list[str]) -> str:
        """Returns the prefix of its results' names. ONNX gives the body an iteration count too."""
        prefix, no_limit, count = self._file.new_name(), "", len(body.parameters)
        parameters = (Tensor("parameter", [], np.int64, []), *body.parameters)
        names = {tensor.serial: self._file.new_name() for tensor in parameters}
        node = helper.make_node(
            "Loop",
            [no_limit, *inputs[:count]],
            [f"{prefix}.{index}" for index in range(1, count)],
            body=self._subgraph(names, parameters, body.results),
        )
        self._nodes.append(node)
        return prefix

    def _subgraph(
        self, names: dict[int, str], inputs: Sequence[Tensor], outputs: Sequence[Tensor]
    ) -> onnx.GraphProto:
        named = {self._file.new_name(): tensor for tensor in outputs}
        return _Scope(self._file, self._names | names).graph(inputs, named)

    def _full_like(self, like: Tensor, value: int) -> str:
        filling = numpy_helper.from_array(np.array([value], like.dtype))
        return self._node("ConstantOfShape", self._int64(like.shape), value=filling)

    def _int64(self, value: int | Sequence[int]) -> str:
        return self._file.constant(np.array(value, np.int64))

    def _node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        name = self._file.new_name()
        self._nodes.append(helper.make_node(operator, inputs, [name], **attributes))
        self._file.opset = max(self._file.opset, _LATER_OPSETS.get(operator, _OPSET))
        return name


def _declare(name: str, tensor: Tensor) -> onnx.ValueInfoProto:
    shape = [tensor.attributes["length"] if size == ANY else size for size in tensor.shape]
    return helper.make_tensor_value_info(name, _type(tensor), shape)


def _type(tensor: Tensor) -> int:
    return helper.np_dtype_to_tensor_dtype(tensor.dtype)
