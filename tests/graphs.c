#include "tests/graphs.h"

#include "runtime/launch/module.h"

static const char source[] =
    "#define EACH(n) int i = blockIdx.x * blockDim.x + threadIdx.x; if (i >= (n)) return\n"
    "__device__ float total;\n"
    "__global__ void add(const float *x, float *y, float a, int n) { EACH(n); y[i] = x[i] + a; }\n"
    "__global__ void twice(const float *__restrict__ x, float *y, int n) { EACH(n); y[i] = 2 * __ldg(x + i); }\n"
    "__global__ void reverse(const float *x, float *y, int n) { EACH(n); y[i] = x[n - 1 - i]; }\n"
    "__global__ void set(float *y, int n) { EACH(n); y[i] = 2.5f; }\n"
    "__global__ void exponent(const float *x, float *y, int n) { EACH(n); y[i] = __expf(x[i]); }\n"
    "__global__ void negative_part(const float *x, float *y, int n) { EACH(n); y[i] = x[i] < 0 ? x[i] : 0; }\n"
    "__global__ void scale(float *y, float a, int n) { EACH(n); y[i] *= a; }\n"
    "__global__ void swap(const float2 *x, float2 *y, int n) { EACH(n); float2 v = x[i]; y[i] = {v.y, v.x}; }\n"
    "__global__ void count_back(float *end, int n) { EACH(n); end[-1 - i] += 1; }\n"
    "__global__ void follow(float *const *y, int n) { EACH(n); (*y)[i] += 1; }\n"
    "__global__ void keep(const float *x) { total = x[0]; }\n"
    "__global__ void recall(float *y) { y[0] = total; }\n"
    "__global__ void bump() { total += 1; __threadfence(); }\n"
    "__global__ void mark(float *y, int at) { y[at] = at; }\n"
    "__global__ void stray(float *y, const int *by, int n) { EACH(n); y[i + *by] = 7; }\n";

static kjit_specialize chosen_mode;

kjit_kernel *named(const char *name) {
    static LIST(kjit_kernel *) known;
    static kjit_module *module;
    kjit_kernel *kernel;
    LIST_EACH (each, known)
        if (strcmp(kjit_kernel_describe(*each)->name, name) == 0) return *each;
    if (!module) module = kernel_of(source, "add")->module;
    OK(kjit_kernel_find(&kernel, module, name));
    // The module keeps it.
    kjit_kernel_free(kernel);
    OK(kjit_kernel_specialize(kernel, chosen_mode));
    LIST_ADD(&test_arena, known, kernel);
    return kernel;
}

Capture begin_capture(kjit_specialize mode) {
    Capture capture = {.all = kjit_grid(N / BLOCK, BLOCK)};
    static float values[COUNT_OF(capture.rows) * N];
    for (int i = 0; i < (int)COUNT_OF(values); i++) values[i] = first_value(i / N, i % N);
    chosen_mode = mode;
    capture.pool = array_of(KJIT_F32, COUNT_OF(values), values);
    for (size_t row = 0; row < COUNT_OF(capture.rows); row++)
        capture.rows[row] = (float *)kjit_array_data(capture.pool) + row * N;
    OK(kjit_stream_new(&capture.stream, device_context()));
    OK(kjit_capture_begin(capture.stream));
    capture.all.stream = capture.stream;
    return capture;
}

void end_capture(Capture *capture) { OK(kjit_capture_end(&capture->graph, capture->stream)); }

void replay(const Capture *capture, int times) {
    for (int i = 0; i < times; i++) OK(kjit_graph_launch(capture->graph, capture->stream));
    OK(kjit_stream_synchronize(capture->stream));
}

void free_capture(const Capture *capture) {
    kjit_graph_free(capture->graph);
    kjit_stream_free(capture->stream);
}

float element(const Capture *capture, int row, int index) {
    float value;
    size_t offset = sizeof value * (size_t)(row * N + index);
    OK(kjit_buffer_read(kjit_array_describe(capture->pool)->buffer, offset, sizeof value, &value));
    return value;
}

kjit_graph_counts graph_counts(const Capture *capture) {
    kjit_graph_counts counts = {.size = sizeof counts};
    OK(kjit_graph_count(&counts, capture->graph));
    return counts;
}

const char *graph_text(const Capture *capture) {
    size_t size = kjit_graph_explain(capture->graph, NULL, 0) + 1;
    char *text = arena_alloc(&test_arena, size);
    kjit_graph_explain(capture->graph, text, size);
    return text;
}
