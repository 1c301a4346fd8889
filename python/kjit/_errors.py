"""An exception for each of the library's statuses, and its warnings."""

import warnings
from collections.abc import Iterable
from typing import Any, NamedTuple, NoReturn


class Diagnostic(NamedTuple):
    """One error, warning or note. Lines and columns count from 1, and are 0 for what has no place in a file."""

    severity: str
    file: str | None
    line: int
    column: int
    message: str
    excerpt: str


class _Report(Exception):
    def __init__(self, message: str, diagnostics: Iterable[Diagnostic] = ()) -> None:
        super().__init__(message)
        self.diagnostics = tuple(diagnostics) or (Diagnostic("error", None, 0, 0, message, ""),)

    # A KeyError would put its message in quotes.
    def __str__(self) -> str:
        return str(self.args[0])


class Error(_Report):
    """Anything that kjit refuses or fails to do. `diagnostics` holds the records that the message is made from."""


class ArgumentError(Error, TypeError, ValueError):
    """The call, or an argument of a launch, is wrong."""


class CompileError(Error):
    """The source is at fault."""


class NotFoundError(Error, KeyError):
    """There is no such file, kernel or variable."""


class LaunchError(Error):
    """The device cannot run this grid, block or size of shared memory."""


class UnavailableError(Error):
    """The machine lacks a driver, a GPU, a compiler or a capability."""


class OutOfMemoryError(Error, MemoryError):
    """The host or the device is out of memory."""


class FaultError(Error):
    """A kernel made a bad access, trapped or failed an assertion."""


class DriverError(Error):
    """The CUDA driver gave any other error."""


class FileError(Error):
    """A file could not be read or written."""


class InternalError(Error):
    """kjit has a bug."""


class CheckError(Error):
    """A checked or verified launch found a mistake."""


class CompileWarning(_Report, UserWarning):
    """The source compiles, but something in it is suspect."""


class CheckWarning(_Report, UserWarning):
    """A checked launch did something suspect, or a verified one could not be compared."""


_ERRORS = {
    1: ArgumentError,
    2: CompileError,
    3: NotFoundError,
    4: LaunchError,
    5: UnavailableError,
    6: OutOfMemoryError,
    7: FaultError,
    8: DriverError,
    9: FileError,
    10: InternalError,
    11: CheckError,
}


def read_diagnostics(records: Iterable[tuple[Any, ...]]) -> list[Diagnostic]:
    return [Diagnostic(*record) for record in records]


# The extension calls these two.
def raise_error(status: int, message: str, records: Iterable[tuple[Any, ...]]) -> NoReturn:
    raise _ERRORS[status](message.rstrip("\n"), read_diagnostics(records))


def warn(_status: int, message: str, records: Iterable[tuple[Any, ...]]) -> None:
    warnings.warn(CheckWarning(message.rstrip("\n"), read_diagnostics(records)), stacklevel=2)
