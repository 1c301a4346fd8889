// NumPy's .npy format.
#ifndef CLI_NPY_H
#define CLI_NPY_H

#include "cli/values.h"

enum { NPY_PROBLEM_SIZE = 200 };

// Reads versions 1 to 3, in any order and byte order. The result is in C order and the host's byte order.
bool npy_read(Bytes file, HostArray *array, char problem[NPY_PROBLEM_SIZE]);
void npy_write(const HostArray *array, Buffer *file);

#endif
