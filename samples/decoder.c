// A Llama-style decoder with random weights. One token's launches are captured once, and replayed for every token.
#include "decoder.h"
#include "sample.h"

static const Shape shape_tiny = {.dim = 64, .hidden = 160, .layers = 2, .heads = 4, .vocabulary = 200, .context = 8};
static const int prompt[] = {1, 42, 7};

typedef struct {
    kjit_kernel *kernels[DECODER_KERNELS];
    kjit_stream *stream;
} Launcher;

static void launch(void *data, int kernel, kjit_config config, const kjit_arg *args, size_t count) {
    const Launcher *launcher = data;
    config.stream = launcher->stream;
    check(kjit_launch(launcher->kernels[kernel], &config, args, count));
}

static kjit_array *random_weights(kjit_context *context, Shape shape) {
    kjit_array *weights;
    float *host = host_memory(weight_count(shape), sizeof(float));
    randomize_weights(host, shape);
    check(kjit_array_from_host(&weights, context, KJIT_F32, weight_count(shape), host));
    free(host);
    return weights;
}

static size_t offset_of(const void *tensor, kjit_buffer *state) {
    return (size_t)((const char *)tensor - (const char *)kjit_buffer_data(state));
}

static void start_from_prompt(const Decoder *model, kjit_buffer *state) {
    int length = sizeof prompt / sizeof *prompt;
    check(kjit_buffer_fill(state, 0, kjit_buffer_describe(state)->bytes, &(int){0}, sizeof(int)));
    check(kjit_buffer_write(state, offset_of(model->tokens, state), sizeof prompt, prompt));
    check(kjit_buffer_write(state, offset_of(model->prompt_length, state), sizeof length, &length));
}

// It waits for the work that is queued.
static void *read_state(kjit_buffer *state) {
    size_t bytes = kjit_buffer_describe(state)->bytes;
    void *host = host_memory(bytes, 1);
    check(kjit_buffer_read(state, 0, bytes, host));
    return host;
}

int main(void) {
    kjit_context *context = open_device();
    Shape shape = kjit_context_device(context)->kind == KJIT_DEVICE_GPU ? shape_134m : shape_tiny;
    size_t state_bytes = state_count(shape) * sizeof(float);
    kjit_array *weights = random_weights(context, shape);
    kjit_buffer *state;
    check(kjit_buffer_new(&state, context, state_bytes, NULL));
    Decoder model = carve_decoder(shape, kjit_array_data(weights), kjit_buffer_data(state));

    kjit_module *module;
    Launcher launcher;
    Queue queue = {launch, &launcher};
    check(kjit_module_from_file(&module, context, beside_program("decoder.kj"), NULL));
    for (int i = 0; i < DECODER_KERNELS; i++)
        check(kjit_kernel_find(&launcher.kernels[i], module, decoder_kernel_names[i]));
    check(kjit_stream_new(&launcher.stream, context));

    kjit_graph *graph;
    check(kjit_capture_begin(launcher.stream));
    queue_token(queue, &model);
    check(kjit_capture_end(&graph, launcher.stream));
    start_from_prompt(&model, state);
    for (size_t i = 0; i < shape.context; i++) check(kjit_graph_launch(graph, launcher.stream));
    void *replayed = read_state(state);

    // Direct launches must leave the same bits in every tensor, and so choose the same tokens.
    start_from_prompt(&model, state);
    for (size_t i = 0; i < shape.context; i++) queue_token(queue, &model);
    void *launched = read_state(state);

    int status = conclude("decoder", context, module, memcmp(replayed, launched, state_bytes) != 0);
    kjit_graph_free(graph);
    kjit_stream_free(launcher.stream);
    for (int i = 0; i < DECODER_KERNELS; i++) kjit_kernel_free(launcher.kernels[i]);
    kjit_module_free(module);
    kjit_buffer_free(state);
    kjit_array_free(weights);
    kjit_close(context);
    free(replayed);
    free(launched);
    return status;
}
