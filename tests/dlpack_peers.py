"""PyTorch and CuPy tensors go through a kjit kernel by DLPack, with no copy: dlpack_peers.py path/to/libkjit.so"""

import sys
from ctypes import (
    CDLL,
    Structure,
    byref,
    c_bool,
    c_char_p,
    c_int,
    c_size_t,
    c_uint64,
    c_void_p,
    py_object,
    pythonapi,
    sizeof,
)
from typing import Any

import cupy
import torch

SOURCE = b"""__global__ void add_place(kjit::array<float, 2> a) {
    a(blockIdx.x, threadIdx.x) += 100 * blockIdx.x + threadIdx.x;
}"""
KJIT_ARG_ARRAY = 4
LEGACY_DEFAULT_STREAM = 1


class Config(Structure):
    _fields_ = [
        ("size", c_size_t),
        ("grid", c_uint64 * 3),
        ("block", c_uint64 * 3),
        ("shared_bytes", c_size_t),
        ("stream", c_void_p),
        ("cover", c_bool),
    ]


class Arg(Structure):
    _fields_ = [("kind", c_int), ("type", c_int), ("size", c_size_t), ("array", c_void_p)]


kjit = CDLL(sys.argv[1])
kjit.kjit_error_message.restype = c_char_p
pythonapi.PyCapsule_GetPointer.restype = c_void_p
pythonapi.PyCapsule_New.restype = py_object


def check(status: int) -> None:
    if status:
        sys.exit(kjit.kjit_error_message().decode())


def create(function: Any, *arguments: Any) -> c_void_p:
    handle = c_void_p()
    check(function(byref(handle), *arguments))
    return handle


def array_from(context: c_void_p, tensor: Any) -> c_void_p:
    # The producer makes the stream that kjit will use wait for its own work.
    capsule = py_object(tensor.__dlpack__(stream=LEGACY_DEFAULT_STREAM))
    pointer = c_void_p(pythonapi.PyCapsule_GetPointer(capsule, b"dltensor"))
    array = create(kjit.kjit_array_from_dlpack_legacy, context, pointer)
    # The new name tells the capsule that the tensor has another owner.
    pythonapi.PyCapsule_SetName(capsule, b"used_dltensor")
    return array


def through_kernel(context: c_void_p, kernel: c_void_p, tensor: Any) -> Any:
    """Returns a capsule of the same memory, which the caller must hand to a consumer."""
    array = array_from(context, tensor)
    config = Config(sizeof(Config), (tensor.shape[0], 1, 1), (tensor.shape[1], 1, 1))
    check(kjit.kjit_launch(kernel, byref(config), byref(Arg(kind=KJIT_ARG_ARRAY, array=array)), c_size_t(1)))
    exported = create(kjit.kjit_array_to_dlpack_legacy, array)
    kjit.kjit_array_free(array)
    return pythonapi.PyCapsule_New(exported, b"dltensor", None)


def report(name: str, view: Any, before: list[list[float]], is_same_memory: bool) -> bool:
    wanted = [[value + 100 * i + j for j, value in enumerate(row)] for i, row in enumerate(before)]
    is_correct = is_same_memory and view.tolist() == wanted
    print(f"{name}: {'correct' if is_correct else 'WRONG'}")
    return is_correct


def main() -> int:
    context = create(kjit.kjit_open, None)
    module = create(kjit.kjit_module_from_source, context, SOURCE, None)
    kernel = create(kjit.kjit_kernel_find, module, b"add_place")

    turned = torch.arange(60.0, device="cuda").reshape(6, 10).T
    before = turned.tolist()
    back = torch.from_dlpack(through_kernel(context, kernel, turned))
    is_correct = report("PyTorch", back, before, back.data_ptr() == turned.data_ptr())

    sparse = cupy.arange(60, dtype=cupy.float32).reshape(6, 10)[1:, ::3]
    before = sparse.tolist()
    back = torch.from_dlpack(through_kernel(context, kernel, sparse))
    is_correct &= report("CuPy", sparse, before, back.data_ptr() == sparse.data.ptr)

    kjit.kjit_kernel_free(kernel)
    kjit.kjit_module_free(module)
    kjit.kjit_close(context)
    return 0 if is_correct else 1


if __name__ == "__main__":
    sys.exit(main())
