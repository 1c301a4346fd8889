// The verify mode, which runs each variant beside the general kernel.
#include "tests/harness.h"

#include <pthread.h>
#include <stdlib.h>

#define INDEX "int i = blockIdx.x * blockDim.x + threadIdx.x; "

enum { BLOCK = 256 };

// Enough threads for the coarsened variant to fill the device.
static size_t many_threads(void) { return 8 * kjit_context_device(device_context())->resident_threads; }

static kjit_kernel *verified(const char *source) {
    kjit_kernel *kernel = kernel_of(source, "k");
    OK(kjit_kernel_specialize(kernel, KJIT_SPECIALIZE_VERIFY));
    return kernel;
}

static int element(kjit_array *array, size_t index) {
    kjit_array *one;
    int value;
    OK(kjit_array_slice(&one, array, index, 1));
    OK(kjit_array_to_host(one, 1, &value));
    kjit_array_free(one);
    return value;
}

DEVICE_TEST(a_verified_launch_takes_effect_once) {
    kjit_kernel *kernel = verified("__device__ int launches;\n"
                                   "__global__ void k(const int *x, int *y, const int *none, int *seen) {\n" INDEX
                                   "    y[i] += x[i] + 1;\n"
                                   "    if (i == 0 && !none) *seen = ++launches;\n"
                                   "}");
    size_t n = many_threads();
    kjit_array *y = array_of(KJIT_I32, n, NULL), *seen = array_of(KJIT_I32, 1, NULL);
    // The second time, the pointers are raw and the same.
    OK(KJIT_LAUNCH(kernel, kjit_grid(n / BLOCK, BLOCK), array_of(KJIT_I32, n, NULL), y, NULL, seen));
    int *raw = kjit_array_data(y);
    OK(KJIT_LAUNCH(kernel, kjit_grid(n / BLOCK, BLOCK), raw, raw, NULL, seen));
    ck_assert_str_eq(kjit_check_warnings(), "");
    ck_assert_int_eq(element(y, n - 1), 3);
    ck_assert_int_eq(element(seen, 0), 2);
    ck_assert_uint_eq(counts_of(kernel).verified_launches, 2);
    ck_assert_uint_eq(counts_of(kernel).specialized_launches, 2);
    char explanation[4096];
    kjit_kernel_explain(kernel, explanation, sizeof explanation);
    HAS(explanation, "threads in one");
    HAS(explanation, "verified against the general kernel: 2 launches");
}

enum { TURNS = 40 };

static void *launch_on_own_stream(void *kernel) {
    kjit_config config = kjit_grid(4, BLOCK);
    OK(kjit_stream_new(&config.stream, device_context()));
    for (int i = 0; i < TURNS; i++) OK(kjit_launch(kernel, &config, NULL, 0));
    OK(kjit_stream_synchronize(config.stream));
    kjit_stream_free(config.stream);
    return NULL;
}

DEVICE_TEST(threads_that_verify_lose_no_update_to_a_variable) {
    kjit_module *module;
    kjit_kernel *kernel;
    OK(kjit_module_from_source(&module, device_context(), "__device__ int g; __global__ void k() { atomicAdd(&g, 1); }",
                               NULL));
    OK(kjit_kernel_find(&kernel, module, "k"));
    OK(kjit_kernel_specialize(kernel, KJIT_SPECIALIZE_VERIFY));
    pthread_t other;
    ck_assert_int_eq(pthread_create(&other, NULL, launch_on_own_stream, kernel), 0);
    launch_on_own_stream(kernel);
    pthread_join(other, NULL);
    int total;
    OK(kjit_variable_read(module, "g", 0, sizeof total, &total));
    ck_assert_int_eq(total, 2 * TURNS * 4 * BLOCK);
    kjit_kernel_free(kernel);
    kjit_module_free(module);
}

DEVICE_TEST(pointers_into_one_array_keep_their_distance_in_the_copy) {
    kjit_kernel *kernel = verified("struct Span { int *begin, *end; };\n"
                                   "__global__ void k(int *begin, int *end) {\n"
                                   "    Span span = {begin, end};\n"
                                   "    for (int *p = span.begin; p < span.end; p++) *p = end - p;\n"
                                   "}");
    kjit_array *whole = array_of(KJIT_I32, 128, NULL);
    int *raw = kjit_array_data(whole);
    OK(KJIT_LAUNCH(kernel, kjit_grid(1, 1), raw + 1, raw + 128));
    ck_assert_str_eq(kjit_check_warnings(), "");
    ck_assert_int_eq(element(whole, 1), 127);
}

// The threads race, but in an order that the CPU device repeats and that coarsening changes.
CPU_TEST(a_difference_names_the_variant_the_array_and_the_index) {
    kjit_kernel *kernel = verified("__global__ void k(const int *x, int *y, int *last) {\n" INDEX "    y[i] = x[i];\n"
                                   "    if (blockIdx.x == 0 && (i == 1 || i == 4)) last[2] = i;\n"
                                   "}");
    size_t n = many_threads();
    kjit_array *x = array_of(KJIT_I32, n, NULL), *y = array_of(KJIT_I32, n, NULL), *last = array_of(KJIT_I32, 4, NULL);
    FAILS(KJIT_LAUNCH(kernel, kjit_grid(n / BLOCK, BLOCK), x, y, last), KJIT_ERROR_CHECK, "k: the coarsened variant (");
    HAS(kjit_error_message(), "4 threads in one");
    HAS(kjit_error_message(), "differs from the general kernel: last[2] is 1, not 4");
    ck_assert_int_eq(element(last, 2), 4);
    ck_assert_uint_eq(counts_of(kernel).specialized_launches, 0);
}

// The slices promise to be apart, and the kernel strays from one into the other.
GPU_TEST(a_broken_promise_shows_as_a_difference) {
    kjit_kernel *kernel = verified("__global__ void k(const int *in, int *out) {\n"
                                   "    int before = in[4];\n"
                                   "    out[0] = 7;\n"
                                   "    out[1] = in[4] + before;\n"
                                   "}");
    kjit_array *whole = array_of(KJIT_I32, 8, NULL), *low, *high;
    OK(kjit_array_slice(&low, whole, 0, 4));
    OK(kjit_array_slice(&high, whole, 4, 4));
    FAILS(KJIT_LAUNCH(kernel, kjit_grid(1, 1), low, high), KJIT_ERROR_CHECK, "out[1] is 0, not 7");
    HAS(kjit_error_message(), "the plain variant (");
    HAS(kjit_error_message(), "restrict: `in`, `out`");
    ck_assert_int_eq(element(high, 1), 7);
    kjit_array_free(low);
    kjit_array_free(high);
}

DEVICE_TEST(what_cannot_be_compared_says_so_and_runs_once) {
    static const struct {
        const char *body, *reason;
    } rows[] = {
        {"atomicAdd((float *)x + 1, 0.1f);", "float atomics"},
        {"x[2] = atomicAdd(x + 1, 1);", "the order of its atomics"},
        {"atomicExch(x + 1, 1);", "the order of its atomics"},
        {"x[1] = clock();", "it reads the clock"},
        {"if (x[1]) printf(\"\");", "it prints"},
        {"x[1] = *(volatile int *)&x[2];", "it polls memory"},
        {"x[1] = *box.p[x[2]];", "whose extent is unknown"},
        {"x[1] = *box.p[0];", NULL},
        {"if (x[1]) **(int **)(x + 2) = 1;", "whose extent is unknown"},
        {"int *p; for (int i = 0; i < 8; i++) ((char *)&p)[i] = x[1]; if (x[1]) *p = 1;", "whose extent is unknown"},
        {"for (int *p = x; p != box.p[x[2]]; p++) *p = 9;", "whose extent is unknown"},
        {"x[1] = (size_t)x >> 12;", "it computes with an address"},
        {"x[1] = (size_t)x % 16 + !box.p[x[2]];", NULL},
        {"x[1] = (size_t)x & 15;", NULL},
        {"x[1] = (size_t)x & 4096;", "it computes with an address"},
        {"atomicAdd(x + 1, 1);", NULL},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        kjit_kernel *kernel = verified(
            TEXT("struct Box { int *p[1]; };\n__global__ void k(int *x, Box box) { x[0]++; %s }", rows[i].body));
        kjit_array *x = array_of(KJIT_I32, 4, NULL);
        int *box = kjit_array_data(x);
        OK(KJIT_LAUNCH(kernel, kjit_grid(1, 1), x, kjit_arg_struct((void *)&box, sizeof box)));
        assert_has(kjit_check_warnings(), rows[i].reason ? rows[i].reason : "cannot compare", rows[i].reason,
                   rows[i].body, (int)i);
        ck_assert_uint_eq(counts_of(kernel).unverified_launches, rows[i].reason != NULL);
        ck_assert_int_eq(element(x, 0), 1);
    }
}

DEVICE_TEST(a_pointer_of_unknown_extent_is_named) {
    kjit_kernel *kernel = verified("__global__ void k(int *x, const int *stray) { x[0] = stray != 0; }");
    kjit_array *x = array_of(KJIT_I32, 1, NULL);
    OK(KJIT_LAUNCH(kernel, kjit_grid(1, 1), x, (const int *)4096));
    HAS(kjit_check_warnings(), "the extent of `stray` is unknown");
    ck_assert_int_eq(element(x, 0), 1);
}

DEVICE_TEST(the_environment_turns_verifying_on) {
    const char *source = write_text("k.cu", "__global__ void k(float *x) { x[threadIdx.x] += 1; }\n"
                                            "__global__ void sum(float *x) { atomicAdd(x, 1.0f); }");
    const char *command =
        "KJIT_SPECIALIZE=verify kjit run %s %s --device %s --grid 1 --block 2 x=1,2 --print x --explain";
    Outcome outcome = shell(command, source, "k", test_device);
    ck_assert_str_eq(SUCCEEDS(outcome), "2 3\n");
    HAS(outcome.err, "verified against the general kernel: 1 launch");
    outcome = shell(command, source, "sum", test_device);
    ck_assert_str_eq(SUCCEEDS(outcome), "3 2\n");
    HAS(outcome.err, "warning: sum: cannot compare its variants, so the general kernel ran: it has float atomics");
}
