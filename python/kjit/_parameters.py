"""What a kernel says of its parameters."""

from typing import NamedTuple

# In the order of kjit_parameter_kind and kjit_type.
_KINDS = ("scalar", "pointer", "struct", "array", "opaque")
_DTYPES = (
    None,
    *("bool", "int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64"),
    *("float32", "float64", "float16", "bfloat16", "complex64", "complex128"),
)

Record = tuple[str, str, int, int, int, int, int]


class Parameter(NamedTuple):
    """A parameter, or a member of one that is a struct."""

    name: str
    type_name: str
    kind: str  # scalar, pointer, struct, array (a kjit::array) or opaque (only its size is known)
    dtype: str | None  # of the scalar, or of all that the struct or the pointer's target is made of
    size: int
    offset: int  # from the start of the first parameter
    target_size: int


def read_parameter(record: Record) -> Parameter:
    name, type_name, kind, dtype, *sizes = record
    return Parameter(name, type_name, _KINDS[kind], _DTYPES[dtype], *sizes)
