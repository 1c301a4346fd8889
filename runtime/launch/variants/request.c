#include "base/error.h"
#include "runtime/launch/variants/specialiser.h"

#include <stdlib.h>

typedef struct {
    const kjit_kernel *kernel;
    const Assumptions *assumptions;
    Goal goal;
    Buffer *packed;
    FusedKernel *fused;
    uint32_t fused_count;
} Wish;

// Such as `scale+clamp`.
static const char *fused_name(Arena *arena, const Wish *wish) {
    const char *name = wish->fused[0].kernel;
    for (uint32_t i = 1; i < wish->fused_count; i++) name = arena_printf(arena, "%s+%s", name, wish->fused[i].kernel);
    return name;
}

static kjit_status pack_wish(kjit_output *scratch, void *data) {
    const Wish *wish = data;
    const char *name = wish->fused_count ? fused_name(&scratch->arena, wish) : wish->kernel->info.name;
    Request request;
    request_unpack(&request, &scratch->arena, buffer_bytes(&wish->kernel->module->first->output->request));
    request.kernels = (StringList){&name, 1, 1};
    request.assumptions = wish->assumptions, request.goal = wish->goal, request.checks = false;
    request.is_instance = wish->goal >= GOAL_LOAD;
    if (request.is_instance) request.ir = wish->kernel->part->output->artifact.ir;
    if (request.ir.size) request.source.text = bytes_of(""), request.headers.count = request.files.count = 0;
    if (request.ir.size) request.linked.count = 0;
    request.fused.items = wish->fused;
    request.fused.count = wish->fused_count;
    request_pack(&request, wish->packed);
    return wish->packed->failed ? FAIL_NO_MEMORY() : KJIT_OK;
}

kjit_status variant_request(Buffer *packed, const kjit_kernel *kernel, const Assumptions *assumptions, Goal goal) {
    return output_make(NULL, pack_wish, &(Wish){kernel, assumptions, goal, packed, NULL, 0});
}

CompileJob *compile_job_to_fuse(const kjit_kernel *first, const Assumptions *assumptions, FusedKernel *kernels,
                                uint32_t count) {
    CompileJob *job = calloc(1, sizeof *job);
    if (!job) return NULL;
    job->references = 1;
    job->no_cache = first->module->first->output->no_cache;
    Goal goal = first->device->info.kind == KJIT_DEVICE_CPU ? GOAL_INTERPRET : GOAL_LOAD;
    Wish wish = {first, assumptions, goal, &job->request, kernels, count};
    if (output_make(NULL, pack_wish, &wish) == KJIT_OK) return job;
    compile_job_free(job);
    return NULL;
}

CompileJob *compile_job_for(const kjit_kernel *kernel, const Assumptions *assumptions) {
    return compile_job_to_fuse(kernel, assumptions, NULL, 0);
}
