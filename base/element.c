// The element types of the public API.
#include "kjit.h"

static const struct {
    const char *name;
    size_t size;
} elements[] = {
    [KJIT_UNTYPED] = {"bytes", 1},     [KJIT_BOOL] = {"bool", 1},
    [KJIT_I8] = {"signed char", 1},    [KJIT_U8] = {"unsigned char", 1},
    [KJIT_I16] = {"short", 2},         [KJIT_U16] = {"unsigned short", 2},
    [KJIT_I32] = {"int", 4},           [KJIT_U32] = {"unsigned int", 4},
    [KJIT_I64] = {"long long", 8},     [KJIT_U64] = {"unsigned long long", 8},
    [KJIT_F32] = {"float", 4},         [KJIT_F64] = {"double", 8},
    [KJIT_F16] = {"half", 2},          [KJIT_BF16] = {"bfloat16", 2},
    [KJIT_C64] = {"complex float", 8}, [KJIT_C128] = {"complex double", 16},
};

static bool is_known(kjit_type type) { return (size_t)type < sizeof elements / sizeof elements[0]; }

size_t kjit_type_size(kjit_type type) { return is_known(type) ? elements[type].size : 0; }

const char *kjit_type_name(kjit_type type) { return is_known(type) ? elements[type].name : "an unknown type"; }
