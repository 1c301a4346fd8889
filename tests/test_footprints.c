// Raw pointers into one allocation are told apart by what the launch can reach through each.
#include "tests/harness.h"

enum { POOL = 4096 };

static kjit_kernel *kernel_with(const char *body, kjit_specialize mode) {
    kjit_kernel *kernel = kernel_of(TEXT("struct Pair { int first, second; };\n"
                                         "__global__ void k(const int *x, int *y, int n) {\n"
                                         "    int i = blockIdx.x * blockDim.x + threadIdx.x; %s\n"
                                         "}\n",
                                         body),
                                    "k");
    OK(kjit_kernel_specialize(kernel, mode));
    return kernel;
}

static kjit_array *new_pool(void) {
    static int values[POOL];
    for (int i = 0; i < POOL; i++) values[i] = i % 7;
    return array_of(KJIT_I32, POOL, values);
}

#define REACHES(start, end) "footprint: `x` reaches bytes " #start " to " #end "\n"
#define UNKNOWN "no footprint: an address in `x`"

// The launch has 128 threads, and n is 100.
DEVICE_TEST(a_footprint_is_what_the_guards_let_the_threads_reach) {
    static const struct {
        const char *body, *note;
    } rows[] = {
        {"y[i] = x[i];", REACHES(0, 512)},
        {"if (i < n) y[i] = x[i + 1];", REACHES(4, 404)},
        {"if (i >= n || i == 0) return; y[i] = x[i - 1];", REACHES(0, 396)},
        {"bool is_inside = i < n; y[i] = is_inside && x[i] > 0 ? x[n - 1 - i] : 0;", REACHES(0, 400)},
        {"if (i >= n || y[i] < 0 || y[i + 128] < 0) return; y[i] = x[i];", REACHES(0, 400)},
        {"if (i < n || y[i] > 0) y[i] = x[i];", REACHES(0, 512)},
        {"if (i < n && y[i] > 0) return; y[i] = x[i];", REACHES(0, 512)},
        {"if (i < n) y[i] = x[-i];", REACHES(-396, 4)},
        {"if (i < n) y[i] = 1; else y[i] = x[i];", REACHES(400, 512)},
        {"if (i > 1000) y[i] = x[i];", REACHES(0, 0)},
        {"if (i < n) y[i] = x[i / 10 * 10 + i % 10];", REACHES(0, 400)},
        {"for (; i < 3 * n; i += gridDim.x * blockDim.x) y[i] = x[i];", REACHES(0, 1200)},
        {"int s = 0; for (int k = i % 32; k < n; k += 32) s += x[i / 32 * n + k]; y[i] = __shfl_xor_sync(~0u, s, 1);",
         REACHES(0, 1600)},
        {"__shared__ int s[64]; s[threadIdx.x] = i < n ? x[i] : 0; __syncthreads(); y[i] = s[0];", REACHES(0, 400)},
        {"y[i] = ((const Pair *)x)[i].first;", REACHES(0, 1024)},
        {"y[i] = __ldg(x + i);", REACHES(0, 512)},
        {"atomicAdd((int *)x + 3, 1);", REACHES(12, 16)},
        {"if (y[i] < 0) { bool h; if (h) h = y[i + 128] > 0; else h = false; if (h) y[i] = x[i]; }", REACHES(0, 512)},
        {"y[i] = x[min(max(i - 3, 0), n - 1)];", REACHES(0, 400)},
        {"y[i] = (x + 2)[y[i] & 15];", REACHES(8, 72)},
        {"y[i] = x[(unsigned)y[i] % n + i];", REACHES(0, 908)},
        {"y[i] = x[y[i] > 3 ? 7 : i];", REACHES(0, 512)},
        {"y[i] = x[min(y[i], n)];", UNKNOWN},
        {"y[i] = x[y[i] % n];", UNKNOWN},
        {"y[i] = x[y[i]];", UNKNOWN},
        {"y[i] = (i & 1 ? x : x + 1)[y[i]];", UNKNOWN},
        {"const int *p = x; while (*p) p++; y[i] = p[1];", UNKNOWN},
        {"const int *both[] = {x, x + 200}; y[i] = x[0] + both[y[i] & 1][0];", UNKNOWN},
        {"y[i] = x[0] + *(const int *)((size_t)x + 800);", UNKNOWN},
        {"y[i] = x[(unsigned char)(i + 200)];", UNKNOWN},
        {"y[i] = __ldcg(x + i);", UNKNOWN},
        {"y[i] = x[i]; __threadfence();", "no footprints: it prints, traps"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        kjit_kernel *kernel = kernel_with(rows[i].body, KJIT_SPECIALIZE_VERIFY);
        int *pool = kjit_array_data(new_pool());
        OK(KJIT_LAUNCH(kernel, kjit_grid(2, 64), pool + 1024, pool + 3072, 100));
        assert_has(explained(kernel), rows[i].note, true, rows[i].body, (int)i);
    }
}

DEVICE_TEST(raw_pointers_are_apart_exactly_while_their_footprints_are) {
    static const struct {
        int x, n;
        bool is_apart;
    } rows[] = {{1100, 100, true}, {1099, 100, false}, {900, 100, true},
                {901, 100, false}, {900, 101, false},  {999, 100, false}};
    const char *body = "for (int k = 0; k < n; k++) y[k] = x[k] + 1;";
    kjit_kernel *shared = kernel_with(body, KJIT_SPECIALIZE_EAGER), *general = kernel_with(body, KJIT_SPECIALIZE_OFF);
    OK(kjit_kernel_bind(shared, "n", KJIT_BIND_ALWAYS));
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        static int results[3][POOL];
        kjit_kernel *fresh = kernel_with(body, KJIT_SPECIALIZE_EAGER), *kernels[] = {general, fresh, shared};
        for (size_t j = 0; j < COUNT_OF(kernels); j++) {
            kjit_array *array = new_pool();
            int *pool = kjit_array_data(array);
            OK(KJIT_LAUNCH(kernels[j], kjit_grid(1, 1), pool + rows[i].x, pool + 1000, rows[i].n));
            OK(kjit_array_to_host(array, POOL, results[j]));
            SAME_BYTES(results[j], results[0], sizeof results[0]);
        }
        assert_has(explained(fresh), "    restrict: `x`, `y`", rows[i].is_apart, "row", (int)i);
    }
}

CPU_TEST(one_survey_serves_every_value_of_a_seed) {
    kjit_kernel *kernel = kernel_with("y[i] = x[i ^ n];", KJIT_SPECIALIZE_EAGER);
    int *pool = kjit_array_data(new_pool());
    for (int seed = 0; seed < 3; seed++) OK(KJIT_LAUNCH(kernel, kjit_grid(1, 4), pool, pool + 8, seed));
    const char *first = strstr(explained(kernel), "the raw pointers of");
    HAS(first, "footprint: `y` reaches bytes 0 to 16");
    HAS(first, UNKNOWN);
    LACKS(first + 1, "the raw pointers of");
}

CPU_TEST(a_variant_is_shown_and_prepared_with_the_footprints) {
    kjit_kernel *kernel = kernel_with("y[i] = x[i];", KJIT_SPECIALIZE_AUTO);
    int *pool = kjit_array_data(new_pool());
    kjit_config config = kjit_grid(1, 64);
    kjit_arg args[] = {kjit_arg_pointer(pool), kjit_arg_pointer(pool + 64), kjit_arg_int(0)};
    kjit_output *output;
    OK(kjit_kernel_emit(&output, kernel, &config, args, COUNT_OF(args), KJIT_EMIT_CUDA));
    HAS(kjit_output_info(output)->notes, "\nrestrict: `x`, `y`");
    kjit_output_free(output);
    OK(KJIT_PREPARE(kernel, kjit_grid(1, 32), pool, pool + 32, 0));
    HAS(explained(kernel), "    restrict: `x`, `y`");
    FAILS(KJIT_PREPARE(kernel, kjit_grid(1, 32), pool, pool + 32), KJIT_ERROR_ARGUMENT, "'n' is missing");
}
