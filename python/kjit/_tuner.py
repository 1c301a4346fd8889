"""Finds the fastest block and values of macros or template arguments."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any, NamedTuple, Unpack

from . import _kjit
from ._context import context
from ._errors import ArgumentError
from ._kernel import Kernel
from ._module import Module
from ._options import CompileOptions, Path, as_c, read_options, read_source, strings

Size = int | Sequence[int]
# It is given the knobs' values by name, and the block that is being tried as "block".
Formula = Callable[[Mapping[str, Any]], Any]


class Trial(NamedTuple):
    """One configuration."""

    number: int  # it counts from 1
    total: int
    values: dict[str, Any]
    grid: tuple[int, int, int]
    block: tuple[int, int, int]
    shared_mem: int
    ms: float
    rejection: str | None  # why it cannot be used
    is_remembered: bool  # it was the best of an earlier search


@dataclass(frozen=True)
class Tuning:
    """The fastest configuration. Call it with a tuple of arguments to launch that, and a grid if their sizes differ."""

    best: Trial
    module: Module
    kernel: Kernel
    cluster: Size | None
    cover: bool
    sizes: list[object]

    def __call__(self, args: Sequence[Any], *, grid: Size | None = None, stream: object = None) -> None:
        best = self.best
        if grid is None and _sizes_of(args) != self.sizes:
            raise ArgumentError(f"{self.kernel.name}: its grid was for other shapes or integers than these; give grid=")
        self.kernel(
            best.grid if grid is None else grid,
            best.block,
            args,
            shared_mem=best.shared_mem,
            stream=stream,
            cluster=self.cluster,
            cover=self.cover,
        )


@dataclass
class Search:
    """The extension calls its methods for each configuration."""

    knobs: dict[str, dict[str, Any]]  # each value, by its text
    grid: Size | Formula
    block: Size | Formula | None
    shared_mem: int | Formula
    on_progress: Callable[[Trial], object] | None

    def read(self, record: tuple[Any, ...]) -> Trial:
        number, total, texts, *rest = record
        values = {name: choices[text] for (name, choices), text in zip(self.knobs.items(), texts, strict=True)}
        return Trial(number, total, values, *rest)

    def configure(self, record: tuple[Any, ...]) -> tuple[Size, Size, int]:
        trial = self.read(record)
        block = self.block(trial.values) if callable(self.block) else trial.block
        given = {**trial.values, "block": _three(block)}
        grid = self.grid(given) if callable(self.grid) else self.grid
        if grid is None:
            raise ArgumentError("the grid must be made of integers, not None")
        return grid, block, self.shared_mem(given) if callable(self.shared_mem) else self.shared_mem

    def progress(self, record: tuple[Any, ...]) -> None:
        if self.on_progress:
            self.on_progress(self.read(record))


def _sizes_of(args: Sequence[Any]) -> list[object]:
    """All that a grid is likely to depend on."""
    return [int(arg) if isinstance(arg, Integral) else tuple(getattr(arg, "shape", ())) for arg in args]


def _three(size: Size) -> tuple[int, ...]:
    return (*(size if isinstance(size, Sequence) else [size]), 1, 1)[:3]


def _fixed(size: Any) -> Any:
    """A size that is worked out for each trial starts as anything."""
    return 1 if callable(size) else size


def tune(
    source: str | bytes | None = None,
    *,
    kernel: str,
    grid: Size | Formula,
    args: Sequence[Any],
    block: Size | Formula | None = None,
    blocks: Iterable[Size] = (),
    knobs: Mapping[str, Iterable[Any]] | None = None,
    shared_mem: int | Formula = 0,
    cover: bool = False,
    cluster: Size | None = None,
    stream: object = None,
    outputs: Iterable[str] = (),
    tolerance: float | None = None,
    problem: str | None = None,
    retune: bool = False,
    progress: Callable[[Trial], object] | None = None,
    path: Path | None = None,
    device: object = None,
    **options: Unpack[CompileOptions],
) -> Tuning:
    """Tries each combination of knobs and blocks on the arguments, which are left as they were, as kjit_tune does."""
    by_text = {name: {as_c(value): value for value in values} for name, values in (knobs or {}).items()}
    search = Search(by_text, grid, block, shared_mem, progress)
    settings = (
        *read_source(source, path),
        kernel,
        read_options(options),
        tuple((name, strings(values)) for name, values in by_text.items()),
        tuple(blocks),
        strings(outputs),
        # The library takes zero for its default, and a negative one for none at all.
        0.0 if tolerance is None else tolerance or -1.0,
        problem,
        retune,
    )
    launch = (_fixed(grid), _fixed(block), _fixed(shared_mem), cluster, cover)
    chosen = context(device)
    handle, name, record = _kjit.tune(chosen._handle, search, settings, launch, args, stream)
    module = Module.__new__(Module)._take(chosen, handle, bool(options.get("check")))
    return Tuning(search.read(record), module, module[name], cluster, cover, _sizes_of(args))
