// Grows text from templates. In one, $name or ${name} is an expansion of the rule of that name, $n is a small number,
// and $# is a fresh one, which $@ repeats.
#ifndef TESTS_RANDOM_GROWER_H
#define TESTS_RANDOM_GROWER_H

#include "base/buffer.h"

// A table of rules ends with one that has no name.
typedef struct {
    const char *name;
    unsigned shallow; // at the depth limit, only this many of the first templates are used
    const char *const *templates;
} Rule;

#define RULE(name, shallow, ...)                                   \
    {                                                              \
        name, shallow, (const char *const[]) { __VA_ARGS__, NULL } \
    }

typedef struct {
    Buffer *out;
    const Rule *tables[2];
    uint64_t state;
    unsigned serial;
} Grower;

// `more` may be NULL.
Grower grower_of(Buffer *out, uint64_t seed, const Rule *rules, const Rule *more);
unsigned random_below(Grower *grower, unsigned limit);
// The greater the depth, the smaller the text.
void grow(Grower *grower, const char *template, int depth);

#endif
