"""Eight floats at a time for numba, which lacks a vector type.

LLVM lowers these to whatever the user's CPU has. Memory is reached by raw address, which keeps
numba's reference counting out of the inner loops.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

LANES = 8
STEP = 4 * LANES  # bytes

_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_INTS = ir.VectorType(ir.IntType(32), LANES)
_FUSE = ("contract",)
_SATURATED = 20.0  # from here on, a sigmoid rounds to 1 in float32


class _Vector(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(name="float32x8")


Address = Any  # an int64
_vector, _address = _Vector(), types.int64
register_model(_Vector)(lambda manager, kind: models.PrimitiveModel(manager, kind, _FLOATS))


def _instruction(signature: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Make a function from (IR builder, *values) to a value callable in compiled code."""

    def wrap(emit: Callable[..., Any]) -> Callable[..., Any]:
        def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
            result = emit(builder, *values)
            return context.get_dummy_value() if result is None else result

        typers = {
            1: lambda context, a: (signature, generate),
            2: lambda context, a, b: (signature, generate),
        }
        return intrinsic(typers[len(signature.args)])

    return wrap


def _shuffle(builder: Any, a: Any, b: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(a, b, ir.Constant(_INTS, lanes))


def _splat(builder: Any, value: Any) -> Any:
    first = builder.insert_element(ir.Constant(_FLOATS, None), value, ir.IntType(32)(0))
    return _shuffle(builder, first, first, [0] * LANES)


splat = _instruction(_vector(types.float32))(_splat)


@_instruction(_vector(_address))
def load(builder: Any, address: Any) -> Any:
    return builder.load(builder.inttoptr(address, _FLOATS.as_pointer()), align=4)


@_instruction(_vector(_address))
def load_one(builder: Any, address: Any) -> Any:
    """Broadcast one float to every lane."""
    return _splat(builder, builder.load(builder.inttoptr(address, ir.FloatType().as_pointer())))


@_instruction(types.void(_address, _vector))
def store(builder: Any, address: Any, vector: Any) -> None:
    builder.store(vector, builder.inttoptr(address, _FLOATS.as_pointer()), align=4)


@_instruction(types.void(_address))
def prefetch(builder: Any, address: Any) -> None:
    number, pointer = ir.IntType(32), ir.IntType(8).as_pointer()
    kind = ir.FunctionType(ir.VoidType(), [pointer, number, number, number])
    function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    write, keep, data = number(1), number(3), number(1)
    builder.call(function, [builder.inttoptr(address, pointer), write, keep, data])


@_instruction(_vector(_vector, _vector))
def add_pairs(builder: Any, a: Any, b: Any) -> Any:
    """Add horizontally within each half: a0+a1, a2+a3, b0+b1, b2+b3."""
    even = [0, 2, 8, 10, 4, 6, 12, 14]
    odd = [lane + 1 for lane in even]
    return builder.fadd(_shuffle(builder, a, b, even), _shuffle(builder, a, b, odd))


@_instruction(_vector(_vector, _vector))
def add_halves(builder: Any, a: Any, b: Any) -> Any:
    """Returns the sum of a's two halves, then the sum of b's."""
    low = [0, 1, 2, 3, 8, 9, 10, 11]
    high = [lane + 4 for lane in low]
    return builder.fadd(_shuffle(builder, a, b, low), _shuffle(builder, a, b, high))


@_instruction(_vector(_vector))
def sigmoid(builder: Any, x: Any) -> Any:
    """It is right to within 0.001, and leaves no gradient at saturation. NaN stays NaN."""

    def constant(value: float) -> Any:
        return ir.Constant(_FLOATS, [value] * LANES)

    for test, bound in ((">", constant(_SATURATED)), ("<", constant(-_SATURATED))):
        x = builder.select(builder.fcmp_ordered(test, x, bound), bound, x)
    # exp(-x) is (exp(-x / 64)) ** 64, and three terms of the series give the root.
    small = builder.fmul(x, constant(-1 / 64))
    power = builder.fadd(builder.fmul(small, constant(0.5), flags=_FUSE), constant(1), flags=_FUSE)
    power = builder.fadd(builder.fmul(power, small, flags=_FUSE), constant(1), flags=_FUSE)
    for _ in range(6):
        power = builder.fmul(power, power)
    return builder.fdiv(constant(1), builder.fadd(constant(1), power))


def _define(operation: Callable[[Any, Any], Any], opcode: str) -> None:
    apply = _instruction(_vector(_vector, _vector))(
        lambda builder, a, b: getattr(builder, opcode)(a, b, flags=_FUSE)
    )
    overload(operation)(lambda a, b: (lambda a, b: apply(a, b)) if a == b == _vector else None)


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
