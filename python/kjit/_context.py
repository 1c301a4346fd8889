"""Contexts, and the one that modules share on each device."""

import os
import threading
from dataclasses import dataclass
from typing import Literal, NamedTuple

from . import _kjit
from ._errors import ArgumentError
from ._options import Path, number_of

Mode = Literal["auto", "eager", "off", "verify"]


def mode_number(mode: Mode | None) -> int:
    return number_of(mode, (None, "auto", "eager", "off", "verify"), "the mode")


class Device(NamedTuple):
    kind: str  # gpu, cpu or none
    name: str
    ordinal: int
    arch: int  # 90 for sm_90
    multiprocessors: int
    max_shared_bytes: int
    memory_bytes: int


class ProfileRow(NamedTuple):
    """The fields of a kjit_profile_row."""

    name: str
    launches: int
    timed_launches: int
    gpu_ms: float
    compile_ms: float
    variant_compile_ms: float
    gain: float
    reasons: str


@dataclass(frozen=True)
class Profile:
    """A row for each kernel that has been launched, from the one that took longest. It prints as a table."""

    rows: tuple[ProfileRow, ...]
    text: str

    def __str__(self) -> str:
        return self.text


def _device_name(device: object) -> str:
    """PyTorch's names for devices serve too."""
    name = os.environ.get("KJIT_DEVICE") or "gpu" if device is None else str(device)
    name = "cpu" if name == "cpu:0" else name
    return "gpu" + name.removeprefix("cuda") if name.startswith("cuda") else name


class Context:
    """One device, with the compiler and the cache that serve it. The keywords are the fields of kjit_options."""

    def __init__(
        self,
        device: object = None,
        *,
        cache_dir: Path = "",
        cache_bytes: int = 0,
        nvrtc: Path = "",
        specialize: Mode | None = None,
        profile: bool = False,
    ) -> None:
        if cache_bytes < 0:
            raise ArgumentError("cache_bytes cannot be negative")
        self._handle = _kjit.open_context(
            _device_name(device),
            os.fsencode(cache_dir),
            os.fsencode(nvrtc),
            mode_number(specialize),
            cache_bytes,
            profile,
        )
        self._verifies = (specialize or os.environ.get("KJIT_SPECIALIZE")) == "verify"
        kind, *rest = _kjit.describe_device(self._handle)
        self.device = Device(("none", "gpu", "cpu")[kind], *rest)

    def synchronize(self) -> None:
        """Waits for all the work that is queued on the device."""
        _kjit.synchronize(self._handle)

    def wait_for_variants(self) -> None:
        """Waits until nothing that the launches so far ask for is left to compile."""
        _kjit.wait_for_variants(self._handle)

    def profile(self) -> Profile:
        """The context must have been opened with profile=True, or under $KJIT_PROFILE."""
        rows, text = _kjit.take_profile(self._handle)
        return Profile(tuple(ProfileRow(*row) for row in rows), text)


_shared: dict[str, Context] = {}
_shared_lock = threading.Lock()


def context(device: object = None) -> Context:
    """The context that modules share on a device, such as "gpu", "gpu:1" or "cpu". Default: $KJIT_DEVICE, or "gpu"."""
    if isinstance(device, Context):
        return device
    name = _device_name(device)
    with _shared_lock:
        if name not in _shared:
            _shared[name] = Context(name)
        return _shared[name]
