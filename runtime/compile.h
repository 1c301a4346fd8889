// From a source to an artifact, through the cache or a helper.
#ifndef RUNTIME_COMPILE_H
#define RUNTIME_COMPILE_H

#include "runtime/context.h"

struct kjit_output {
    Arena arena;
    Buffer storage; // what the artifact points into
    Artifact artifact;
    kjit_compile_info info;
    Buffer request; // a module's, packed, for its instances
    Buffer notes;   // where the runtime has added to the compiler's
    bool no_cache;
};

kjit_status check_target(const kjit_compile_options *options);
kjit_status check_emit(kjit_emit emit);
// Exactly one of `path` and `text` is given.
kjit_status compile(kjit_output **output, kjit_context *context, const char *path, const char *text, Goal goal,
                    const kjit_compile_options *options);

// Compiles one more kernel from the source and options of `original`.
kjit_status compile_instance(kjit_output **output, kjit_context *context, const kjit_output *original,
                             const char *kernel);

// Packs the request for a variant of one of the module's kernels. Where `ir` is empty, it starts from the source.
kjit_status variant_request(Buffer *packed, const kjit_output *original, const char *kernel,
                            const Assumptions *assumptions, Bytes ir, Goal goal);
kjit_status compile_packed(kjit_output **output, kjit_context *context, Bytes request, bool no_cache);
// The output keeps the request, as a module's does.
kjit_status compile_request(kjit_output **output, kjit_context *context, const Request *request, bool no_cache);

// Runs `work` on a new output, whose arena may run out of memory meanwhile. With no `output`, it is only scratch.
typedef kjit_status OutputWork(kjit_output *output, void *data);
kjit_status output_make(kjit_output **output, OutputWork *work, void *data);
void output_list_includes(kjit_output *output);

#endif
