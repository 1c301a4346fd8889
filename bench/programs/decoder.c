// The decoder of the samples, choosing each token greedily.
#include "samples/decoder.h"
#include "bench/programs/program.h"

#include <stdlib.h>

// After a near tie, two greedy decoders go different ways. A run that is compared is therefore all prompt.
static void write_prompt(const void *data, bool is_compared) {
    const Decoder *model = data;
    int length = is_compared ? (int)model->shape.context : 1;
    int *prompt = host_bytes(length * sizeof *prompt);
    for (int i = 0; i < length; i++) prompt[i] = (int)((i + 1) * 2654435761u % model->shape.vocabulary);
    must_cuda(cuMemcpyHtoD((CUdeviceptr)model->tokens, prompt, length * sizeof *prompt));
    must_cuda(cuMemcpyHtoD((CUdeviceptr)model->prompt_length, &length, sizeof length));
    free(prompt);
}

static float *random_weights(Program *program, Shape shape) {
    size_t bytes = weight_count(shape) * sizeof(float);
    float *host = host_bytes(bytes);
    randomize_weights(host, shape);
    float *weights = program_input(program, host, bytes);
    free(host);
    return weights;
}

static void add_launch(void *program, int kernel, kjit_config config, const kjit_arg *args, size_t count) {
    program_add_launch(program, kernel, config, args, count);
}

void build_decoder(Program *program) {
    Arena *arena = &program->bench->arena;
    Shape shape = shape_134m;
    float *weights = random_weights(program, shape);
    float *state = program_state(program, state_count(shape) * sizeof(float));
    Decoder *model = ARENA_NEW(arena, Decoder);
    *model = carve_decoder(shape, weights, state);
    queue_token((Queue){add_launch, program}, model);

    program->title = arena_printf(arena, "A decoder of %zuM parameters", weight_count(shape) / 1000000);
    program->step_name = "token";
    program->steps = (int)shape.context;
    program->path = "samples/decoder.kj";
    program->kernel_names = decoder_kernel_names;
    program->kernel_count = DECODER_KERNELS;
    program->start = write_prompt;
    program->data = model;
    // Through the caches, these depend on every token before.
    program->result = (Result){"the last logits of a given text", model->logits, KJIT_F32, shape.vocabulary, 1e-4};
}
