#include "base/nearest.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_NAME = 100 };

static size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

static size_t edit_distance(const char *a, const char *b, size_t length) {
    size_t row[LONGEST_NAME + 1];
    if (length > LONGEST_NAME) return SIZE_MAX;
    for (size_t j = 0; j <= length; j++) row[j] = j;
    for (; *a; a++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t replaced = diagonal + (*a != b[j - 1]);
            diagonal = row[j];
            row[j] = smaller(replaced, smaller(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

void nearest_consider_start(Nearest *nearest, const char *candidate, size_t length) {
    size_t distance = edit_distance(nearest->typed, candidate, length);
    if (distance > 1 + strlen(nearest->typed) / 3 || (nearest->best && distance >= nearest->distance)) return;
    nearest->best = candidate;
    nearest->best_length = length;
    nearest->distance = distance;
}

void nearest_consider(Nearest *nearest, const char *candidate) {
    nearest_consider_start(nearest, candidate, strlen(candidate));
}

const char *nearest_hint(Nearest *nearest) {
    if (!nearest->best) return "";
    snprintf(nearest->hint, sizeof nearest->hint, "; did you mean '%.*s'?", (int)nearest->best_length, nearest->best);
    return nearest->hint;
}
