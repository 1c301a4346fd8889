// The tensors of a Llama-style decoder, and the launches of decoder.kj that make one token. The benchmarks use it too.
#ifndef DECODER_H
#define DECODER_H

#include <kjit.h>

#include <math.h>

enum { EMBED, RMSNORM, MATVEC, ROPE, CACHE_STORE, ATTENTION, ADD, SWIGLU, ARGMAX, ADVANCE, DECODER_KERNELS };

static const char *const decoder_kernel_names[DECODER_KERNELS] = {
    "embed", "rmsnorm", "matvec", "rope", "cache_store", "attention", "add", "swiglu", "argmax", "advance"};

typedef struct {
    size_t dim, hidden, layers, heads, vocabulary;
    size_t context; // the most tokens that can be read
} Shape;

static const Shape shape_134m = {
    .dim = 768, .hidden = 2048, .layers = 12, .heads = 12, .vocabulary = 32000, .context = 128};

// Device addresses, carved from one allocation for the weights and one for the state.
typedef struct {
    Shape shape;
    const float *final_gain, *embedding, *classifier;
    // Each of these holds one layer's tensor after another's.
    const float *attention_gains, *mlp_gains, *wq, *wk, *wv, *wo, *w_gate, *w_up, *w_down;
    float *keys, *values;
    float *x, *normed, *q, *k, *v, *attended, *projected, *gate, *up, *logits;
    // These are on the device so that every token's launches have the same arguments.
    int *position, *prompt_length, *choice, *tokens;
} Decoder;

static inline size_t gain_count(Shape shape) { return (2 * shape.layers + 1) * shape.dim; }

static inline size_t weight_count(Shape shape) {
    size_t matrix_rows = 2 * shape.vocabulary + shape.layers * (4 * shape.dim + 3 * shape.hidden);
    return gain_count(shape) + matrix_rows * shape.dim;
}

// In words of four bytes. The state starts as zero, but for the prompt and its length.
static inline size_t state_count(Shape shape) {
    size_t caches = 2 * shape.layers * shape.context * shape.dim;
    size_t activations = 7 * shape.dim + 2 * shape.hidden + shape.vocabulary;
    size_t integers = 3 + (shape.context + 1);
    return caches + activations + integers;
}

// The gains are near one, and the rest is scaled so that a product is about as large as its input.
static inline void randomize_weights(float *host, Shape shape) {
    size_t gains = gain_count(shape), count = weight_count(shape);
    float scale = sqrtf(3.0f / (float)shape.dim);
    uint64_t bits = 1;
    for (size_t i = 0; i < count; i++) {
        bits = bits * 6364136223846793005u + 1442695040888963407u;
        float uniform = (float)(int32_t)(bits >> 32) * 0x1p-31f;
        host[i] = i < gains ? 1 + uniform / 8 : uniform * scale;
    }
}

static inline void *carve(float **rest, size_t count) {
    float *tensor = *rest;
    *rest += count;
    return tensor;
}

static inline Decoder carve_decoder(Shape shape, float *weights, float *state) {
    size_t dim = shape.dim, layers = shape.layers;
    Decoder model = {.shape = shape};
    model.attention_gains = carve(&weights, layers * dim);
    model.mlp_gains = carve(&weights, layers * dim);
    model.final_gain = carve(&weights, dim);
    model.embedding = carve(&weights, shape.vocabulary * dim);
    model.wq = carve(&weights, layers * dim * dim);
    model.wk = carve(&weights, layers * dim * dim);
    model.wv = carve(&weights, layers * dim * dim);
    model.wo = carve(&weights, layers * dim * dim);
    model.w_gate = carve(&weights, layers * shape.hidden * dim);
    model.w_up = carve(&weights, layers * shape.hidden * dim);
    model.w_down = carve(&weights, layers * dim * shape.hidden);
    model.classifier = carve(&weights, shape.vocabulary * dim);

    model.keys = carve(&state, layers * shape.context * dim);
    model.values = carve(&state, layers * shape.context * dim);
    model.x = carve(&state, dim);
    model.normed = carve(&state, dim);
    model.q = carve(&state, dim);
    model.k = carve(&state, dim);
    model.v = carve(&state, dim);
    model.attended = carve(&state, dim);
    model.projected = carve(&state, dim);
    model.gate = carve(&state, shape.hidden);
    model.up = carve(&state, shape.hidden);
    model.logits = carve(&state, shape.vocabulary);
    model.position = carve(&state, 1);
    model.prompt_length = carve(&state, 1);
    model.choice = carve(&state, 1);
    model.tokens = carve(&state, shape.context + 1);
    return model;
}

// Where the launches go. `kernel` is an index of decoder_kernel_names.
typedef struct {
    void (*launch)(void *data, int kernel, kjit_config config, const kjit_arg *args, size_t count);
    void *data;
} Queue;

#define QUEUE(queue, kernel, config, ...)                                         \
    (queue).launch((queue).data, kernel, config, (const kjit_arg[]){__VA_ARGS__}, \
                   sizeof((const kjit_arg[]){__VA_ARGS__}) / sizeof(kjit_arg))

enum { DECODER_BLOCK = 256, ATTENTION_BLOCK = 128, ARGMAX_BLOCK = 1024, WARP_THREADS = 32 };

static inline kjit_config grid_for(size_t threads) {
    return kjit_grid((threads + DECODER_BLOCK - 1) / DECODER_BLOCK, DECODER_BLOCK);
}

static inline void queue_rmsnorm(Queue queue, float *out, const float *x, const float *gain, size_t dim) {
    QUEUE(queue, RMSNORM, kjit_grid(1, DECODER_BLOCK), kjit_arg_pointer(out), kjit_arg_pointer(x),
          kjit_arg_pointer(gain), kjit_arg_uint(dim));
}

static inline void queue_matvec(Queue queue, float *out, const float *matrix, const float *x, size_t rows,
                                size_t columns) {
    QUEUE(queue, MATVEC, grid_for(rows * WARP_THREADS), kjit_arg_pointer(out), kjit_arg_pointer(matrix),
          kjit_arg_pointer(x), kjit_arg_uint(rows), kjit_arg_uint(columns));
}

static inline void queue_elementwise(Queue queue, int kernel, float *x, const float *y, size_t count) {
    QUEUE(queue, kernel, grid_for(count), kjit_arg_pointer(x), kjit_arg_pointer(y), kjit_arg_uint(count));
}

static inline void queue_attention(Queue queue, const Decoder *model, size_t layer) {
    size_t dim = model->shape.dim;
    size_t matrix = layer * dim * dim, cache = layer * model->shape.context * dim;
    kjit_arg q = kjit_arg_pointer(model->q), k = kjit_arg_pointer(model->k), v = kjit_arg_pointer(model->v);
    kjit_arg keys = kjit_arg_pointer(model->keys + cache), values = kjit_arg_pointer(model->values + cache);
    kjit_arg position = kjit_arg_pointer(model->position);
    kjit_arg width = kjit_arg_uint(dim), head_size = kjit_arg_uint(dim / model->shape.heads);
    kjit_config by_head = kjit_grid(model->shape.heads, ATTENTION_BLOCK);
    by_head.shared_bytes = model->shape.context * sizeof(float);

    queue_rmsnorm(queue, model->normed, model->x, model->attention_gains + layer * dim, dim);
    queue_matvec(queue, model->q, model->wq + matrix, model->normed, dim, dim);
    queue_matvec(queue, model->k, model->wk + matrix, model->normed, dim, dim);
    queue_matvec(queue, model->v, model->wv + matrix, model->normed, dim, dim);
    QUEUE(queue, ROPE, grid_for(dim / 2), q, position, width, head_size);
    QUEUE(queue, ROPE, grid_for(dim / 2), k, position, width, head_size);
    QUEUE(queue, CACHE_STORE, grid_for(dim), keys, values, k, v, position, width);
    QUEUE(queue, ATTENTION, by_head, kjit_arg_pointer(model->attended), q, keys, values, position, width, head_size);
    queue_matvec(queue, model->projected, model->wo + matrix, model->attended, dim, dim);
    queue_elementwise(queue, ADD, model->x, model->projected, dim);
}

static inline void queue_mlp(Queue queue, const Decoder *model, size_t layer) {
    size_t dim = model->shape.dim, hidden = model->shape.hidden;
    size_t matrix = layer * hidden * dim;
    queue_rmsnorm(queue, model->normed, model->x, model->mlp_gains + layer * dim, dim);
    queue_matvec(queue, model->gate, model->w_gate + matrix, model->normed, hidden, dim);
    queue_matvec(queue, model->up, model->w_up + matrix, model->normed, hidden, dim);
    queue_elementwise(queue, SWIGLU, model->gate, model->up, hidden);
    queue_matvec(queue, model->projected, model->w_down + matrix, model->gate, dim, hidden);
    queue_elementwise(queue, ADD, model->x, model->projected, dim);
}

// Reads the token at the position, chooses the next one and moves on to it.
static inline void queue_token(Queue queue, const Decoder *model) {
    size_t dim = model->shape.dim, vocabulary = model->shape.vocabulary;
    kjit_arg tokens = kjit_arg_pointer(model->tokens), position = kjit_arg_pointer(model->position);
    kjit_arg choice = kjit_arg_pointer(model->choice);

    QUEUE(queue, EMBED, grid_for(dim), kjit_arg_pointer(model->x), kjit_arg_pointer(model->embedding), tokens, position,
          kjit_arg_uint(dim));
    for (size_t layer = 0; layer < model->shape.layers; layer++) {
        queue_attention(queue, model, layer);
        queue_mlp(queue, model, layer);
    }
    queue_rmsnorm(queue, model->normed, model->x, model->final_gain, dim);
    queue_matvec(queue, model->logits, model->classifier, model->normed, vocabulary, dim);
    QUEUE(queue, ARGMAX, kjit_grid(1, ARGMAX_BLOCK), choice, kjit_arg_pointer(model->logits),
          kjit_arg_uint(vocabulary));
    QUEUE(queue, ADVANCE, kjit_grid(1, 1), tokens, position, kjit_arg_pointer(model->prompt_length), choice);
}

#endif
