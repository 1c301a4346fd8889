#include "compiler/protocol/ownership.h"

#include <stdlib.h>
#include <string.h>

// No memory is larger, and sums of a few such numbers do not overflow.
#define FARTHEST ((int64_t)1 << 56)

int64_t ownership_pitch(const Ownership *ownership) {
    int64_t pitch = FARTHEST;
    for (int axis = 0; axis < 3; axis++)
        if (ownership->strides[axis] && llabs(ownership->strides[axis]) < pitch)
            pitch = llabs(ownership->strides[axis]);
    return pitch;
}

int64_t common_period(int64_t a, int64_t b) { return b ? common_period(b, a % b) : llabs(a); }

static int64_t larger(int64_t a, int64_t b) { return a > b ? a : b; }

static bool is_near(int64_t offset) { return offset > -FARTHEST && offset < FARTHEST; }

static bool is_usable(const Ownership *ownership) {
    return ownership->width > 0 && is_near(ownership->width) && is_near(ownership->first);
}

Ownership ownership_union(const Ownership *a, const Ownership *b, int64_t shift) {
    if (!is_usable(a) || !is_usable(b) || !is_near(shift) || memcmp(a->strides, b->strides, sizeof a->strides) != 0)
        return (Ownership){0};
    Ownership both = *a;
    for (int axis = 0; axis < 3; axis++) both.counts[axis] = larger(a->counts[axis], b->counts[axis]);
    both.period = common_period(a->period, b->period);
    int64_t other = b->first + shift;
    int64_t first = a->first < other ? a->first : other;
    int64_t width = larger(a->first + a->width, other + b->width) - first;
    if (width <= ownership_pitch(a)) {
        both.first = first;
        both.width = width;
    } else {
        // Such as the planes of an image.
        both.period = common_period(both.period, other - a->first);
        both.width = larger(a->width, b->width);
    }
    return both;
}

// Each stride must clear all that the shorter ones span.
bool ownership_is_exclusive(const Ownership *ownership) {
    if (!is_usable(ownership)) return false;
    __int128 whole = ownership->width;
    for (int axis = 0; axis < 3; axis++) {
        int64_t stride = llabs(ownership->strides[axis]);
        __int128 span = ownership->width;
        for (int other = 0; other < 3; other++) {
            int64_t shorter = llabs(ownership->strides[other]);
            if (other != axis && shorter <= stride) span += (__int128)shorter * (ownership->counts[other] - 1);
        }
        if (ownership->counts[axis] > 1 && stride < span) return false;
        whole += (__int128)stride * (ownership->counts[axis] - 1);
    }
    return !ownership->period || ownership->period >= whole;
}
