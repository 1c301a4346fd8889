// Bounds for an index that is no affine form, but is clamped, masked or taken modulo a constant.
#ifndef COMPILER_ANALYSIS_CLAMPS_H
#define COMPILER_ANALYSIS_CLAMPS_H

#include "compiler/analysis/boxes.h"

// Returns false if only its type bounds it, as for a value that was loaded.
bool clamped_range(Nest *nest, const Guard *guards, const Node *index, Range *range);

#endif
