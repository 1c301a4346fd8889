// The functions and members of cuda_fp8.h, cuda_fp6.h and cuda_fp4.h, read from the toolkit's own headers.
#ifndef TESTS_SMALL_FUNCTIONS_H
#define TESTS_SMALL_FUNCTIONS_H

#include "tests/declaration.h"

typedef LIST(Declaration) DeclarationList;

// `width` is 8, 6 or 4.
DeclarationList small_functions(int width);
// A constructor is named after its type. A conversion to T is `cast<T>`, and takes the object.
DeclarationList small_members(int width);

#endif
