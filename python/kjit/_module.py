"""Modules: compiled source, its kernels and its variables."""

import warnings
from collections.abc import Iterator
from typing import Any, Self, Unpack

from . import _kjit
from ._context import Context, context
from ._errors import ArgumentError, CompileWarning, read_diagnostics
from ._kernel import Kernel
from ._options import CompileOptions, Path, read_options, read_source


class Module:
    """Compiles a source, or the file at `path`, and loads it on `device`, which is a name or a Context."""

    def __init__(
        self,
        source: str | bytes | None = None,
        *,
        path: Path | None = None,
        device: object = None,
        **options: Unpack[CompileOptions],
    ) -> None:
        text, is_path = read_source(source, path)
        given = read_options(options)
        chosen = context(device)
        self._take(chosen, _kjit.compile_module(chosen._handle, text, is_path, given), bool(options.get("check")))

    def _take(self, chosen: Context, handle: "_kjit.ModuleHandle", checks: bool) -> Self:
        self.context = chosen
        self._handle = handle
        self._checks = checks
        self._kernels: dict[str, Kernel] = {}
        self._names, text, records, self.from_cache, self.compile_ms = _kjit.describe_module(handle)
        self.diagnostics = tuple(read_diagnostics(records))
        if text:
            warnings.warn(CompileWarning(text.rstrip("\n"), self.diagnostics), stacklevel=3)
        return self

    @classmethod
    def from_bundle(cls, bundle: bytes, *, device: object = None) -> Self:
        """Loads what `kjit bundle` wrote. On a GPU that it has code for, no compiler is needed."""
        chosen = context(device)
        return cls.__new__(cls)._take(chosen, _kjit.load_module(chosen._handle, bytes(bundle), True), False)

    @classmethod
    def from_code(cls, code: str | bytes, *, device: object = None) -> Self:
        """Loads PTX or a cubin that was made elsewhere."""
        chosen = context(device)
        data = code.encode() if isinstance(code, str) else bytes(code)
        return cls.__new__(cls)._take(chosen, _kjit.load_module(chosen._handle, data, False), False)

    def __getitem__(self, name: str) -> Kernel:
        """A name such as "gemm<float, 128>" is compiled when it is first asked for."""
        try:
            return self._kernels[name]
        except KeyError:
            pass
        return self._kernels.setdefault(name, Kernel(self.context, self._handle, name, self._checks))

    # As CuPy's RawModule spells it.
    get_function = __getitem__

    def __iter__(self) -> Iterator[str]:
        """The names of its kernels, without the template instances that were asked for later."""
        return iter(self._names)

    def read(self, name: str, dtype: Any = None) -> Any:
        """A __device__ or __constant__ variable after the queued work: its bytes, or a NumPy array of `dtype`."""
        data = bytearray(_kjit.variable_size(self._handle, name))
        _kjit.read_variable(self._handle, name, 0, data)
        if dtype is None:
            return bytes(data)
        import numpy

        return numpy.frombuffer(data, dtype)

    def write(self, name: str, data: Any, *, offset: int | None = None) -> None:
        """Copies the bytes of a NumPy array, or of any buffer, to a variable. With no offset, they must fill it."""
        try:
            view = memoryview(data)
        except TypeError:
            raise ArgumentError(
                f"'{name}' takes bytes on the host, such as a NumPy array or scalar, not {type(data).__name__}"
            ) from None
        if ">" in view.format or "!" in view.format:
            raise ArgumentError(f"the data for '{name}' is big-endian, and the device is not")
        content, size = view.tobytes(), _kjit.variable_size(self._handle, name)
        if offset is None and len(content) != size:
            raise ArgumentError(
                f"'{name}' has {size} bytes, but the data has {len(content)}; check its type, or give an offset"
            )
        _kjit.write_variable(self._handle, name, offset or 0, content)
