// A survey gives the footprints of a kernel's pointers, for one grid and one set of sizes. Raw pointers are then
// told apart by those, and the driver is not asked for their allocations.
#include "runtime/launch/variants/specialiser.h"

#include <stdlib.h>
#include <string.h>

struct Survey {
    Survey *next;    // an older one in the same bucket
    CompileJob *job; // which keeps the result
    Assumptions assumptions;
};

static _Atomic(Survey *) *bucket_of(Specialiser *s, const Assumptions *launch) {
    uint64_t hash = launch->grid[0] + ((uint64_t)launch->grid[1] << 32) + launch->block[0];
    for (uint64_t left = s->sizes; left; left &= left - 1)
        hash = 31 * hash + launch->of_parameter[__builtin_ctzll(left)];
    return &s->surveys[hash * 0x9e3779b97f4a7c15u >> (64 - SURVEY_BITS)];
}

static bool holds_for(const Specialiser *s, const Assumptions *surveyed, const Assumptions *launch) {
    if (surveyed->bound != (launch->bound & s->sizes)) return false;
    if (memcmp(surveyed->grid, launch->grid, sizeof launch->grid) != 0 ||
        memcmp(surveyed->block, launch->block, sizeof launch->block) != 0)
        return false;
    for (uint64_t left = surveyed->bound; left; left &= left - 1)
        if (surveyed->of_parameter[__builtin_ctzll(left)] != launch->of_parameter[__builtin_ctzll(left)]) return false;
    return true;
}

static Survey *find_survey(Specialiser *s, const Assumptions *launch) {
    Survey *survey = atomic_load_explicit(bucket_of(s, launch), memory_order_acquire);
    while (survey && !holds_for(s, &survey->assumptions, launch)) survey = survey->next;
    return survey;
}

static const Artifact *result_of(const Survey *survey) {
    bool is_done = survey && atomic_load_explicit(&survey->job->is_done, memory_order_acquire);
    return is_done && survey->job->output ? &survey->job->output->artifact : NULL;
}

ON_EVERY_LAUNCH const Footprint *surveyed_footprints(Specialiser *s, const Assumptions *launch) {
    const Artifact *result = result_of(find_survey(s, launch));
    return result && result->footprints.count == s->kernel->signature->facts.count ? result->footprints.items : NULL;
}

static bool start_job(kjit_context *context, CompileJob *job, bool waits) {
    job->is_urgent = true;
    if (waits) compile_job_run(job, context);
    return waits || background_want(context->background, job, 0);
}

// It assumes nothing of the pointers, so it serves wherever they lie.
static Survey *new_survey(Specialiser *s, const Assumptions *launch, bool waits) {
    Survey *survey = s->survey_count < MAX_SURVEYS ? calloc(1, sizeof *survey) : NULL;
    if (!survey) return NULL;
    Assumptions *wanted = &survey->assumptions;
    *wanted = (Assumptions){.rewrite = REWRITE_FOOTPRINTS, .bound = launch->bound & s->sizes};
    memcpy(wanted->grid, launch->grid, sizeof wanted->grid);
    memcpy(wanted->block, launch->block, sizeof wanted->block);
    for (uint32_t i = 0; i < s->kernel->signature->facts.count; i++)
        wanted->of_parameter[i] = s->sizes & ORIGIN(i)      ? launch->of_parameter[i]
                                  : s->integers & ORIGIN(i) ? 0
                                                            : UINT64_MAX;
    survey->job = compile_job_for(s->kernel, wanted);
    if (!survey->job || !start_job(s->kernel->module->context, survey->job, waits)) {
        compile_job_free(survey->job);
        free(survey);
        return NULL;
    }
    survey->next = *bucket_of(s, launch);
    atomic_store_explicit(bucket_of(s, launch), survey, memory_order_release);
    s->survey_count++;
    return survey;
}

bool survey_ask(Specialiser *s, const Assumptions *launch, bool waits) {
    if (!launch->grid[0]) return false;
    const Survey *survey = find_survey(s, launch);
    if (!survey || (waits && !survey->job->is_done)) survey = new_survey(s, launch, waits);
    return survey && !survey->job->is_done;
}

const Artifact *survey_result(Specialiser *s, const Assumptions *launch) { return result_of(find_survey(s, launch)); }

void surveys_explain(Specialiser *s, Buffer *out) {
    for (size_t i = 0; i < COUNT_OF(s->surveys); i++) {
        for (const Survey *survey = s->surveys[i]; survey; survey = survey->next) {
            const Artifact *result = result_of(survey);
            if (!result) continue;
            buffer_printf(out, "the raw pointers of a launch of %s:\n", s->kernel->info.name);
            LIST_EACH (note, result->notes) buffer_printf(out, "    %s\n", *note);
        }
    }
}

void surveys_free(Specialiser *s) {
    for (size_t i = 0; i < COUNT_OF(s->surveys); i++) {
        for (Survey *survey = s->surveys[i], *next; survey; survey = next) {
            next = survey->next;
            compile_job_free(survey->job);
            free(survey);
        }
    }
}
