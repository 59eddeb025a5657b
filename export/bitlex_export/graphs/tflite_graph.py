"""The TFLite file, for tflite-runtime 2.14 and LiteRT. It is written from the schema alone."""

from typing import Any

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema

from bitlex.arrays import Array
from bitlex.classifier.model import Model
from bitlex_export.graphs.layout import OUTPUT, Operation, lay_out, metadata

_SCHEMA_VERSION = 3
_INT8_VERSION = 2  # of GATHER and DEQUANTIZE
_OPERATORS = {"add": "ADD", "multiply": "MUL", "divide": "DIV", "root": "SQRT", "relu": "RELU"}


def serialise(model: Model) -> bytes:
    builder = _Builder()
    output = lay_out(builder, model.network)
    builder.tensors[output].name = OUTPUT
    graph = _table(
        schema.SubGraphT,
        name="main",
        tensors=builder.tensors,
        inputs=builder.inputs,
        outputs=[output],
        operators=builder.operators,
    )
    file = _table(
        schema.ModelT,
        version=_SCHEMA_VERSION,
        description="bitlex",
        subgraphs=[graph],
        operatorCodes=[
            _table(
                schema.OperatorCodeT, deprecatedBuiltinCode=code, builtinCode=code, version=version
            )
            for code, version in builder.codes
        ],
        metadata=[
            _table(schema.MetadataT, name=name, buffer=builder.buffer(text.encode()))
            for name, text in metadata(model).items()
        ],
        buffers=builder.buffers,
    )
    packer = flatbuffers.Builder()
    packer.Finish(file.Pack(packer), file_identifier=b"TFL3")
    return bytes(packer.Output())


def _table(kind: Any, **fields: Any) -> Any:
    """One of the schema's objects. In ai-edge-litert 2.0 their constructors take no arguments."""
    table = kind()
    vars(table).update(fields)
    return table


class _AlignedBuffer(schema.BufferT):  # type: ignore[misc]
    """Interpreters read constants in place, so the schema asks for 16-byte alignment."""

    def Pack(self, packer: Any) -> Any:  # noqa: N802
        packer.Prep(16, len(self.data))
        return super().Pack(packer)


class _Builder:
    """A node is a tensor's number. TFLite wants every tensor's shape, with -1 for any length."""

    def __init__(self) -> None:
        self.tensors: list[Any] = []
        self.inputs: list[int] = []
        self.operators: list[Any] = []
        self.codes: list[tuple[int, int]] = []  # operator and version
        self.buffers = [schema.BufferT()]  # the first stands for none
        self._types: list[type[np.generic]] = []

    def buffer(self, data: bytes) -> int:
        self.buffers.append(_table(_AlignedBuffer, data=np.frombuffer(data, np.uint8)))
        return len(self.buffers) - 1

    def input(self, name: str, dtype: type[np.generic], *row: int) -> int:
        self.inputs.append(self._tensor(name, dtype, [-1, *row]))
        return self.inputs[-1]

    def constant(self, array: Array) -> int:
        node = self._tensor(f"constant_{len(self.tensors)}", array.dtype.type, list(array.shape))
        self.tensors[node].buffer = self.buffer(array.tobytes())
        return node

    def cast(self, node: int, dtype: type[np.generic]) -> int:
        operator = "DEQUANTIZE" if self._types[node] is np.int8 else "CAST"
        return self._add(operator, [node], self._shape(node), dtype)

    def length(self, node: int) -> int:
        return self._add("SHAPE", [node], [1], np.int32, Shape={"outType": schema.TensorType.INT32})

    def take(self, node: int, rows: int) -> int:
        shape = self._shape(rows) + self._shape(node)[1:]
        return self._add("GATHER", [node, rows], shape, self._types[node], Gather={})

    def reshape(self, node: int, *shape: int) -> int:
        return self._add("RESHAPE", [node, self.constant(np.array(shape, np.int32))], list(shape))

    def join(self, nodes: list[int], axis: int) -> int:
        shape, lengths = self._shape(nodes[0]), [self._shape(node)[axis] for node in nodes]
        shape[axis] = -1 if -1 in lengths else sum(lengths)
        return self._add("CONCATENATION", nodes, shape, Concatenation={"axis": axis})

    def sum(self, node: int, axis: int) -> int:
        shape, axes = self._shape(node), self.constant(np.array([axis], np.int32))
        shape[axis] = 1
        return self._add("SUM", [node, axes], shape, Reducer={"keepDims": True})

    def project(self, node: int, weights: int) -> int:
        shape, no_bias = [1, self._shape(weights)[0]], -1
        return self._add("FULLY_CONNECTED", [node, weights, no_bias], shape, FullyConnected={})

    def apply(self, operation: Operation, *nodes: int) -> int:
        shape = self._shape(nodes[0])
        if operation == "softmax":
            return self._add("SOFTMAX", list(nodes), shape, Softmax={"beta": 1.0})
        return self._add(_OPERATORS[operation], list(nodes), shape)

    def _shape(self, node: int) -> list[int]:
        return list(self.tensors[node].shapeSignature)

    def _tensor(self, name: str, dtype: type[np.generic], shape: list[int]) -> int:
        tensor = _table(
            schema.TensorT,
            name=name,
            type=getattr(schema.TensorType, dtype.__name__.upper()),
            shape=[abs(length) for length in shape],
            shapeSignature=shape,
        )
        if dtype is np.int8:
            tensor.quantization = _table(schema.QuantizationParametersT, scale=[1.0], zeroPoint=[0])
        self.tensors.append(tensor)
        self._types.append(dtype)
        return len(self.tensors) - 1

    def _add(
        self,
        name: str,
        inputs: list[int],
        shape: list[int],
        dtype: type[np.generic] = np.float32,
        **options: dict[str, Any],
    ) -> int:
        """An operator, with its options under the name of their table in the schema."""
        version = _INT8_VERSION if self._types[inputs[0]] is np.int8 else 1
        code = (getattr(schema.BuiltinOperator, name), version)
        if code not in self.codes:
            self.codes.append(code)
        output = self._tensor(f"{name.lower()}_{len(self.tensors)}", dtype, shape)
        place = self.codes.index(code)
        operator = _table(schema.OperatorT, opcodeIndex=place, inputs=inputs, outputs=[output])
        for table, fields in options.items():
            operator.builtinOptionsType = getattr(schema.BuiltinOptions, f"{table}Options")
            operator.builtinOptions = _table(getattr(schema, f"{table}OptionsT"), **fields)
        self.operators.append(operator)
        return output
