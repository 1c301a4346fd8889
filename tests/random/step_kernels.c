#include "tests/random/step_kernels.h"

#include "tests/random/grower.h"

#include <string.h>

static const char prelude[] = "#include <cuda_fp16.h>\n"
                              "struct Job { const float *x; float *y; int n, m; float a; };\n"
                              "struct Pair { float first, second; };\n"
                              "__device__ float kept[64];\n"
                              "__constant__ float table[4] = {0.1f, 0.3f, 0.5f, 0.7f};\n"
                              "static __device__ float at_most_zero(float v) { return v < 0 ? v : 0; }\n"
                              "static __device__ float wrap(float v) { return v - floorf(v); }\n";

// Deeper values could overflow.
enum { VALUE_DEPTH = 4 };

static const Rule rules[] = {RULE("value", 4, "v", "a", "0.25f", "i * 0.125f", "($value + $value)", "($value * $value)",
                                  "($value * $value + v)", "expf(wrap($value))", "__sinf($value)",
                                  "fmaxf($value, $value)", "(v > 0.5f ? $value : $value)",
                                  "__half2float(__float2half(wrap($value)))", "(int)(wrap($value) * 9)",
                                  "sqrtf(wrap($value))", "Pair{$value, $value}.second", "($value + $value * v)",
                                  "(v + table[i % 4])", "copysignf(0.25f, at_most_zero(v * -0.0f))"),
                             RULE("constant", 2, "0.75f", "0.0f"),
                             {0}};

// Each gives `i`, below `n`, to the statements that take the place of %s.
static const struct {
    const char *text;
    bool has_two_dimensions;
} mappings[] = {
    {"int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) { %s }", false},
    {"int i = blockIdx.x * blockDim.x + threadIdx.x; if (i >= n) return; %s", false},
    {"size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x; if (i < n) { %s }", false},
    {"for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) { %s }", false},
    {"int at = blockIdx.x * blockDim.x + threadIdx.x, row = at / m, i = row * m + at %% m; if (row < n / m) { %s }",
     false},
    {"int i = blockIdx.x * blockDim.x + threadIdx.x; if (i > 0 && i < n - 1) { %s }", false},
    {"int at = blockIdx.x * blockDim.x + threadIdx.x; if (at < n / 4) for (int i = 4 * at; i < 4 * at + 4; i++) { %s }",
     false},
    {"int c = blockIdx.x * blockDim.x + threadIdx.x, r = blockIdx.y * blockDim.y + threadIdx.y, i = r * m + c;"
     "if (c < m && r < n / m) { %s }",
     true},
    {"int c = blockIdx.x * blockDim.x + threadIdx.x, r = blockIdx.y * blockDim.y + threadIdx.y, i = c * (n / m) + r;"
     "if (c < m && r < n / m) { %s }",
     true},
};

// Each of the first gives every thread an element of its own, so it can be written.
static const char *const indices[] = {"i",     "i",     "i",         "i",     "i",
                                      "i",     "i + 1", "n - 1 - i", "2 * i", "i + n",
                                      "i ^ 1", "0",     "i / 2",     "i % m", "(unsigned)i * 2654435761u % n"};
enum { WRITABLE_INDICES = 11 };

// The first of each are the most likely.
static const char *const loads[] = {"x[R]",
                                    "__ldg(&x[R])",
                                    "x[R] + x[(R) + 1]",
                                    "((const Pair *)x)[i].second",
                                    "x[R] + y[W]",
                                    "Pair(((const Pair *)x)[i]).first"};
static const char *const stores[] = {"y[W] = wrap($value);",
                                     "if (v < 0.5f) y[W] = wrap($value);",
                                     "y[W] = $constant;",
                                     "y[i] = wrap($value), y[i + n] = v * 0.125f;",
                                     "((unsigned char *)y)[4 * (W)] += v > 0.5f;",
                                     "for (int j = 0; j < 3; j++) y[W] = wrap(y[W] + $value);",
                                     "if (i < 64) y[W] = kept[i], kept[i] = wrap($value);",
                                     "atomicXor((unsigned *)y + i % 5, __float_as_uint(v) & 255);"};
enum { PLANES = 3, EXCHANGES = 7 };

static const char sum_in_block[] = "__shared__ float s[1024]; int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;"
                                   "s[t] = i < n ? x[i] : 0; __syncthreads();"
                                   "if (i < n) y[i] = wrap(s[blockDim.x - 1 - t] + a);";

static unsigned mostly_first(Grower *grower, unsigned count) {
    return random_below(grower, 2) ? 0 : random_below(grower, count);
}

// Puts the indices in the place of R and W.
static void add_indexed(Buffer *out, const char *text, const char *read, const char *written) {
    for (; *text; text++) {
        if (*text == 'R' || *text == 'W')
            buffer_text(out, *text == 'R' ? read : written);
        else
            buffer_add(out, text, 1);
    }
}

static void grow_body(Grower *grower, StepKernel *kernel) {
    unsigned mapping = random_below(grower, COUNT_OF(mappings));
    unsigned load = mostly_first(grower, COUNT_OF(loads)), store = mostly_first(grower, COUNT_OF(stores));
    const char *read = indices[random_below(grower, COUNT_OF(indices))];
    const char *written = indices[random_below(grower, WRITABLE_INDICES)];
    if (store == PLANES) written = "i";
    if (store == EXCHANGES) load = 0;
    Buffer statements = {0}, body = {0};
    buffer_text(&statements, "float v = ");
    add_indexed(&statements, loads[load], read, written);
    buffer_text(&statements, "; ");
    add_indexed(&statements, stores[store], read, written);
    buffer_printf(&body, mappings[mapping].text, statements.data);
    grow(grower, body.data, VALUE_DEPTH);
    kernel->has_two_dimensions = mappings[mapping].has_two_dimensions;
    kernel->works_in_place = strcmp(read, written) == 0 && load == 0 && store != EXCHANGES;
    buffer_free(&statements);
    buffer_free(&body);
}

void random_step_kernels(Buffer *source, uint64_t seed, StepKernel *kernels, int count) {
    Grower grower = grower_of(source, seed, rules, NULL);
    buffer_text(source, prelude);
    for (int i = 0; i < count; i++) {
        StepKernel *kernel = &kernels[i];
        *kernel = (StepKernel){.takes_struct = !random_below(&grower, 5)};
        bool promises = !kernel->takes_struct && !random_below(&grower, 5);
        buffer_printf(source, "__global__ void k%d(", i);
        if (kernel->takes_struct)
            buffer_text(
                source,
                "Job job) {\n    const float *x = job.x; float *y = job.y, a = job.a; int n = job.n, m = job.m;");
        else
            buffer_printf(source, "const float *%sx, float *y, int n, int m, float a) {",
                          promises ? "__restrict__ " : "");
        buffer_text(source, "\n    ");
        if (random_below(&grower, 12))
            grow_body(&grower, kernel);
        else
            buffer_text(source, sum_in_block);
        kernel->works_in_place &= !promises;
        buffer_text(source, "\n}\n");
    }
}
