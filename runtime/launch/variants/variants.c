// A variant's life: asked for, compiled, loaded and launched.
#include "base/clock.h"
#include "runtime/launch/variants/specialiser.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool is_fused(const Variant *variant) { return !hash_equal(variant->fusion, (Hash){0}); }

// The job may be in the background's hands, so another is made. A fused variant's cannot be.
static bool compile_now(Variant *variant, const kjit_kernel *kernel) {
    if (is_fused(variant)) {
        background_want(kernel->module->context->background, variant->job, 0);
        background_wait(kernel->module->context->background);
        return variant->job->is_done;
    }
    CompileJob *job = compile_job_for(kernel, &variant->assumptions);
    if (!job) return false;
    compile_job_free(variant->job);
    compile_job_run(variant->job = job, kernel->module->context);
    return true;
}

static bool compile_later(Variant *variant, const kjit_kernel *kernel) {
    variant->job = compile_job_for(kernel, &variant->assumptions);
    return variant->job && background_want(kernel->module->context->background, variant->job, 0);
}

Variant *variant_for(Specialiser *specialiser, const Assumptions *assumptions, bool waits) {
    for (unsigned i = 0; i < specialiser->variant_count; i++)
        if (!is_fused(specialiser->variants[i]) &&
            memcmp(&specialiser->variants[i]->assumptions, assumptions, specialiser->key_size) == 0)
            return specialiser->variants[i];
    Variant *variant = specialiser->variant_count < MAX_VARIANTS ? calloc(1, sizeof *variant) : NULL;
    if (!variant) return NULL;
    memcpy(&variant->assumptions, assumptions, specialiser->key_size);
    if ((waits ? compile_now : compile_later)(variant, specialiser->kernel))
        return specialiser->variants[specialiser->variant_count++] = variant;
    compile_job_free(variant->job);
    free(variant);
    return NULL;
}

Variant *variant_for_fusion(Specialiser *specialiser, const Assumptions *assumptions, CompileJob *job, bool waits) {
    kjit_context *context = specialiser->kernel->module->context;
    Hash fusion = hash_bytes(buffer_bytes(&job->request));
    for (unsigned i = 0; i < specialiser->variant_count; i++) {
        if (!hash_equal(specialiser->variants[i]->fusion, fusion)) continue;
        compile_job_free(job);
        return specialiser->variants[i];
    }
    Variant *variant = specialiser->variant_count < MAX_VARIANTS ? calloc(1, sizeof *variant) : NULL;
    if (variant && waits) compile_job_run(job, context);
    if (variant && (waits || background_want(context->background, job, 0))) {
        *variant = (Variant){.assumptions = *assumptions, .fusion = fusion, .job = job};
        return specialiser->variants[specialiser->variant_count++] = variant;
    }
    compile_job_free(job);
    free(variant);
    return NULL;
}

static void load(Specialiser *specialiser, Variant *variant) {
    const kjit_kernel *general = specialiser->kernel;
    CompileJob *job = variant->job;
    kjit_output *output = job->output;
    kjit_kernel *kernel;
    uint64_t start = clock_microseconds();
    job->output = NULL;
    variant->lanes = output->artifact.lanes;
    variant->blocks = output->artifact.blocks;
    variant->threads = output->artifact.threads;
    if (module_add_variant(&kernel, general->module, output) != KJIT_OK) {
        snprintf(job->failure, sizeof job->failure, "%s", kjit_error_message());
        return;
    }
    double ms = (double)(clock_microseconds() - start) / 1000;
    if (ms > specialiser->longest_load_ms) specialiser->longest_load_ms = ms;
    context_log(general->module->context, "%s: loaded a variant in %.2f ms", general->info.name, ms);
    variant->last_parameter = kernel->signature->parameters.count - 1;
    variant->kernel = kernel, variant->job = NULL;
    compile_job_free(job);
}

bool variant_settle(Specialiser *specialiser, Variant *variant, bool waits) {
    kjit_module *module = specialiser->kernel->module;
    if (variant->is_settled) return true;
    if (!variant->job->is_done && (!waits || !compile_now(variant, specialiser->kernel))) return false;
    const kjit_output *output = variant->job->output;
    if (!output)
        context_log(module->context, "%s: dropped a variant: %s", specialiser->kernel->info.name,
                    variant->job->failure);
    double compile_ms = output ? output->info.total_ms : 0;
    if (output && output->artifact.lanes) {
        // Whoever has the lock may be waiting for the device.
        if ((waits ? pthread_mutex_lock : pthread_mutex_trylock)(&module->lock)) return false;
        load(specialiser, variant);
        pthread_mutex_unlock(&module->lock);
    }
    account_add_variant(specialiser->kernel->account, compile_ms);
    return variant->is_settled = true;
}

const kjit_output *variant_output(const Variant *variant) {
    if (variant->kernel) return variant->kernel->part->output;
    return variant->is_settled ? variant->job->output : NULL;
}

bool variant_suits(const Variant *variant, const Launch *launch) {
    kjit_kernel *kernel = variant ? variant->kernel : NULL;
    unsigned threads = launch_block_threads(launch), resident;
    if (kernel && variant->threads) return variant->threads <= (unsigned)kernel->info.max_block_threads;
    if (!kernel || threads > (unsigned)kernel->info.max_block_threads) return false;
    if (variant->lanes > 1) {
        bool is_short = (uint64_t)launch->grid[0] * launch->block[0] <= LONGEST_SHORT_AXIS;
        return (is_short || variant->assumptions.grid[0]) &&
               fills_device(launch, variant->lanes, kernel->device->info.resident_threads);
    }
    // It may take more registers than the kernel for which the grid was sized.
    return !launch->cooperative ||
           (kjit_kernel_resident_blocks(&resident, kernel, threads, launch->shared_bytes) == KJIT_OK &&
            launch_blocks(launch) <= resident);
}

ON_EVERY_LAUNCH kjit_status variant_launch(const Specialiser *specialiser, const Variant *variant, Launch *launch) {
    const kjit_kernel *kernel = variant ? variant->kernel : specialiser->kernel;
    Launch merged = variant_reshape(variant, launch);
    return device_launch(kernel->device, kernel->entry, &merged);
}
