// The functions of cuda_fp16.h and cuda_bf16.h, read from the toolkit's own headers.
#ifndef TESTS_NARROW_FUNCTIONS_H
#define TESTS_NARROW_FUNCTIONS_H

#include "base/narrow.h"
#include "tests/declaration.h"

typedef struct {
    Declaration declared;
    bool runs_on_host;
} NarrowFunction;

typedef LIST(NarrowFunction) NarrowFunctionList;

const char *narrow_header(NarrowFormat format);
// The free functions and operators that it declares, other than the shuffles that CUDA has removed.
NarrowFunctionList narrow_functions(NarrowFormat format);
// A parameter's type, with no const or reference around it.
const char *value_type(const char *type);

#endif
