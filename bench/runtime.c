// A graph's replay beside the driver's own, and a kjit::array beside a raw pointer.
#include "bench/bench.h"

#include <stdio.h>

enum { GRAPH_LAUNCHES = 20, REPLAYS = 20, ROUNDS = 201, COUNT = 256, SIDE = 8192, BLOCK = 256 };

static void bench_graph(Bench *bench) {
    const char *source = read_text(&bench->arena, "samples/saxpy.kj");
    kjit_kernel *kernel = kernel_from(bench, source, "saxpy", NULL);
    kjit_array *x = random_array(bench, KJIT_F32, COUNT), *y = random_array(bench, KJIT_F32, COUNT);
    kjit_config config = kjit_grid(1, COUNT);
    kjit_graph *graph;
    must(kjit_stream_new(&config.stream, bench->context));
    must(kjit_capture_begin(config.stream));
    for (int i = 0; i < GRAPH_LAUNCHES; i++) must(KJIT_LAUNCH(kernel, config, 0.5f, x, y, COUNT));
    must(kjit_capture_end(&graph, config.stream));

    CUstream stream = kjit_stream_handle(config.stream);
    CUfunction function;
    CUgraph recorded;
    CUgraphExec bare;
    void *raw_x = kjit_array_data(x), *raw_y = kjit_array_data(y),
         *arguments[] = {&(float){0.5f}, &raw_x, &raw_y, &(int){COUNT}};
    must_cuda(cuModuleGetFunction(&function, nvcc_module(bench, source), "saxpy"));
    must_cuda(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_RELAXED));
    for (int i = 0; i < GRAPH_LAUNCHES; i++)
        must_cuda(cuLaunchKernel(function, 1, 1, 1, COUNT, 1, 1, 0, stream, arguments, NULL));
    must_cuda(cuStreamEndCapture(stream, &recorded));
    must_cuda(cuGraphInstantiateWithFlags(&bare, recorded, 0));

    static double queued[2][ROUNDS], finished[2][ROUNDS];
    for (int turn = 0; turn < 2 * ROUNDS; turn++) {
        double start = now_ms();
        for (int i = 0; i < REPLAYS; i++)
            turn % 2 ? must_cuda(cuGraphLaunch(bare, stream)) : must(kjit_graph_launch(graph, config.stream));
        queued[turn % 2][turn / 2] = (now_ms() - start) * 1000 / REPLAYS;
        must_cuda(cuStreamSynchronize(stream));
        finished[turn % 2][turn / 2] = (now_ms() - start) * 1000 / REPLAYS;
    }
    printf("\nReplaying %d launches, in us    kjit    driver\n", GRAPH_LAUNCHES);
    for (int row = 0; row < 2; row++) {
        double own = median((row ? finished : queued)[0], ROUNDS), peer = median((row ? finished : queued)[1], ROUNDS);
        printf("%-26s %9.3f %9.3f %6.3fx\n", row ? "until finished" : "until queued", own, peer, own / peer);
    }
    must_cuda(cuGraphExecDestroy(bare));
    must_cuda(cuGraphDestroy(recorded));
    kjit_graph_free(graph), kjit_stream_free(config.stream), kjit_array_free(x), kjit_array_free(y),
        kjit_kernel_free(kernel);
}

static const char array_source[] =
    "#define IN kjit::array<const float, 2>\n"
    "#define OUT kjit::array<float, 2>\n"
    "#define AT int i = blockIdx.y, j = blockIdx.x * blockDim.x + threadIdx.x\n"
    "__global__ void scale_shaped(IN a, OUT b, int) { AT; if (j < a.shape(1)) b(i, j) = 2 * a(i, j); }\n"
    "__global__ void scale_raw(const float *a, float *b, int n) { AT; if (j < n) b[i * n + j] = 2 * a[i * n + j]; }\n"
    "__global__ void blur_shaped(IN a, OUT b, int) { AT; if (i && j && i + 1 < a.shape(0) && j + 1 < a.shape(1))\n"
    "    b(i, j) = a(i - 1, j) + a(i + 1, j) + a(i, j - 1) + a(i, j + 1); }\n"
    "__global__ void blur_raw(const float *a, float *b, int n) { AT; if (i && j && i + 1 < n && j + 1 < n)\n"
    "    b[i * n + j] = a[(i - 1) * n + j] + a[(i + 1) * n + j] + a[i * n + j - 1] + a[i * n + j + 1]; }\n";

typedef struct {
    kjit_kernel *kernels[2];
    kjit_config config;
    kjit_arg args[2][3];
} Pair;

static void launch_one_of(void *data, int which) {
    Pair *pair = data;
    must(kjit_launch(pair->kernels[which], &pair->config, pair->args[which], 3));
}

static void bench_arrays(Bench *bench) {
    kjit_array *flat = random_array(bench, KJIT_F32, (size_t)SIDE * SIDE), *in, *out[2];
    Pair pair = {.config = kjit_grid3(kjit_xyz(SIDE / BLOCK, SIDE, 1), kjit_xyz(BLOCK, 1, 1))};
    must(kjit_array_reshape(&in, flat, 2, (int64_t[]){SIDE, SIDE}));
    for (int i = 0; i < 2; i++)
        must(kjit_array_shaped(&out[i], bench->context, KJIT_F32, 2, (int64_t[]){SIDE, SIDE}, NULL));
    printf("\nOn %d x %d floats, in ms   kjit::array   pointer\n", SIDE, SIDE);
    for (int row = 0; row < 4; row++) {
        const char *name = row % 2 ? "blur" : "scale";
        double ms[2];
        for (int i = 0; i < 2; i++) {
            pair.kernels[i] = kernel_from(bench, array_source,
                                          arena_printf(&bench->arena, "%s_%s", name, i ? "raw" : "shaped"), NULL);
            pair.args[i][0] = kjit_arg_array(in), pair.args[i][1] = kjit_arg_array(out[i]),
            pair.args[i][2] = kjit_arg_int(SIDE);
            must(kjit_kernel_specialize(pair.kernels[i], row < 2 ? KJIT_SPECIALIZE_AUTO : KJIT_SPECIALIZE_OFF));
            warm_up(pair.kernels[i], &pair.config, pair.args[i], 3);
        }
        if (count_differences(bench, out[0], out[1], 0)) give_up("a kjit::array and a pointer give different results");
        time_rivals(bench, launch_one_of, &pair, 2, ms);
        printf("%-6s%-24s %9.4f %9.4f %6.3fx\n", name, row < 2 ? "" : "specialising off", ms[0], ms[1], ms[0] / ms[1]);
        kjit_kernel_free(pair.kernels[0]), kjit_kernel_free(pair.kernels[1]);
    }
    kjit_array_free(flat), kjit_array_free(in), kjit_array_free(out[0]), kjit_array_free(out[1]);
}

void bench_runtime(Bench *bench) {
    bench_graph(bench);
    bench_arrays(bench);
}
