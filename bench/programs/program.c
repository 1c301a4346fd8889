#include "bench/programs/program.h"

#include <stdlib.h>
#include <string.h>

void *host_bytes(size_t bytes) {
    void *memory = malloc(bytes);
    if (!memory) give_up("out of host memory");
    return memory;
}

// Words, whatever they hold, so that count_differences compares their bits.
static kjit_array *new_words(const Program *program, size_t bytes) {
    kjit_array *array;
    must(kjit_array_new(&array, program->bench->context, KJIT_U32, round_up(bytes, 4) / 4));
    return array;
}

void *program_input(Program *program, const void *host, size_t bytes) {
    kjit_array *array = new_words(program, bytes);
    must(kjit_buffer_write(kjit_array_describe(array)->buffer, 0, bytes, host));
    LIST_ADD(&program->bench->arena, program->inputs, array);
    return kjit_array_data(array);
}

void *program_state(Program *program, size_t bytes) {
    kjit_array *array = new_words(program, bytes);
    LIST_ADD(&program->bench->arena, program->state, array);
    return kjit_array_data(array);
}

static void *value_for_driver(Arena *arena, kjit_arg *arg) {
    if (arg->kind == KJIT_ARG_STRUCT) return (void *)arg->as.pointer;
    // The host is little-endian, so an integer of any width starts here.
    if (arg->kind != KJIT_ARG_FLOAT) return &arg->as;
    float *narrowed = ARENA_NEW(arena, float);
    *narrowed = (float)arg->as.f;
    return narrowed;
}

void program_add_launch(Program *program, int kernel, kjit_config config, const kjit_arg *args, size_t count) {
    Arena *arena = &program->bench->arena;
    kjit_arg *kept = memcpy(ARENA_ARRAY(arena, kjit_arg, count), args, count * sizeof *args);
    Launch launch = {kernel, config, kept, count, ARENA_ARRAY(arena, void *, count)};
    for (size_t i = 0; i < count; i++) launch.values[i] = value_for_driver(arena, &kept[i]);
    LIST_ADD(arena, program->launches, launch);
}

void program_reset(const Program *program, bool is_compared) {
    // What an earlier run left would hide a launch that came too early, or never.
    LIST_EACH (array, program->state)
        must_cuda(cuMemsetD32((CUdeviceptr)kjit_array_data(*array), 0, kjit_array_count(*array)));
    if (program->start) program->start(program->data, is_compared);
    must(kjit_synchronize(program->bench->context));
}

void program_free(Program *program) {
    LIST_EACH (array, program->inputs) kjit_array_free(*array);
    LIST_EACH (array, program->state) kjit_array_free(*array);
}
