// Many threads, many cycles and failing allocations. ThreadSanitizer runs the first.
#include "tests/harness.h"

#include <malloc.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#define ADDING "__device__ int unused; __global__ void k(int *p, int n) { p[threadIdx.x] += n + %d; }"
#define STEP(call) \
    if (status == KJIT_OK) status = (call)

enum { THREADS = 8, LAUNCHES = 12 };

// Uses most kinds of handle once. With no shared kernel, it replays a graph instead.
static kjit_status cycle(kjit_context *context, int addend, kjit_kernel *shared, int *total) {
    char source[128];
    kjit_status status = KJIT_OK;
    kjit_module *module = NULL;
    kjit_kernel *own = NULL;
    kjit_array *array = NULL, *view = NULL;
    kjit_graph *graph = NULL;
    kjit_config config = kjit_grid(1, 2);
    snprintf(source, sizeof source, ADDING, addend);
    STEP(kjit_module_from_source(&module, context, source, NULL));
    STEP(kjit_kernel_find(&own, module, "k"));
    STEP(kjit_stream_new(&config.stream, context));
    STEP(kjit_array_new(&array, context, KJIT_I32, 4));
    STEP(kjit_array_slice(&view, array, 2, 2));
    for (int i = 0; shared && i < LAUNCHES; i++) STEP(KJIT_LAUNCH(shared, config, array, i % 2));
    STEP(KJIT_LAUNCH(own, config, view, 1));
    if (!shared && status == KJIT_OK && (status = kjit_capture_begin(config.stream)) == KJIT_OK) {
        kjit_status launched = KJIT_LAUNCH(own, config, array, 1), ended = kjit_capture_end(&graph, config.stream);
        status = launched != KJIT_OK ? launched : ended;
        STEP(kjit_graph_launch(graph, config.stream));
    }
    int found[4] = {0};
    STEP(kjit_array_to_host(array, 4, found));
    *total = found[0] + found[3];
    kjit_module_free(module), kjit_array_free(array), kjit_stream_free(config.stream), kjit_kernel_free(own),
        kjit_array_free(view), kjit_graph_free(graph);
    return status;
}

typedef struct {
    pthread_t thread;
    kjit_context *context;
    kjit_kernel *shared;
    int number, right;
} Worker;

static void *work(void *data) {
    Worker *worker = data;
    for (int round = 0, total; round < 4; round++) {
        int addend = round % 2 ? round : 10 + worker->number;
        worker->right +=
            cycle(worker->context, addend, worker->shared, &total) == KJIT_OK && total == LAUNCHES / 2 + 1 + addend;
    }
    return NULL;
}

DEVICE_TEST(eight_threads_compile_and_launch) {
    Worker workers[THREADS];
    kjit_kernel *shared = kernel_of(TEXT(ADDING, 0), "k");
    if (strcmp(test_device, "cpu") == 0) OK(kjit_kernel_specialize(shared, KJIT_SPECIALIZE_EAGER));
    for (int i = 0; i < THREADS; i++) {
        workers[i] = (Worker){.context = device_context(), .shared = shared, .number = i};
        ck_assert_int_eq(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
    }
    for (int i = 0; i < THREADS; i++) ck_assert(pthread_join(workers[i].thread, NULL) == 0 && workers[i].right == 4);
}

CPU_TEST(each_allocation_of_a_run_may_fail) {
    int total;
    size_t nth = 1;
    OK(cycle(device_context(), 5, NULL, &total));
    for (bool was_reached = true; was_reached; nth++) {
        allocation_to_fail = allocation_count + nth;
        kjit_status status = cycle(device_context(), 5, NULL, &total);
        was_reached = allocation_count >= allocation_to_fail;
        allocation_to_fail = 0;
        ck_assert_msg(status == KJIT_OK ? total == 12 : was_reached && status == KJIT_ERROR_MEMORY,
                      "allocation %zu: %s", nth, kjit_error_message());
    }
    ck_assert_uint_gt(nth, 15);
}

// Other tests share the GPU, so its free memory tells nothing. A variable that is freed comes back at the same few
// addresses.
DEVICE_TEST(ten_thousand_loads_and_frees_grow_nothing) {
    const char *source = "__device__ char large[1 << 16]; __global__ void k(char **where) { *where = large; }";
    kjit_array *where = array_of(KJIT_U64, 1, NULL);
    size_t early_bytes = 0;
    uint64_t places[64] = {0}, place;
    size_t known = 0;
    for (int i = 0; i < 10000; i++) {
        kjit_module *module;
        kjit_kernel *kernel;
        bool is_right = kjit_module_from_source(&module, device_context(), source, NULL) == KJIT_OK &&
                        kjit_kernel_find(&kernel, module, "k") == KJIT_OK;
        if (!is_right) ck_abort_msg("%s", kjit_error_message());
        if (i % 100 == 0 && strcmp(test_device, "gpu") == 0) {
            OK(KJIT_LAUNCH(kernel, kjit_grid(1, 1), kjit_arg_pointer(kjit_array_data(where))));
            OK(kjit_array_to_host(where, 1, &place));
            ck_assert_uint_lt(known, COUNT_OF(places));
            if (!memmem(places, known * sizeof place, &place, sizeof place)) places[known++] = place;
        }
        kjit_kernel_free(kernel), kjit_module_free(module);
        if (i == 1000) early_bytes = mallinfo2().uordblks;
    }
    ck_assert_uint_le(mallinfo2().uordblks, early_bytes + 100000);
}
