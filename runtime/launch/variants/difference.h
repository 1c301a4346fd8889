#ifndef RUNTIME_LAUNCH_VARIANTS_DIFFERENCE_H
#define RUNTIME_LAUNCH_VARIANTS_DIFFERENCE_H

#include "runtime/launch/variants/sandbox.h"

// Returns whether two of the sandbox's images differ, and then describes the first element that does in `text`. All
// NaNs count as equal.
bool images_differ(const Sandbox *sandbox, const unsigned char *found, const unsigned char *expected, Buffer *text);

#endif
