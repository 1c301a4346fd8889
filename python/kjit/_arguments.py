"""What the extension calls for the arguments of a launch that it does not convert by itself."""

import ctypes
import numbers
import sys
from enum import IntEnum
from typing import TYPE_CHECKING, Any

from ._arrays import Converted, Form, check_resolved, convert_array, dlpack_types, is_array, is_of
from ._errors import ArgumentError
from ._parameters import Parameter, Record, read_parameter
from ._streams import current_stream, stream_handle
from ._structs import has_members, has_parts, member_values, pack_numbers

if TYPE_CHECKING:
    from ._kernel import Kernel

__all__ = ["blame", "check_resolved", "classify", "convert", "current_stream", "dlpack_types", "stream_handle"]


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
    if is_of(type_, "cupy", "ndarray"):
        return TypeKind.CUPY, sys.modules["cupy"].cuda.get_current_stream
    return TypeKind.OTHER, None


def _numpy_as_bytes(value: Any, parameter: Parameter | None) -> bytes:
    if value.dtype.hasobject:
        raise ArgumentError("it holds Python objects")
    if parameter and parameter.dtype and not value.dtype.names:
        wanted = {"complex64": "float32", "complex128": "float64"}.get(value.dtype.name, value.dtype.name)
        if wanted != parameter.dtype or not value.dtype.isnative:
            raise ArgumentError(f"it is made of {parameter.dtype}, but the argument is of {value.dtype}")
    return bytes(value.tobytes())


def _convert_parts(value: Any, parameter: Parameter | None, kernel: "Kernel | None") -> Converted:
    if not kernel:
        raise ArgumentError("the tuner takes a struct only as a NumPy or ctypes struct, or as bytes")
    if not parameter or parameter.kind != "struct":
        advice = "; make an array of it" if parameter and parameter.kind in ("pointer", "array") else ""
        raise ArgumentError(f"the argument is a {type(value).__name__}{advice}")
    if has_members(parameter, kernel.members):
        return Form.MEMBERS, member_values(parameter.name, value, kernel.members)
    return Form.BYTES, pack_numbers(value, parameter)


def convert(value: Any, record: Record | None, kernel: "Kernel | None", gpu: int, stream: int | None) -> Converted:
    """The tuner has neither a kernel nor its parameters yet."""
    parameter = read_parameter(record) if record else None
    is_struct = parameter is not None and parameter.kind == "struct"
    is_numpy_scalar = is_of(type(value), "numpy", "generic")
    if value is None:
        return Form.ADDRESS, 0
    if is_numpy_scalar and not value.dtype.names:
        return Form.VALUE, complex(value) if value.dtype.kind == "c" else value.item()
    if is_numpy_scalar or (is_struct and is_of(type(value), "numpy", "ndarray")):
        return Form.BYTES, _numpy_as_bytes(value, parameter)
    if is_array(value):
        return convert_array(value, parameter, gpu, stream)
    if has_parts(value):
        return _convert_parts(value, parameter, kernel)
    if isinstance(value, bytes | bytearray | ctypes.Structure | ctypes.Union | ctypes.Array):
        return Form.BYTES, bytes(value)
    if isinstance(value, ctypes.c_void_p):
        return Form.ADDRESS, value.value or 0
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
