#include "bench/duel.h"

#include <stdio.h>

typedef struct {
    kjit_kernel *kernel;
    CUfunction function;
    kjit_config config;
    size_t count;
    kjit_arg args[MAX_DUEL_ARGUMENTS];
    union {
        void *pointer;
        float real;
        int integer;
    } raw[MAX_DUEL_ARGUMENTS];
} Contest;

enum { KJIT, NVCC };

static void launch(void *data, int which) {
    Contest *contest = data;
    void *arguments[MAX_DUEL_ARGUMENTS];
    for (size_t i = 0; i < contest->count; i++) arguments[i] = &contest->raw[i];
    unsigned grid_x = (unsigned)contest->config.grid.x, grid_y = (unsigned)contest->config.grid.y;
    unsigned block_x = (unsigned)contest->config.block.x, block_y = (unsigned)contest->config.block.y;
    if (which == KJIT)
        must(kjit_launch(contest->kernel, &contest->config, contest->args, contest->count));
    else if (kjit_kernel_describe(contest->kernel)->cooperative)
        must_cuda(
            cuLaunchCooperativeKernel(contest->function, grid_x, grid_y, 1, block_x, block_y, 1, 0, NULL, arguments));
    else
        must_cuda(cuLaunchKernel(contest->function, grid_x, grid_y, 1, block_x, block_y, 1, 0, NULL, arguments, NULL));
}

static kjit_array *copy_of(Bench *bench, kjit_array *array) {
    kjit_array *copy;
    must(kjit_array_new(&copy, bench->context, kjit_array_type(array), kjit_array_count(array)));
    must_cuda(cuMemcpyDtoD((CUdeviceptr)kjit_array_data(copy), (CUdeviceptr)kjit_array_data(array),
                           kjit_array_count(array) * kjit_type_size(kjit_array_type(array))));
    return copy;
}

// Floats may differ in rounding, since the two compilers fuse differently.
static unsigned count_differences(Bench *bench, kjit_array *a, kjit_array *b) {
    static const char source[] =
        "__global__ void differ(const unsigned *a, const unsigned *b, size_t count, bool real, unsigned *found) {\n"
        "    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;\n"
        "    if (i >= count || a[i] == b[i]) return;\n"
        "    float x = __uint_as_float(a[i]), y = __uint_as_float(b[i]);\n"
        "    if (!real || !(fabsf(x - y) <= 1e-4f * (1 + fabsf(y)))) atomicAdd(found, 1);\n"
        "}\n";
    kjit_kernel *differ = kernel_from(bench, source, "differ", NULL);
    kjit_array *found;
    unsigned differences;
    size_t words = kjit_array_count(a) * kjit_type_size(kjit_array_type(a)) / 4;
    must(kjit_array_new(&found, bench->context, KJIT_U32, 1));
    must(KJIT_LAUNCH(differ, kjit_cover(words), kjit_array_data(a), kjit_array_data(b), words,
                     kjit_array_type(a) == KJIT_F32, found));
    must(kjit_array_to_host(found, 1, &differences));
    kjit_array_free(found);
    kjit_kernel_free(differ);
    return differences;
}

static unsigned compare_results(Bench *bench, Contest *contest) {
    Contest twin = *contest;
    kjit_array *copies[MAX_DUEL_ARGUMENTS] = {0};
    for (size_t i = 0; i < contest->count; i++) {
        if (contest->args[i].kind != KJIT_ARG_ARRAY) continue;
        copies[i] = copy_of(bench, contest->args[i].as.array);
        twin.raw[i].pointer = kjit_array_data(copies[i]);
    }
    launch(contest, KJIT);
    launch(&twin, NVCC);
    unsigned differences = 0;
    for (size_t i = 0; i < contest->count; i++) {
        if (copies[i]) differences += count_differences(bench, contest->args[i].as.array, copies[i]);
        kjit_array_free(copies[i]);
    }
    return differences;
}

static void prepare(Bench *bench, Contest *contest, const Duel *duel) {
    for (size_t i = 0; i < contest->count; i++) {
        const kjit_parameter_info *parameter = kjit_kernel_parameter(contest->kernel, i);
        Operand operand = duel->operands[i];
        if (parameter->kind == KJIT_PARAMETER_POINTER) {
            contest->args[i] = kjit_arg_array(random_array(bench, parameter->type, operand.count));
            contest->raw[i].pointer = kjit_array_data(contest->args[i].as.array);
        } else if (parameter->type == KJIT_F32) {
            contest->args[i] = kjit_arg_float(contest->raw[i].real = (float)operand.value);
        } else {
            contest->args[i] = kjit_arg_int(contest->raw[i].integer = (int)operand.value);
        }
    }
    if (duel->grid.x) return;
    unsigned ours;
    int theirs;
    must(kjit_kernel_resident_blocks(&ours, contest->kernel, (unsigned)duel->block.x, 0));
    must_cuda(cuOccupancyMaxActiveBlocksPerMultiprocessor(&theirs, contest->function, (int)duel->block.x, 0));
    theirs *= kjit_context_device(bench->context)->multiprocessors;
    contest->config.grid = kjit_xyz(ours < (unsigned)theirs ? ours : (unsigned)theirs, 1, 1);
}

static void free_operands(const Contest *contest) {
    for (size_t i = 0; i < contest->count; i++)
        if (contest->args[i].kind == KJIT_ARG_ARRAY) kjit_array_free(contest->args[i].as.array);
}

static void launch_either(void *data, int which) { launch((Contest *)data + which, KJIT); }

void duel_builds(Bench *bench, const Duel *duel, kjit_kernel *const kernels[2], double ms[2]) {
    Contest contests[2] = {{.kernel = kernels[0],
                            .config = kjit_grid3(duel->grid, duel->block),
                            .count = kjit_kernel_describe(kernels[0])->parameter_count}};
    prepare(bench, contests, duel);
    contests[1] = contests[0];
    contests[1].kernel = kernels[1];
    if (kernels[1]) {
        time_pair(launch_either, contests, ms);
    } else {
        must_cuda(cuCtxSynchronize());
        double start = now_ms();
        launch(contests, KJIT);
        must_cuda(cuCtxSynchronize());
        ms[0] = now_ms() - start;
    }
    free_operands(contests);
}

double duel_run(Bench *bench, const Duel *duel, kjit_kernel *kernel, CUmodule peer) {
    Contest contest = {.kernel = kernel,
                       .config = kjit_grid3(duel->grid, duel->block),
                       .count = kjit_kernel_describe(kernel)->parameter_count};
    must_cuda(cuModuleGetFunction(&contest.function, peer, duel->name));
    prepare(bench, &contest, duel);
    double ms[2];
    time_pair(launch, &contest, ms);
    unsigned differences = compare_results(bench, &contest);
    // A count of steps, as in mandelbrot, can follow a last bit that the two compilers round differently.
    if (differences > duel->tolerated_differences)
        give_up("%s: kjit and nvcc differ in %u words", duel->name, differences);
    printf("%-12s %9.4f %9.4f %7.3fx\n", duel->name, ms[KJIT], ms[NVCC], ms[NVCC] / ms[KJIT]);
    free_operands(&contest);
    return ms[NVCC] / ms[KJIT];
}
