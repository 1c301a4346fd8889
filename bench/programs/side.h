// One side of a comparison: a program's kernels as kjit or nvcc built them, launched directly or as a graph.
#ifndef BENCH_PROGRAMS_SIDE_H
#define BENCH_PROGRAMS_SIDE_H

#include "bench/programs/program.h"

typedef struct {
    const Program *program;
    bool is_kjit;
    struct {
        kjit_module *module;
        kjit_kernel *kernels[MOST_KERNELS];
        kjit_stream *stream;
        kjit_graph *graph;
    } kjit;
    struct {
        CUmodule module;
        CUfunction kernels[MOST_KERNELS];
        CUstream stream;
        CUgraphExec graph;
    } nvcc;
} Side;

// Each loads a module of its own, which has seen no launch.
Side side_of_kjit(const Program *program, kjit_context *context);
Side side_of_nvcc(const Program *program, const char *cubin);
// Records one step as a graph, which later steps replay.
void side_capture(Side *side);
void side_queue_step(const Side *side);
void side_wait(const Side *side);
// Resets the program and runs all its steps. Returns the wall time from the first launch to completion, in ms.
double side_run(const Side *side, bool is_compared);
void side_free(Side *side);

#endif
