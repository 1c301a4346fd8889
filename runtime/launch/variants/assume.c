// What a launch reveals.
#include "runtime/launch/variants/specialiser.h"

#include "grammar/builtins.h"

#include <string.h>

enum { FEWEST_THREADS_TO_SCHEDULE = 1024 };

// An allocation may be freed and its address reused at any time, so the driver is asked at every launch.
static Extent raw_extent(Device *device, uint64_t address, bool may_step_back) {
    uint64_t start, size;
    if (!device->operations->locate(device, address, &start, &size)) return (Extent){0, UINT64_MAX};
    // The start of one allocation may be meant as the end of the one before.
    return (Extent){start - (may_step_back && start == address), start + size};
}

bool overlaps_variables(const kjit_kernel *kernel, Extent extent) {
    const Artifact *artifact = &kernel->part->output->artifact;
    for (uint32_t i = 0; i < artifact->variables.count; i++) {
        uint64_t start = kernel->part->addresses[i];
        if (start && extents_overlap(extent, (Extent){start, start + artifact->variables.items[i].size})) return true;
    }
    return false;
}

// The one whose allocation the driver need not be asked for.
static PART_OF_EVERY_LAUNCH uint64_t highest_pointer(const kjit_arg *args, uint64_t pointers) {
    uint64_t highest = 0, top = 0;
    for (; pointers; pointers &= pointers - 1) {
        unsigned i = (unsigned)__builtin_ctzll(pointers);
        if (argument_start(&args[i]) < top) continue;
        top = argument_start(&args[i]);
        highest = ORIGIN(i);
    }
    return highest;
}

static bool is_raw(const kjit_arg *pointer) { return pointer->kind == KJIT_ARG_POINTER && pointer->as.pointer; }

static bool have_rivals(const kjit_kernel *kernel, uint64_t pointers) {
    return pointers & (pointers - 1) || kernel->has_variables;
}

// One that would wrap belongs to a launch that faults.
static Extent extent_of_footprint(const Footprint *footprint, uint64_t address) {
    Extent extent = {address + (uint64_t)footprint->start, address + (uint64_t)footprint->end};
    return extent.start <= extent.end ? extent : (Extent){0, UINT64_MAX};
}

Extent pointer_extent(Device *device, const kjit_arg *arg, uint64_t address, const Footprint *footprint,
                      bool may_step_back) {
    uint64_t size = argument_extent(arg);
    if (footprint && footprint->is_known) return extent_of_footprint(footprint, address);
    if (size != UNKNOWN_EXTENT) return (Extent){argument_start(arg), argument_start(arg) + size};
    return raw_extent(device, address, may_step_back);
}

static PART_OF_EVERY_LAUNCH void assume_of_pointers(Assumptions *assumptions, const kjit_kernel *kernel,
                                                    const Launch *launch, const kjit_arg *args, uint64_t pointers,
                                                    uint64_t raw, uint64_t steps_back) {
    Extent extents[MAX_ASSUMED_PARAMETERS];
    bool has_rival = have_rivals(kernel, pointers);
    const Footprint *footprints =
        raw && has_rival && kernel->specialiser ? surveyed_footprints(kernel->specialiser, assumptions) : NULL;
    bool has_whole_allocations = raw == pointers && !footprints && !kernel->has_variables;
    uint64_t highest = has_whole_allocations ? highest_pointer(args, pointers) : 0;
    for (uint64_t left = pointers; left; left &= left - 1) {
        unsigned i = (unsigned)__builtin_ctzll(left);
        uint64_t address, size = argument_extent(&args[i]);
        memcpy(&address, launch->arguments[i], sizeof address);
        if (address % WIDEST_ACCESS == 0) assumptions->aligned |= ORIGIN(i);
        if (!has_rival) continue;
        bool may_step_back = steps_back & ORIGIN(i);
        if (size != UNKNOWN_EXTENT)
            extents[i] = (Extent){argument_start(&args[i]), argument_start(&args[i]) + size};
        else if (footprints && footprints[i].is_known)
            extents[i] = extent_of_footprint(&footprints[i], address);
        else if (highest == ORIGIN(i))
            // The others stand for whole allocations, and can meet this one only by holding it or the byte before.
            extents[i] = (Extent){address - may_step_back, address + 1};
        else
            extents[i] = raw_extent(kernel->device, address, may_step_back);
        if (kernel->has_variables && overlaps_variables(kernel, extents[i]))
            assumptions->of_parameter[i] |= ORIGIN_MODULE;
        for (uint64_t earlier = pointers & (ORIGIN(i) - 1); earlier; earlier &= earlier - 1) {
            unsigned j = (unsigned)__builtin_ctzll(earlier);
            if (extents_overlap(extents[i], extents[j]))
                assumptions->of_parameter[i] |= ORIGIN(j), assumptions->of_parameter[j] |= ORIGIN(i);
        }
    }
}

ON_EVERY_LAUNCH void assume_everything(Assumptions *assumptions, const kjit_kernel *kernel, const Launch *launch,
                                       const kjit_arg *args, const kjit_device_info *device) {
    uint64_t resident_threads = device->resident_threads;
    const Signature *signature = kernel->signature;
    uint64_t pointers = 0, raw = 0, steps_back = signature->steps_back;
    assumptions->bound = assumptions->aligned = 0;
    memcpy(assumptions->grid, launch->grid, sizeof assumptions->grid);
    memcpy(assumptions->block, launch->block, sizeof assumptions->block);
    assumptions->rewrite = REWRITE_NONE;
    assumptions->overlap = OVERLAP_NONE;
    assumptions->multiprocessors = (uint16_t)device->multiprocessors;
    assumptions->shared_words = (uint16_t)((launch->shared_bytes + SHARED_WORD - 1) / SHARED_WORD);
    assumptions->schedule =
        kernel->specialiser ? atomic_load_explicit(&kernel->specialiser->forced, memory_order_relaxed) : 0;
    assumptions->is_dense = fills_device(launch, 2, resident_threads);
    assumptions->is_sparse = !fills_device(launch, 1, resident_threads / 2);
    for (uint32_t i = 0; i < signature->facts.count; i++) {
        const kjit_parameter_info *parameter = &signature->facts.items[i];
        if (parameter_points(parameter)) pointers |= ORIGIN(i);
        if (is_raw(&args[i])) raw |= ORIGIN(i);
        assumptions->of_parameter[i] = 0;
        if (!is_integer_parameter(parameter)) continue;
        assumptions->bound |= ORIGIN(i);
        assumptions->of_parameter[i] = argument_integer(&args[i]);
        if (args[i].as.i < 0) steps_back = UINT64_MAX;
    }
    assume_of_pointers(assumptions, kernel, launch, args, pointers, raw, steps_back);
}

uint64_t raw_rivals(const kjit_kernel *kernel, const kjit_arg *args) {
    uint64_t pointers = 0, raw = 0;
    for (uint32_t i = 0; i < kernel->signature->facts.count; i++) {
        if (parameter_points(&kernel->signature->facts.items[i])) pointers |= ORIGIN(i);
        if (is_raw(&args[i])) raw |= ORIGIN(i);
    }
    return have_rivals(kernel, pointers) ? raw : 0;
}

bool assumes_overlap(const Assumptions *assumptions, uint64_t pointers) {
    for (; pointers; pointers &= pointers - 1)
        if (assumptions->of_parameter[__builtin_ctzll(pointers)]) return true;
    return false;
}

void assume_after_survey(Assumptions *assumptions, Specialiser *specialiser, const Launch *launch,
                         const kjit_arg *args) {
    const kjit_kernel *kernel = specialiser->kernel;
    if (!assumptions->grid[0] || !assumes_overlap(assumptions, raw_rivals(kernel, args))) return;
    survey_ask(specialiser, assumptions, true);
    Assumptions again;
    assume_everything(&again, kernel, launch, args, &kernel->device->info);
    for (uint32_t i = 0; i < kernel->signature->facts.count; i++)
        if (!(specialiser->integers & ORIGIN(i))) assumptions->of_parameter[i] = again.of_parameter[i];
}

bool assume_candidate(Assumptions *assumptions, const kjit_kernel *kernel, int candidate) {
    static const uint8_t rewrites[CANDIDATES] = {[IN_WARPS] = REWRITE_WARP_SCHEDULE,
                                                 [RUNNER_UP] = REWRITE_OTHER_SCHEDULE,
                                                 [COARSE] = REWRITE_COARSEN,
                                                 [SCHEDULED] = REWRITE_BEST_SCHEDULE};
    assumptions->rewrite = rewrites[candidate];
    if (candidate == PLAIN) {
        // It makes no use of these, so launches that differ only in them share it.
        assumptions->is_dense = false;
        assumptions->schedule = assumptions->shared_words = 0;
        return true;
    }
    if (assumptions->schedule) {
        assumptions->rewrite = REWRITE_FORCED_SCHEDULE;
        return candidate == SCHEDULED;
    }
    if (candidate == COARSE) return assumptions->is_dense;
    if (candidate == IN_WARPS && !(kernel->signature->effects & EFFECT_BARRIER)) return false;
    double threads = 1;
    for (int axis = 0; axis < 3; axis++) threads *= (double)assumptions->grid[axis] * assumptions->block[axis];
    // One refusal is enough to say why.
    bool may_be_scheduled = !(kernel->signature->effects & ~(unsigned)EFFECTS_OF_INDEPENDENT_BLOCKS);
    return threads >= FEWEST_THREADS_TO_SCHEDULE && (may_be_scheduled || candidate == SCHEDULED);
}

static uint64_t as_one_value(const uint32_t size[3]) {
    return size[0] | (uint64_t)size[1] << 32 | (uint64_t)size[2] << 48;
}

void assume_no_grid(Assumptions *assumptions) {
    memset(assumptions->grid, 0, sizeof assumptions->grid);
    assumptions->is_sparse = false;
    assumptions->shared_words = 0;
}

void assume_unbound(Assumptions *assumptions, uint64_t parameters) {
    assumptions->bound &= ~parameters;
    for (; parameters; parameters &= parameters - 1) assumptions->of_parameter[__builtin_ctzll(parameters)] = 0;
}

void assume_what_recurs(Assumptions *assumptions, Specialiser *specialiser, bool insists) {
    History *histories = specialiser->histories;
    uint64_t passing = 0;
    for (uint64_t left = specialiser->integers & ~specialiser->never_bound; left; left &= left - 1) {
        unsigned i = (unsigned)__builtin_ctzll(left);
        if (!history_note(&histories[2 + i], assumptions->of_parameter[i],
                          insists || specialiser->always_bound & ORIGIN(i)))
            passing |= ORIGIN(i);
    }
    if (!history_note(&histories[0], as_one_value(assumptions->block), insists))
        memset(assumptions->block, 0, sizeof assumptions->block);
    // A size that changes at every launch changes the grid only now and then, which would look like recurring.
    passing |= specialiser->never_bound;
    uint64_t grid = as_one_value(assumptions->grid) + ((uint64_t)assumptions->shared_words << 24);
    if (!history_note(&histories[1], grid, insists) || passing & specialiser->sizes || !assumptions->block[0])
        assume_no_grid(assumptions);
    assume_unbound(assumptions, passing);
}

void assume_less(Assumptions *assumptions, const Specialiser *specialiser, uint64_t integers) {
    if (integers & specialiser->sizes) assume_no_grid(assumptions);
    assume_unbound(assumptions, integers);
}

void assume_no_values(Assumptions *assumptions, const Specialiser *specialiser) {
    assume_no_grid(assumptions);
    assume_unbound(assumptions, specialiser->integers);
}
