// A thin layer over Check: tests register themselves, run in parallel, and are counted as skipped where the machine
// lacks what they need. Each runs in its own process, with its own folder and cache.
#ifndef TESTS_HARNESS_H
#define TESTS_HARNESS_H

#include "base/arena.h"
#include "base/buffer.h"

#include <check.h>
#include <kjit.h>
#include <string.h>

typedef enum {
    NEEDS_NOTHING,
    NEEDS_TOOLKIT, // ptxas and NVIDIA's headers
    NEEDS_CPU_DEVICE,
    NEEDS_GPU,
    NEEDS_GPU_LIBRARIES, // cuSOLVER, PyTorch and CuPy
    NEEDS_COUNT,
    NEEDS_ANY_DEVICE // it runs on each of the two
} Needs;

typedef struct Test {
    const TTest *check;
    const char *pattern; // if set, the test runs once for each file that matches, which is `test_file`
    Needs needs;
    int rounds; // it runs this many times, which `test_round` counts
    struct Test *next;
} Test;

void test_register(Test *test);

#define TEST_WITH(name, needs, pattern) TEST_ROUNDS(name, needs, pattern, 1)
#define TEST_ROUNDS(name, needs, pattern, rounds)                         \
    static const TTest *name##_registered(void);                          \
    __attribute__((constructor)) static void name##_register(void) {      \
        static Test test;                                                 \
        test = (Test){name##_registered(), pattern, needs, rounds, NULL}; \
        test_register(&test);                                             \
    }                                                                     \
    static void name##_body(void);                                        \
    START_TEST(name) { test_begin(_i), name##_body(); }                   \
    END_TEST                                                              \
    static const TTest *name##_registered(void) { return name; }          \
    static void name##_body(void)

#define TEST(name) TEST_WITH(name, NEEDS_NOTHING, NULL)
#define CPU_TEST(name) TEST_WITH(name, NEEDS_CPU_DEVICE, NULL)
#define DEVICE_TEST(name) TEST_WITH(name, NEEDS_ANY_DEVICE, NULL)
#define GPU_TEST(name) TEST_WITH(name, NEEDS_GPU, NULL)

void test_begin(int job);
// If the shell command `probe` fails, the test is counted as skipped, and must return.
bool machine_has(const char *probe, const char *what);
static inline bool machine_has_cxx(void) { return machine_has("command -v c++", "a C++ compiler"); }
extern const char *test_file, *test_device, *build_dir, *scratch_dir, *ptxas;
extern int test_round;
extern Arena test_arena;

#define TEXT(...) arena_printf(&test_arena, __VA_ARGS__)
#define OK(call) ck_assert_msg((call) == KJIT_OK, "%s: %s", #call, kjit_error_message())
#define HAS(text, part) assert_has(text, part, true, __FILE__, __LINE__)
static inline bool same_bytes(const void *a, const void *b, size_t size) { return memcmp(a, b, size) == 0; }
#define SAME_BYTES(a, b, size) ck_assert_msg(same_bytes(a, b, size), "%s differs from %s", #a, #b)
#define LACKS(text, part) assert_has(text, part, false, __FILE__, __LINE__)
// The call must fail with this status, and with a message that holds `part`.
#define FAILS(call, status, part)        \
    do {                                 \
        ck_assert_int_eq(call, status);  \
        HAS(kjit_error_message(), part); \
    } while (0)
#define OPTIONS(...) (&(kjit_compile_options){.size = sizeof(kjit_compile_options), __VA_ARGS__})

// support.c. What these return lasts until the test ends.
void assert_has(const char *text, const char *part, bool is_wanted, const char *file, int line);
const char *read_text(const char *path);
// Writes a file in the test's folder, and returns its path.
const char *write_text(const char *name, const char *text);
kjit_context *open_on(const char *device);
// A context on `test_device`, opened once.
kjit_context *device_context(void);
// As machine_has, for that device.
bool device_has_sm_90(void);
// Frees the module when the test ends.
kjit_module *module_kept(kjit_module *module);
kjit_kernel *kernel_in(kjit_module *module, const char *name);
kjit_kernel *kernel_of(const char *source, const char *name);
kjit_array *array_of(kjit_type type, size_t count, const void *host);
kjit_array *freed_at_end(kjit_array *array);
kjit_variant_counts counts_of(kjit_kernel *kernel);
const char *explained(kjit_kernel *kernel);
// `source` on `test_device`, with checks.
kjit_kernel *checked_kernel_of(const char *source, const char *name);
// Compiles with no device. Returns the code, or on failure NULL.
const char *compile_text(const char *source, kjit_emit emit, const kjit_compile_options *options);
// The parts of a file are separated by lines of "// ----".
void for_each_part(const char *path, void (*check)(const char *part));
int line_of(const char *text, const char *within);
// Differs between rounds, and with KJIT_TEST_SEED.
uint64_t test_seed(void);
void test_end(void);

typedef struct {
    int status;
    const char *out, *err;
} Outcome;

// Runs a shell command, in which `kjit` is the build under test.
Outcome shell(const char *format, ...) __attribute__((format(printf, 1, 2)));
#define SUCCEEDS(outcome) succeeded(outcome, __FILE__, __LINE__)
// Returns its standard output.
const char *succeeded(Outcome outcome, const char *file, int line);
// Its standard error must hold `part`.
void assert_exit(Outcome outcome, int status, const char *part);

// allocations.c. Counts the library's allocations, and fails the nth from now; 0 fails none.
extern size_t allocation_count, allocation_to_fail;

#endif
