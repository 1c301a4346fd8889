// A random kernel must neither depend on nor change any byte outside its pointers' footprints.
#include "runtime/launch/variants/specialiser.h"
#include "tests/harness.h"
#include "tests/random/nest_trials.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

// A kernel reaches each array either as a parameter or as a member, so one of those two footprints is empty.
static void survey(kjit_kernel *kernel, NestTrial *trial) {
    const ParameterList facts = kernel->signature->facts;
    const kjit_config *config = &trial->config;
    Assumptions launch = {.grid = {(uint32_t)config->grid.x, (uint32_t)config->grid.y, (uint32_t)config->grid.z},
                          .block = {(uint32_t)config->block.x, (uint32_t)config->block.y, (uint32_t)config->block.z},
                          .bound = kernel->specialiser->integers};
    for (uint32_t i = 0; i < facts.count; i++)
        if (launch.bound & ORIGIN(i))
            launch.of_parameter[i] = (uint64_t)trial->sizes[flat_argument_named(facts.items[i].name) - ARRAYS];
    survey_ask(kernel->specialiser, &launch, true);
    const Footprint *found = surveyed_footprints(kernel->specialiser, &launch);
    for (uint32_t i = 0; found && i < facts.count; i++) {
        bool is_unused = i >= ARRAYS && found[i].is_known && found[i].start == found[i].end;
        if (parameter_points(&facts.items[i]) && !is_unused)
            trial->footprints[flat_argument_named(facts.items[i].name)] = found[i];
    }
}

typedef struct {
    int known, partial;
} Counts;

static void check_kernel(const NestCase *each, void *data) {
    Counts *counts = data;
    static Result whole, poisoned;
    kjit_kernel *kernel = each->kernel;
    OK(kjit_kernel_specialize(kernel, KJIT_SPECIALIZE_OFF));
    NestTrial trial = each->trial;
    whole = poisoned = (Result){0};
    run_trial(kernel, &trial, trial.config, NULL, &whole, NULL);
    survey(kernel, &trial);
    run_trial(kernel, &trial, trial.config, NULL, &poisoned, NULL);
    for (unsigned i = 0; i < ARRAYS; i++) {
        const Footprint *footprint = &trial.footprints[i];
        size_t bytes = trial_elements(&trial, i) * kjit_type_size(trial.type);
        counts->known += footprint->is_known && footprint->start < footprint->end;
        counts->partial += footprint->start < footprint->end && footprint->end - footprint->start < (int64_t)bytes;
        for (size_t byte = 0; i >= FIRST_WRITTEN && byte < bytes; byte++)
            if (is_poisoned(footprint, byte)) ((unsigned char *)whole.written[i - FIRST_WRITTEN])[byte] = POISON;
    }
    ck_assert_msg(same_bytes(&whole, &poisoned, sizeof whole), "seed %" PRIu64 ": s%d::k leaves its footprints",
                  each->seed, each->index);
}

TEST_ROUNDS(random_kernels_stay_in_their_footprints, NEEDS_CPU_DEVICE, NULL, 4) {
    Counts counts = {0};
    int modules = check_nest_kernels(check_kernel, &counts);
    ck_assert(counts.known > modules * KERNELS_IN_MODULE && counts.partial >= modules);
    if (!getenv("KJIT_TEST_MODULES")) return;
    printf("%d kernels stayed in %d footprints, of which %d leave out part of the array\n", modules * KERNELS_IN_MODULE,
           counts.known, counts.partial);
    fflush(stdout);
}
