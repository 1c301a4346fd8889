#include "tests/harness.h"

#include <sys/wait.h>
#include <unistd.h>

enum { STREAMS = 6, ROUNDS = 10, STAGES = 4, NODES = 7 };

// A node notes whether the `count` nodes from `first` on have finished, and takes long enough that a missing wait
// shows.
#define NODE                                                                                                      \
    "__global__ void k(volatile int *done, int *was_early, int self, int first, int count, long long cycles) {\n" \
    "for (int i = 0; i < count; i++) was_early[self] |= !done[first + i];\n"                                      \
    "for (long long start = clock64(); clock64() - start < cycles;) {}\n"                                         \
    "done[self] = 1; }"

typedef struct {
    kjit_stream *streams[STREAMS];
    kjit_kernel *kernel;
    kjit_array *done, *was_early;
} Diamonds;

static Diamonds diamonds_new(void) {
    Diamonds d = {.kernel = kernel_of(NODE, "k"),
                  .done = array_of(KJIT_I32, (size_t)ROUNDS * NODES, NULL),
                  .was_early = array_of(KJIT_I32, (size_t)ROUNDS * NODES, NULL)};
    for (int i = 0; i < STREAMS; i++) OK(kjit_stream_new(&d.streams[i], device_context()));
    return d;
}

// One kernel feeds three, which feed two, which feed one, which feeds the next round.
static void diamonds_queue(const Diamonds *d, bool waits) {
    static const int widths[STAGES] = {1, 3, 2, 1}, first_streams[STAGES] = {0, 1, 4, 0};
    int self = 0, earlier = 0;
    long long cycles = kjit_context_device(device_context())->kind == KJIT_DEVICE_GPU ? 400000 : 0;
    for (int step = 0; step < ROUNDS * STAGES; step++) {
        int stage = step % STAGES, first = self - earlier;
        kjit_stream *const *own = d->streams + first_streams[stage], *const *before =
                                                                         d->streams +
                                                                         first_streams[(stage + STAGES - 1) % STAGES];
        if (waits && earlier == 1) OK(kjit_stream_fork(*before, own, widths[stage]));
        for (int i = 0; i < widths[stage]; i++) {
            kjit_config config = kjit_grid(1, 1);
            config.stream = own[i];
            if (waits && earlier > 1) OK(kjit_stream_join(own[i], before, earlier));
            OK(KJIT_LAUNCH(d->kernel, config, d->done, d->was_early, self + i, first, earlier, cycles * (1 + i)));
        }
        self += earlier = widths[stage];
    }
}

// Returns how many kernels started too early.
static int diamonds_finish(const Diamonds *d) {
    int done[ROUNDS * NODES], was_early[ROUNDS * NODES], count = 0;
    OK(kjit_array_to_host(d->done, COUNT_OF(done), done));
    OK(kjit_array_to_host(d->was_early, COUNT_OF(done), was_early));
    for (size_t i = 0; i < COUNT_OF(done); count += was_early[i++]) ck_assert_int_eq(done[i], 1);
    for (int i = 0; i < STREAMS; i++) kjit_stream_free(d->streams[i]);
    return count;
}

DEVICE_TEST(forks_and_joins_order_six_streams) {
    Diamonds d = diamonds_new();
    diamonds_queue(&d, true);
    ck_assert_int_eq(diamonds_finish(&d), 0);
}

DEVICE_TEST(an_event_orders_a_stream_and_the_host) {
    Diamonds d = diamonds_new();
    kjit_event *event;
    bool is_reached;
    int was_early[2];
    long long cycles = kjit_context_device(device_context())->kind == KJIT_DEVICE_GPU ? 20000000 : 0;
    OK(kjit_event_new(&event, device_context()));
    for (int i = 0; i < 2; i++) {
        kjit_config config = kjit_grid(1, 1);
        config.stream = d.streams[i];
        if (i) OK(kjit_stream_wait_event(config.stream, event));
        OK(KJIT_LAUNCH(d.kernel, config, d.done, d.was_early, i, 0, i, cycles));
        OK(kjit_event_record(event, config.stream));
    }
    OK(kjit_event_synchronize(event));
    OK(kjit_event_is_reached(&is_reached, event));
    OK(kjit_array_to_host(d.was_early, 2, was_early));
    ck_assert(is_reached && !was_early[1]);
    kjit_event_free(event);
    for (int i = 0; i < STREAMS; i++) kjit_stream_free(d.streams[i]);
}

GPU_TEST(without_the_waits_kernels_start_too_early) {
    Diamonds d = diamonds_new();
    diamonds_queue(&d, false);
    ck_assert_int_gt(diamonds_finish(&d), 0);
}

DEVICE_TEST(a_graph_keeps_the_order_of_six_streams) {
    Diamonds d = diamonds_new();
    kjit_graph *graph;
    int first;
    OK(kjit_capture_begin(d.streams[0]));
    diamonds_queue(&d, true);
    OK(kjit_capture_end(&graph, d.streams[0]));
    OK(kjit_array_to_host(d.done, 1, &first));
    ck_assert_int_eq(first, 0);
    OK(kjit_graph_launch(graph, d.streams[3]));
    kjit_graph_free(graph);
    ck_assert_int_eq(diamonds_finish(&d), 0);
}

DEVICE_TEST(a_graph_replays_launches_fills_and_copies_and_keeps_them_alive) {
    kjit_module *module;
    kjit_kernel *kernel;
    kjit_array *total = array_of(KJIT_I32, 2, NULL), *scratch;
    kjit_config config = kjit_grid(1, 1);
    kjit_graph *graph;
    struct {
        int a, b;
    } pair = {10, 100};
    OK(kjit_module_from_source(
        &module, device_context(),
        "struct P { int a, b; }; __global__ void k(int *total, int *x, P p) { *total += *x + p.a + p.b; *x = 9; }",
        NULL));
    OK(kjit_kernel_find(&kernel, module, "k"));
    OK(kjit_array_new(&scratch, device_context(), KJIT_I32, 1));
    OK(kjit_stream_new(&config.stream, device_context()));
    FAILS(kjit_capture_begin(NULL), KJIT_ERROR_ARGUMENT, "default stream");
    FAILS(kjit_capture_end(&graph, config.stream), KJIT_ERROR_ARGUMENT, "no capture");
    OK(kjit_capture_begin(config.stream));
    OK(kjit_buffer_fill_on(config.stream, kjit_array_describe(scratch)->buffer, 0, 4, &(int){1}, 4));
    OK(KJIT_LAUNCH(kernel, config, total, scratch, kjit_arg_struct(&pair, sizeof pair)));
    OK(kjit_buffer_copy_on(config.stream, kjit_array_describe(total)->buffer, 4, kjit_array_describe(scratch)->buffer,
                           0, 4));
    OK(kjit_capture_end(&graph, config.stream));
    memset(&pair, 0, sizeof pair);
    kjit_array_free(scratch), kjit_kernel_free(kernel), kjit_module_free(module);
    for (int i = 0; i < 3; i++) OK(kjit_graph_launch(graph, config.stream));
    int found[2];
    OK(kjit_array_to_host(total, 2, found));
    ck_assert(found[0] == 333 && found[1] == 9);
    kjit_graph_free(graph), kjit_stream_free(config.stream);
}

DEVICE_TEST(events_mark_and_time_an_adopted_stream) {
    Diamonds d = diamonds_new();
    kjit_config config = kjit_grid(1, 1);
    kjit_event *start, *end;
    double ms, reversed;
    bool is_reached;
    OK(kjit_stream_adopt(&config.stream, device_context(), kjit_stream_handle(d.streams[0])));
    OK(kjit_event_new(&start, device_context()));
    OK(kjit_event_new(&end, device_context()));
    OK(kjit_event_record(start, config.stream));
    FAILS(kjit_event_elapsed(&ms, start, end), KJIT_ERROR_ARGUMENT, "the end event has not been recorded");
    OK(KJIT_LAUNCH(d.kernel, config, d.done, d.was_early, 0, 0, 0, 100));
    OK(kjit_event_record(end, config.stream));
    OK(kjit_event_elapsed(&ms, start, end));
    OK(kjit_event_elapsed(&reversed, end, start));
    OK(kjit_event_is_reached(&is_reached, end));
    ck_assert(ms > 0 && reversed < 0 && is_reached);
    kjit_stream_free(config.stream), kjit_event_free(start), kjit_event_free(end);
    diamonds_queue(&d, true);
    ck_assert_int_eq(diamonds_finish(&d), 0);
}

GPU_TEST(a_fault_names_its_suspects_and_stays) {
    static const char source[] =
        "__global__ void earlier(int *a) { *a = 1; } __global__ void guilty(int *a) { *a = 1; }";
    kjit_kernel *earlier = kernel_of(source, "earlier"), *guilty = kernel_of(source, "guilty");
    kjit_array *array, *refused;
    kjit_stream *stream;
    OK(kjit_array_new(&array, device_context(), KJIT_I32, 1));
    OK(KJIT_LAUNCH(earlier, kjit_grid(1, 1), array));
    OK(kjit_synchronize(device_context()));
    OK(KJIT_LAUNCH(guilty, kjit_grid(1, 1), NULL));
    FAILS(kjit_synchronize(device_context()), KJIT_ERROR_FAULT, "'guilty'");
    LACKS(kjit_error_message(), "'earlier'");
    FAILS(KJIT_LAUNCH(earlier, kjit_grid(1, 1), array), KJIT_ERROR_FAULT, "'guilty'");
    FAILS(kjit_array_to_host(array, 1, &(int){0}), KJIT_ERROR_FAULT, "'guilty'");
    FAILS(kjit_array_new(&refused, device_context(), KJIT_I32, 1), KJIT_ERROR_FAULT, "'guilty'");
    FAILS(kjit_stream_new(&stream, device_context()), KJIT_ERROR_FAULT, "'guilty'");
    kjit_array_free(array);
}

GPU_TEST(the_child_of_a_fork_gets_an_error) {
    kjit_kernel *kernel = kernel_of("__global__ void k(int *a) { *a = 1; }", "k");
    kjit_array *array = array_of(KJIT_I32, 1, NULL);
    kjit_context *context;
    int status;
    pid_t child = fork();
    if (!child)
        _exit(!(KJIT_LAUNCH(kernel, kjit_grid(1, 1), array) == KJIT_ERROR_UNAVAILABLE &&
                strstr(kjit_error_message(), "fork") && kjit_synchronize(device_context()) == KJIT_ERROR_UNAVAILABLE &&
                kjit_open(&context, &(kjit_options){.size = sizeof(kjit_options), .device = "gpu"}) ==
                    KJIT_ERROR_UNAVAILABLE));
    ck_assert(waitpid(child, &status, 0) == child && status == 0);
    OK(KJIT_LAUNCH(kernel, kjit_grid(1, 1), array));
    OK(kjit_synchronize(device_context()));
}

GPU_TEST(the_gpus_are_listed) {
    int count;
    const kjit_device_info *info;
    OK(kjit_gpu_count(&count));
    OK(kjit_gpu_describe(&info, 0));
    ck_assert_str_eq(info->name, kjit_context_device(device_context())->name);
    ck_assert(info->arch >= 50 && info->driver_version >= 11030 && info->memory_bytes > 0);
    ck_assert_int_ne(kjit_gpu_describe(&info, count), KJIT_OK);
}
