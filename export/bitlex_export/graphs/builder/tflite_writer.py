"""Writes a graph as a TFLite file, for tflite-runtime 2.14 and LiteRT, from the schema alone."""

from collections.abc import Sequence
from typing import Any

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema
from numpy.typing import DTypeLike

from bitlex.arrays import Array
from bitlex_export.graphs.builder.tensor import ANY, Body, Graph, Shape, Tensor, ancestors

_SCHEMA_VERSION = 3
_INT8_VERSION = 2  # of GATHER and DEQUANTIZE
_LAST_SHORT_CODE = 127  # the older of an operator's two codes is one signed byte
_SIGNATURE = "serving_default"
_ELEMENTWISE = {
    "abs": "ABS",
    "add": "ADD",
    "and": "LOGICAL_AND",
    "divide": "DIV",
    "equal": "EQUAL",
    "floor": "FLOOR",
    "floor_divide": "FLOOR_DIV",
    "less": "LESS",
    "less_equal": "LESS_EQUAL",
    "log": "LOG",
    "maximum": "MAXIMUM",
    "minimum": "MINIMUM",
    "mod": "FLOOR_MOD",
    "multiply": "MUL",
    "not": "LOGICAL_NOT",
    "or": "LOGICAL_OR",
    "power": "POW",
    "relu": "RELU",
    "sqrt": "SQRT",
    "subtract": "SUB",
    "where": "SELECT_V2",
    "xor": "BITWISE_XOR",
}


def serialise(graph: Graph) -> bytes:
    """Returns the bytes of the `.tflite` file. A graph of static shapes gets one signature."""
    file = _File()
    main = _Subgraph(file, graph.inputs, list(graph.outputs.values()))
    inputs = main.name([tensor.attributes["name"] for tensor in graph.inputs], main.table.inputs)
    outputs = main.name(list(graph.outputs), main.table.outputs)
    signature = _table("SignatureDef", signatureKey=_SIGNATURE, inputs=inputs, outputs=outputs)
    static = not any(ANY in tensor.shape for tensor in graph.inputs)
    model = _table(
        "Model",
        version=_SCHEMA_VERSION,
        description="bitlex",
        subgraphs=file.subgraphs,
        signatureDefs=[signature] if static else None,
        operatorCodes=[
            _table(
                "OperatorCode",
                builtinCode=code,
                deprecatedBuiltinCode=min(code, _LAST_SHORT_CODE),
                version=version,
            )
            for code, version in file.operators
        ],
        metadata=[
            _table("Metadata", name=name, buffer=file.buffer(text.encode()))
            for name, text in graph.metadata.items()
        ],
        buffers=[schema.BufferT(), *map(_AlignedBuffer, file.buffers)],
    )
    packer = flatbuffers.Builder(sum(map(len, file.buffers)))
    packer.Finish(model.Pack(packer), file_identifier=b"TFL3")
    return bytes(packer.Output())


def _table(kind: str, **fields: Any) -> Any:
    """Makes one of the schema's objects, whose constructors take nothing in ai-edge-litert 2.0."""
    table = getattr(schema, f"{kind}T")()
    vars(table).update(fields)
    return table


class _AlignedBuffer(schema.BufferT):  # type: ignore[misc]
    """Interpreters read constants in place, so the schema asks for 16-byte alignment."""

    def __init__(self, data: bytes) -> None:
        super().__init__()
        self.data = np.frombuffer(data, np.uint8)

    def Pack(self, packer: Any) -> Any:  # noqa: N802
        packer.Prep(16, len(self.data))
        return super().Pack(packer)


class _File:
    """What the subgraphs share. They refer to each of these by its index."""

    def __init__(self) -> None:
        self.subgraphs: list[Any] = []
        self.operators: dict[tuple[int, int], int] = {}  # by code and version
        self.buffers: dict[bytes, int] = {}

    def operator(self, name: str, version: int) -> int:
        key = (getattr(schema.BuiltinOperator, name), version)
        return self.operators.setdefault(key, len(self.operators))

    def buffer(self, data: bytes) -> int:
        return self.buffers.setdefault(data, len(self.buffers) + 1)  # 0 stands for none


class _Subgraph:
    """The main graph, or a part of a branch or a loop. It knows each tensor by its index."""

    def __init__(self, file: _File, inputs: Sequence[Tensor], outputs: Sequence[Tensor]) -> None:
        self._file, self.index = file, len(file.subgraphs)
        self.table = _table("SubGraph", tensors=[], operators=[])
        file.subgraphs.append(self.table)
        self._constants: dict[tuple[Any, ...], int] = {}
        self._indices = {t.serial: self._tensor(t.dtype, t.shape) for t in inputs}
        self.table.inputs = list(self._indices.values())
        self.table.outputs = self._compute(outputs)

    def name(self, names: Sequence[str], indices: Sequence[int]) -> list[Any]:
        """Names these tensors, and returns their entries for a signature."""
        entries = []
        for name, index in zip(names, indices, strict=True):
            self.table.tensors[index].name = name
            entries.append(_table("TensorMap", name=name, tensorIndex=index))
        return entries

    def _compute(self, tensors: Sequence[Tensor]) -> list[int]:
        for tensor in ancestors(tensors, stop=lambda tensor: tensor.serial in self._indices):
            if tensor.serial not in self._indices:
                self._indices[tensor.serial] = self._translate(tensor)
        return [self._indices[tensor.serial] for tensor in tensors]

    def _translate(self, tensor: Tensor) -> int:
        inputs = [self._indices[source.serial] for source in tensor.inputs]
        attributes, int32 = tensor.attributes, schema.TensorType.INT32

        def emit(name: str, *operands: int, **options: dict[str, Any]) -> int:
            output = self._tensor(tensor.dtype, tensor.shape)
            self._operator(name, operands, [output], **options)
            return output

        match tensor.operation:
            case "constant":
                return self._constant(attributes["value"])
            case "cast":
                return emit("DEQUANTIZE" if self._is_int8(inputs[0]) else "CAST", *inputs)
            case "reshape":
                return emit("RESHAPE", *inputs, self._int32(tensor.shape))
            case "slice":
                start = [attributes["start"]] + [0] * len(tensor.shape[1:])
                return emit("SLICE", *inputs, self._int32(start), self._int32(tensor.shape))
            case "take":
                return emit("GATHER", *inputs, Gather={})
            case "concatenate":
                return emit("CONCATENATION", *inputs, Concatenation={"axis": attributes["axis"]})
            case "sum" | "max":
                name = "SUM" if tensor.operation == "sum" else "REDUCE_MAX"
                axes = self._int32([attributes["axis"]])
                return emit(name, *inputs, axes, Reducer={"keepDims": True})
            case "cumsum":
                return emit("CUMSUM", *inputs, self._int32([attributes["axis"]]), Cumsum={})
            case "argmax":
                return emit("ARG_MAX", *inputs, self._int32([1]), ArgMax={"outputType": int32})
            case "argmin":
                return emit("ARG_MIN", *inputs, self._int32([1]), ArgMin={"outputType": int32})
            case "top_k":
                outputs = [self._tensor(dtype, tensor.shape) for dtype in (np.float32, np.int32)]
                self._operator("TOPK_V2", [*inputs, self._int32(tensor.shape[-1:])], outputs)
                return outputs[1]
            case "length":
                return emit("SHAPE", *inputs, Shape={"outType": int32})
            case "linear":
                no_bias = -1
                return emit("FULLY_CONNECTED", *inputs, no_bias, FullyConnected={})
            case "softmax":
                return emit("SOFTMAX", *inputs, Softmax={"beta": 1.0})
            case "bincount":  # SCATTER_ND adds up the values that it sends to one index
                bins = tensor.inputs[0]
                (indices,) = self._compute([bins.reshape(-1, 1)])
                weights = inputs[1] if inputs[1:] else self._int32([1] * len(bins))
                return emit("SCATTER_ND", indices, weights, self._int32(tensor.shape))
            case "branch":
                return self._branch(attributes["body"], inputs)
            case "loop":
                return self._loop(attributes["body"], inputs)
            case "result":
                return inputs[0] + attributes["index"]
            case operation:
                return emit(_ELEMENTWISE[operation], *inputs)

    def _branch(self, body: Body, inputs: list[int]) -> int:
        """Returns its first result's index. A subgraph sees nothing but its inputs."""
        taken = body.parameters + body.captured
        options = {
            "thenSubgraphIndex": _Subgraph(self._file, taken, body.results).index,
            "elseSubgraphIndex": _Subgraph(self._file, taken, body.parameters).index,
        }
        results = [self._tensor(tensor.dtype, tensor.shape) for tensor in body.results]
        self._operator("IF", inputs, results, If=options)
        return results[0]

    def _loop(self, body: Body, inputs: list[int]) -> int:
        """Returns its first result's index. What it captured is carried with its state."""
        carried = body.parameters + body.captured
        options = {
            "condSubgraphIndex": _Subgraph(self._file, carried, [carried[0].reshape()]).index,
            "bodySubgraphIndex": _Subgraph(self._file, carried, body.results + body.captured).index,
        }
        results = [self._tensor(tensor.dtype, tensor.shape) for tensor in carried]
        self._operator("WHILE", inputs, results, While=options)
        return results[0]

    def _operator(
        self, name: str, inputs: Sequence[int], outputs: list[int], **options: Any
    ) -> None:
        """Adds an operator, with its options under the name of their table in the schema."""
        version = _INT8_VERSION if self._is_int8(inputs[0]) else 1
        code = self._file.operator(name, version)
        operator = _table("Operator", opcodeIndex=code, inputs=list(inputs), outputs=outputs)
        for kind, fields in options.items():
            operator.builtinOptionsType = getattr(schema.BuiltinOptions, f"{kind}Options")
            operator.builtinOptions = _table(f"{kind}Options", **fields)
        self.table.operators.append(operator)

    def _int32(self, values: Sequence[int]) -> int:
        return self._constant(np.array(values, np.int32))

    def _constant(self, array: Array) -> int:
        buffer = self._file.buffer(array.tobytes())
        if (key := (array.dtype, array.shape, buffer)) not in self._constants:
            self._constants[key] = self._tensor(array.dtype, array.shape, buffer)
        return self._constants[key]

    def _tensor(self, dtype: DTypeLike, shape: Shape, buffer: int = 0) -> int:
        tensor = _table(
            "Tensor",
            type=getattr(schema.TensorType, np.dtype(dtype).name.upper()),
            shape=[1 if size == ANY else size for size in shape],
            shapeSignature=list(shape) if ANY in shape else None,
            buffer=buffer,
        )
        if np.dtype(dtype) == np.int8:  # DEQUANTIZE is then a plain cast
            tensor.quantization = _table("QuantizationParameters", scale=[1.0], zeroPoint=[0])
        self.table.tensors.append(tensor)
        return len(self.table.tensors) - 1

    def _is_int8(self, index: int) -> bool:
        return self.table.tensors[index].type == schema.TensorType.INT8
