// Checks the caller's compile options, and turns them into a request.
#ifndef RUNTIME_COMPILE_OPTIONS_H
#define RUNTIME_COMPILE_OPTIONS_H

#include "compiler/protocol/request.h"
#include "runtime/context.h"

kjit_status check_target(const kjit_compile_options *options);
kjit_status check_source(NamedText source);
kjit_status check_emit(kjit_emit emit);
// The request has no source text yet, and points into the options.
kjit_status make_request(Request *request, Arena *arena, const kjit_context *context, Goal goal,
                         const kjit_compile_options *options);
// `path` is NULL for a source that is no file's. Relative paths start from the current folder.
void set_source(Request *request, Arena *arena, const char *path, Bytes text);

#endif
