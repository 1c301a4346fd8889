// An image pipeline of six kernels, all with the same grid and block. Each image has its own allocation.
#include "bench/programs/program.h"

#include <stdlib.h>

enum { WIDTH = 8192, HEIGHT = 4096, PIXELS = WIDTH * HEIGHT, IMAGES = 16, TILE_WIDTH = 32, TILE_HEIGHT = 8 };
enum { TO_FLOATS, EXPOSE, TONE_MAP, SHARPEN, ADD_CONTRAST, TO_BYTES, KERNELS };

static const char *const kernel_names[KERNELS] = {"to_floats", "expose",       "tone_map",
                                                  "sharpen",   "add_contrast", "to_bytes"};

// Diagonal ramps with noise, which hold every grey.
static const uint8_t *new_photograph(Program *program) {
    uint8_t *host = host_bytes(PIXELS);
    uint32_t bits = 1;
    for (unsigned i = 0; i < PIXELS; i++) {
        bits = bits * 1664525 + 1013904223;
        host[i] = (uint8_t)((i % WIDTH + i / WIDTH) / 4 + (bits >> 27));
    }
    const uint8_t *photograph = program_input(program, host, PIXELS);
    free(host);
    return photograph;
}

static void add_stages(Program *program, kjit_arg in, kjit_arg out) {
    kjit_arg linear = kjit_arg_pointer(program_state(program, PIXELS * sizeof(float)));
    kjit_arg toned = kjit_arg_pointer(program_state(program, PIXELS * sizeof(float)));
    kjit_arg sharp = kjit_arg_pointer(program_state(program, PIXELS * sizeof(float)));
    kjit_arg width = kjit_arg_int(WIDTH), height = kjit_arg_int(HEIGHT);
    kjit_dim tiles = kjit_xyz(WIDTH / TILE_WIDTH, HEIGHT / TILE_HEIGHT, 1);
    kjit_config config = kjit_grid3(tiles, kjit_xyz(TILE_WIDTH, TILE_HEIGHT, 1));
    ADD_LAUNCH(program, TO_FLOATS, config, linear, in, width, height);
    ADD_LAUNCH(program, EXPOSE, config, linear, kjit_arg_float(1.8), width, height);
    ADD_LAUNCH(program, TONE_MAP, config, toned, linear, kjit_arg_float(1.8), width, height);
    ADD_LAUNCH(program, SHARPEN, config, sharp, toned, kjit_arg_float(0.6), width, height);
    ADD_LAUNCH(program, ADD_CONTRAST, config, sharp, kjit_arg_float(1.15), width, height);
    ADD_LAUNCH(program, TO_BYTES, config, out, sharp, width, height);
}

void build_pipeline(Program *program) {
    const uint8_t *in = new_photograph(program);
    uint8_t *out = program_state(program, PIXELS);
    add_stages(program, kjit_arg_pointer(in), kjit_arg_pointer(out));

    program->title = arena_printf(&program->bench->arena, "An image pipeline on %d x %d pixels", WIDTH, HEIGHT);
    program->step_name = "image";
    program->steps = IMAGES;
    program->path = "bench/programs/pipeline.cu";
    program->kernel_names = kernel_names;
    program->kernel_count = KERNELS;
    // A last bit can tip a pixel into the next grey, and no further.
    program->result = (Result){"the pixels", out, KJIT_U8, PIXELS, 1.0 / 255};
}
