"""Fills a struct that is passed by value from a dict, a dataclass or a sequence."""

import dataclasses
import re
import struct
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from ._errors import ArgumentError
from ._parameters import Parameter

_CODES = {
    **{"bool": "?", "int8": "b", "uint8": "B", "int16": "h", "uint16": "H", "int32": "i", "uint32": "I"},
    **{"int64": "q", "uint64": "Q", "float16": "e", "float32": "f", "float64": "d"},
}
# The types whose numbers are known to lie in order: arrays, vectors and complex numbers.
_IN_ORDER = re.compile(r"(\]|(char|short|int|long|float|double|half)[1-4]|\bcu\w*Complex)$")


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
    if parameter.size == 1 and not parameter.dtype and value in ((), [], {}):
        return bytes(1)
    if not code or not _IN_ORDER.search(parameter.type_name) or _named_parts(value) is not None:
        raise ArgumentError(f"kjit does not know the members of '{parameter.name}'; pass its bytes")
    try:
        return struct.pack(f"={parameter.size // struct.calcsize('=' + code)}{code}", *_numbers_in(value))
    except (struct.error, OverflowError) as error:
        raise ArgumentError(f"'{parameter.name}' is made of {parameter.dtype}: {error}") from None


def fields_of(dtype: Any, start: int = 0) -> dict[int, str]:
    """The type of each number in a dtype of NumPy's, by its offset."""
    if dtype.hasobject or not dtype.isnative:
        raise ArgumentError("it holds Python objects, or big-endian numbers")
    if dtype.names:
        parts = [dtype.fields[name][:2] for name in dtype.names]
    elif dtype.subdtype or dtype.kind == "c":
        element = dtype.base if dtype.subdtype else dtype.type().real.dtype
        parts = [(element, offset) for offset in range(0, dtype.itemsize, element.itemsize)]
    else:
        return {start: dtype.name}
    return {at: name for part, offset in parts for at, name in fields_of(part, start + offset).items()}


def members_of(parameter: Parameter, members: Sequence[Parameter]) -> dict[int, Parameter]:
    """By their numbers. Names would not do, since those of a pack's parameters are all the same."""
    places = range(parameter.offset, parameter.offset + parameter.size)
    return {number: member for number, member in enumerate(members) if member.offset in places}


def pack_numpy(value: Any, parameter: Parameter | None, members: Iterable[Parameter]) -> bytes:
    """Each member that kjit knows of must have a field of its type at its offset. Plain bytes serve for anything."""
    data, fields = bytes(value.tobytes()), fields_of(value.dtype)
    if not parameter or len(data) != parameter.size or value.dtype.name == "uint8":
        return data
    for member in members or [parameter]:
        found = fields.get((member.offset - parameter.offset) % value.itemsize, "nothing")
        wanted = ("uint64", "int64") if member.kind == "pointer" else (member.dtype or found,)
        if found not in wanted:
            raise ArgumentError(f"'{member.name}' is made of {wanted[0]}, but the argument has {found} there")
    return data


def _children(path: str, members: Iterable[Parameter]) -> list[str]:
    """The paths that are one step longer, such as "job.rows" or "job.rows[2]", in order."""
    step = re.compile(re.escape(path) + r"(\.[^.\[]+|\[\d+\])")
    return list(dict.fromkeys(found[0] for member in members if (found := step.match(member.name))))


def _pair_up(path: str, value: Any, children: list[str]) -> dict[str, Any]:
    # A library's own members may be in any order, and one that a base's member clashes with has been given a "_".
    if any(child.startswith(f"{path}.__") or f"{child}_" in children for child in children):
        raise ArgumentError(f"kjit cannot tell which member of '{path}' is which; pass the struct as bytes")
    named = _named_parts(value)
    if named is None:
        items = value.tolist() if hasattr(value, "tolist") else value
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


def member_values(path: str, value: Any, members: Mapping[int, Parameter]) -> list[tuple[int, Any]]:
    """The number and the value of each member at or under the path."""
    children = _children(path, members.values())
    if not children:
        return [(number, value) for number, member in members.items() if member.name == path]
    # A std::array has its elements in one member of its own.
    is_wrapper = len(children) == 1 and children[0].startswith(f"{path}.__") and _is_array(children[0], members)
    parts = {children[0]: value} if is_wrapper else _pair_up(path, value, children)
    return [pair for child, part in parts.items() for pair in member_values(child, part, members)]


def _is_array(path: str, members: Mapping[int, Parameter]) -> bool:
    return any(
        member.name.startswith(f"{path}[") or (member.name == path and member.type_name.endswith("]"))
        for member in members.values()
    )
