// No call of kjit's ruins a graph capture, whoever began it, in whichever thread and mode.
#include "tests/real_driver.h"

#include <dlpack/dlpack.h>
#include <pthread.h>
#include <stdatomic.h>

#define SOURCE                                                               \
    "__device__ int total; __constant__ int factor = 1;\n"                   \
    "__global__ void add(int *a, int n) { *a += n * factor; total += n; }\n" \
    "template <int N> __global__ void set(int *a) { *a = N * factor; }\n"    \
    "__global__ void slow(int *a) { for (long long t = clock64(); clock64() - t < 50000000;) {} *a = 42; }"
#define BUFFER(...) (&(kjit_buffer_options){.size = sizeof(kjit_buffer_options), __VA_ARGS__})

enum { GLOBAL_MODE, THREAD_LOCAL_MODE, RELAXED_MODE, MODES };
// Whose the captured stream is.
enum { KJITS_CAPTURE, KJITS_STREAM, ADOPTED, ADOPTED_BLOCKING, UNKNOWN, UNKNOWN_BLOCKING, KINDS };

// A capture that sets `result`.
typedef struct {
    int kind, mode;
    void *handle;
    kjit_stream *stream; // NULL if kjit does not know of it
    kjit_array *result;
    void *address;
} Capture;

static bool is_blocking(const Capture *c) { return c->kind == ADOPTED_BLOCKING || c->kind == UNKNOWN_BLOCKING; }

static Capture capture_new(int kind, int mode) {
    use_primary_context();
    Capture c = {.kind = kind, .mode = mode, .result = array_of(KJIT_I32, 1, NULL)};
    c.address = kjit_array_data(c.result);
    if (kind == KJITS_CAPTURE || kind == KJITS_STREAM) {
        OK(kjit_stream_new(&c.stream, device_context()));
        c.handle = kjit_stream_handle(c.stream);
    } else {
        CU(cuStreamCreate, &c.handle, (int)!is_blocking(&c));
    }
    if (kind == ADOPTED || kind == ADOPTED_BLOCKING) OK(kjit_stream_adopt(&c.stream, device_context(), c.handle));
    return c;
}

static void capture_begin(const Capture *c) {
    if (c->kind == KJITS_CAPTURE)
        OK(kjit_capture_begin(c->stream));
    else
        CU(cuStreamBeginCapture_v2, c->handle, c->mode);
    CU(cuMemsetD32Async, c->address, 1234, (size_t)1, c->handle);
}

static void capture_end_and_launch(const Capture *c) {
    if (c->kind == KJITS_CAPTURE) {
        kjit_graph *graph;
        OK(kjit_capture_end(&graph, c->stream));
        OK(kjit_graph_launch(graph, c->stream));
        kjit_graph_free(graph);
        return;
    }
    void *graph, *runnable;
    CU(cuStreamEndCapture, c->handle, &graph);
    CU(cuGraphInstantiateWithFlags, &runnable, graph, 0ULL);
    CU(cuGraphLaunch, runnable, c->handle);
    CU(cuGraphExecDestroy, runnable);
    CU(cuGraphDestroy, graph);
}

static int first_of(kjit_array *array) {
    int found;
    OK(kjit_array_to_host(array, 1, &found));
    return found;
}

static void capture_finish(const Capture *c) {
    ck_assert_int_eq(first_of(c->result), 0);
    capture_end_and_launch(c);
    ck_assert_int_eq(first_of(c->result), 1234);
    kjit_stream_free(c->stream);
}

static kjit_config one_thread_on(kjit_stream *stream) {
    kjit_config config = kjit_grid(1, 1);
    config.stream = stream;
    return config;
}

static void use_modules(kjit_context *context, kjit_config config) {
    kjit_module *module;
    kjit_kernel *add, *set;
    kjit_array *array;
    int total;
    OK(kjit_module_from_source(&module, context, SOURCE, NULL));
    OK(kjit_kernel_find(&add, module, "add"));
    OK(kjit_array_from_host(&array, context, KJIT_I32, 1, &(int){1}));
    OK(kjit_variable_write(module, "factor", 0, sizeof(int), &(int){10}));
    OK(kjit_kernel_prepare(add, &config, (kjit_arg[]){kjit_arg_array(array), kjit_arg_int(2)}, 2));
    for (int i = 0; i < 20; i++) OK(KJIT_LAUNCH(add, config, array, 2));
    OK(kjit_kernel_specialize(add, KJIT_SPECIALIZE_EAGER));
    OK(KJIT_LAUNCH(add, config, array, 3));
    OK(kjit_variable_read(module, "total", 0, sizeof total, &total));
    ck_assert(total == 43 && first_of(array) == 431);
    OK(kjit_kernel_find(&set, module, "set<5>"));
    config.cover = true;
    config.block.x = 0;
    OK(KJIT_LAUNCH(set, config, array));
    ck_assert_int_eq(first_of(array), 50);
    kjit_kernel_free(add);
    kjit_kernel_free(set);
    kjit_module_free(module);
    kjit_array_free(array);
}

static void use_checks_and_the_tuner(kjit_context *context, kjit_config config) {
    kjit_module *module;
    kjit_tuning *tuning;
    kjit_array *array;
    OK(kjit_array_new(&array, context, KJIT_I32, 1));
    kjit_arg args[] = {kjit_arg_array(array), kjit_arg_int(2)};
    OK(kjit_module_from_source(&module, context, SOURCE, OPTIONS(.check = true)));
    OK(kjit_launch_named(module, "add", &config, args, 2));
    kjit_tune_options options = {.size = sizeof options, .source = SOURCE, .kernel = "add"};
    OK(kjit_tune(&tuning, context, &options, &config, args, 2));
    ck_assert_int_eq(first_of(array), 2);
    kjit_tuning_free(tuning);
    kjit_module_free(module);
    kjit_array_free(array);
}

static void use_buffers(kjit_context *context, kjit_config config) {
    kjit_pool *pool;
    kjit_buffer *buffer, *other, *copy;
    int found[2];
    for (kjit_memory_kind kind = KJIT_MEMORY_DEVICE; kind <= KJIT_MEMORY_PINNED; kind++) {
        OK(kjit_buffer_new(&buffer, context, 8, BUFFER(.kind = kind)));
        OK(kjit_pool_new(&pool, context));
        OK(kjit_buffer_new(&other, context, 8, BUFFER(.pool = pool, .stream = config.stream)));
        OK(kjit_buffer_fill_on(config.stream, other, 0, 8, &(int){3}, 4));
        OK(kjit_buffer_fill(buffer, 0, 8, "", 1));
        OK(kjit_buffer_write(other, 4, 4, &(int){4}));
        OK(kjit_buffer_copy(buffer, 0, other, 0, 8));
        OK(kjit_buffer_wrap(&copy, NULL, kjit_buffer_data(buffer), 8, NULL));
        OK(kjit_buffer_read(copy, 0, 8, found));
        ck_assert(found[0] == 3 && found[1] == 4);
        kjit_buffer_free(copy);
        OK(kjit_buffer_wrap(&copy, context, found, 8, &(kjit_wrap_options){sizeof(kjit_wrap_options), .copies = true}));
        kjit_buffer_free_on(kind == KJIT_MEMORY_DEVICE ? config.stream : NULL, other);
        kjit_buffer_free(buffer);
        kjit_buffer_free(copy);
        kjit_pool_free(pool);
    }
    ck_assert_int_eq(kjit_buffer_new(&buffer, context, (size_t)1 << 50, NULL), KJIT_ERROR_MEMORY);
}

static void use_exchanges(kjit_context *context, void *producers_stream) {
    kjit_array *array, *imported, *again;
    DLManagedTensorVersioned *tensor;
    kjit_array_interface interface = {.size = sizeof interface};
    OK(kjit_array_new(&array, context, KJIT_I32, 1));
    OK(kjit_array_to_dlpack(&tensor, array));
    OK(kjit_array_from_dlpack(&imported, context, tensor));
    OK(kjit_array_write(imported, 1, &(int){6}));
    OK(kjit_array_to_interface(&interface, imported));
    interface.stream = producers_stream;
    OK(kjit_array_from_interface(&again, context, &interface, NULL));
    ck_assert_int_eq(first_of(again), 6);
    kjit_array_free(again);
    kjit_array_free(imported);
    kjit_array_free(array);
}

static void use_events_and_graphs(kjit_context *context, kjit_config config) {
    kjit_event *event;
    kjit_stream *stream;
    kjit_graph *graph;
    kjit_array *array;
    double ms;
    bool is_reached;
    OK(kjit_array_new(&array, context, KJIT_I32, 1));
    OK(kjit_stream_new(&stream, context));
    OK(kjit_event_new(&event, context));
    OK(kjit_capture_begin(config.stream));
    OK(kjit_stream_fork(config.stream, &stream, 1));
    OK(kjit_buffer_fill_on(stream, kjit_array_describe(array)->buffer, 0, 4, &(int){8}, 4));
    OK(kjit_stream_join(config.stream, &stream, 1));
    kjit_stream_free(stream);
    OK(kjit_capture_end(&graph, config.stream));
    OK(kjit_graph_launch(graph, config.stream));
    kjit_graph_free(graph);
    OK(kjit_event_record(event, config.stream));
    OK(kjit_event_elapsed(&ms, event, event));
    OK(kjit_event_is_reached(&is_reached, event));
    OK(kjit_stream_synchronize(config.stream));
    ck_assert(is_reached && first_of(array) == 8);
    kjit_event_free(event);
    kjit_array_free(array);
}

static void use_the_default_stream(const Capture *capture) {
    kjit_array *array = array_of(KJIT_I32, 1, NULL);
    kjit_buffer *buffer = NULL;
    kjit_event *event;
    OK(kjit_event_new(&event, device_context()));
    kjit_status wanted = is_blocking(capture) ? KJIT_ERROR_ARGUMENT : KJIT_OK;
    ck_assert_int_eq(kjit_buffer_fill_on(NULL, kjit_array_describe(array)->buffer, 0, 4, "", 1), wanted);
    ck_assert_int_eq(kjit_event_record(event, NULL), wanted);
    ck_assert_int_eq(kjit_buffer_new(&buffer, device_context(), 4, BUFFER(.is_stream_ordered = true)), wanted);
    ck_assert_int_eq(KJIT_LAUNCH(kernel_of(SOURCE, "add"), kjit_grid(1, 1), array, 1), wanted);
    if (wanted) HAS(kjit_error_message(), "the default stream cannot be used");
    ck_assert_int_eq(first_of(array), !wanted);
    kjit_buffer_free(buffer);
    kjit_event_free(event);
}

static void *use_everything(void *data) {
    const Capture *capture = data;
    kjit_context *contexts[2] = {device_context()};
    OK(kjit_open(&contexts[1], &(kjit_options){.size = sizeof(kjit_options), .device = "gpu:0"}));
    for (size_t i = 0; i < COUNT_OF(contexts); i++) {
        kjit_stream *stream;
        OK(kjit_stream_new(&stream, contexts[i]));
        use_modules(contexts[i], one_thread_on(stream));
        use_checks_and_the_tuner(contexts[i], one_thread_on(stream));
        use_buffers(contexts[i], one_thread_on(stream));
        use_exchanges(contexts[i], i ? capture->handle : (void *)1);
        use_events_and_graphs(contexts[i], one_thread_on(stream));
        OK(kjit_synchronize(contexts[i]));
        kjit_stream_free(stream);
    }
    kjit_close(contexts[1]);
    use_the_default_stream(capture);
    return NULL;
}

TEST_ROUNDS(no_call_ruins_a_capture, NEEDS_GPU, NULL, KINDS) {
    for (int mode = 0; mode < (test_round == KJITS_CAPTURE ? 1 : MODES); mode++) {
        Capture capture = capture_new(test_round, mode);
        pthread_t thread;
        capture_begin(&capture);
        use_everything(&capture);
        ck_assert(pthread_create(&thread, NULL, use_everything, &capture) == 0 && pthread_join(thread, NULL) == 0);
        capture_finish(&capture);
    }
}

TEST_ROUNDS(what_cannot_be_captured_is_refused_and_the_capture_goes_on, NEEDS_GPU, NULL, UNKNOWN) {
    Capture capture = capture_new(test_round, GLOBAL_MODE);
    kjit_config config = one_thread_on(capture.stream);
    kjit_array *array = array_of(KJIT_I32, 1, NULL);
    kjit_arg args[] = {kjit_arg_array(array), kjit_arg_int(1)};
    kjit_tune_options options = {.size = sizeof options, .source = SOURCE, .kernel = "add"};
    kjit_stream *other;
    kjit_event *inside, *outside;
    kjit_graph *graph;
    kjit_buffer *ordered, *refused;
    kjit_tuning *tuning;
    OK(kjit_stream_new(&other, device_context()));
    OK(kjit_capture_begin(other));
    OK(kjit_capture_end(&graph, other));
    OK(kjit_event_new(&inside, device_context()));
    OK(kjit_event_new(&outside, device_context()));
    OK(kjit_event_record(outside, other));
    OK(kjit_buffer_new(&ordered, device_context(), 4, BUFFER(.is_stream_ordered = true, .stream = capture.stream)));
    capture_begin(&capture);
    OK(kjit_event_record(inside, capture.stream));
#define REFUSED(call) FAILS(call, KJIT_ERROR_ARGUMENT, "captur")
    REFUSED(kjit_stream_synchronize(capture.stream));
    REFUSED(kjit_capture_begin(capture.stream));
    REFUSED(kjit_graph_launch(graph, capture.stream));
    REFUSED(kjit_event_synchronize(inside));
    REFUSED(kjit_event_is_reached(&(bool){0}, inside));
    REFUSED(kjit_event_elapsed(&(double){0}, outside, inside));
    REFUSED(kjit_stream_wait_event(NULL, inside));
    REFUSED(kjit_stream_wait_event(capture.stream, outside));
    REFUSED(kjit_stream_join(capture.stream, &other, 1));
    REFUSED(
        kjit_buffer_new(&refused, device_context(), 4, BUFFER(.is_stream_ordered = true, .stream = capture.stream)));
    REFUSED(kjit_launch(checked_kernel_of(SOURCE, "add"), &config, args, 2));
    REFUSED(kjit_kernel_prepare(kernel_of(SOURCE, "add"), &config, args, 2));
    REFUSED(kjit_tune(&tuning, device_context(), &options, &config, args, 2));
    kjit_buffer_free_on(capture.stream, ordered);
    kjit_event_free(inside);
    kjit_event_free(outside);
    kjit_graph_free(graph);
    kjit_stream_free(other);
    capture_finish(&capture);
    ck_assert_int_eq(first_of(array), 0);
}

typedef struct {
    volatile int *memory;
    int releases, seen;
} Owner;

static void release_owner(void *data) {
    Owner *owner = data;
    owner->releases++;
    owner->seen = *owner->memory;
}

// The kernel is on the default stream, on a stream of its own, or on the one that is then captured.
TEST_ROUNDS(work_from_before_a_capture_is_still_waited_for, NEEDS_GPU, NULL, KINDS) {
    kjit_kernel *slow = kernel_of(SOURCE, "slow");
    kjit_buffer *real, *wrapped;
    OK(kjit_buffer_new(&real, device_context(), 4, BUFFER(.kind = KJIT_MEMORY_PINNED)));
    for (int round = 0; round < 6; round++) {
        int where = round / 2;
        bool reads = round % 2;
        Capture capture = capture_new(test_round, GLOBAL_MODE);
        Owner owner = {.memory = memset(kjit_buffer_data(real), 0, 4)};
        kjit_array *array = array_of(KJIT_I32, 1, NULL);
        kjit_stream *stream = NULL;
        OK(kjit_buffer_wrap(
            &wrapped, device_context(), kjit_buffer_data(real), 4,
            &(kjit_wrap_options){sizeof(kjit_wrap_options), .release = release_owner, .owner = &owner}));
        if (where == 1) OK(kjit_stream_new(&stream, device_context()));
        if (where == 2 && !capture.stream) OK(kjit_stream_adopt(&stream, device_context(), capture.handle));
        kjit_config config = one_thread_on(where == 2 && capture.stream ? capture.stream : stream);
        OK(reads ? KJIT_LAUNCH(slow, config, array) : KJIT_LAUNCH(slow, config, (int *)owner.memory));
        kjit_stream_free(stream);
        capture_begin(&capture);
        if (reads) ck_assert_int_eq(first_of(array), 42);
        kjit_buffer_free(wrapped);
        capture_finish(&capture);
        OK(kjit_synchronize(device_context()));
        ck_assert(owner.releases == 1 && owner.seen == (reads ? 0 : 42));
    }
    kjit_buffer_free(real);
}

GPU_TEST(a_read_waits_for_no_stream_but_those_that_used_the_array) {
    kjit_kernel *wait = kernel_of("__global__ void k(volatile int *flag) { while (!*flag) {} }", "k"),
                *add = kernel_of(SOURCE, "add");
    kjit_array *array = array_of(KJIT_I32, 1, NULL);
    kjit_buffer *flag;
    kjit_stream *busy;
    OK(kjit_kernel_specialize(add, KJIT_SPECIALIZE_OFF));
    OK(kjit_buffer_new(&flag, device_context(), 4, BUFFER(.kind = KJIT_MEMORY_PINNED)));
    OK(kjit_stream_new(&busy, device_context()));
    Capture capture = capture_new(UNKNOWN_BLOCKING, GLOBAL_MODE);
    kjit_config config = kjit_grid(1, 1);
    OK(kjit_stream_new(&config.stream, device_context()));
    volatile int *is_done = memset(kjit_buffer_data(flag), 0, 4);
    OK(KJIT_LAUNCH(add, config, array, 1));
    OK(KJIT_LAUNCH(wait, one_thread_on(busy), (int *)is_done));
    capture_begin(&capture);
    ck_assert_int_eq(first_of(array), 1);
    *is_done = 1;
    capture_finish(&capture);
    kjit_stream_free(config.stream);
    kjit_stream_free(busy);
    kjit_buffer_free(flag);
}

static atomic_bool is_stopping;
static atomic_int captures;

static void *capture_again_and_again(void *capture) {
    use_primary_context();
    for (; !is_stopping; captures++) {
        capture_begin(capture);
        capture_end_and_launch(capture);
    }
    return NULL;
}

TEST_ROUNDS(captures_that_come_and_go_in_another_thread_are_safe, NEEDS_GPU, NULL, KINDS) {
    Capture capture = capture_new(test_round, GLOBAL_MODE);
    kjit_stream *stream;
    pthread_t thread;
    OK(kjit_stream_new(&stream, device_context()));
    kjit_array *earlier = array_of(KJIT_I32, 1, NULL);
    OK(KJIT_LAUNCH(kernel_of(SOURCE, "add"), one_thread_on(capture.stream), earlier, 9));
    ck_assert_int_eq(pthread_create(&thread, NULL, capture_again_and_again, &capture), 0);
    for (int round = 0; round < 50 || captures < 200; round++) {
        kjit_module *module;
        kjit_array *array;
        kjit_config config = one_thread_on(stream);
        OK(kjit_module_from_source(&module, device_context(), SOURCE, NULL));
        OK(kjit_array_from_host(&array, device_context(), KJIT_I32, 1, &round));
        OK(kjit_launch_named(module, "add", &config, (kjit_arg[]){kjit_arg_array(array), kjit_arg_int(1)}, 2));
        ck_assert_int_eq(first_of(array), round + 1);
        ck_assert_int_eq(first_of(earlier), 9);
        OK(kjit_synchronize(device_context()));
        kjit_array_free(array);
        kjit_module_free(module);
    }
    is_stopping = true;
    ck_assert_int_eq(pthread_join(thread, NULL), 0);
    ck_assert_int_eq(first_of(capture.result), 1234);
    kjit_stream_free(stream);
    kjit_stream_free(capture.stream);
}
