"""kjit compiles GPU kernels at run time, and launches them on the arrays of PyTorch, CuPy, JAX and NumPy.

module = kjit.Module(source)
module["saxpy"]((blocks,), (256,), (2.0, x, y, n))
"""

from ._context import Context, Device, Profile, ProfileRow, context
from ._errors import (
    ArgumentError,
    CheckError,
    CheckWarning,
    CompileError,
    CompileWarning,
    Diagnostic,
    DriverError,
    Error,
    FaultError,
    FileError,
    InternalError,
    LaunchError,
    NotFoundError,
    OutOfMemoryError,
    UnavailableError,
)
from ._kernel import Kernel, VariantCounts
from ._kjit import version as __version__
from ._module import Module
from ._options import CompileOptions
from ._parameters import Parameter
from ._tuner import Trial, Tuning, tune

__all__ = [
    "ArgumentError",
    "CheckError",
    "CheckWarning",
    "CompileError",
    "CompileOptions",
    "CompileWarning",
    "Context",
    "Device",
    "Diagnostic",
    "DriverError",
    "Error",
    "FaultError",
    "FileError",
    "InternalError",
    "Kernel",
    "LaunchError",
    "Module",
    "NotFoundError",
    "OutOfMemoryError",
    "Parameter",
    "Profile",
    "ProfileRow",
    "Trial",
    "Tuning",
    "UnavailableError",
    "VariantCounts",
    "__version__",
    "context",
    "tune",
]
