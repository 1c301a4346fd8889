"""Kernels. The extension's base class makes the launches."""

from typing import Literal, NamedTuple, Self

from . import _kjit
from ._context import Context, Mode, mode_number
from ._options import number_of
from ._parameters import read_parameter


class VariantCounts(NamedTuple):
    """The fields of these names in kjit_variant_counts."""

    compiled: int
    pending: int
    launches: int
    specialized_launches: int


class Kernel(_kjit.Kernel):
    """Call it as kernel(grid, block, args, shared_mem=0, stream=None) to queue a launch. A Module makes these."""

    def __new__(cls, context: Context, module: "_kjit.ModuleHandle", name: str, checks: bool) -> Self:
        return super().__new__(cls, context._handle, module, name)

    def __init__(self, context: Context, module: "_kjit.ModuleHandle", name: str, checks: bool) -> None:
        self.context = context
        self._checks = checks
        self.name, parameters, members, *resources = self._describe()
        self.parameters = tuple(map(read_parameter, parameters))
        self.members = tuple(map(read_parameter, members))
        self.max_block_threads, self.registers, self.static_shared_bytes, self.local_bytes = resources
        self.specialize(None)

    def __repr__(self) -> str:
        return f"<kjit.Kernel {self.name} on {self.context.device.name}>"

    def specialize(self, mode: Mode | None) -> None:
        """Overrides the context's mode for this kernel. None goes back to it."""
        verifies = mode == "verify" if mode else self.context._verifies
        # Only these launches set the thread's warnings. Any other would leave those of an earlier one.
        warns = self.context.device.kind == "cpu" if self._checks else verifies
        self._specialize(mode_number(mode), warns)

    def bind(self, parameter: str, binding: Literal["recurring", "always", "never"]) -> None:
        """Says when the value of an integer parameter, or of a member such as "job.n", is built into the code."""
        self._bind(parameter, number_of(binding, ("recurring", "always", "never"), "the binding"))

    def variants(self) -> VariantCounts:
        return VariantCounts(*self._variants())
