// The macros that nvcc gives a source unasked. They follow those of -D, some of which steer them. The declarations come
// once the source has been read, from compiler/front/prelude.c.
#include "assert.h"
#include "host/macros.h"
#include "std/features.h"
