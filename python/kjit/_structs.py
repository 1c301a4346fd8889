"""Fills a struct that is passed by value from a dict, a dataclass or a sequence."""

import dataclasses
import re
import struct
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ._errors import ArgumentError
from ._parameters import Parameter

_CODES = {
    **{"bool": "?", "int8": "b", "uint8": "B", "int16": "h", "uint16": "H", "int32": "i", "uint32": "I"},
    **{"int64": "q", "uint64": "Q", "float16": "e", "float32": "f", "float64": "d"},
}


def _named_parts(value: Any) -> Mapping[str, Any] | None:
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if hasattr(value, "_asdict"):
        return dict(value._asdict())
    return value if isinstance(value, Mapping) else None


def has_parts(value: object) -> bool:
    return isinstance(value, list | tuple | complex) or _named_parts(value) is not None


def _numbers_in(value: Any) -> Iterator[Any]:
    if isinstance(value, complex):
        yield from (value.real, value.imag)
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _numbers_in(item)
    else:
        yield value


def pack_numbers(value: Any, parameter: Parameter) -> bytes:
    """For an array of numbers, or a vector such as float4."""
    code = _CODES.get(parameter.dtype or "")
    if not code or _named_parts(value) is not None:
        raise ArgumentError(f"kjit does not know the members of '{parameter.name}'; pass its bytes")
    try:
        return struct.pack(f"={parameter.size // struct.calcsize('=' + code)}{code}", *_numbers_in(value))
    except (struct.error, OverflowError) as error:
        raise ArgumentError(f"'{parameter.name}' is made of {parameter.dtype}: {error}") from None


def _children(path: str, members: Sequence[Parameter]) -> list[str]:
    """The paths that are one step longer, such as "job.rows" or "job.rows[2]", in order."""
    step = re.compile(re.escape(path) + r"(\.[^.\[]+|\[\d+\])")
    return list(dict.fromkeys(found[0] for member in members if (found := step.match(member.name))))


def _pair_up(path: str, value: Any, children: list[str]) -> dict[str, Any]:
    named = _named_parts(value)
    if named is None:
        is_array = children[0].endswith("]")
        items = value.tolist() if hasattr(value, "tolist") and not is_array else value
        items = (items.real, items.imag) if isinstance(items, complex) else items
        if not isinstance(items, list | tuple) or len(items) != len(children):
            raise ArgumentError(f"'{path}' takes a dict or a list of {len(children)} values: {', '.join(children)}")
        return dict(zip(children, items, strict=True))
    given = {f"{path}.{name}": part for name, part in named.items()}
    for name in given.keys() - set(children):
        raise ArgumentError(f"there is no member '{name}' that kjit can set; there are {', '.join(children)}")
    for name in children:
        if name not in given:
            raise ArgumentError(f"the member '{name}' is missing")
    return given


def has_members(parameter: Parameter, members: Sequence[Parameter]) -> bool:
    return bool(_children(parameter.name, members))


def member_values(path: str, value: Any, members: Sequence[Parameter]) -> list[tuple[int, Any]]:
    """The number and the value of each member at or under the path."""
    children = _children(path, members)
    if not children:
        return [([member.name for member in members].index(path), value)]
    parts = _pair_up(path, value, children)
    return [pair for child, part in parts.items() for pair in member_values(child, part, members)]
