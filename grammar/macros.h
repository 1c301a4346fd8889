// The macros that a source sees before its first line.
#ifndef GRAMMAR_MACROS_H
#define GRAMMAR_MACROS_H

#include "grammar/features.h"

// NVRTC's options of these names.
typedef struct {
    bool fast_math, ftz, prec_div, prec_sqrt;
} Precision;

// Visits those that depend on the target. `arch` is its whole name, such as "sm_90a".
typedef void MacroVisitor(void *data, const char *name, const char *value);
void each_target_macro(Target target, const char *arch, Precision precision, MacroVisitor *visit, void *data);

// Writes them as directives, and includes the others, which are in headers/kjit/macros.h.
void macros_write(Target target, const char *arch, Precision precision, Buffer *out);

#endif
