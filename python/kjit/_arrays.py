"""Describes the arrays that the extension does not read by itself."""

import re
import sys
from enum import IntEnum
from typing import Any

from ._errors import ArgumentError
from ._parameters import Parameter
from ._streams import LEGACY_STREAM, current_stream
from ._structs import fields_of

_DLPACK_CPU = 1
_HAS_MASK = "the array has a mask, which a kernel cannot see"
# What the frameworks call the formats that CUDA has.
_SMALL_FLOATS = {"e4m3": "float8_e4m3fn", "e5m2": "float8_e5m2", "e8m0": "float8_e8m0fnu", "e2m1": "float4_e2m1fn_x2"}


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
    return hasattr(value, "__dlpack_device__") or hasattr(value, "__cuda_array_interface__")


def _check_on_gpu(is_on_host: bool, gpu: int) -> None:
    if is_on_host and gpu >= 0:
        raise ArgumentError(
            "the array is in the host's memory, which the GPU cannot reach; copy it to the GPU, such as with "
            'cupy.asarray or torch.as_tensor(..., device="cuda"), or use the device "cpu"'
        )


def _check_small_floats(dtype: str, parameter: Parameter | None) -> None:
    """The library takes them for bytes, so it cannot tell one format from another."""
    wanted = re.search(r"__nv_fp\w*(e\dm\d)", parameter.type_name) if parameter else None
    if wanted and dtype.startswith(("float8", "float4")) and dtype != _SMALL_FLOATS.get(wanted[1]):
        raise ArgumentError(f"the argument is an array of {dtype}")


def _structs_as_elements(array: Any, parameter: Parameter | None) -> Any:
    """Structs whose members are all of one type keep that, so that the launch checks it. Others become bytes."""
    if parameter and parameter.target_size not in (0, array.itemsize):
        raise ArgumentError(f"the array's structs have {array.itemsize} bytes, not {parameter.target_size}")
    if not array.flags.c_contiguous:
        raise ArgumentError("an array of structs must be contiguous")
    types = set(fields_of(array.dtype).values())
    if parameter and parameter.dtype and types != {parameter.dtype}:
        raise ArgumentError(f"the array's structs are made of {' and '.join(sorted(types))}")
    return array.view(parameter.dtype) if parameter and parameter.dtype else array.reshape(-1).view("uint8")


def _from_interface(interface: dict[str, Any]) -> Converted:
    if interface.get("mask") is not None:
        raise ArgumentError(_HAS_MASK)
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
    if is_of(type(array), "numpy.ma", "MaskedArray"):
        raise ArgumentError(_HAS_MASK)
    if array.dtype.names:
        return Form.VALUE, _structs_as_elements(array, parameter)
    _check_small_floats(array.dtype.name, parameter)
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


def _from_torch(tensor: Any, parameter: Parameter | None, gpu: int) -> Converted:
    if tensor.is_conj() or tensor.is_neg():
        raise ArgumentError("the tensor's memory lacks a conjugation or negation; call resolve_conj() or resolve_neg()")
    _check_small_floats(str(tensor.dtype).removeprefix("torch."), parameter)
    _check_on_gpu(gpu >= 0 and tensor.is_cpu and not tensor.is_pinned(), gpu)
    torch = sys.modules["torch"]
    stream = torch.cuda.current_stream(gpu).cuda_stream if gpu >= 0 else 0
    # PyTorch reuses pinned memory as soon as its tensor is gone, so a launch must wait until it is done with that.
    return Form.CAPSULE, (torch.utils.dlpack.to_dlpack(tensor.detach()), stream, tensor.is_cuda)


def convert_array(array: Any, parameter: Parameter | None, gpu: int, stream: int | None) -> Converted:
    """`gpu` is -1 on the CPU device, and `stream` is None until the launch's is known."""
    is_numpy = is_of(type(array), "numpy", "ndarray")
    if is_numpy or is_of(type(array), "cupy", "ndarray"):
        return _from_numpy_or_cupy(array, parameter, gpu, is_numpy)
    if is_of(type(array), "torch", "Tensor"):
        return _from_torch(array, parameter, gpu)
    if not hasattr(array, "__dlpack_device__"):
        if gpu < 0:
            raise ArgumentError("the array is on a GPU, and the context is on the CPU device")
        return _from_interface(array.__cuda_array_interface__)
    _check_on_gpu(array.__dlpack_device__()[0] == _DLPACK_CPU, gpu)
    if gpu < 0:
        return Form.CAPSULE, (_export(array, None), 0, False)
    stream = current_stream(gpu) if stream is None else stream
    return Form.CAPSULE, (_export(array, stream or LEGACY_STREAM), stream, False)
