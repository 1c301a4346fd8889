// Compares kernels' names, such as `k`, `ns::k<int, 4>` and `k(float *)`, as text. The blanks around
// punctuation and a leading `&` or `::` do not count.
#ifndef RUNTIME_LAUNCH_KERNEL_NAMES_H
#define RUNTIME_LAUNCH_KERNEL_NAMES_H

#include "compiler/protocol/artifact.h"

bool is_same_kernel_name(const char *a, const char *b);
// Whether only the compiler can tell what it names, since it has template arguments or parameters.
bool kernel_name_needs_compiler(const char *name);
// Fails for a plain name that none of the artifact's kernels has, and says what they are called.
kjit_status no_such_kernel(const Artifact *artifact, const char *name);

#endif
