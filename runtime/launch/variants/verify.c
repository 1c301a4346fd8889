// The verify mode. Each variant that a launch could get runs beside the general kernel on a copy of the memory. The
// launch itself then gets the best of them if all agreed, and else the general kernel.
#include "base/error.h"
#include "runtime/launch/variants/difference.h"

#include <stdio.h>
#include <stdlib.h>

typedef enum { AGREES, DIFFERS, CANNOT_COMPARE } Verdict;

typedef struct {
    Variant *variants[CANDIDATES];
    Sandbox sandbox;
    unsigned char *expected, *found;
    Buffer message;
} Comparison;

static Verdict cannot_compare(Comparison *c, const char *reason) {
    buffer_truncate(&c->message, 0);
    buffer_text(&c->message, reason);
    return CANNOT_COMPARE;
}

static void name_variant(Comparison *c, int candidate) {
    const char *separator = "";
    buffer_truncate(&c->message, 0);
    buffer_printf(&c->message, "the %s variant (", candidate_name(candidate));
    LIST_EACH (note, c->variants[candidate]->kernel->part->output->artifact.notes) {
        if (starts_with(*note, "no")) continue;
        buffer_printf(&c->message, "%s%s", separator, *note);
        separator = "; ";
    }
    buffer_text(&c->message, ") differs from the general kernel: ");
}

// A kernel with a race may differ from itself, and then the variant is not to blame.
static Verdict confirm(Comparison *c) {
    Buffer other = {0};
    buffer_text(&other, "the general kernel differs from itself, so it has a race or reads what nothing wrote: ");
    Verdict verdict = DIFFERS;
    if (sandbox_run(&c->sandbox, NULL, c->found) != KJIT_OK)
        verdict = cannot_compare(c, kjit_error_message());
    else if (images_differ(&c->sandbox, c->found, c->expected, &other))
        verdict = cannot_compare(c, buffer_string(&other));
    buffer_free(&other);
    return verdict;
}

static Verdict compare_in_sandbox(Comparison *c) {
    c->expected = malloc(c->sandbox.image_bytes + 1);
    c->found = malloc(c->sandbox.image_bytes + 1);
    if (!c->expected || !c->found) return cannot_compare(c, "there is too little host memory for the copies");
    if (sandbox_run(&c->sandbox, NULL, c->expected) != KJIT_OK) return cannot_compare(c, kjit_error_message());
    for (int candidate = GENERAL + 1; candidate < CANDIDATES; candidate++) {
        if (!c->variants[candidate]) continue;
        name_variant(c, candidate);
        if (sandbox_run(&c->sandbox, c->variants[candidate], c->found) != KJIT_OK) {
            buffer_text(&c->message, kjit_error_message());
            return DIFFERS;
        }
        if (images_differ(&c->sandbox, c->found, c->expected, &c->message)) return confirm(c);
    }
    return AGREES;
}

static Variant *preferred(const Comparison *c) {
    int candidate = CANDIDATES - 1;
    while (candidate > PLAIN && !c->variants[candidate]) candidate--;
    return c->variants[candidate];
}

static Verdict compare(Comparison *c, const kjit_kernel *kernel, const Launch *launch, const kjit_arg *args) {
    const Variant *any = c->variants[PLAIN] ? c->variants[PLAIN] : preferred(c);
    if (!any) return cannot_compare(c, "no variant could be made for this launch");
    const char *obstacle = any->kernel->part->output->artifact.why_unrepeatable;
    if (obstacle[0]) return cannot_compare(c, obstacle);
    Verdict verdict = sandbox_open(&c->sandbox, kernel, launch, args) == KJIT_OK
                          ? compare_in_sandbox(c)
                          : cannot_compare(c, kjit_error_message());
    sandbox_free(&c->sandbox);
    free(c->expected);
    free(c->found);
    return verdict;
}

static void record(Specialiser *s, Verdict verdict, Variant *chosen, const char *message) {
    const kjit_kernel *kernel = s->kernel;
    Buffer warning = {0};
    pthread_mutex_lock(&s->lock);
    if (chosen) chosen->launches++;
    s->verified_launches += verdict == AGREES;
    if (verdict == CANNOT_COMPARE) {
        s->unverified_launches++;
        snprintf(s->why_unverified, sizeof s->why_unverified, "%s", message);
    }
    pthread_mutex_unlock(&s->lock);
    if (verdict == CANNOT_COMPARE) {
        context_log(kernel->module->context, "%s: cannot compare its variants: %s", kernel->info.name, message);
        diagnostic_add(&warning, KJIT_SEVERITY_WARNING, NO_PLACE,
                       "%s: cannot compare its variants, so the general kernel ran: %s", kernel->info.name, message);
    }
    warnings_take(&warning);
}

kjit_status verify_and_launch(Specialiser *s, Launch *launch, const kjit_arg *args) {
    Device *device = s->kernel->device;
    Comparison c = {0};
    int saved;
    bool is_aside = device->operations->aside_begin(device, launch->stream, &saved);
    if (is_aside) specialiser_candidates(s, launch, args, c.variants);
    // The module's variables are changed in place and put back, so no other launch of it may come between.
    bool takes_turns = s->kernel->part->output->artifact.variables.count;
    if (takes_turns) pthread_mutex_lock(&s->kernel->module->lock);
    Verdict verdict = is_aside ? compare(&c, s->kernel, launch, args) : cannot_compare(&c, "a graph is being captured");
    if (is_aside) device->operations->aside_end(device, saved);
    Variant *chosen = verdict == AGREES ? preferred(&c) : NULL;
    kjit_status status = variant_launch(s, chosen, launch);
    if (takes_turns) pthread_mutex_unlock(&s->kernel->module->lock);
    record(s, verdict, chosen, buffer_string(&c.message));
    if (verdict == DIFFERS)
        status = FAIL(status == KJIT_OK ? KJIT_ERROR_CHECK : status, "%s: %s", launch->name, buffer_string(&c.message));
    buffer_free(&c.message);
    return status;
}
