// Finds the registers of some PTX that ptxas may know to hold the same value. It errs towards taking two for the same.
#ifndef COMPILER_ANALYSIS_PTX_VALUES_H
#define COMPILER_ANALYSIS_PTX_VALUES_H

#include "base/map.h"

#include <stdbool.h>

typedef struct {
    Arena *arena;
    Map sources;     // by register or expression: the first register that held the same value
    Map comparisons; // by predicate: its two operands
    Map varying;     // the registers that depend on the thread
} PtxValues;

// Such as `add.s32` and `%r3, %r2, 1`. The operands are cut up in place.
void ptx_read_value(PtxValues *values, const char *opcode, char *operands);
// Whether a register surely depends on the thread, by what has been read so far.
bool ptx_varies(const PtxValues *values, const char *name);
// A text that is the same for two predicates if one may decide the other.
const char *ptx_subject_of(const PtxValues *values, const char *predicate);

#endif
