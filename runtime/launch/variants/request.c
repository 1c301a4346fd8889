#include "base/error.h"
#include "runtime/launch/variants/specialiser.h"

#include <stdlib.h>

typedef struct {
    const kjit_kernel *kernel;
    const Assumptions *assumptions;
    Goal goal;
    Buffer *packed;
} Wish;

static kjit_status pack_wish(kjit_output *scratch, void *data) {
    const Wish *wish = data;
    const char *name = wish->kernel->info.name;
    Request request;
    request_unpack(&request, &scratch->arena, buffer_bytes(&wish->kernel->module->first->output->request));
    request.kernels = (StringList){&name, 1, 1};
    request.assumptions = wish->assumptions, request.goal = wish->goal, request.checks = false;
    request.is_instance = wish->goal >= GOAL_LOAD;
    if (request.is_instance) request.ir = wish->kernel->part->output->artifact.ir;
    if (request.ir.size) request.source.text = bytes_of(""), request.headers.count = request.files.count = 0;
    request_pack(&request, wish->packed);
    return wish->packed->failed ? FAIL_NO_MEMORY() : KJIT_OK;
}

kjit_status variant_request(Buffer *packed, const kjit_kernel *kernel, const Assumptions *assumptions, Goal goal) {
    return output_make(NULL, pack_wish, &(Wish){kernel, assumptions, goal, packed});
}

CompileJob *compile_job_for(const kjit_kernel *kernel, const Assumptions *assumptions) {
    CompileJob *job = calloc(1, sizeof *job);
    if (!job) return NULL;
    job->references = 1;
    job->no_cache = kernel->module->first->output->no_cache;
    Goal goal = kernel->device->info.kind == KJIT_DEVICE_CPU ? GOAL_INTERPRET : GOAL_LOAD;
    if (variant_request(&job->request, kernel, assumptions, goal) == KJIT_OK) return job;
    compile_job_free(job);
    return NULL;
}
