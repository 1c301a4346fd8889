// When variants are made, and which launches get them.
#include "runtime/launch/variants/specialiser.h"
#include "tests/harness.h"

#include <dlfcn.h>
#include <stdlib.h>

#define ADD                                                                                                            \
    "__global__ void k(const int *x, int *y, int n, int step) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i " \
    "< n) y[i] += x[i] + step; }"

static kjit_kernel *eager(const char *source) {
    kjit_kernel *kernel = kernel_of(source, "k");
    OK(kjit_kernel_specialize(kernel, KJIT_SPECIALIZE_EAGER));
    return kernel;
}

static int first_of(kjit_array *array) {
    int found;
    OK(kjit_array_to_host(array, 1, &found));
    return found;
}

// The mode that makes variants on the device under test.
static kjit_kernel *specialising(const char *source) {
    return strcmp(test_device, "gpu") == 0 ? kernel_of(source, "k") : eager(source);
}

DEVICE_TEST(shapes_in_rotation_each_get_a_variant_and_a_step_counter_gets_none) {
    kjit_kernel *kernel = specialising(ADD);
    kjit_array *x = array_of(KJIT_I32, 256, NULL), *y = array_of(KJIT_I32, 256, NULL);
    int step = 0;
    for (int settled = 0; settled < 40; step++) {
        OK(KJIT_LAUNCH(kernel, kjit_grid(1, 256), x, y, 100 + step % 20, step));
        settled = step < 100 || counts_of(kernel).pending ? 0 : settled + 1;
    }
    const char *text = explained(kernel);
    for (int shape = 0; shape < 20; shape++) HAS(text, TEXT("bound: `n` = %d\n    not bound: `step`", 100 + shape));
    ck_assert_uint_le(counts_of(kernel).compiled, 22);
    ck_assert_uint_eq((unsigned)first_of(y), (unsigned)((long)step * (step - 1) / 2));
}

DEVICE_TEST(a_size_that_never_repeats_makes_at_most_three_variants) {
    size_t most = 4 * kjit_context_device(device_context())->resident_threads;
    kjit_kernel *kernel = specialising(ADD);
    kjit_array *x = array_of(KJIT_I32, most, NULL), *y = array_of(KJIT_I32, most, NULL);
    int launches = 0;
    for (size_t n = 1; n < most; n += 1 + most / 3000, launches++) OK(KJIT_LAUNCH(kernel, kjit_cover(n), x, y, n, 1));
    ck_assert_uint_le(counts_of(kernel).compiled, 3);
    ck_assert(counts_of(kernel).compiled + counts_of(kernel).pending > 0);
    ck_assert_int_eq(first_of(y), launches);
}

CPU_TEST(only_a_size_that_is_not_bound_costs_the_kernel_its_grid) {
    static const struct {
        const char *body;
        bool is_size;
    } rows[] = {
        {"y[0] = v;", false},
        {"y[0] = y[0] * powf(0.9f, v);", false},
        {"if (hash(v + threadIdx.x) % 4 < 1) y[0] = 0;", false},
        {"Pair pair = {v, 0}; y[pair.at()] = pair.first;", false},
        {"Pair pair = {0, v}; y[pair.at()] = pair.first;", true},
        {"y[twice(v)] = 1;", true},
        {"*(y + v) = 1;", true},
        {"int end = 1; end += v >> 2; if (threadIdx.x < end) y[0] = 1;", true},
        {"while (v--) y[0]++;", true},
        {"y[0] /= v + 1;", true},
        {"[&] { y[v] = 1; }();", true},
    };
    kjit_array *y = array_of(KJIT_I32, 1, NULL);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        kjit_kernel *kernel = eager(TEXT("struct Pair { int first, second; __device__ int at() { return second; } };\n"
                                         "__device__ unsigned hash(unsigned x) { x ^= x >> 7; return x * 77 ^ x; }\n"
                                         "__device__ int twice(int x) { return 2 * x; }\n"
                                         "__global__ void k(int *y, int v) { %s }",
                                         rows[i].body));
        OK(kjit_kernel_bind(kernel, "v", KJIT_BIND_NEVER));
        OK(KJIT_LAUNCH(kernel, kjit_grid(1, 1), y, 0));
        assert_has(explained(kernel), "bound: a grid", !rows[i].is_size, rows[i].body, (int)i);
    }
}

CPU_TEST(variants_are_capped) {
    kjit_kernel *kernel = eager(ADD);
    kjit_array *x = array_of(KJIT_I32, 1, NULL), *y = array_of(KJIT_I32, 1, NULL);
    OK(kjit_kernel_bind(kernel, "step", KJIT_BIND_ALWAYS));
    for (int step = 1; step <= 300; step++) OK(KJIT_LAUNCH(kernel, kjit_grid(1, 1), x, y, 1, step));
    ck_assert_uint_eq(counts_of(kernel).compiled, MAX_VARIANTS - RESERVED_VARIANTS + 1);
    ck_assert_uint_eq(counts_of(kernel).specialized_launches, 300);
    ck_assert_int_eq(first_of(y), 300 * 301 / 2);
}

DEVICE_TEST(the_user_chooses_what_is_bound) {
    kjit_kernel *kernel = eager(ADD);
    kjit_array *x = array_of(KJIT_I32, 1, NULL), *y = array_of(KJIT_I32, 1, NULL);
    OK(kjit_kernel_bind(kernel, "n", KJIT_BIND_NEVER));
    OK(kjit_kernel_bind(kernel, "step", KJIT_BIND_ALWAYS));
    for (int step = -1; step >= -3; step--) OK(KJIT_LAUNCH(kernel, kjit_grid(1, 1), x, y, 1, step));
    HAS(explained(kernel), "bound: `step` = -3");
    LACKS(explained(kernel), "`n` =");
    ck_assert_int_eq(first_of(y), -6);
    FAILS(kjit_kernel_bind(kernel, "stpe", KJIT_BIND_ALWAYS), KJIT_ERROR_NOT_FOUND, "did you mean 'step'");
    FAILS(kjit_kernel_bind(kernel, "x", KJIT_BIND_ALWAYS), KJIT_ERROR_ARGUMENT, "only an integer");
    OK(kjit_kernel_specialize(kernel, KJIT_SPECIALIZE_OFF));
    OK(KJIT_LAUNCH(kernel, kjit_grid(1, 1), x, y, 1, -1));
    ck_assert_uint_eq(counts_of(kernel).specialized_launches, 3);
}

#define TWICE "__global__ void k(const int *x, int *y, int at) { y[0] = 1; y[0] += x[at] + 1; }"

DEVICE_TEST(a_raw_pointer_stands_for_its_allocation_and_a_span_for_itself) {
    kjit_array *whole = array_of(KJIT_I32, 8, NULL), *other = array_of(KJIT_I32, 8, NULL);
    int *base = kjit_array_data(whole);
    kjit_kernel *apart = eager(TWICE), *within = eager(TWICE), *spans = eager(TWICE);
    OK(KJIT_LAUNCH(apart, kjit_grid(1, 1), kjit_array_data(other), base, 0));
    HAS(explained(apart), "    restrict: `x`\n");
    OK(KJIT_LAUNCH(within, kjit_grid(1, 1), base + 4, base, -4));
    HAS(explained(within), "`y` may overlap `x`");
    ck_assert_int_eq(first_of(whole), 3);
    OK(KJIT_LAUNCH(spans, kjit_grid(1, 1), kjit_arg_span(base + 4, 16), kjit_arg_span(base, 16), 0));
    HAS(explained(spans), "    restrict: `x`\n");
    // The same kernel must notice when its arguments come to overlap.
    OK(KJIT_LAUNCH(apart, kjit_grid(1, 1), base, base, 0));
    ck_assert_int_eq(first_of(whole), 3);
}

GPU_TEST(a_pointer_to_the_end_of_an_allocation_is_not_taken_for_its_neighbour) {
    enum { COUNT = 128 };
    kjit_array *low = array_of(KJIT_I32, COUNT, NULL), *high = array_of(KJIT_I32, COUNT, NULL);
    int *end = (int *)kjit_array_data(low) + COUNT;
    ck_assert_ptr_eq(end, kjit_array_data(high));
    OK(KJIT_LAUNCH(eager("__global__ void k(const int *end, int *y, int n) { y[0] = 1; y[0] += end[-n] + 1; }"),
                   kjit_grid(1, 1), end, low, COUNT));
    ck_assert_int_eq(first_of(low), 3);
}

DEVICE_TEST(variants_share_the_modules_variables) {
    kjit_module *module;
    kjit_kernel *kernel, *leak;
    kjit_array *out = array_of(KJIT_U64, 1, NULL);
    int found;
    int *address;
    OK(kjit_module_from_source(&module, device_context(),
                               "__device__ int total = 100; __constant__ int factor = 1;\n"
                               "__global__ void k(int *p, int n) { total += n * factor; if (p) *p += 1, total += 1; }\n"
                               "__global__ void leak(int **out) { *out = &total; }",
                               NULL));
    OK(kjit_kernel_find(&kernel, module, "k"));
    OK(kjit_kernel_find(&leak, module, "leak"));
    OK(KJIT_LAUNCH(kernel, kjit_grid(1, 1), NULL, 1));
    OK(kjit_kernel_specialize(kernel, KJIT_SPECIALIZE_EAGER));
    OK(kjit_kernel_bind(kernel, "n", KJIT_BIND_ALWAYS));
    OK(KJIT_LAUNCH(kernel, kjit_grid(1, 1), NULL, 2));
    OK(kjit_variable_write(module, "factor", 0, sizeof(int), &(int){10}));
    OK(KJIT_LAUNCH(kernel, kjit_grid(1, 1), NULL, 2));
    OK(KJIT_LAUNCH(kernel, kjit_grid(1, 1), NULL, 3));
    OK(KJIT_LAUNCH(leak, kjit_grid(1, 1), out));
    OK(kjit_array_to_host(out, 1, &address));
    OK(KJIT_LAUNCH(kernel, kjit_grid(1, 1), address, 0));
    HAS(explained(kernel), "`p` may overlap a variable of the module");
    OK(kjit_variable_read(module, "total", 0, sizeof found, &found));
    ck_assert_int_eq(found, 155);
    ck_assert_uint_eq(counts_of(kernel).specialized_launches, 4);
    kjit_kernel_free(kernel);
    kjit_kernel_free(leak);
    kjit_module_free(module);
}

DEVICE_TEST(the_next_process_finds_the_variant_on_disk) {
    const char *command = TEXT(
        "KJIT_LOG=1 KJIT_SPECIALIZE=eager kjit run samples/saxpy.kj saxpy --grid 1 --block 2 a=2 x=1,2,3 y=@x+1 n=1 "
        "--print x --explain --device %s",
        test_device);
    Outcome first = shell("%s", command), second = shell("%s", command);
    ck_assert_str_eq(SUCCEEDS(first), "1 4 3\n");
    HAS(first.err, "`y` may overlap `x`");
    HAS(SUCCEEDS(second) ? second.err : "", "loaded a variant");
    LACKS(second.err, "compiled for");
    HAS(shell("KJIT_SPECIALIZE=fast %s", strstr(command, "kjit run")).err, "use auto, eager or off");
}

GPU_TEST(a_variant_that_fails_to_compile_is_dropped) {
    kjit_kernel *kernel = eager("__global__ void k(int *y, int at) { y[threadIdx.x] = 3 + at; }");
    kjit_array *y = array_of(KJIT_I32, 1, NULL);
    pool_interrupt(kernel->module->context->pool);
    OK(KJIT_LAUNCH(kernel, kjit_grid(1, 1), y, 1));
    HAS(explained(kernel), "dropped, since it failed");
    ck_assert_int_eq(first_of(y), 4);
}

static void launch_until_settled(kjit_kernel *kernel, kjit_config config, kjit_array *x, kjit_array *y, int *launches) {
    for (int i = 0; i < 4 || counts_of(kernel).pending; i++, ++*launches) {
        OK(KJIT_LAUNCH(kernel, config, x, y, 1, 1));
        OK(kjit_synchronize(device_context()));
    }
}

GPU_TEST(auto_swaps_a_variant_in_and_never_repeats_a_launch) {
    kjit_kernel *kernel = kernel_of(ADD, "k");
    kjit_array *x = array_of(KJIT_I32, 1, NULL), *y = array_of(KJIT_I32, 1, NULL);
    int launches = 0;
    launch_until_settled(kernel, kjit_grid(1, 32), x, y, &launches);
    ck_assert_int_eq(first_of(y), launches);
    ck_assert(counts_of(kernel).compiled == 1 && counts_of(kernel).specialized_launches >= 5);
    HAS(explained(kernel), "ms, where the general kernel takes");
    size_t before = allocation_count;
    kjit_status status = KJIT_LAUNCH(kernel, kjit_grid(1, 32), x, y, 1, 1);
    ck_assert(allocation_count == before && status == KJIT_OK);
}

static const double *injected_ms;
static const Tuple *timed_tuple;
static int last_timed;

// The candidates take turns, less those that have no variant.
static kjit_status inject_time(Device *device, void *start, void *end, double *ms) {
    (void)device, (void)start, (void)end;
    do last_timed = (last_timed + 1) % CANDIDATES;
    while (last_timed != GENERAL && !(timed_tuple->variants[last_timed] && timed_tuple->variants[last_timed]->kernel));
    *ms = injected_ms[last_timed];
    return KJIT_OK;
}

// The times are injected, so that the outcome does not depend on the machine.
CPU_TEST(a_slower_variant_is_dropped) {
    static const struct {
        double general, plain, coarse;
        bool drops_plain, drops_coarse;
    } rows[] = {{3, 2, 1, false, false}, {3, 1, 2, false, true}, {2, 3, 1, true, false}, {1, 2, 2, true, true}};
    static DeviceOperations operations;
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        kjit_kernel *kernel = kernel_of(ADD, "k");
        kjit_array *y = array_of(KJIT_I32, 4096, NULL);
        kjit_arg args[] = {kjit_arg_array(array_of(KJIT_I32, 4096, NULL)), kjit_arg_array(y), kjit_arg_int(4096),
                           kjit_arg_int(1)};
        kjit_config config = kjit_grid(16, 256);
        const double ms[CANDIDATES] = {[GENERAL] = rows[i].general,
                                       [PLAIN] = rows[i].plain,
                                       [RUNNER_UP] = rows[i].plain,
                                       [COARSE] = rows[i].coarse,
                                       [SCHEDULED] = rows[i].coarse};
        operations = *kernel->device->operations, operations.event_elapsed = inject_time;
        kernel->device->operations = &operations;
        OK(kjit_kernel_prepare(kernel, &config, args, 4));
        Tuple *tuple = kernel->specialiser->latest;
        injected_ms = ms, timed_tuple = tuple, last_timed = CANDIDATES - 1;
        Launch launch;
        Arguments arguments;
        int launches = 0;
        kjit_status status;
        OK(launch_plan(&launch, &arguments, kernel, &config, args, 4));
        while (trial_advance(kernel->specialiser, tuple, &tuple->variants[PLAIN]->assumptions, &launch, &status))
            launches++;
        ck_assert(tuple->is_dropped[PLAIN] == rows[i].drops_plain && tuple->is_dropped[COARSE] == rows[i].drops_coarse);
        ck_assert_int_eq(first_of(y), launches);
        assert_has(explained(kernel), "dropped as slower", i > 0, __FILE__, __LINE__);
    }
    injected_ms = NULL;
}

CPU_TEST(a_block_runs_in_a_warp_only_once_that_has_won_a_trial) {
    enum { BLOCKS = 1100, THREADS = 64 };
    static DeviceOperations operations;
    for (int wins = 0; wins < 2; wins++) {
        kjit_kernel *kernel = eager("__global__ void k(int *y) {\n"
                                    "    __shared__ int s[64];\n"
                                    "    s[threadIdx.x] = y[blockIdx.x * 64 + threadIdx.x];\n"
                                    "    __syncthreads();\n"
                                    "    y[blockIdx.x * 64 + threadIdx.x] = s[63 - threadIdx.x] + 1;\n"
                                    "}\n");
        kjit_array *y = array_of(KJIT_I32, (size_t)BLOCKS * THREADS, NULL);
        kjit_arg arg = kjit_arg_array(y);
        kjit_config config = kjit_grid(BLOCKS, THREADS);
        const double ms[CANDIDATES] = {
            [GENERAL] = 3, [IN_WARPS] = wins ? 1 : 2.5, [PLAIN] = 2, [RUNNER_UP] = 2, [SCHEDULED] = 2};
        operations = *kernel->device->operations, operations.event_elapsed = inject_time;
        kernel->device->operations = &operations;
        OK(kjit_kernel_prepare(kernel, &config, &arg, 1));
        Tuple *tuple = kernel->specialiser->latest;
        const Variant *in_warps = tuple->variants[IN_WARPS];
        OK(kjit_launch(kernel, &config, &arg, 1));
        ck_assert(in_warps->kernel && !in_warps->launches);

        injected_ms = ms, timed_tuple = tuple, last_timed = CANDIDATES - 1;
        Launch launch;
        Arguments arguments;
        int launches = 2;
        kjit_status status;
        OK(launch_plan(&launch, &arguments, kernel, &config, &arg, 1));
        while (trial_advance(kernel->specialiser, tuple, &in_warps->assumptions, &launch, &status)) launches++;
        uint64_t timed = in_warps->launches;
        OK(kjit_launch(kernel, &config, &arg, 1));
        ck_assert_uint_eq(in_warps->launches, timed + (uint64_t)wins);
        ck_assert_int_eq(first_of(y), launches);
    }
    injected_ms = NULL;
}

GPU_TEST(the_next_module_starts_with_the_winner_of_a_trial) {
    enum { COUNT = 1 << 20 };
    kjit_array *x = array_of(KJIT_I32, COUNT, NULL), *y = array_of(KJIT_I32, COUNT, NULL);
    kjit_kernel *timed = kernel_of(ADD, "k"), *later[] = {kernel_of(ADD, "k"), eager(ADD)};
    int launches = 0;
    launch_until_settled(timed, kjit_grid(COUNT / 256, 256), x, y, &launches);
    LACKS(explained(timed), "an earlier run");
    const Tuple *trial = timed->specialiser->latest;
    for (size_t i = 0; i < COUNT_OF(later); i++) {
        launch_until_settled(later[i], kjit_grid(COUNT / 256, 256), x, y, &launches);
        HAS(explained(later[i]), "an earlier run on this GPU");
        LACKS(explained(later[i]), "ms, where");
        const Tuple *recalled = later[i]->specialiser->latest;
        bool has_winner = false;
        for (int candidate = CANDIDATES - 1; candidate > GENERAL; candidate--) {
            bool wins = !has_winner && trial->ms[candidate] > 0 && !trial->is_dropped[candidate];
            ck_assert_int_eq(recalled->variants[candidate] != NULL, wins);
            has_winner |= wins;
        }
    }
    ck_assert_int_eq(first_of(y), launches);
}

#define DRIVER(name, parameters, ...) \
    ck_assert_int_eq(((int(*) parameters)dlsym(dlopen("libcuda.so.1", RTLD_LAZY), name))(__VA_ARGS__), 0)

GPU_TEST(nothing_is_loaded_or_timed_during_a_capture) {
    kjit_kernel *kernel = eager(ADD);
    kjit_array *x = array_of(KJIT_I32, 1, NULL), *y = array_of(KJIT_I32, 1, NULL);
    kjit_config config = kjit_grid(1, 32);
    void *context, *graph, *runnable;
    OK(kjit_stream_new(&config.stream, device_context()));
    void *stream = kjit_stream_handle(config.stream);
    DRIVER("cuDevicePrimaryCtxRetain", (void **, int), &context, 0);
    DRIVER("cuCtxSetCurrent", (void *), context);
    OK(KJIT_LAUNCH(kernel, config, x, y, 1, 1));
    DRIVER("cuStreamBeginCapture_v2", (void *, int), stream, 0);
    OK(KJIT_LAUNCH(kernel, config, x, y, 1, 10));
    OK(kjit_kernel_specialize(kernel, KJIT_SPECIALIZE_AUTO));
    for (int i = 0; i < 20; i++) OK(KJIT_LAUNCH(kernel, config, x, y, 1, 1));
    DRIVER("cuStreamEndCapture", (void *, void **), stream, &graph);
    ck_assert(counts_of(kernel).compiled == 1 && counts_of(kernel).specialized_launches == 21);
    DRIVER("cuGraphInstantiateWithFlags", (void **, void *, unsigned long long), &runnable, graph, 0);
    int launches = 0;
    launch_until_settled(kernel, config, x, y, &launches);
    DRIVER("cuGraphLaunch", (void *, void *), runnable, stream);
    ck_assert_int_eq(first_of(y), 31 + launches);
    kjit_stream_free(config.stream);
}

// Loading waits for the whole GPU, so doing it between these two launches would hang.
GPU_TEST(no_variant_is_loaded_behind_a_kernel_that_waits) {
    kjit_kernel *wait = kernel_of("__global__ void k(volatile int *flag) { while (!*flag) {} *flag = 0; }", "k"),
                *wake = kernel_of("__global__ void k(int *flag, int n) { *flag = n; }", "k");
    kjit_array *flag = array_of(KJIT_I32, 1, NULL);
    kjit_config one = kjit_grid(1, 1), other = one;
    OK(kjit_stream_new(&one.stream, device_context()));
    OK(kjit_stream_new(&other.stream, device_context()));
    for (int later = 0; later < 5; later += counts_of(wait).compiled && counts_of(wake).pending == 1) {
        OK(KJIT_LAUNCH(wait, one, flag));
        OK(KJIT_LAUNCH(wake, other, flag, 1));
        OK(kjit_synchronize(device_context()));
    }
    ck_assert(counts_of(wake).compiled == 0 && counts_of(wake).pending == 1);
    kjit_stream_free(one.stream);
    kjit_stream_free(other.stream);
}

GPU_TEST(a_context_can_be_closed_while_a_variant_compiles) {
    for (int round = 0; round < 5; round++) {
        kjit_context *context;
        kjit_module *module;
        kjit_kernel *kernel;
        OK(kjit_open(&context, NULL));
        OK(kjit_module_from_source(&module, context, ADD, NULL));
        OK(kjit_kernel_find(&kernel, module, "k"));
        for (int i = 0; i < 3; i++) OK(KJIT_LAUNCH(kernel, kjit_grid(1, 1), NULL, NULL, 0, round));
        ck_assert_uint_ge(counts_of(kernel).pending, 1);
        kjit_kernel_free(kernel);
        kjit_module_free(module);
        kjit_close(context);
    }
}

GPU_TEST(a_settled_launch_still_notices_an_overlap_and_a_new_binding) {
    kjit_kernel *kernel =
        kernel_of("__global__ void k(const int *x, int *y, int n) { int old = *x; *y = n; y[1] = *x - old; }", "k");
    kjit_array *x = array_of(KJIT_I32, 2, NULL), *y = array_of(KJIT_I32, 2, NULL);
    uint64_t launches = 0;
    for (int settled = 0; settled < 40; launches++) {
        OK(KJIT_LAUNCH(kernel, kjit_grid(1, 1), x, y, 7));
        settled = launches < 10 || counts_of(kernel).pending ? 0 : settled + 1;
    }
    ck_assert_uint_eq(counts_of(kernel).launches, launches);
    int found[2];
    OK(KJIT_LAUNCH(kernel, kjit_grid(1, 1), x, x, 7));
    OK(kjit_array_to_host(x, 2, found));
    ck_assert(found[0] == 7 && found[1] == 7);
    OK(kjit_kernel_bind(kernel, "n", KJIT_BIND_NEVER));
    for (int i = 0; i < 10 || counts_of(kernel).pending; i++) OK(KJIT_LAUNCH(kernel, kjit_grid(1, 1), x, y, 7));
    HAS(explained(kernel), "not bound: `n`");
}
