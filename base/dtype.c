#include "base/dtype.h"

#include <string.h>

static const struct {
    const char *typestr, *name;
} types[] = {
    [KJIT_UNTYPED] = {"|u1", "uint8"},    [KJIT_BOOL] = {"|b1", "bool"},   [KJIT_I8] = {"|i1", "int8"},
    [KJIT_U8] = {"|u1", "uint8"},         [KJIT_I16] = {"<i2", "int16"},   [KJIT_U16] = {"<u2", "uint16"},
    [KJIT_I32] = {"<i4", "int32"},        [KJIT_U32] = {"<u4", "uint32"},  [KJIT_I64] = {"<i8", "int64"},
    [KJIT_U64] = {"<u8", "uint64"},       [KJIT_F32] = {"<f4", "float32"}, [KJIT_F64] = {"<f8", "float64"},
    [KJIT_F16] = {"<f2", "float16"},      [KJIT_BF16] = {"<u2", "uint16"}, [KJIT_C64] = {"<c8", "complex64"},
    [KJIT_C128] = {"<c16", "complex128"},
};

const char *dtype_typestr(kjit_type type) { return types[type].typestr; }

const char *dtype_name(kjit_type type) { return types[type].name; }

kjit_type dtype_of_code(const char *code, size_t length) {
    for (kjit_type type = KJIT_BOOL; type < sizeof types / sizeof *types; type++)
        if (strlen(types[type].typestr + 1) == length && memcmp(types[type].typestr + 1, code, length) == 0)
            return type;
    return KJIT_UNTYPED;
}
