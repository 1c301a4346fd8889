"""Describes the arrays that the extension does not read by itself."""

import sys
from enum import IntEnum
from typing import Any

from ._errors import ArgumentError
from ._parameters import Parameter
from ._streams import LEGACY_STREAM, current_stream

_DLPACK_CPU = 1


class Form(IntEnum):
    """What a value has been made into. The extension numbers these alike."""

    VALUE = 0  # another value, to be converted in its place
    BYTES = 1
    ADDRESS = 2
    CAPSULE = 3
    INTERFACE = 4
    MEMBERS = 5


Converted = tuple[Form, object]


class _DLPackTypes(dict[Any, tuple[int, int]]):
    """DLPack's code and bits for each of NumPy's dtypes. One that it lacks has no bits."""

    def __missing__(self, dtype: Any) -> tuple[int, int]:
        code = 4 if dtype.name == "bfloat16" else {"i": 0, "u": 1, "f": 2, "c": 5, "b": 6}.get(dtype.kind)
        is_known = code is not None and dtype.isnative and dtype.itemsize <= 16
        return self.setdefault(dtype, (code or 0, 8 * dtype.itemsize if is_known else 0))


dlpack_types = _DLPackTypes()


def is_of(type_: type, library: str, name: str) -> bool:
    """A library that has not been imported has made no value."""
    return library in sys.modules and issubclass(type_, getattr(sys.modules[library], name))


def is_array(value: object) -> bool:
    return hasattr(value, "__dlpack__") or hasattr(value, "__cuda_array_interface__")


def check_resolved(tensor: Any) -> None:
    if tensor.is_conj() or tensor.is_neg():
        raise ArgumentError("the tensor's memory lacks a conjugation or negation; call resolve_conj() or resolve_neg()")


def _check_on_gpu(is_on_host: bool, gpu: int) -> None:
    if is_on_host and gpu >= 0:
        raise ArgumentError(
            "the array is in the host's memory, which the GPU cannot reach; copy it to the GPU, such as with "
            'cupy.asarray or torch.as_tensor(..., device="cuda"), or use the device "cpu"'
        )


def _check_structs(array: Any, parameter: Parameter | None) -> None:
    if parameter and parameter.target_size not in (0, array.itemsize):
        raise ArgumentError(f"the array's structs have {array.itemsize} bytes, not {parameter.target_size}")
    if not array.flags.c_contiguous or getattr(array.dtype, "hasobject", False):
        raise ArgumentError("an array of structs must be contiguous, and hold no Python objects")


def _from_interface(interface: dict[str, Any]) -> Converted:
    if interface.get("mask") is not None:
        raise ArgumentError("the array has a mask, which a kernel cannot see")
    data, is_read_only = interface["data"]
    strides = interface.get("strides")
    return Form.INTERFACE, (
        interface["version"],
        data,
        is_read_only,
        interface["typestr"],
        tuple(interface["shape"]),
        None if strides is None else tuple(strides),
        interface.get("stream") or 0,
    )


def _from_numpy_or_cupy(array: Any, parameter: Parameter | None, gpu: int, is_numpy: bool) -> Converted:
    _check_on_gpu(is_numpy, gpu)
    if array.dtype.names:
        _check_structs(array, parameter)
        return Form.VALUE, array.reshape(-1).view("uint8")
    # These come from the ml_dtypes package, and no typestr names them.
    if array.dtype.name.startswith(("bfloat16", "float8")):
        if array.itemsize == 2 and parameter and parameter.target_size and parameter.dtype != "bfloat16":
            raise ArgumentError("the argument is an array of bfloat16")
        return Form.VALUE, array.view(f"u{array.itemsize}")
    if not is_numpy and gpu < 0:
        raise ArgumentError("the array is on a GPU, and the context is on the CPU device")
    return _from_interface(array.__array_interface__ if is_numpy else array.__cuda_array_interface__)


def _export(array: Any, stream: int | None) -> object:
    try:
        return array.__dlpack__(stream=stream, max_version=(1, 0))
    except TypeError:
        # The protocol says to ask again so, of a library from before its version 1.0.
        return array.__dlpack__(stream=stream)


def _from_old_torch(tensor: Any, gpu: int) -> Converted:
    check_resolved(tensor)
    torch = sys.modules["torch"]
    stream = torch.cuda.current_stream(gpu).cuda_stream if gpu >= 0 else 0
    return Form.CAPSULE, (torch.utils.dlpack.to_dlpack(tensor.detach()), stream, True)


def convert_array(array: Any, parameter: Parameter | None, gpu: int, stream: int | None) -> Converted:
    """`gpu` is -1 on the CPU device, and `stream` is None until the launch's is known."""
    is_numpy = is_of(type(array), "numpy", "ndarray")
    if is_numpy or is_of(type(array), "cupy", "ndarray"):
        return _from_numpy_or_cupy(array, parameter, gpu, is_numpy)
    if is_of(type(array), "torch", "Tensor"):
        return _from_old_torch(array, gpu)
    if not hasattr(array, "__dlpack__"):
        if gpu < 0:
            raise ArgumentError("the array is on a GPU, and the context is on the CPU device")
        return _from_interface(array.__cuda_array_interface__)
    _check_on_gpu(array.__dlpack_device__()[0] == _DLPACK_CPU, gpu)
    if gpu < 0:
        return Form.CAPSULE, (_export(array, None), 0, False)
    stream = current_stream(gpu) if stream is None else stream
    return Form.CAPSULE, (_export(array, stream or LEGACY_STREAM), stream, False)
