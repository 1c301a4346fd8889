"""The fields of kjit_compile_options, as keywords."""

import difflib
import operator
import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, TypedDict

from ._errors import ArgumentError

Path = str | os.PathLike[str]


class CompileOptions(TypedDict, total=False):
    """Each means what the field of the same name does in kjit.h."""

    name: str
    include_dirs: Iterable[Path]
    defines: Mapping[str, object] | Iterable[str]
    undefines: Iterable[str]
    headers: Mapping[str, str]
    pre_includes: Iterable[Path]
    sources: Mapping[str, str] | Iterable[Path]
    kernels: Iterable[str]
    arch: str
    cuda_version: int
    standard: Literal["c++17", "c++20"]
    lowering: Literal["direct", "cg"]
    fmad: Literal["kjit", "off", "nvrtc"]
    ptxas_options: Iterable[str]
    max_registers: int
    timeout_ms: int
    fast_math: bool
    ftz: bool
    prec_div: bool
    prec_sqrt: bool
    line_info: bool
    debug: bool
    check: bool
    native: bool
    no_cache: bool
    no_file_includes: bool
    allow_missing_includes: bool
    spelled_instances: bool


def number_of(choice: object, choices: tuple[object, ...], what: str) -> int:
    """The number that the library has for one of a list of names."""
    if choice not in choices:
        raise ArgumentError(f"{what} is {choice!r}; use one of {', '.join(map(repr, choices))}")
    return choices.index(choice)


def as_c(value: object) -> str:
    """A macro's or a template parameter's value."""
    is_bool = not isinstance(value, str) and str(value) in ("True", "False")
    return str(int(bool(value)) if is_bool else value)


def strings(items: Iterable[Path]) -> tuple[bytes, ...]:
    # One string would otherwise be taken for a list of its letters.
    return tuple(map(os.fsencode, [items] if isinstance(items, str | bytes | os.PathLike) else items))


def _defines(given: Mapping[str, object] | Iterable[str]) -> tuple[bytes, ...]:
    if isinstance(given, Mapping):
        given = [name if value is None else f"{name}={as_c(value)}" for name, value in given.items()]
    return strings(given)


def _named_texts(given: Mapping[str, str]) -> tuple[bytes, ...]:
    return tuple(part for name, text in given.items() for part in (os.fsencode(name), _text(text)))


def _sources(given: Mapping[str, str] | Iterable[Path]) -> tuple[bytes | None, ...]:
    if isinstance(given, Mapping):
        return _named_texts(given)
    return tuple(part for path in strings(given) for part in (path, None))


def _text(given: str | bytes) -> bytes:
    return given if isinstance(given, bytes) else str.encode(given)


def _count(given: int) -> int:
    if not 0 <= operator.index(given) < 2**31:
        raise ValueError("it is negative, or too large")
    return operator.index(given)


def _switch(given: bool) -> int:
    return 1 if given else 2


def _choice(*choices: str) -> Callable[[str], int]:
    return lambda given: number_of(given, choices, "it")


# The rest are flags.
_READERS: dict[str, Callable[[Any], object]] = {
    **dict.fromkeys(("name", "arch"), os.fsencode),
    **dict.fromkeys(("include_dirs", "undefines", "pre_includes", "kernels", "ptxas_options"), strings),
    **dict.fromkeys(("cuda_version", "max_registers", "timeout_ms"), _count),
    **dict.fromkeys(("ftz", "prec_div", "prec_sqrt"), _switch),
    "defines": _defines,
    "headers": _named_texts,
    "sources": _sources,
    "standard": _choice("c++17", "c++20"),
    "lowering": _choice("direct", "cg"),
    "fmad": _choice("kjit", "off", "nvrtc"),
}


def _read_option(name: str, value: object) -> object:
    if name == "options":
        raise ArgumentError("each option is a keyword of its own, such as defines= or fast_math=")
    if name not in CompileOptions.__annotations__:
        near = difflib.get_close_matches(name, CompileOptions.__annotations__, n=1)
        hint = f"did you mean '{near[0]}'?" if near else "see help(kjit.CompileOptions)"
        raise ArgumentError(f"there is no option '{name}'; {hint}")
    try:
        return _READERS.get(name, bool)(value)
    except (TypeError, ValueError, AttributeError) as error:
        raise ArgumentError(f"the option '{name}' is wrong: {error}") from None


def read_options(options: Mapping[str, object]) -> dict[str, object]:
    """As the extension takes them."""
    return {name: _read_option(name, value) for name, value in options.items() if value is not None}


def read_source(source: str | bytes | None, path: Path | None) -> tuple[bytes, bool]:
    """The text or the path, and whether it is the path."""
    if path is not None and source is None:
        return os.fsencode(path), True
    if path is not None or not isinstance(source, str | bytes):
        raise ArgumentError("give either the source as a string, or its file as path=")
    if b"\0" in _text(source):
        raise ArgumentError("the source holds a NUL character")
    return _text(source), False
