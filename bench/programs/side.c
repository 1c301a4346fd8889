#include "bench/programs/side.h"

Side side_of_kjit(const Program *program, kjit_context *context) {
    Side side = {.program = program, .is_kjit = true};
    must(kjit_module_from_file(&side.kjit.module, context, program->path, NULL));
    for (int i = 0; i < program->kernel_count; i++)
        must(kjit_kernel_find(&side.kjit.kernels[i], side.kjit.module, program->kernel_names[i]));
    must(kjit_stream_new(&side.kjit.stream, context));
    return side;
}

Side side_of_nvcc(const Program *program, const char *cubin) {
    Side side = {.program = program};
    must_cuda(cuModuleLoad(&side.nvcc.module, cubin));
    for (int i = 0; i < program->kernel_count; i++)
        must_cuda(cuModuleGetFunction(&side.nvcc.kernels[i], side.nvcc.module, program->kernel_names[i]));
    must_cuda(cuStreamCreate(&side.nvcc.stream, CU_STREAM_NON_BLOCKING));
    return side;
}

static void launch_with_kjit(const Side *side) {
    LIST_EACH (launch, side->program->launches) {
        kjit_config config = launch->config;
        config.stream = side->kjit.stream;
        must(kjit_launch(side->kjit.kernels[launch->kernel], &config, launch->args, launch->count));
    }
}

static void launch_with_driver(const Side *side) {
    LIST_EACH (launch, side->program->launches) {
        kjit_dim grid = launch->config.grid, block = launch->config.block;
        must_cuda(cuLaunchKernel(side->nvcc.kernels[launch->kernel], grid.x, grid.y, grid.z, block.x, block.y, block.z,
                                 launch->config.shared_bytes, side->nvcc.stream, launch->values, NULL));
    }
}

void side_capture(Side *side) {
    if (side->is_kjit) {
        must(kjit_capture_begin(side->kjit.stream));
        launch_with_kjit(side);
        must(kjit_capture_end(&side->kjit.graph, side->kjit.stream));
        return;
    }
    CUgraph recorded;
    must_cuda(cuStreamBeginCapture(side->nvcc.stream, CU_STREAM_CAPTURE_MODE_RELAXED));
    launch_with_driver(side);
    must_cuda(cuStreamEndCapture(side->nvcc.stream, &recorded));
    must_cuda(cuGraphInstantiateWithFlags(&side->nvcc.graph, recorded, 0));
    must_cuda(cuGraphDestroy(recorded));
}

void side_queue_step(const Side *side) {
    if (side->kjit.graph)
        must(kjit_graph_launch(side->kjit.graph, side->kjit.stream));
    else if (side->nvcc.graph)
        must_cuda(cuGraphLaunch(side->nvcc.graph, side->nvcc.stream));
    else if (side->is_kjit)
        launch_with_kjit(side);
    else
        launch_with_driver(side);
}

void side_wait(const Side *side) {
    if (side->is_kjit)
        must(kjit_stream_synchronize(side->kjit.stream));
    else
        must_cuda(cuStreamSynchronize(side->nvcc.stream));
}

double side_run(const Side *side, bool is_compared) {
    program_reset(side->program, is_compared);
    double start = now_ms();
    for (int step = 0; step < side->program->steps; step++) side_queue_step(side);
    side_wait(side);
    return now_ms() - start;
}

void side_free(Side *side) {
    if (side->is_kjit) {
        kjit_graph_free(side->kjit.graph);
        kjit_stream_free(side->kjit.stream);
        for (int i = 0; i < side->program->kernel_count; i++) kjit_kernel_free(side->kjit.kernels[i]);
        kjit_module_free(side->kjit.module);
        return;
    }
    if (side->nvcc.graph) must_cuda(cuGraphExecDestroy(side->nvcc.graph));
    must_cuda(cuStreamDestroy(side->nvcc.stream));
    must_cuda(cuModuleUnload(side->nvcc.module));
}
