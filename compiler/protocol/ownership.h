// Which of a pointer's bytes each launched thread may touch. Two launches can be fused where each byte that both touch
// belongs to the same thread in both.
#ifndef COMPILER_PROTOCOL_OWNERSHIP_H
#define COMPILER_PROTOCOL_OWNERSHIP_H

#include <stdbool.h>
#include <stdint.h>

// The thread whose indices in the grid are (x, y, z) touches only the `width` bytes from
// `first + strides . (x, y, z)`, give or take multiples of `period`.
typedef struct {
    int64_t strides[3];
    int64_t counts[3]; // a thread with a higher index touches nothing
    int64_t first;
    int64_t width;  // zero if nothing is known
    int64_t period; // zero if there is none
} Ownership;

// Any byte nearer than this to a thread's first one cannot be another's first.
int64_t ownership_pitch(const Ownership *ownership);
int64_t common_period(int64_t a, int64_t b);
// Covers both. The second is of a pointer that is `shift` bytes further on.
Ownership ownership_union(const Ownership *a, const Ownership *b, int64_t shift);
// Whether no byte belongs to two threads.
bool ownership_is_exclusive(const Ownership *ownership);

#endif
