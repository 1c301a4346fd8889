// Launch shapes, streams and the lifetimes of handles.
#include "tests/harness.h"

#define GROUPS "#include <cooperative_groups.h>\nnamespace cg = cooperative_groups;\n"
#define COUNT_THREADS "__global__ void k(unsigned *count) { atomicAdd(count, 1); }"
// It is slow enough to be still running when the host gets to its next call.
#define SLOW_STORE \
    "__global__ void k(int *out, int value) { for (int i = 0; i < 200; i++) __nanosleep(1000000); *out = value; }"

static kjit_config on(kjit_stream *stream, kjit_config config) {
    config.stream = stream;
    return config;
}

static unsigned first_word(kjit_array *array) {
    unsigned word;
    OK(kjit_array_to_host(array, 1, &word));
    return word;
}

static unsigned threads_launched(kjit_kernel *kernel, kjit_config config) {
    kjit_array *count = array_of(KJIT_U32, 1, NULL);
    OK(KJIT_LAUNCH(kernel, config, count));
    return first_word(count);
}

DEVICE_TEST(shapes_launch_the_threads_that_they_say) {
    kjit_kernel *kernel = kernel_of(COUNT_THREADS, "k"),
                *bounded = kernel_of("__launch_bounds__(48) " COUNT_THREADS, "k");
    ck_assert_uint_eq(threads_launched(kernel, kjit_grid3(kjit_xyz(2, 3, 4), kjit_xyz(5, 6, 7))), 5040);
    ck_assert_uint_eq(threads_launched(kernel, kjit_grid3((kjit_dim){.x = 2}, (kjit_dim){.x = 1024})), 2048);
    ck_assert_uint_eq(threads_launched(kernel, kjit_grid(0, 32)), 0);
    ck_assert_uint_eq(threads_launched(kernel, kjit_grid3(kjit_xyz(4, 0, 1), kjit_xyz(32, 1, 1))), 0);
    ck_assert_uint_eq(threads_launched(kernel, kjit_cover(0)), 0);
    unsigned covered = threads_launched(kernel, kjit_cover(100001));
    ck_assert(covered >= 100001 && covered < 100001 + 1024);
    covered = threads_launched(bounded, kjit_cover(1000));
    ck_assert(covered >= 1000 && covered < 1048);
    kjit_config image = kjit_grid3(kjit_xyz(33, 9, 1), kjit_xyz(16, 8, 1));
    image.cover = true;
    ck_assert_uint_eq(threads_launched(kernel, image), 48u * 16);

    FAILS(KJIT_LAUNCH(bounded, kjit_grid(1, 49), NULL), KJIT_ERROR_LAUNCH, "its __launch_bounds__ allow 48");
    FAILS(KJIT_LAUNCH(kernel, kjit_grid(1, 0), NULL), KJIT_ERROR_LAUNCH, "at least one thread");
    FAILS(KJIT_LAUNCH(kernel, kjit_grid3(kjit_xyz(1, 1, 1), kjit_xyz(33, 32, 1)), NULL), KJIT_ERROR_LAUNCH,
          "1056 threads is too large");
    FAILS(KJIT_LAUNCH(kernel, kjit_grid3(kjit_xyz(1, 65536, 1), kjit_xyz(1, 1, 1)), NULL), KJIT_ERROR_LAUNCH,
          "65536 along y");
    FAILS(KJIT_LAUNCH(kernel, kjit_cover(-5), NULL), KJIT_ERROR_LAUNCH, "negative");
}

DEVICE_TEST(large_shared_memory_needs_no_asking) {
    kjit_kernel *kernel = kernel_of(
        "__global__ void k(unsigned *out, int last) { __shared__ int few[4]; extern __shared__ char bytes[];\n"
        "    if (threadIdx.x) bytes[last] = 7, few[last & 3] = 1; __syncthreads(); if (!threadIdx.x) *out = "
        "bytes[last] + few[last & 3]; }",
        "k");
    kjit_array *out = array_of(KJIT_U32, 1, NULL);
    kjit_config config = kjit_grid(1, 2);
    config.shared_bytes =
        kjit_context_device(device_context())->max_shared_bytes - kjit_kernel_describe(kernel)->static_shared_bytes;
    ck_assert_uint_gt(config.shared_bytes, 48u << 10);
    OK(KJIT_LAUNCH(kernel, config, out, config.shared_bytes - 1));
    ck_assert_uint_eq(first_word(out), 8);
    config.shared_bytes++;
    FAILS(KJIT_LAUNCH(kernel, config, out, 0), KJIT_ERROR_LAUNCH, TEXT("room for %zu", config.shared_bytes - 1));
}

// Each round, a block adds its neighbour's number to its own. A barrier that lets one block run ahead spoils the sum.
#define NEIGHBOURS                                                                                                   \
    GROUPS "static __device__ void meet() { cg::this_grid().sync(); }\n"                                             \
           "__global__ void k(unsigned *cells, int rounds) { for (int i = 0; i < rounds; i++) {\n"                   \
           "    unsigned next = cells[(blockIdx.x + 1) % gridDim.x]; meet(); if (!threadIdx.x) cells[blockIdx.x] = " \
           "cells[blockIdx.x] * 3 + next + blockIdx.x; meet(); } }"

static void assert_neighbours_met(kjit_array *array, unsigned blocks, int rounds) {
    unsigned *found = ARENA_ARRAY(&test_arena, unsigned, blocks),
             *cells = ARENA_ARRAY(&test_arena, unsigned, blocks + 1);
    while (rounds--) {
        cells[blocks] = cells[0];
        for (unsigned i = 0; i < blocks; i++) cells[i] = cells[i] * 3 + cells[i + 1] + i;
    }
    OK(kjit_array_to_host(array, blocks, found));
    SAME_BYTES(found, cells, blocks * sizeof *cells);
}

DEVICE_TEST(the_grid_group_makes_a_launch_cooperative) {
    kjit_kernel *kernel = kernel_of(NEIGHBOURS, "k");
    ck_assert(kjit_kernel_describe(kernel)->cooperative &&
              !kjit_kernel_describe(kernel_of(COUNT_THREADS, "k"))->cooperative);
    unsigned largest;
    OK(kjit_kernel_resident_blocks(&largest, kernel, 256, 0));
    kjit_array *cells = array_of(KJIT_U32, largest, NULL);
    FAILS(KJIT_LAUNCH(kernel, kjit_grid(largest + 1, 256), cells, 1), KJIT_ERROR_LAUNCH,
          TEXT("the largest grid that fits is %u blocks", largest));
    OK(KJIT_LAUNCH(kernel, kjit_grid(largest, 256), cells, 20));
    assert_neighbours_met(cells, largest, 20);
}

DEVICE_TEST(grid_barriers_on_two_streams_keep_apart) {
    enum { LAUNCHES = 5, ROUNDS = 1000 };
    kjit_kernel *kernel = kernel_of(NEIGHBOURS, "k");
    kjit_stream *streams[2];
    kjit_array *cells[2];
    for (int i = 0; i < 2; i++) {
        OK(kjit_stream_new(&streams[i], device_context()));
        cells[i] = array_of(KJIT_U32, 16, NULL);
    }
    for (int i = 0; i < 2 * LAUNCHES; i++)
        OK(KJIT_LAUNCH(kernel, on(streams[i % 2], kjit_grid(i % 2 ? 7 : 16, 64)), cells[i % 2], ROUNDS));
    for (int i = 0; i < 2; i++) {
        assert_neighbours_met(cells[i], i ? 7 : 16, LAUNCHES * ROUNDS);
        kjit_stream_free(streams[i]);
    }
}

DEVICE_TEST(reading_waits_for_whichever_stream_wrote) {
    kjit_kernel *kernel = kernel_of(SLOW_STORE, "k");
    kjit_array *tracked = array_of(KJIT_I32, 1, NULL), *exposed = array_of(KJIT_I32, 1, NULL);
    // More streams than an array remembers.
    for (unsigned round = 1; round <= 6; round++) {
        kjit_stream *stream;
        OK(kjit_stream_new(&stream, device_context()));
        OK(KJIT_LAUNCH(kernel, on(stream, kjit_grid(1, 1)), tracked, round));
        if (round == 1) OK(KJIT_LAUNCH(kernel, on(stream, kjit_grid(1, 1)), kjit_array_data(exposed), 9));
        if (round == 1) ck_assert_uint_eq(first_word(exposed), 9);
        kjit_stream_free(stream);
        ck_assert_uint_eq(first_word(tracked), round);
    }
}

DEVICE_TEST(handles_may_be_freed_in_any_order_while_work_is_queued) {
    kjit_context *context;
    kjit_module *module;
    kjit_kernel *kernel;
    kjit_stream *stream;
    kjit_array *doomed, *kept;
    OK(kjit_open(&context, &(kjit_options){.size = sizeof(kjit_options), .device = test_device}));
    OK(kjit_module_from_source(&module, context, SLOW_STORE, NULL));
    OK(kjit_kernel_find(&kernel, module, "k"));
    OK(kjit_stream_new(&stream, context));
    OK(kjit_array_new(&doomed, context, KJIT_I32, 1 << 20));
    OK(kjit_array_new(&kept, context, KJIT_I32, 1));
    kjit_close(context);
    kjit_module_free(module);
    OK(KJIT_LAUNCH(kernel, on(stream, kjit_grid(1, 1)), doomed, 1));
    kjit_array_free(doomed);
    OK(KJIT_LAUNCH(kernel, on(stream, kjit_grid(1, 1)), kept, 2));
    kjit_stream_free(stream);
    kjit_kernel_free(kernel);
    ck_assert_uint_eq(first_word(kept), 2);
    kjit_array_free(kept);
}

DEVICE_TEST(arrays_check_their_sizes) {
    kjit_array *array = array_of(KJIT_U32, 2, (unsigned[]){5, 6}), *refused;
    unsigned words[3];
    OK(kjit_array_write(array, 1, (unsigned[]){7}));
    OK(kjit_array_to_host(array, 2, words));
    ck_assert(words[0] == 7 && words[1] == 6);
    FAILS(kjit_array_to_host(array, 3, words), KJIT_ERROR_ARGUMENT, "the array has 2");
    FAILS(kjit_array_new(&refused, device_context(), KJIT_F64, (size_t)-1), KJIT_ERROR_ARGUMENT, "negative");
    FAILS(kjit_array_new(&refused, device_context(), KJIT_U8, (size_t)1 << 50), KJIT_ERROR_MEMORY,
          "1125899906842624 bytes");
    OK(kjit_array_to_host(array_of(KJIT_F32, 0, NULL), 0, NULL));
    ck_assert_uint_eq(first_word(array), 7);
}

DEVICE_TEST(a_second_load_comes_from_the_cache) {
    for (int run = 0; run < 2; run++) {
        kjit_module *module;
        kjit_kernel *kernel;
        OK(kjit_module_from_source(&module, open_on(test_device), COUNT_THREADS, NULL));
        ck_assert_int_eq(kjit_module_info(module)->from_cache, run);
        FAILS(kjit_kernel_find(&kernel, module, "kk"), KJIT_ERROR_NOT_FOUND, "did you mean 'k'");
        OK(kjit_kernel_find(&kernel, module, "k"));
        ck_assert_str_eq(kjit_kernel_parameter(kernel, 0)->type_name, "unsigned int *");
        kjit_module_free(module);
        kjit_kernel_free(kernel);
    }
}
