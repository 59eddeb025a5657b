"""Tensor expressions that read like numpy, made of operations that ONNX and TFLite both have.

A `Tensor` computes nothing: it records an operation and its inputs for a writer to translate.
As in numpy, shapes broadcast and `//` and `%` round down. Unlike in numpy, types never mix, an
index is never negative, and a reduction keeps its axis, so a single number has the shape (1,).
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import count, zip_longest
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import DTypeLike

from bitlex.arrays import Array

ANY = -1  # the length of a dynamic axis, which is known only when the graph runs

Shape: TypeAlias = tuple[int, ...]
Operand: TypeAlias = "Tensor | Array | float"
State: TypeAlias = "tuple[Tensor, ...]"

_serials = count()


def _operator(
    operation: str, dtype: DTypeLike | None = None, *, swapped: bool = False
) -> "Callable[[Tensor, Any], Tensor]":
    def apply(tensor: "Tensor", other: Operand) -> "Tensor":
        operands = (other, tensor) if swapped else (tensor, other)
        return _elementwise(operation, *operands, dtype=dtype)

    return apply


class Tensor:
    """The result of one operation. Serial numbers rise, so they give a topological order."""

    __array_ufunc__ = None  # so that `array + tensor` comes here

    def __init__(
        self,
        operation: str,
        inputs: Iterable["Tensor"],
        dtype: DTypeLike,
        shape: Iterable[int],
        **attributes: Any,
    ) -> None:
        self.operation, self.inputs, self.attributes = operation, tuple(inputs), attributes
        self.dtype, self.shape = np.dtype(dtype), tuple(shape)
        self.serial = next(_serials)

    __add__ = __radd__ = _operator("add")
    __sub__, __rsub__ = _operator("subtract"), _operator("subtract", swapped=True)
    __mul__ = __rmul__ = _operator("multiply")
    __truediv__, __rtruediv__ = _operator("divide"), _operator("divide", swapped=True)
    __floordiv__, __mod__, __xor__ = _operator("floor_divide"), _operator("mod"), _operator("xor")
    __pow__ = _operator("power")
    __and__, __or__ = _operator("and"), _operator("or")
    __lt__, __gt__ = _operator("less", bool), _operator("less", bool, swapped=True)
    __le__, __ge__ = _operator("less_equal", bool), _operator("less_equal", bool, swapped=True)

    def __eq__(self, other: Operand) -> "Tensor":  # type: ignore[override]
        return _elementwise("equal", self, other, dtype=bool)

    def __ne__(self, other: Operand) -> "Tensor":  # type: ignore[override]
        return ~(self == other)

    def __invert__(self) -> "Tensor":
        return _elementwise("not", self)

    def __abs__(self) -> "Tensor":
        return _elementwise("abs", self)

    def __bool__(self) -> bool:
        raise TypeError("a tensor has no value until its graph runs; use where() or when()")

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, rows: "slice | Tensor | Array") -> "Tensor":
        """Returns a run of rows, or the row at each of some int32 indices."""
        if isinstance(rows, slice):
            start, stop, _ = rows.indices(len(self))
            shape = (stop - start, *self.shape[1:])
            return Tensor("slice", [self], self.dtype, shape, start=start)
        indices = _as_tensor(rows, np.int32)
        return Tensor("take", [self, indices], self.dtype, indices.shape + self.shape[1:])

    def astype(self, dtype: DTypeLike) -> "Tensor":
        """A narrower integer keeps the low bits."""
        return self if self.dtype == dtype else Tensor("cast", [self], dtype, self.shape)

    def reshape(self, *shape: int) -> "Tensor":
        """One length may be -1, for all that the others leave."""
        if ANY not in self.shape:
            shape = np.broadcast_to(0, self.shape).reshape(shape).shape
        return Tensor("reshape", [self], self.dtype, shape)

    def sum(self, axis: int = 0) -> "Tensor":
        """Booleans are counted, in int32."""
        terms = self._countable()
        return Tensor("sum", [terms], terms.dtype, _resized(self.shape, axis, 1), axis=axis)

    def max(self, axis: int = 0) -> "Tensor":
        """It takes floats."""
        return Tensor("max", [self], self.dtype, _resized(self.shape, axis, 1), axis=axis)

    def cumsum(self, axis: int = 0) -> "Tensor":
        """Booleans are counted, in int32."""
        terms = self._countable()
        return Tensor("cumsum", [terms], terms.dtype, self.shape, axis=axis)

    def any(self) -> "Tensor":
        """Returns bool[1], for a vector of booleans."""
        return self.sum() > 0

    def argmax(self) -> "Tensor":
        """Returns int32[1]: the first index of a vector's largest value."""
        return Tensor("argmax", [self._countable().reshape(1, -1)], np.int32, [1])

    def argmin(self) -> "Tensor":
        """Returns int32[1]: the first index of a vector's smallest value."""
        return Tensor("argmin", [self.reshape(1, -1)], np.int32, [1])

    def _countable(self) -> "Tensor":
        return self.astype(np.int32) if self.dtype == bool else self


class Graph(NamedTuple):
    """What a writer takes."""

    inputs: Sequence[Tensor]  # from `placeholder`
    outputs: Mapping[str, Tensor]
    metadata: Mapping[str, str]


def placeholder(name: str, dtype: DTypeLike, *shape: int, length: str | None = None) -> Tensor:
    """Returns a graph's input. With `length`, it has a dynamic first axis of that name."""
    shape = (ANY, *shape) if length else shape
    return Tensor("placeholder", [], dtype, shape, name=name, length=length)


def constant(value: Any, dtype: DTypeLike | None = None) -> Tensor:
    """A number becomes an array of one."""
    array = np.array(value, dtype, ndmin=1, order="C")
    return Tensor("constant", [], array.dtype, array.shape, value=array)


def zeros(*shape: int, dtype: DTypeLike = np.int32) -> Tensor:
    return constant(np.zeros(shape, dtype))


def where(condition: Tensor, chosen: Operand, otherwise: Operand) -> Tensor:
    """It chooses among numbers only. One of the two must be a tensor, which gives the type."""
    options = _of_one_type(chosen, otherwise)
    inputs = [condition, *options]
    return Tensor("where", inputs, options[0].dtype, _broadcast(inputs))


def minimum(a: Operand, b: Operand) -> Tensor:
    return _elementwise("minimum", a, b)


def maximum(a: Operand, b: Operand) -> Tensor:
    return _elementwise("maximum", a, b)


def sqrt(values: Tensor) -> Tensor:
    return _elementwise("sqrt", values)


def floor(values: Tensor) -> Tensor:
    return _elementwise("floor", values)


def log(values: Tensor) -> Tensor:
    return _elementwise("log", values)


def relu(values: Tensor) -> Tensor:
    return _elementwise("relu", values)


def softmax(logits: Tensor) -> Tensor:
    """It normalises the last axis."""
    return _elementwise("softmax", logits)


def concatenate(parts: Sequence[Operand], axis: int = 0) -> Tensor:
    tensors = _of_one_type(*parts)
    lengths = [tensor.shape[axis] for tensor in tensors]
    shape = _resized(tensors[0].shape, axis, ANY if ANY in lengths else sum(lengths))
    return Tensor("concatenate", tensors, tensors[0].dtype, shape, axis=axis)


def length(vector: Tensor) -> Tensor:
    """Returns int32[1]: the length of a vector when the graph runs."""
    return Tensor("length", [vector], np.int32, [1])


def linear(inputs: Tensor, weights: Tensor) -> Tensor:
    """Returns float32[n, inputs] times the transpose of float32[outputs, inputs]."""
    return Tensor("linear", [inputs, weights], np.float32, [len(inputs), len(weights)])


def bincount(bins: Tensor, size: int, weights: Tensor | None = None) -> Tensor:
    """Returns [size]: how often a vector holds each number, or the sum of its weights there.

    All the numbers must be below `size`.
    """
    if weights is None:
        return Tensor("bincount", [bins], np.int32, [size])
    return Tensor("bincount", [bins, weights], weights.dtype, [size])


def top_k(values: Tensor, k: int) -> Tensor:
    """Returns the int32 indices of the k largest floats along the last axis, largest first.

    Of equal values the first comes first.
    """
    return Tensor("top_k", [values], np.int32, [*values.shape[:-1], k])


def when(condition: Tensor, compute: Callable[[], State], *otherwise: Tensor) -> State:
    """Returns `compute() if condition else otherwise`, at no cost where the bool[1] is false."""
    return _nested("branch", lambda *_: compute(), otherwise, condition)


def repeat_while(
    condition: Callable[..., Tensor], step: Callable[..., State], *state: Tensor
) -> State:
    """Runs `while condition(*state): state = step(*state)` in the graph."""

    def iterate(_: Tensor, *current: Tensor) -> State:
        following = step(*current)
        return condition(*following), *following

    return _nested("loop", iterate, (condition(*state), *state))[1:]


class Body(NamedTuple):
    """The inside of a branch or of a loop, whose first parameter says whether to go on."""

    parameters: State
    captured: State  # the tensors from outside that it reads, constants aside
    results: State  # each takes a parameter's place


def _nested(operation: str, compute: Callable[..., State], state: State, *first: Tensor) -> State:
    """The operation's inputs are `first`, the state and what is captured."""
    parameters = tuple(Tensor("parameter", [], t.dtype, t.shape) for t in state)
    results = compute(*parameters)
    if [(t.dtype, t.shape) for t in results] != [(t.dtype, t.shape) for t in state]:
        raise TypeError(f"a {operation} must keep the types and shapes of its state")
    start = parameters[0].serial
    reached = ancestors(results, stop=lambda tensor: tensor.serial < start)
    captured = tuple(t for t in reached if t.serial < start and t.operation != "constant")
    body = Body(parameters, captured, results)
    whole = Tensor(operation, first + state + captured, bool, [1], body=body)
    return tuple(Tensor("result", [whole], t.dtype, t.shape, index=i) for i, t in enumerate(state))


def ancestors(tensors: Iterable[Tensor], stop: Callable[[Tensor], bool]) -> list[Tensor]:
    """Returns these and all that they need, inputs first. A `stop`'s inputs are not followed."""
    found: dict[int, Tensor] = {}
    waiting = list(tensors)
    while waiting:
        if (tensor := waiting.pop()).serial not in found:
            found[tensor.serial] = tensor
            waiting += () if stop(tensor) else tensor.inputs
    return [found[serial] for serial in sorted(found)]


def _elementwise(operation: str, *operands: Operand, dtype: DTypeLike | None = None) -> Tensor:
    inputs = _of_one_type(*operands)
    return Tensor(operation, inputs, dtype or inputs[0].dtype, _broadcast(inputs))


def _of_one_type(*operands: Operand) -> list[Tensor]:
    """Numbers and arrays take the type of the tensors beside them."""
    dtype = next(operand.dtype for operand in operands if isinstance(operand, Tensor))
    return [_as_tensor(operand, dtype) for operand in operands]


def _as_tensor(operand: Operand, dtype: DTypeLike) -> Tensor:
    if not isinstance(operand, Tensor):
        return constant(operand, dtype)
    if operand.dtype != dtype:
        raise TypeError(f"expected a tensor of {np.dtype(dtype)}, found {operand.dtype}")
    return operand


def _broadcast(tensors: Sequence[Tensor]) -> Shape:
    axes = zip_longest(*(reversed(tensor.shape) for tensor in tensors), fillvalue=1)
    return tuple(ANY if ANY in lengths else max(lengths) for lengths in axes)[::-1]


def _resized(shape: Shape, axis: int, length: int) -> Shape:
    return (*shape[:axis], length, *shape[axis + 1 :])
