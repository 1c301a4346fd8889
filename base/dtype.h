// The element types, as NumPy knows them.
#ifndef BASE_DTYPE_H
#define BASE_DTYPE_H

#include "kjit.h"

// Such as "<f4" and "float32". Bytes and bfloat16, which NumPy lacks, go as unsigned integers.
const char *dtype_typestr(kjit_type type);
const char *dtype_name(kjit_type type);
// A code is a typestr without its byte order. Returns KJIT_UNTYPED for one that is unknown.
kjit_type dtype_of_code(const char *code, size_t length);

// KJIT_UNTYPED if no integer has that size.
static inline kjit_type dtype_integer(size_t size, bool is_signed) {
    static const kjit_type integers[2][9] = {{[1] = KJIT_U8, [2] = KJIT_U16, [4] = KJIT_U32, [8] = KJIT_U64},
                                             {[1] = KJIT_I8, [2] = KJIT_I16, [4] = KJIT_I32, [8] = KJIT_I64}};
    return size <= sizeof(uint64_t) ? integers[is_signed][size] : KJIT_UNTYPED;
}

// What a complex type is made of; any other is its own.
static inline kjit_type dtype_component(kjit_type type) {
    return type == KJIT_C64 ? KJIT_F32 : type == KJIT_C128 ? KJIT_F64 : type;
}

#endif
