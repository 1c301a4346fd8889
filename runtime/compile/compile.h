// From a source to an artifact, through the cache or a helper.
#ifndef RUNTIME_COMPILE_COMPILE_H
#define RUNTIME_COMPILE_COMPILE_H

#include "runtime/compile/options.h"
#include "runtime/compile/output.h"
#include "runtime/compile/pool.h"
#include "runtime/compile/toolchain.h"

// A file that is too long is read in part, for check_source to refuse.
kjit_status read_source_file(const char *path, Buffer *content);

// Exactly one of `path` and `text` is given.
kjit_status compile(kjit_output **output, kjit_context *context, const char *path, const char *text, Goal goal,
                    const kjit_compile_options *options);

// Compiles one more kernel from the source and options of `original`.
kjit_status compile_instance(kjit_output **output, kjit_context *context, const kjit_output *original,
                             const char *kernel);

kjit_status compile_packed(kjit_output **output, kjit_context *context, Bytes request, bool no_cache);
// The output keeps the request, as a module's does.
kjit_status compile_request(kjit_output **output, kjit_context *context, const Request *request, bool no_cache);

// Goes past the cache. The reply lives in `output`, and lists its dependencies even if the source is refused.
kjit_status compile_in_helper(kjit_output *output, kjit_context *context, const Request *request, Reply *reply);

#endif
