"""What the extension calls for the arguments of a launch that it does not convert by itself."""

import ctypes
import numbers
import sys
from enum import IntEnum
from typing import TYPE_CHECKING, Any

from ._arrays import Converted, Form, convert_array, dlpack_types, is_array, is_of
from ._errors import ArgumentError
from ._parameters import Parameter, Record, read_parameter
from ._streams import current_stream, stream_handle
from ._structs import has_parts, member_values, members_of, pack_numbers, pack_numpy

if TYPE_CHECKING:
    from ._kernel import Kernel

__all__ = ["blame", "classify", "convert", "current_stream", "dlpack_types", "stream_handle"]


class TypeKind(IntEnum):
    """The extension numbers these alike."""

    OTHER = 0
    INTEGER = 1
    REAL = 2
    TORCH = 3
    CUPY = 4


def classify(type_: type) -> tuple[TypeKind, object]:
    """Says once for each type how the extension is to read its values."""
    if issubclass(type_, numbers.Integral):
        return TypeKind.INTEGER, None
    if issubclass(type_, numbers.Real):
        return TypeKind.REAL, None
    if is_of(type_, "torch", "Tensor") and hasattr(type_, "__dlpack_c_exchange_api__"):
        return TypeKind.TORCH, type_.__dlpack_c_exchange_api__
    if is_of(type_, "cupy", "ndarray") and hasattr(type_, "_c_contiguous"):
        return TypeKind.CUPY, sys.modules["cupy"].cuda.get_current_stream
    return TypeKind.OTHER, None


def _convert_parts(value: Any, parameter: Parameter | None, kernel: "Kernel | None") -> Converted:
    if not kernel:
        raise ArgumentError("the tuner takes a struct only as a NumPy or ctypes struct, or as bytes")
    if not parameter or parameter.kind != "struct":
        advice = "; make an array of it" if parameter and parameter.kind in ("pointer", "array") else ""
        raise ArgumentError(f"the argument is a {type(value).__name__}{advice}")
    members = members_of(parameter, kernel.members)
    if members and all(member.name != parameter.name for member in members.values()):
        return Form.MEMBERS, member_values(parameter.name, value, members)
    return Form.BYTES, pack_numbers(value, parameter)


def _is_numpy_struct(value: Any, parameter: Parameter | None) -> bool:
    if not is_of(type(value), "numpy", "ndarray"):
        return False
    return parameter.kind == "struct" if parameter else bool(value.dtype.names) and not value.ndim


def convert(value: Any, record: Record | None, kernel: "Kernel | None", gpu: int, stream: int | None) -> Converted:
    """The tuner has neither a kernel nor its parameters yet."""
    parameter = read_parameter(record) if record else None
    is_numpy_scalar = is_of(type(value), "numpy", "generic")
    if is_numpy_scalar and not value.dtype.names:
        return Form.VALUE, complex(value) if value.dtype.kind == "c" else value.item()
    if is_numpy_scalar or _is_numpy_struct(value, parameter):
        members = members_of(parameter, kernel.members) if parameter and kernel else {}
        return Form.BYTES, pack_numpy(value, parameter, members.values())
    if is_array(value):
        return convert_array(value, parameter, gpu, stream)
    if has_parts(value):
        return _convert_parts(value, parameter, kernel)
    if isinstance(value, bytes | bytearray | ctypes.Structure | ctypes.Union | ctypes.Array):
        return Form.BYTES, bytes(value)
    if isinstance(value, ctypes.c_void_p):
        return Form.ADDRESS, value.value or 0
    if isinstance(value, ctypes._SimpleCData) and isinstance(value.value, int | float):
        return Form.VALUE, value.value
    if is_of(type(value), "jax.core", "Tracer"):
        raise ArgumentError("the argument is being traced by JAX, so it has no memory; launch outside jax.jit")
    # CuPy's pointers, textures and surfaces.
    if isinstance(getattr(value, "ptr", None), int):
        return (Form.ADDRESS if parameter and parameter.kind == "pointer" else Form.VALUE), value.ptr
    raise ArgumentError(f"the argument is a {type(value).__name__}, which is no number, array or struct")


def blame(error: BaseException, kernel: "Kernel | None", index: int) -> None:
    """Raises the error again, with the argument that it is about."""
    is_refusal = isinstance(error, ArgumentError | BufferError | RuntimeError)
    if not is_refusal or (kernel and str(error).startswith(f"{kernel.name}: ")):
        raise error
    place = f"argument {index + 1}"
    if kernel and index < len(kernel.parameters):
        parameter = kernel.parameters[index]
        place = f"parameter {index + 1}, '{parameter.name}', is {parameter.type_name}"
    # A framework's message may go on with a backtrace.
    cause = str(error).partition("\n")[0]
    message = f"{kernel.name}: {place}: {cause}" if kernel else f"{place}: {cause}"
    raise ArgumentError(message) from (None if isinstance(error, ArgumentError) else error)
