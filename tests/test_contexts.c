// CUDA contexts that are reset, destroyed, or have only part of the GPU.
#include "runtime/device/cuda/driver.h"
#include "tests/real_driver.h"

#define SLOW_STORE \
    "__global__ void k(int *out) { for (long long start = clock64(); clock64() - start < 50000000;) {} *out = 7; }"

typedef struct {
    kjit_context *context;
    kjit_module *module;
    kjit_kernel *kernel;
    kjit_array *array;
    kjit_buffer *pinned, *pooled, *wrapped;
    kjit_pool *pool;
    kjit_event *event;
    kjit_graph *graph;
    kjit_config config;
} Handles;

static int releases;

static void count_release(void *owner) { releases += !owner; }

static Handles one_of_each(void) {
    Handles h = {.config = kjit_grid(1, 1)};
    OK(kjit_open(&h.context, &(kjit_options){.size = sizeof(kjit_options), .device = "gpu"}));
    OK(kjit_module_from_source(&h.module, h.context, SLOW_STORE, NULL));
    OK(kjit_kernel_find(&h.kernel, h.module, "k"));
    OK(kjit_array_new(&h.array, h.context, KJIT_I32, 1));
    OK(kjit_stream_new(&h.config.stream, h.context));
    OK(kjit_event_new(&h.event, h.context));
    OK(kjit_pool_new(&h.pool, h.context));
    OK(kjit_buffer_new(&h.pooled, h.context, 4, &(kjit_buffer_options){sizeof(kjit_buffer_options), .pool = h.pool}));
    OK(kjit_buffer_new(&h.pinned, h.context, 4,
                       &(kjit_buffer_options){sizeof(kjit_buffer_options), .kind = KJIT_MEMORY_PINNED}));
    OK(kjit_buffer_wrap(&h.wrapped, h.context, kjit_buffer_data(h.pinned), 4,
                        &(kjit_wrap_options){sizeof(kjit_wrap_options), .release = count_release}));
    OK(kjit_capture_begin(h.config.stream));
    OK(KJIT_LAUNCH(h.kernel, h.config, h.array));
    OK(kjit_capture_end(&h.graph, h.config.stream));
    return h;
}

static void assert_works(const Handles *h) {
    int found;
    OK(kjit_graph_launch(h->graph, h->config.stream));
    OK(kjit_array_to_host(h->array, 1, &found));
    ck_assert_int_eq(found, 7);
    OK(kjit_array_write(h->array, 1, &(int){0}));
    OK(KJIT_LAUNCH(h->kernel, kjit_grid(1, 1), h->array));
    OK(kjit_array_to_host(h->array, 1, &found));
    ck_assert_int_eq(found, 7);
    volatile int *pinned = kjit_buffer_data(h->pinned);
    *pinned = 0;
    OK(KJIT_LAUNCH(h->kernel, h->config, (int *)pinned));
    OK(kjit_synchronize(h->context));
    ck_assert_int_eq(*pinned, 7);
}

static void assert_gone(const Handles *h) {
    FAILS(KJIT_LAUNCH(h->kernel, h->config, h->array), KJIT_ERROR_UNAVAILABLE, "reset or destroyed");
    FAILS(kjit_graph_launch(h->graph, NULL), KJIT_ERROR_UNAVAILABLE, "reset or destroyed");
    FAILS(kjit_array_write(h->array, 1, &(int){1}), KJIT_ERROR_UNAVAILABLE, "reset or destroyed");
    FAILS(kjit_event_record(h->event, NULL), KJIT_ERROR_UNAVAILABLE, "reset or destroyed");
    FAILS(kjit_synchronize(h->context), KJIT_ERROR_UNAVAILABLE, "reset or destroyed");
}

static void free_each(const Handles *h) {
    int before = releases;
    kjit_graph_free(h->graph);
    kjit_event_free(h->event);
    kjit_buffer_free(h->wrapped);
    kjit_buffer_free(h->pinned);
    kjit_buffer_free_on(h->config.stream, h->pooled);
    kjit_pool_free(h->pool);
    kjit_array_free(h->array);
    kjit_stream_free(h->config.stream);
    kjit_kernel_free(h->kernel);
    kjit_module_free(h->module);
    kjit_close(h->context);
    ck_assert_int_eq(releases, before + 1);
}

// The new context has the old one's handle and addresses. The second round does without what CUDA 12 added.
TEST_ROUNDS(handles_from_before_a_reset_are_freed_and_harm_nothing, NEEDS_GPU, NULL, 2) {
    OK(driver_open());
    if (test_round) cu.CtxGetId = NULL;
    Handles first = one_of_each(), second = one_of_each();
    assert_works(&first);
    CU(cuDevicePrimaryCtxReset_v2, 0);
    assert_gone(&first);
    free_each(&first);
    use_primary_context();
    Handles later = one_of_each();
    assert_gone(&second);
    free_each(&second);
    assert_works(&later);
    free_each(&later);
}

GPU_TEST(handles_are_freed_after_an_adopted_context_is_destroyed) {
    void *context;
    CU(cuInit, 0);
    CU(cuCtxCreate_v2, &context, 0, 0);
    Handles handles = one_of_each();
    assert_works(&handles);
    CU(cuCtxDestroy_v2, context);
    assert_gone(&handles);
    free_each(&handles);
}

GPU_TEST(a_green_context_has_only_its_own_multiprocessors) {
    enum { WITH_DEFAULT_STREAM = 1 };
    Resource whole, part;
    void *description, *green, *context;
    unsigned parts = 1, blocks;
    if (!machine_has("kjit doctor | grep -E '^driver: +CUDA (12\\.[4-9]|1[3-9])'", "a driver for CUDA 12.4")) return;
    use_primary_context();
    CU(cuDeviceGetDevResource, 0, &whole, RESOURCE_MULTIPROCESSORS);
    CU(cuDevSmResourceSplitByCount, &part, &parts, &whole, NULL, 0, 8);
    CU(cuDevResourceGenerateDesc, &description, &part, 1);
    CU(cuGreenCtxCreate, &green, description, 0, WITH_DEFAULT_STREAM);
    CU(cuCtxFromGreenCtx, &context, green);
    CU(cuCtxSetCurrent, context);
    Handles handles = one_of_each();
    ck_assert_int_eq(kjit_context_device(handles.context)->multiprocessors, part.count);
    assert_works(&handles);

    // The largest cooperative grid is one that the driver takes.
    kjit_kernel *kernel = kernel_of(
        "#include <cooperative_groups.h>\n__global__ void k() { cooperative_groups::this_grid().sync(); }", "k");
    OK(kjit_kernel_resident_blocks(&blocks, kernel, 256, 0));
    OK(KJIT_LAUNCH(kernel, kjit_grid(blocks, 256)));
    OK(kjit_synchronize(device_context()));
    CU(cuCtxSetCurrent, NULL);
    CU(cuGreenCtxDestroy, green);
    assert_gone(&handles);
    free_each(&handles);
}
