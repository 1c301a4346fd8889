// Vector clocks: for each thread of a launch, the time before which its accesses are known to have happened.
//
// A launch may have millions of threads, and each of them may pass on all that it has learnt. So a clock is a tree that
// shares its branches with others, and a join costs only what the two differ by.
#ifndef RUNTIME_DEVICE_CPU_CHECKER_CLOCKS_H
#define RUNTIME_DEVICE_CPU_CHECKER_CLOCKS_H

#include "base/arena.h"

// NULL knows of nothing.
typedef struct Clock Clock;

typedef struct {
    Arena *arena;
    unsigned height;
    Clock *spare;
    uint64_t node_count, work; // the second counts the nodes that joins have compared
} Clocks;

// For keys below `count`.
Clocks clocks_for(Arena *arena, uint64_t count);
uint32_t clock_time(const Clocks *clocks, const Clock *clock, uint64_t key);
// Each of these gives `*clock` a new value, and lets go of its old one.
void clock_raise(Clocks *clocks, Clock **clock, uint64_t key, uint32_t time);
void clock_join(Clocks *clocks, Clock **clock, Clock *other);
void clock_assign(Clocks *clocks, Clock **clock, Clock *other);
void clock_clear(Clocks *clocks, Clock **clock);

#endif
