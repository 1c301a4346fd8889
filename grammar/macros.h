// The macros that a source sees before its first line.
#ifndef GRAMMAR_MACROS_H
#define GRAMMAR_MACROS_H

#include "grammar/features.h"

// NVRTC's options of these names.
typedef struct {
    bool fast_math, ftz, prec_div, prec_sqrt;
} Precision;

// Writes them as directives. Those that are the same for every target are in headers/kjit/macros.h, which this
// includes. `arch` is the target's whole name, such as "sm_90a".
void macros_write(Target target, const char *arch, Precision precision, Buffer *out);

#endif
