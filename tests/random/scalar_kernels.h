// What other kinds of kernel borrow from the scalar ones.
#ifndef TESTS_RANDOM_SCALAR_KERNELS_H
#define TESTS_RANDOM_SCALAR_KERNELS_H

#include "tests/random/grower.h"

extern const char scalar_declarations[];
extern const Rule scalar_rules[];

// Declares what the scalar rules use, and `hash`. It needs `in`.
void grow_variables(Grower *grower);
// Statements that leave a value in `hash`. They need `in`, and if they communicate a shared `board`.
void grow_hash(Grower *grower, bool communicate);

#endif
