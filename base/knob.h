#ifndef BASE_KNOB_H
#define BASE_KNOB_H

#include "base/buffer.h"

// Gives a tuning knob its value: among the template arguments and parameters in the kernel's name if it is there,
// else as a macro. Returns the kernel's name.
const char *knob_apply(Arena *arena, const char *knob, const char *value, const char *kernel, StringList *defines);

#endif
