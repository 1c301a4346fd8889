// The program around a fragment of C in the manual: it makes whatever those mention, and fails if one of their calls
// did.
#include <kjit.h>
#include <stdio.h>

typedef struct {
    int steps;
} Settings;

static const char *const text = "#include \"config.h\"\n"
                                "template <class T, int N> __global__ void gemm(T *c) { *c = N * TILE * SCALE; }";
static const char *const source = "__global__ void saxpy(float a, const float *x, float *y, int n) {\n"
                                  "    int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
                                  "    if (i < n) y[i] = a * x[i] + y[i];\n"
                                  "}\n"
                                  "template <class T, int N> __global__ void fill(T *x) { x[threadIdx.x] = N; }";

kjit_context *ctx;
kjit_module *module;
kjit_kernel *kernel, *saxpy, *gemm;
kjit_array *array, *x, *y, *z;
kjit_buffer *staging, *on_device;
kjit_stream *stream, *first, *last, *workers[3];
kjit_graph *graph;
Settings settings;
int n = 4;
size_t bytes = 64, count = 4;
float host_x[4], host_y[4], *device_x, *device_y;
kjit_arg args[4];
kjit_config config;

int main(void) {
    (void)text;
    kjit_open(&ctx, NULL);
    kjit_module_from_source(&module, ctx, source, NULL);
    kjit_kernel_find(&saxpy, module, "saxpy");
    kjit_array_new(&x, ctx, KJIT_F32, 4), kjit_array_new(&y, ctx, KJIT_F32, 4), kjit_array_new(&z, ctx, KJIT_F32, 4);
    device_x = kjit_array_data(x), device_y = kjit_array_data(y);
    kjit_module_from_source(&module, ctx, "struct S { int steps; }; __global__ void k(float *, float, int, S) {}",
                            NULL);
    kjit_kernel_find(&kernel, module, "k");
    kjit_array_new(&array, ctx, KJIT_F32, 4);
    kjit_buffer_new(&on_device, ctx, bytes, NULL);
    kjit_stream_new(&stream, ctx), kjit_stream_new(&first, ctx), kjit_stream_new(&last, ctx);
    for (int i = 0; i < 3; i++) kjit_stream_new(&workers[i], ctx);
    args[0] = kjit_arg_array(array), args[1] = kjit_arg_float(1), args[2] = kjit_arg_int(n);
    args[3] = kjit_arg_struct(&settings, sizeof settings);
    config = kjit_grid(1, 1), config.stream = stream;
    {
#ifdef FRAGMENT
#include FRAGMENT
#endif
    }
    kjit_synchronize(ctx);
    fputs(kjit_error_message(), stderr);
    return kjit_error_message()[0] != '\0';
}
