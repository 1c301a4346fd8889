// Launches of the random kernels over a space, at small and ragged sizes.
#ifndef TESTS_RANDOM_NEST_TRIALS_H
#define TESTS_RANDOM_NEST_TRIALS_H

#include "compiler/protocol/artifact.h"
#include "tests/random/grower.h"
#include "tests/random/kernels.h"

enum { ARRAYS = 6, SIZES = 4, FLAT_ARGUMENTS = ARRAYS + SIZES };
enum { POISON = 0x45, FIRST_WRITTEN = 3, MOST_ELEMENTS = 48 * 16 * 4 * 20 };

typedef struct {
    kjit_type type;
    int sizes[SIZES];
    kjit_config config;
    const char *schedule;
    Footprint footprints[ARRAYS]; // an array that has one holds POISON outside it
} NestTrial;

typedef struct {
    uint64_t written[ARRAYS - FIRST_WRITTEN][MOST_ELEMENTS];
} Result;

enum { KERNELS_IN_MODULE = 25 };

// A random kernel, and a launch of it.
typedef struct {
    kjit_kernel *kernel;
    NestTrial trial;
    const char *source; // of its module
    uint64_t seed;
    int index;
} NestCase;

// Checks each kernel of one module, or of KJIT_TEST_MODULES. Returns the number of modules.
int check_nest_kernels(void (*check)(const NestCase *each, void *data), void *data);
size_t trial_elements(const NestTrial *trial, unsigned array);
// Which of the flat arguments a parameter or a member is, or -1.
int flat_argument_named(const char *name);
// With `code`, it only gives the variant for these arguments. With `notes`, the kernel is the text of a variant.
void run_trial(kjit_kernel *kernel, const NestTrial *trial, kjit_config config, const char *notes, Result *result,
               kjit_output **code);

static inline bool is_poisoned(const Footprint *footprint, size_t byte) {
    return footprint->is_known && ((int64_t)byte < footprint->start || (int64_t)byte >= footprint->end);
}

#endif
