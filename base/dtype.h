// The element types, as NumPy knows them.
#ifndef BASE_DTYPE_H
#define BASE_DTYPE_H

#include "kjit.h"

// Such as "<f4" and "float32". Bytes and bfloat16, which NumPy lacks, go as unsigned integers.
const char *dtype_typestr(kjit_type type);
const char *dtype_name(kjit_type type);
// A code is a typestr without its byte order. Returns KJIT_UNTYPED for one that is unknown.
kjit_type dtype_of_code(const char *code, size_t length);

// What a complex type is made of; any other is its own.
static inline kjit_type dtype_component(kjit_type type) {
    return type == KJIT_C64 ? KJIT_F32 : type == KJIT_C128 ? KJIT_F64 : type;
}

#endif
