// Which launched thread makes an access, told from its address.
#ifndef COMPILER_ANALYSIS_OWNERS_H
#define COMPILER_ANALYSIS_OWNERS_H

#include "compiler/analysis/boxes.h"
#include "compiler/protocol/ownership.h"

// For `size` bytes at an offset with no base. The nest's threads must be independent.
Ownership ownership_of_access(Nest *nest, const Guard *guards, Affine offset, uint64_t size);

#endif
