// A sum whose block size and loads are tuned for this device. The search runs once, and is then remembered.
#include "sample.h"

static void fit_grid(void *data, kjit_trial *trial) {
    unsigned blocks;
    (void)data;
    check(kjit_kernel_resident_blocks(&blocks, trial->kernel, (unsigned)trial->config.block.x, 0));
    trial->config.grid.x = blocks < 1024 ? blocks : 1024;
}

int main(void) {
    kjit_context *context = open_device();
    // Small whole numbers, so that the sum is exact in any order.
    size_t count = kjit_context_device(context)->kind == KJIT_DEVICE_GPU ? 8000003 : 20003;
    float *host_x = host_memory(count, sizeof(float)), expected = 0, found;
    for (size_t i = 0; i < count; i++) expected += host_x[i] = (float)(i % 3);

    kjit_array *x, *partials, *finished, *total;
    check(kjit_array_from_host(&x, context, KJIT_F32, count, host_x));
    check(kjit_array_new(&partials, context, KJIT_F32, 1024));
    check(kjit_array_new(&finished, context, KJIT_U32, 1));
    check(kjit_array_new(&total, context, KJIT_F32, 1));
    kjit_arg args[] = {kjit_arg_array(x), kjit_arg_array(partials), kjit_arg_array(finished), kjit_arg_array(total),
                       kjit_arg_uint(count)};
    kjit_tune_options options = {.size = sizeof options,
                                 .path = beside_program("sum.kj"),
                                 .kernel = "sum",
                                 .knobs = &(kjit_knob){"LOADS", (const char *[]){"2", "4"}, 2},
                                 .knob_count = 1,
                                 .blocks = (kjit_dim[]){{128, 1, 1}, {256, 1, 1}},
                                 .block_count = 2,
                                 .configure = fit_grid,
                                 .outputs = (const char *[]){"total"},
                                 .output_count = 1};
    kjit_tuning *tuning;
    kjit_config config = kjit_grid(1, 0);
    check(kjit_tune(&tuning, context, &options, &config, args, 5));
    const kjit_trial *best = kjit_tuning_best(tuning);
    check(kjit_launch(best->kernel, &best->config, args, 5));
    check(kjit_array_to_host(total, 1, &found));

    int status = conclude("sum", context, best->module, found != expected);
    kjit_tuning_free(tuning);
    kjit_array_free(x);
    kjit_array_free(partials);
    kjit_array_free(finished);
    kjit_array_free(total);
    kjit_close(context);
    free(host_x);
    return status;
}
