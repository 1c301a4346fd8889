#include "runtime/tune/knobs.h"

#include "base/knob.h"

size_t combination_count(const kjit_tune_options *options) {
    size_t count = 1;
    for (size_t i = 0; i < options->knob_count; i++) count *= options->knobs[i].value_count;
    return count;
}

Combination combination_at(Arena *arena, const kjit_tune_options *options, size_t number) {
    const kjit_compile_options *compile = options->compile;
    Combination made = {.values = ARENA_ARRAY(arena, const char *, options->knob_count), .kernel = options->kernel};
    for (size_t i = 0; compile->defines && i < compile->define_count; i++)
        LIST_ADD(arena, made.defines, compile->defines[i]);
    for (size_t i = options->knob_count; i--; number /= options->knobs[i].value_count) {
        const kjit_knob *knob = &options->knobs[i];
        made.values[i] = arena_string(arena, knob->values[number % knob->value_count]);
        made.kernel = knob_apply(arena, knob->name, made.values[i], made.kernel, &made.defines);
    }
    return made;
}
