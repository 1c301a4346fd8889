// Compiles a bundle's source again, to something that is not loaded.
#include "base/error.h"
#include "runtime/bundle/bundle.h"

typedef struct {
    kjit_output **result;
    kjit_context *context;
    Bytes bytes;
    Goal goal;
    kjit_compile_options options;
} Recompile;

static kjit_status recompile(kjit_output *scratch, void *data) {
    Recompile *job = data;
    Bundle bundle;
    Request asked;
    TRY(bundle_read(&bundle, &scratch->arena, job->bytes));
    TRY(make_request(&asked, &scratch->arena, job->context, job->goal, &job->options));
    if (bundle.source.is_native) return FAIL(KJIT_ERROR_COMPILE, "a native bundle holds only code; compile its source");
    bool changes_standard = asked.standard && asked.standard != bundle.source.standard;
    if (asked.defines.count || asked.cuda_version || asked.lowering || asked.fmad || asked.max_registers ||
        asked.fast_math || asked.line_info || asked.checks || changes_standard || has_later_options(&asked) ||
        job->options.source_count)
        return FAIL(KJIT_ERROR_ARGUMENT, "a bundle's options are fixed; only the architecture and the kernels can be "
                                         "chosen. To change another, compile its source");
    Request *request = &bundle.source;
    request->goal = asked.goal, request->timeout_ms = asked.timeout_ms;
    request->arch = asked.arch, request->arch_is_device = asked.arch_is_device;
    request->prefix = asked.prefix;
    if (asked.kernels.count) request->kernels = asked.kernels;
    return compile_request(job->result, job->context, request, job->options.no_cache);
}

kjit_status kjit_compile_bundle(kjit_output **output, kjit_context *context, const void *bytes, size_t size,
                                kjit_emit emit, const kjit_compile_options *options) {
    REQUIRE(output);
    *output = NULL;
    REQUIRE(context);
    REQUIRE(bytes);
    TRY(check_emit(emit));
    Recompile job = {.result = output, .context = context, .bytes = {bytes, size}, .goal = (Goal)emit};
    TRY(OPTIONS_READ(&job.options, options, kjit_compile_options));
    return output_make(NULL, recompile, &job);
}
