#include "bench/duel.h"

#include <stdio.h>

// One way to run the kernel: through kjit unless it has a function.
typedef struct {
    kjit_kernel *kernel;
    CUfunction function;
    kjit_config config;
    size_t count;
    kjit_arg args[MAX_DUEL_ARGUMENTS];
    union {
        void *pointer;
        float real;
        double wide_real;
        long integer;
    } raw[MAX_DUEL_ARGUMENTS];
    kjit_array *arrays[MAX_DUEL_ARGUMENTS];
} Rival;

static void launch(void *data, int which) {
    Rival *rival = (Rival *)data + which;
    void *arguments[MAX_DUEL_ARGUMENTS];
    for (size_t i = 0; i < rival->count; i++) arguments[i] = &rival->raw[i];
    unsigned grid_x = (unsigned)rival->config.grid.x, grid_y = (unsigned)rival->config.grid.y;
    unsigned block_x = (unsigned)rival->config.block.x, block_y = (unsigned)rival->config.block.y;
    if (!rival->function)
        must(kjit_launch(rival->kernel, &rival->config, rival->args, rival->count));
    else if (kjit_kernel_describe(rival->kernel)->cooperative)
        must_cuda(
            cuLaunchCooperativeKernel(rival->function, grid_x, grid_y, 1, block_x, block_y, 1, 0, NULL, arguments));
    else
        must_cuda(cuLaunchKernel(rival->function, grid_x, grid_y, (unsigned)rival->config.grid.z, block_x, block_y,
                                 (unsigned)rival->config.block.z, (unsigned)rival->config.shared_bytes, NULL, arguments,
                                 NULL));
}

static size_t bytes_in(const kjit_array *array) {
    return kjit_array_count(array) * kjit_type_size(kjit_array_type(array));
}

static void give_array(Rival *rival, size_t index, kjit_array *array) {
    rival->arrays[index] = array;
    rival->args[index] = kjit_arg_array(array);
    rival->raw[index].pointer = kjit_array_data(array);
}

static void free_arrays(const Rival *rival) {
    for (size_t i = 0; i < rival->count; i++) kjit_array_free(rival->arrays[i]);
}

static Rival prepare(Bench *bench, const Duel *duel, kjit_kernel *kernel) {
    Rival rival = {.kernel = kernel,
                   .config = kjit_grid3(duel->grid, duel->block),
                   .count = kjit_kernel_describe(kernel)->parameter_count};
    for (size_t i = 0; i < rival.count; i++) {
        const kjit_parameter_info *parameter = kjit_kernel_parameter(kernel, i);
        Operand operand = duel->operands[i];
        if (parameter->kind == KJIT_PARAMETER_POINTER)
            give_array(&rival, i, random_array(bench, parameter->type, operand.count));
        else if (parameter->type == KJIT_F32)
            rival.args[i] = kjit_arg_float(rival.raw[i].real = (float)operand.value);
        else if (parameter->type == KJIT_F64)
            rival.args[i] = kjit_arg_float(rival.raw[i].wide_real = operand.value);
        else
            rival.args[i] = kjit_arg_int(rival.raw[i].integer = (long)operand.value);
    }
    return rival;
}

static void fill_device(Bench *bench, Rival *rival, CUfunction peer) {
    unsigned ours;
    int theirs;
    must(kjit_kernel_resident_blocks(&ours, rival->kernel, (unsigned)rival->config.block.x, 0));
    must_cuda(cuOccupancyMaxActiveBlocksPerMultiprocessor(&theirs, peer, (int)rival->config.block.x, 0));
    theirs *= kjit_context_device(bench->context)->multiprocessors;
    rival->config.grid = kjit_xyz(ours < (unsigned)theirs ? ours : (unsigned)theirs, 1, 1);
}

// Carves the arrays from one allocation, back to back, and returns that.
static kjit_array *carve(Bench *bench, Rival *rival) {
    size_t offsets[MAX_DUEL_ARGUMENTS + 1] = {0};
    for (size_t i = 0; i < rival->count; i++)
        offsets[i + 1] = offsets[i] + (bytes_in(rival->arrays[i]) + 255) / 256 * 256;
    kjit_array *whole;
    must(kjit_array_new(&whole, bench->context, KJIT_UNTYPED, offsets[rival->count]));
    for (size_t i = 0; i < rival->count; i++) {
        const void *original = rival->raw[i].pointer;
        kjit_array *slice;
        if (!rival->arrays[i]) continue;
        must(kjit_array_slice(&slice, whole, offsets[i], bytes_in(rival->arrays[i])));
        give_array(rival, i, slice);
        must_cuda(cuMemcpyDtoD((CUdeviceptr)rival->raw[i].pointer, (CUdeviceptr)original, bytes_in(slice)));
    }
    return whole;
}

// Both start from fresh random data. Floats may differ in rounding, since the two compilers fuse differently.
static void verify(Bench *bench, const Duel *duel, Rival *ours, CUfunction peer) {
    Rival theirs = prepare(bench, duel, ours->kernel);
    unsigned differences = 0;
    theirs.function = peer, theirs.config = ours->config;
    for (size_t i = 0; i < ours->count; i++)
        if (ours->arrays[i])
            must_cuda(cuMemcpyDtoD((CUdeviceptr)ours->raw[i].pointer, (CUdeviceptr)theirs.raw[i].pointer,
                                   bytes_in(ours->arrays[i])));
    launch(ours, 0);
    launch(&theirs, 0);
    for (size_t i = 0; i < ours->count; i++)
        if (ours->arrays[i]) differences += count_differences(bench, theirs.arrays[i], ours->arrays[i], 1e-4f);
    free_arrays(&theirs);
    // A count of steps, as in mandelbrot, can follow a last bit that the two compilers round differently.
    if (differences > duel->tolerated_differences)
        give_up("%s: kjit and nvcc differ in %u words", duel->name, differences);
}

Verdict duel_run(Bench *bench, const Duel *duel, kjit_kernel *kernel, CUmodule peer, CUmodule restricted) {
    Rival rivals[MOST_RIVALS] = {prepare(bench, duel, kernel)};
    CUfunction function;
    must_cuda(cuModuleGetFunction(&function, peer, duel->name));
    if (!duel->grid.x) fill_device(bench, rivals, function);
    rivals[NVCC] = rivals[RESTRICTED] = rivals[SLICES] = rivals[KJIT];
    rivals[NVCC].function = function;
    if (restricted) must_cuda(cuModuleGetFunction(&rivals[RESTRICTED].function, restricted, duel->name));
    kjit_array *whole = restricted ? carve(bench, &rivals[SLICES]) : NULL;

    Verdict verdict = {.warm_up = warm_up(kernel, &rivals->config, rivals->args, rivals->count)};
    if (restricted) warm_up(kernel, &rivals->config, rivals[SLICES].args, rivals->count);
    time_rivals(bench, launch, rivals, restricted ? MOST_RIVALS : RESTRICTED, verdict.ms);
    verify(bench, duel, &rivals[KJIT], function);
    if (restricted) verify(bench, duel, &rivals[SLICES], function), free_arrays(&rivals[SLICES]);
    kjit_array_free(whole);
    free_arrays(&rivals[KJIT]);
    return verdict;
}

void duel_modes_heading(const char *path) {
    printf("\n%-17s kjit ms   nvcc ms | speed: auto     eager       off | to variant, ms\n", path);
}

Verdict duel_modes(Bench *bench, const Duel *duel, size_t shared_bytes, const char *source, CUmodule peer) {
    static const kjit_specialize modes[MODES] = {KJIT_SPECIALIZE_EAGER, KJIT_SPECIALIZE_OFF, KJIT_SPECIALIZE_AUTO};
    kjit_kernel *kernels[MODES];
    for (int i = 0; i < MODES; i++)
        must(kjit_kernel_specialize(kernels[i] = kernel_from(bench, source, duel->name, NULL), modes[i]));
    Rival rivals[MODES + 1] = {prepare(bench, duel, kernels[0])};
    Verdict verdict = {0};
    for (size_t i = 0; i < rivals->count; i++) verdict.bytes += (double)bytes_in(rivals->arrays[i]);
    rivals->config.shared_bytes = shared_bytes;
    rivals[MODES] = rivals[0];
    must_cuda(cuModuleGetFunction(&rivals[MODES].function, peer, duel->name));
    for (int i = 0; i < MODES; i++) {
        rivals[i] = rivals[0];
        rivals[i].kernel = kernels[i];
        verdict.warm_up = warm_up(kernels[i], &rivals->config, rivals->args, rivals->count);
    }
    time_rivals(bench, launch, rivals, MODES + 1, verdict.ms);
    for (int i = 0; i < MODES; i++) verify(bench, duel, &rivals[i], rivals[MODES].function);
    free_arrays(rivals);
    for (int i = 0; i < MODES; i++) kjit_kernel_free(kernels[i]);
    const double *ms = verdict.ms, nvcc = ms[MODES];
    printf("%-15s %9.4f %9.4f | %10.3fx %8.3fx %8.3fx | %14.0f\n", duel->name, ms[AUTO], nvcc, nvcc / ms[AUTO],
           nvcc / ms[EAGER], nvcc / ms[OFF], verdict.warm_up.ms_to_variant);
    return verdict;
}

void duel_each_variant(Bench *bench, const Duel *duel, size_t shared_bytes, const char *source) {
    kjit_kernel *kernel = kernel_from(bench, source, duel->name, NULL);
    kjit_variant_counts counts = {.size = sizeof counts};
    Rival rival = prepare(bench, duel, kernel);
    rival.config.shared_bytes = shared_bytes;
    must(kjit_kernel_prepare(kernel, &rival.config, rival.args, rival.count));
    must(kjit_kernel_variants(&counts, kernel));
    // These are the first round of a trial.
    for (unsigned i = 0; i <= counts.compiled; i++) launch(&rival, 0);
    must_cuda(cuCtxSynchronize());
    must(kjit_kernel_variants(&counts, kernel));
    printf("%-15s launched %d of %u variants\n", duel->name, (int)counts.specialized_launches, counts.compiled);
    free_arrays(&rival);
    kjit_kernel_free(kernel);
}

void duel_builds(Bench *bench, const Duel *duel, kjit_kernel *const kernels[2], double ms[2]) {
    Rival rivals[2] = {prepare(bench, duel, kernels[0])};
    rivals[1] = rivals[0];
    rivals[1].kernel = kernels[1];
    must(kjit_kernel_specialize(kernels[0], KJIT_SPECIALIZE_OFF));
    if (kernels[1]) {
        time_rivals(bench, launch, rivals, 2, ms);
    } else {
        must_cuda(cuCtxSynchronize());
        double start = now_ms();
        launch(rivals, 0);
        must_cuda(cuCtxSynchronize());
        ms[0] = now_ms() - start;
    }
    free_arrays(rivals);
}
