// The table that $KJIT_PROFILE asks for. It is printed when the context closes, or at exit if it never does.
#ifndef RUNTIME_PROFILE_PRINTING_H
#define RUNTIME_PROFILE_PRINTING_H

#include "runtime/context.h"

// The destination is as $KJIT_LOG's. Returns false if memory is short.
bool profile_print_later(kjit_context *context, const char *destination);
// Does nothing for a context that has no table to print.
void profile_print_now(const kjit_context *context);

#endif
