// The public calls that steer a kernel's variants, and that show them.
#include "base/error.h"
#include "base/nearest.h"
#include "runtime/launch/variants/specialiser.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

// What a variant is shown for, where there is no GPU.
static const kjit_device_info h100 = {.multiprocessors = 132, .resident_threads = 132 * 2048};

kjit_status kjit_kernel_specialize(kjit_kernel *kernel, kjit_specialize mode) {
    REQUIRE(kernel);
    if ((unsigned)mode > KJIT_SPECIALIZE_VERIFY) return FAIL(KJIT_ERROR_ARGUMENT, "%d is not a kjit_specialize", mode);
    if (kernel->specialiser) kernel->specialiser->mode = mode ? mode : kernel->module->context->specialize;
    return KJIT_OK;
}

// Whether it is that parameter or member, or lies in it.
static bool is_named_by(const kjit_parameter_info *part, const char *name) {
    return starts_with(part->name, name) && strchr(".[", part->name[strlen(name)]);
}

static kjit_status check_bindable(const kjit_kernel *kernel, const char *name) {
    const kjit_parameter_info *other = NULL;
    Nearest nearest = {.typed = name};
    LIST_EACH (fact, kernel->signature->facts) {
        nearest_consider(&nearest, fact->name);
        if (is_named_by(fact, name) && is_integer_parameter(fact)) return KJIT_OK;
        if (is_named_by(fact, name) && !other) other = fact;
    }
    // An integer that the kernel does not read, or an array of them, is no mistake.
    LIST_EACH (member, kernel->signature->members) {
        bool has_integers = !parameter_points(member) && member->type != KJIT_UNTYPED && member->type <= KJIT_U64;
        nearest_consider(&nearest, member->name);
        if (is_named_by(member, name) && has_integers) return KJIT_OK;
        if (is_named_by(member, name) && !other) other = member;
    }
    if (other)
        return FAIL(KJIT_ERROR_ARGUMENT, "%s: '%s' is %s, and only an integer can be bound", kernel->info.name,
                    other->name, other->type_name);
    return FAIL(KJIT_ERROR_NOT_FOUND, "%s has no parameter '%s'%s", kernel->info.name, name, nearest_hint(&nearest));
}

kjit_status kjit_kernel_bind(kjit_kernel *kernel, const char *parameter, kjit_binding binding) {
    REQUIRE(kernel);
    REQUIRE(parameter);
    if ((unsigned)binding > KJIT_BIND_NEVER) return FAIL(KJIT_ERROR_ARGUMENT, "%d is not a kjit_binding", binding);
    TRY(check_bindable(kernel, parameter));
    Specialiser *s = kernel->specialiser;
    if (!s) return KJIT_OK;
    uint64_t bits = 0;
    for (uint32_t i = 0; i < kernel->signature->facts.count; i++)
        if (is_named_by(&kernel->signature->facts.items[i], parameter)) bits |= s->integers & ORIGIN(i);
    pthread_mutex_lock(&s->lock);
    s->always_bound = binding == KJIT_BIND_ALWAYS ? s->always_bound | bits : s->always_bound & ~bits;
    s->never_bound = binding == KJIT_BIND_NEVER ? s->never_bound | bits : s->never_bound & ~bits;
    for (size_t i = 0; i < COUNT_OF(s->shortcuts); i++) s->shortcuts[i] = NULL;
    pthread_mutex_unlock(&s->lock);
    return KJIT_OK;
}

kjit_status kjit_kernel_schedule(kjit_kernel *kernel, const char *schedule) {
    REQUIRE(kernel);
    Schedule parsed = {0};
    if (schedule && !schedule_parse(&parsed, schedule))
        return FAIL(KJIT_ERROR_ARGUMENT,
                    "'%s' is not a schedule such as 'axes=0,1 tile=4,8 block=16,8 stage=16,3 feed=1': it takes two "
                    "different axes, a tile "
                    "of powers of two with at most %d threads, a block with at most 1024 with its feeders, and perhaps "
                    "2 to %d stages, whose depth is a power of two up to %d",
                    schedule, MAX_TILE, MAX_STAGES, MAX_DEPTH);
    if (kernel->specialiser) kernel->specialiser->forced = schedule_pack(&parsed);
    return KJIT_OK;
}

kjit_status kjit_kernel_prepare(kjit_kernel *kernel, const kjit_config *config, const kjit_arg *args, size_t count) {
    Launch launch;
    Arguments arguments;
    TRY(launch_plan(&launch, &arguments, kernel, config, args, count));
    return launch.grid[0] && kernel->specialiser ? specialiser_prepare(kernel->specialiser, &launch, arguments.given)
                                                 : KJIT_OK;
}

static kjit_status emit_variant(kjit_output **output, const kjit_kernel *kernel, const Assumptions *assumptions,
                                kjit_emit emit) {
    const kjit_output *first = kernel->module->first->output;
    Buffer request = {0};
    kjit_status status = variant_request(&request, kernel, assumptions, (Goal)emit);
    if (status == KJIT_OK)
        status = compile_packed(output, kernel->module->context, buffer_bytes(&request), first->no_cache);
    buffer_free(&request);
    return status;
}

#define GRID_TOO_SMALL "not coarsened: the grid would no longer fill the device\n"

// The variant that is preferred, with the notes of those that were declined after its own.
static kjit_status emit_preferred(kjit_output **output, const kjit_kernel *kernel, const Launch *launch,
                                  const Assumptions *assumptions, const kjit_device_info *device, kjit_emit emit) {
    Buffer unscheduled = {0}, uncoarsened = {0};
    kjit_status status = KJIT_OK;
    for (int candidate = CANDIDATES - 1; !*output && status == KJIT_OK; candidate--) {
        Assumptions wanted = *assumptions;
        bool is_wanted = assume_candidate(&wanted, kernel, candidate);
        if (is_wanted) status = emit_variant(output, kernel, &wanted, emit);
        unsigned lanes = *output ? (*output)->artifact.lanes : 0;
        if (lanes == 1 || (lanes && fills_device(launch, lanes, device->resident_threads))) break;
        if (*output && !lanes)
            buffer_text(candidate == COARSE ? &uncoarsened : &unscheduled,
                        candidate == RUNNER_UP ? "" : (*output)->info.notes);
        else if (candidate == COARSE && !assumptions->schedule)
            buffer_text(&uncoarsened, GRID_TOO_SMALL);
        kjit_output_free(*output);
        *output = NULL;
    }
    if (*output) {
        Buffer *notes = &(*output)->notes;
        buffer_printf(notes, "%s%s", (*output)->info.notes, buffer_string(&uncoarsened));
        if (!(*output)->artifact.threads) buffer_text(notes, buffer_string(&unscheduled));
        if (!notes->failed) (*output)->info.notes = notes->data;
    }
    buffer_free(&unscheduled);
    buffer_free(&uncoarsened);
    return status;
}

kjit_status kjit_kernel_emit(kjit_output **output, kjit_kernel *kernel, const kjit_config *config, const kjit_arg *args,
                             size_t count, kjit_emit emit) {
    REQUIRE(output);
    *output = NULL;
    Launch launch;
    Arguments arguments;
    TRY(check_emit(emit));
    if (emit == KJIT_EMIT_DECLARATIONS) return FAIL(KJIT_ERROR_ARGUMENT, "a variant has no declarations of its own");
    TRY(launch_plan(&launch, &arguments, kernel, config, args, count));
    const char *obstacle = kernel->part->output->artifact.why_no_variants;
    if (obstacle[0]) return FAIL(KJIT_ERROR_ARGUMENT, "%s has no variant: %s", launch.name, obstacle);
    if (!launch.grid[0] || kernel->signature->parameters.count > MAX_ASSUMED_PARAMETERS)
        return FAIL(KJIT_ERROR_ARGUMENT, "%s: an empty grid, or a kernel with more than %d parameters, has no variant",
                    launch.name, MAX_ASSUMED_PARAMETERS);
    const kjit_device_info *device = &kernel->device->info;
    if (device->kind != KJIT_DEVICE_GPU) device = &h100;
    Assumptions assumptions = {0};
    assume_everything(&assumptions, kernel, &launch, arguments.given, device);
    Specialiser *s = kernel->specialiser;
    if (s) {
        pthread_mutex_lock(&s->lock);
        assume_less(&assumptions, s, s->never_bound);
        assume_after_survey(&assumptions, s, &launch, arguments.given);
        pthread_mutex_unlock(&s->lock);
    }
    return emit_preferred(output, kernel, &launch, &assumptions, device, emit);
}

kjit_status kjit_kernel_variants(kjit_variant_counts *counts, kjit_kernel *kernel) {
    REQUIRE(counts);
    REQUIRE(kernel);
    kjit_variant_counts found = {0};
    Specialiser *s = kernel->specialiser;
    if (s) {
        pthread_mutex_lock(&s->lock);
        found.launches = s->launches, found.longest_load_ms = s->longest_load_ms;
        found.verified_launches = s->verified_launches;
        found.unverified_launches = s->unverified_launches;
        for (unsigned i = 0; i < s->variant_count; i++) {
            found.compiled += s->variants[i]->kernel != NULL;
            found.pending += !s->variants[i]->is_settled && compile_job_is_pending(s->variants[i]->job);
            found.specialized_launches += s->variants[i]->launches;
        }
        for (const Tuple *tuple = s->tuples; tuple < s->tuples + TUPLE_SLOTS; tuple++) {
            uint64_t repeats = tuple->repeats;
            found.launches += repeats, found.specialized_launches += tuple->chosen ? repeats : 0;
        }
        const Tuple *latest = s->latest;
        found.pending += s->mode == KJIT_SPECIALIZE_AUTO && latest &&
                         (latest->awaits_survey || latest->stage == TUPLE_COMPILING || latest->stage == TUPLE_TIMING);
        pthread_mutex_unlock(&s->lock);
    }
    return REPORT_WRITE(counts, &found, kjit_variant_counts);
}

static void explain_variant(Buffer *out, const Tuple *tuple, int candidate) {
    const Variant *variant = tuple->variants[candidate];
    const kjit_output *output = variant_output(variant);
    buffer_printf(out, "  the %s variant: ", candidate_name(candidate));
    if (!variant->is_settled)
        buffer_text(out, variant->job->is_cancelled ? "put off until this launch comes again\n" : "being compiled\n");
    else if (!output)
        buffer_printf(out, "dropped, since it failed: %.*s\n", (int)strcspn(variant->job->failure, "\n"),
                      variant->job->failure);
    else if (!variant->kernel)
        buffer_text(out, "none\n");
    else if (tuple->ms[candidate] > 0)
        buffer_printf(out, "%s%.4f ms, where the general kernel takes %.4f\n",
                      tuple->is_dropped[candidate] ? "dropped as slower, " : "", tuple->ms[candidate],
                      tuple->ms[GENERAL]);
    else
        buffer_printf(out, "%" PRIu64 " launches\n", variant->launches);
    if (!output) return;
    LIST_EACH (note, output->artifact.notes) buffer_printf(out, "    %s\n", *note);
    if (variant->lanes > 1 && !variant->launches)
        buffer_text(out, "    not used yet: a launch must still fill the device with it\n");
}

static void explain_tuples(Buffer *out, Specialiser *s) {
    pthread_mutex_lock(&s->lock);
    for (const Tuple *tuple = s->tuples; tuple < s->tuples + TUPLE_SLOTS; tuple++) {
        if (tuple->stage == TUPLE_COLD) continue;
        buffer_printf(out, "a launch of %s:\n", s->kernel->info.name);
        for (int candidate = GENERAL + 1; candidate < CANDIDATES; candidate++)
            if (tuple->variants[candidate]) explain_variant(out, tuple, candidate);
        if (tuple->has_verdict)
            buffer_text(out, "  an earlier run on this GPU timed the candidates, and only the winner is kept\n");
        else if (!((const Assumptions *)(s->keys + (size_t)(tuple - s->tuples) * s->key_size))->is_dense)
            buffer_text(out, "    " GRID_TOO_SMALL);
    }
    surveys_explain(s, out);
    if (s->verified_launches)
        buffer_printf(out, "verified against the general kernel: %" PRIu64 " launches\n", s->verified_launches);
    if (s->unverified_launches)
        buffer_printf(out, "could not be compared: %" PRIu64 " launches; %s\n", s->unverified_launches,
                      s->why_unverified);
    pthread_mutex_unlock(&s->lock);
}

const char *why_no_variant(const kjit_kernel *kernel) {
    const Specialiser *s = kernel->specialiser;
    if (kernel->part->output->artifact.why_no_variants[0]) return kernel->part->output->artifact.why_no_variants;
    if (kernel->module->is_final) return "it comes from a bundle, and there is no compiler here";
    if (!s) return kernel->checks ? "it is compiled with checks" : "it has too many parameters";
    if (s->mode == KJIT_SPECIALIZE_OFF) return "specialising is off";
    return s->mode == KJIT_SPECIALIZE_AUTO && kernel->device->info.kind == KJIT_DEVICE_CPU
               ? "the CPU device gets them only in the eager mode"
               : "no launch has recurred yet";
}

size_t kjit_kernel_explain(kjit_kernel *kernel, char *text, size_t size) {
    Buffer out = {0};
    if (kernel && kernel->specialiser) explain_tuples(&out, kernel->specialiser);
    if (kernel && !out.size) buffer_printf(&out, "%s has no variant: %s\n", kernel->info.name, why_no_variant(kernel));
    int length = snprintf(text, text ? size : 0, "%s", buffer_string(&out));
    buffer_free(&out);
    return (size_t)length;
}
