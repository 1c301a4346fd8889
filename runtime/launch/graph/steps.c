// The launches, copies and fills that a graph has recorded.
#include "runtime/launch/graph/graph.h"
#include "runtime/launch/launch.h"

#include <stdlib.h>
#include <string.h>

static kjit_array *array_in(const kjit_arg *arg) { return arg->kind == KJIT_ARG_ARRAY ? arg->as.array : NULL; }
static kjit_texture *texture_in(const kjit_arg *arg) { return argument_is_texture(arg) ? arg->as.texture : NULL; }

static kjit_arg *copy_arguments(const kjit_arg *args, size_t count) {
    size_t struct_bytes = 0;
    for (size_t i = 0; i < count; i++) struct_bytes += args[i].kind == KJIT_ARG_STRUCT ? args[i].size : 0;
    kjit_arg *copies = malloc(count * sizeof *args + struct_bytes + 1);
    if (!copies) return NULL;
    char *room = (char *)(copies + count);
    for (size_t i = 0; i < count; i++) {
        copies[i] = args[i];
        if (array_in(&args[i])) retain(&args[i].as.array->references);
        if (texture_in(&args[i])) retain(&args[i].as.texture->references);
        if (args[i].kind != KJIT_ARG_STRUCT) continue;
        copies[i].as.pointer = memcpy(room, (const void *)args[i].as.pointer, args[i].size);
        room += args[i].size;
    }
    return copies;
}

Step *step_of_launch(kjit_kernel *kernel, const kjit_config *config, const kjit_arg *args, size_t count) {
    Step *step = calloc(1, sizeof *step);
    if (step) step->args = copy_arguments(args, count);
    if (!step || !step->args) {
        free(step);
        return NULL;
    }
    OPTIONS_READ(&step->config, config, kjit_config);
    step->config.size = sizeof step->config;
    step->config.stream = NULL;
    step->kernel = kernel;
    step->count = count;
    retain(&kernel->module->references);
    return step;
}

void step_free(Step *step) {
    for (size_t i = 0; i < step->count; i++) kjit_array_free(array_in(&step->args[i]));
    for (size_t i = 0; i < step->count; i++) kjit_texture_free(texture_in(&step->args[i]));
    for (size_t i = 0; i < COUNT_OF(step->buffers); i++) kjit_buffer_free(step->buffers[i]);
    kjit_kernel_free(step->kernel);
    free(step->args);
    free(step);
}

void step_note_stream(const Step *step, kjit_stream *stream) {
    for (size_t i = 0; i < step->count; i++)
        if (argument_buffer(&step->args[i])) buffer_note_stream(argument_buffer(&step->args[i]), stream);
    for (size_t i = 0; i < COUNT_OF(step->buffers); i++)
        if (step->buffers[i]) buffer_note_stream(step->buffers[i], stream);
}

kjit_status step_run(const Step *step, Device *device) {
    if (step->kernel) return launch_for_graph(step->kernel, &step->config, step->args, step->count);
    return step->buffers[1] ? device->operations->transfer(device, &step->transfer, NULL)
                            : device->operations->fill(device, &step->fill, NULL);
}
