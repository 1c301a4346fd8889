// Each file in checked/ holds faulty kernels, parted by lines of "// ----". A comment `// error: A | B` marks the line
// that the report must name, and what it must say.
#include "runtime/launch/module.h"
#include "tests/harness.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static void check_report(const char *source) {
    char grid[32], block[32];
    const char *error = strstr(source, "// error: "), *mark = error ? error : strstr(source, "// warning: ");
    ck_assert(sscanf(source, "// launch: %31s %31s", grid, block) == 2 && mark);
    const char *path = write_text("k.cu", source);
    Outcome outcome = shell("kjit run %s k --grid %s --block %s in=arange:1024 out=fill:64:-1 --device %s --check",
                            path, grid, block, test_device);
    ck_assert_msg(outcome.status == (error != NULL), "exit status %d and \"%.500s\" for: %s", outcome.status,
                  outcome.err, source);
    const char *report = strstr(outcome.err, ", thread (");
    ck_assert_msg(report, "no report in \"%.500s\" for: %s", outcome.err, source);
    while (report > outcome.err && report[-1] != '\n') report--;
    ck_assert_msg(starts_with(report, TEXT("%s:%d:", path, line_of(source, mark))), "wrong line in \"%.500s\" for: %s",
                  report, source);
    for (const char *at = strchr(mark, ':'); *at != '\n';) {
        size_t length = strcspn(at += 2, "|\n");
        HAS(report, arena_copy(&test_arena, at, length - (at[length] == '|')));
        at += length;
    }
}

TEST_WITH(the_cpu_device_reports_the_mistake, NEEDS_CPU_DEVICE, "tests/checked/*.cu") {
    for_each_part(test_file, check_report);
}

static void check_silence(const char *source) {
    char grid[32], block[32];
    ck_assert(sscanf(source, "// launch: %31s %31s", grid, block) == 2);
    Outcome outcome = shell("kjit run %s k --grid %s --block %s in=arange:1024 out=fill:64:-1 --device cpu --check",
                            write_text("k.cu", source), grid, block);
    ck_assert_msg(!outcome.status && !outcome.err[0], "\"%.500s\" for: %s", outcome.err, source);
}

TEST_WITH(the_cpu_device_reports_no_correct_kernel, NEEDS_CPU_DEVICE, "tests/checked/correct/*.cu") {
    for_each_part(test_file, check_silence);
}

CPU_TEST(inline_ptx_makes_only_the_kernels_that_reach_it_unavailable) {
    kjit_kernel *plain = kernel_of("__device__ void pause() { asm(\"nanosleep.u32 9;\"); }\n"
                                   "__device__ void wait() { pause(); }\n"
                                   "__global__ void waits() { wait(); }\n"
                                   "__global__ void plain(int *out) { *out = 7; }",
                                   "plain");
    kjit_kernel *waits;
    kjit_array *out = array_of(KJIT_I32, 1, NULL);
    int found;
    FAILS(kjit_kernel_find(&waits, plain->module, "waits"), KJIT_ERROR_COMPILE, ":1:27: error: inline PTX");
    OK(KJIT_LAUNCH(plain, kjit_grid(1, 1), out));
    OK(kjit_array_to_host(out, 1, &found));
    ck_assert_int_eq(found, 7);
}

// Inlined, they would keep NVRTC busy past the limit of a compile.
TEST(a_checked_kernel_calls_the_barriers_of_large_tiles) {
    const char *source = "#include <cooperative_groups/reduce.h>\n"
                         "namespace cg = cooperative_groups;\n"
                         "#define FOUR(step) step step step step\n"
                         "__global__ void k(const int *in, int *out) {\n"
                         "    auto tile = cg::tiled_partition<64>(cg::this_thread_block());\n"
                         "    int sum = 0;\n"
                         "    FOUR(FOUR(*out++ = sum = cg::reduce(tile, sum + in[threadIdx.x], cg::plus<int>());))\n"
                         "}";
    HAS(compile_text(source, KJIT_EMIT_PTX, OPTIONS(.arch = "sm_90", .check = true)), ".func ");
    LACKS(compile_text(source, KJIT_EMIT_PTX, OPTIONS(.arch = "sm_90")), ".func ");
}

DEVICE_TEST(the_fast_intrinsics_have_the_gpus_edges) {
    kjit_kernel *kernel = kernel_of("__global__ void k(float *x) {\n"
                                    "    float huge = x[0], negative = x[1], two = x[2];\n"
                                    "    x[0] = __fdividef(huge, huge), x[1] = __powf(negative, two);\n"
                                    "    x[2] = __fdividef(huge * huge, huge), x[3] = powf(negative, two);\n"
                                    "}",
                                    "k");
    float x[] = {0x1.8p126f, -2, 2, 0};
    kjit_array *array = array_of(KJIT_F32, COUNT_OF(x), x);
    OK(KJIT_LAUNCH(kernel, kjit_grid(1, 1), array));
    OK(kjit_array_to_host(array, COUNT_OF(x), x));
    ck_assert(x[0] == 0 && isnan(x[1]) && isnan(x[2]) && x[3] == 4);
}

TEST_WITH(the_gpu_reports_the_bad_access, NEEDS_GPU, "tests/checked/bounds.cu") {
    for_each_part(test_file, check_report);
}

// The pass's output runs on the CPU device, where an access that it wrongly leaves unguarded is a fault.
static void check_guarded_copy(const char *source) {
    char grid[32], block[32];
    ck_assert(sscanf(source, "// launch: %31s %31s", grid, block) == 2);
    const char *path = write_text("emitted.cu", compile_text(source, KJIT_EMIT_CUDA, OPTIONS(.check = true)));
    const char *report =
        SUCCEEDS(shell("kjit run %s k --grid %s --block %s in=arange:1024 out=fill:64:-1 report=fill:12:0 "
                       "in_bytes=4096 out_bytes=512 --device cpu --print report",
                       path, grid, block));
    ck_assert_msg(report[0] != '0', "no report for: %s", source);
}

TEST_WITH(the_bounds_pass_guards_the_bad_access, NEEDS_CPU_DEVICE, "tests/checked/bounds.cu") {
    for_each_part(test_file, check_guarded_copy);
}

DEVICE_TEST(a_failed_check_leaves_the_context_usable) {
    kjit_kernel *kernel = checked_kernel_of("__global__ void k(int *out, int at) { out[at] = 7; }", "k");
    kjit_array *out = array_of(KJIT_I32, 2, NULL);
    int found[2];
    FAILS(KJIT_LAUNCH(kernel, kjit_grid(1, 1), out, 2), KJIT_ERROR_CHECK, "the parameter 'out'");
    FAILS(KJIT_LAUNCH(kernel, kjit_grid(1, 1), NULL, 0), KJIT_ERROR_CHECK, "'out'");
    OK(KJIT_LAUNCH(kernel, kjit_grid(1, 1), kjit_array_data(out), 1));
    OK(kjit_array_to_host(out, 2, found));
    ck_assert(found[0] == 0 && found[1] == 7);
}

CPU_TEST(the_bounds_pass_skips_the_access_and_writes_its_report) {
    const char *emitted =
        compile_text("__global__ void k(int *out) { int *p = out + 1; out[0] = p[threadIdx.x] + 5; p[2]++; }",
                     KJIT_EMIT_CUDA, OPTIONS(.check = true));
    kjit_array *out = array_of(KJIT_I32, 4, (int[]){1, 2, 3, 4}), *report = array_of(KJIT_U32, 12, NULL);
    unsigned words[12];
    OK(KJIT_LAUNCH(kernel_of(emitted, "k"), kjit_grid(1, 2), out, report, 8));
    OK(kjit_array_to_host(out, 4, words));
    SAME_BYTES(words + 1, ((int[]){2, 3, 4}), 12);
    OK(kjit_array_to_host(report, 12, words));
    ck_assert(words[0] != 0 && words[8] == 12 && words[10] == 8);
}

CPU_TEST(an_unchecked_bad_access_is_an_error_and_harms_nothing) {
    kjit_kernel *kernel = kernel_of("__global__ void k(char *p, long long at) { char own[4]; __shared__ char "
                                    "common[4]; (threadIdx.x ? own : blockIdx.x ? common : p)[at] = 1; }",
                                    "k");
    char host[4] = {0};
    FAILS(KJIT_LAUNCH(kernel, kjit_grid(1, 1), host, 0), KJIT_ERROR_FAULT, "in no device memory");
    ck_assert_int_eq(host[0], 0);
    for (int shift = 2; shift < 64; shift++) {
        kjit_status status =
            KJIT_LAUNCH(kernel, kjit_grid(2, 2), array_of(KJIT_U8, 4, NULL), (long long)(1ull << shift) + 4);
        ck_assert_int_eq(status, KJIT_ERROR_FAULT);
    }
}
