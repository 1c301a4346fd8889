// What a variant of a kernel may take for granted about its launch.
#ifndef COMPILER_PROTOCOL_ASSUMPTIONS_H
#define COMPILER_PROTOCOL_ASSUMPTIONS_H

#include "compiler/protocol/schedule.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MAX_ASSUMED_PARAMETERS = 60, WIDEST_ACCESS = 16, SHARED_WORD = 4, WARP = 32 };
// An index along a longer one is no int. A coarsened variant takes a grid that is not bound to be no longer.
enum { LONGEST_SHORT_AXIS = 1 << 30 };

// A set of the places that a pointer may point into: bit i stands for the kernel's parameter i.
typedef uint64_t Origins;
#define ORIGIN(parameter) ((Origins)1 << (parameter))
#define ORIGIN_LOCAL ORIGIN(MAX_ASSUMED_PARAMETERS)
#define ORIGIN_SHARED (ORIGIN_LOCAL << 1)
#define ORIGIN_MODULE (ORIGIN_LOCAL << 2)
#define ORIGIN_UNKNOWN (ORIGIN_LOCAL << 3)

// What is wanted beyond binding and restrict. If it cannot be had, no variant is made.
typedef enum {
    REWRITE_NONE,
    REWRITE_FOOTPRINTS, // no variant at all, but what each pointer reaches
    REWRITE_COARSEN,
    REWRITE_BEST_SCHEDULE,
    REWRITE_OTHER_SCHEDULE,
    REWRITE_WARP_SCHEDULE,
    REWRITE_FORCED_SCHEDULE
} Rewrite;

// Whether a variant in a graph may start before the launch ahead of it has ended.
typedef enum {
    OVERLAP_NONE,
    OVERLAP_LATE,  // it may, and the next may start as its own blocks end
    OVERLAP_EARLY, // the next may even start as soon as it has done waiting
    OVERLAP_COUNT
} Overlap;
enum { FIRST_ARCH_TO_OVERLAP = 90 };

// It has no padding, and is compared and hashed as bytes, up to the kernel's last parameter.
typedef struct {
    uint32_t grid[3], block[3]; // zero where not bound
    uint8_t rewrite;
    bool is_dense;  // the grid would fill the device with two threads in one
    bool is_sparse; // the grid is too small to fill the device
    uint8_t overlap;
    uint16_t multiprocessors;
    uint16_t shared_words; // of dynamic shared memory, rounded up; zero unless the grid is bound
    uint64_t schedule;     // that is forced, packed, or zero
    uint64_t bound;        // a bit for each integer parameter that has a value below
    uint64_t aligned;      // a bit for each pointer that is a multiple of WIDEST_ACCESS
    // An integer's value, extended by its sign, or the Origins that a pointer may overlap.
    uint64_t of_parameter[MAX_ASSUMED_PARAMETERS];
} Assumptions;

// In a variant that overlaps, a pointer to what an earlier launch may still be writing is marked with ORIGIN_UNKNOWN.
static inline bool may_be_unfinished(const Assumptions *assumptions, uint32_t pointer) {
    return assumptions->of_parameter[pointer] & ORIGIN_UNKNOWN;
}

static inline uint32_t launched_block_threads(const Assumptions *assumptions) {
    return assumptions->block[0] * assumptions->block[1] * assumptions->block[2];
}

static inline size_t assumptions_size(size_t parameters) {
    return offsetof(Assumptions, of_parameter) + parameters * sizeof(uint64_t);
}

#endif
