"""Finds the frameworks' streams. It never imports a framework."""

import operator
import sys
from typing import Any

from ._errors import ArgumentError

# The frameworks call the legacy default stream 0, and their protocols 1.
LEGACY_STREAM = 1


def stream_handle(stream: Any) -> int:
    """Of an integer, or a stream of PyTorch's, CuPy's or any library with __cuda_stream__."""
    for attribute in ("cuda_stream", "ptr"):
        if hasattr(stream, attribute):
            return int(getattr(stream, attribute))
    if hasattr(stream, "__cuda_stream__"):
        return int(stream.__cuda_stream__()[1])
    if not hasattr(stream, "__index__") or operator.index(stream) < 0:
        raise ArgumentError(f"the stream must be a framework's stream or its handle, not {stream!r}")
    return operator.index(stream)


def current_stream(gpu: int) -> int:
    """For a launch whose arguments do not tell: the stream that a framework has made current, or else the default."""
    handles = {0}
    torch, cupy = sys.modules.get("torch"), sys.modules.get("cupy")
    if torch and torch.cuda.is_initialized():
        handles.add(torch.cuda.current_stream(gpu).cuda_stream)
    if cupy:
        handles.add(cupy.cuda.get_current_stream(gpu).ptr)
    if len(handles) > 2:
        raise ArgumentError("PyTorch and CuPy have different current streams; say which with stream=")
    return max(handles)
