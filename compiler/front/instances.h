#ifndef COMPILER_FRONT_INSTANCES_H
#define COMPILER_FRONT_INSTANCES_H

#include "base/buffer.h"

// The argument lists, such as "<float, 4>", that the text gives the template `name`: directly, or through the host
// templates that launch it.
StringList spelled_instances(Arena *arena, Bytes text, const char *name);

#endif
