// Tells the profile what a kernel's launches have gained, and what stands in the way of more.
#include "runtime/launch/variants/specialiser.h"

#include <string.h>

static void add_once(Buffer *reasons, const char *line) {
    if (!strstr(buffer_string(reasons), line)) buffer_printf(reasons, "%s\n", line);
}

// A note that tells of a rewrite that was not made starts with "no" or "not".
static void add_refusals(Buffer *reasons, const kjit_output *output) {
    LIST_EACH (note, output->artifact.notes)
        if (starts_with(*note, "no ") || starts_with(*note, "not ")) add_once(reasons, *note);
}

static void add_candidate(Buffer *reasons, const Tuple *tuple, int candidate) {
    const Variant *variant = tuple->variants[candidate];
    const kjit_output *output = variant_output(variant);
    const char *name = candidate_name(candidate);
    if (!variant->is_settled)
        add_once(reasons, "its variants were still being compiled");
    else if (!output)
        buffer_printf(reasons, "the %s variant failed: %.*s\n", name, (int)strcspn(variant->job->failure, "\n"),
                      variant->job->failure);
    else if (variant->kernel && tuple->is_dropped[candidate])
        buffer_printf(reasons, "the %s variant was slower\n", name);
    else if (candidate != RUNNER_UP)
        add_refusals(reasons, output);
}

static void list_reasons(Buffer *reasons, const Specialiser *s, const Tuple *tuple) {
    for (int candidate = CANDIDATES - 1; candidate > GENERAL; candidate--)
        if (tuple->variants[candidate]) add_candidate(reasons, tuple, candidate);
    if (tuple->has_verdict)
        add_once(reasons, "an earlier run on this GPU timed the candidates, and no other was faster");
    else if (tuple->stage != TUPLE_SETTLED && s->mode != KJIT_SPECIALIZE_AUTO)
        add_once(reasons, "only the auto mode times its variants");
    else if (tuple->stage == TUPLE_TIMING)
        add_once(reasons, "its variants were still being timed");
    if (!reasons->size) add_once(reasons, "no rewrite was refused");
}

void outcome_report(const kjit_kernel *kernel) {
    Specialiser *s = kernel->specialiser;
    Buffer reasons = {0};
    uint64_t repeats = 0;
    double gain = 0;
    if (s && s->mode != KJIT_SPECIALIZE_OFF) {
        pthread_mutex_lock(&s->lock);
        Tuple *tuple = s->latest;
        if (tuple && tuple->stage != TUPLE_COLD) {
            repeats = ++tuple->profiled_launches;
            gain = tuple->gain;
            list_reasons(&reasons, s, tuple);
        }
        pthread_mutex_unlock(&s->lock);
    }
    if (!repeats) buffer_printf(&reasons, "no variant: %s\n", why_no_variant(kernel));
    account_count(kernel->account, repeats, gain, buffer_string(&reasons));
    buffer_free(&reasons);
}
