// A __grid_constant__ parameter is read where the launch put it. A copy costs each thread its stack, and the hardware
// refuses a tensor map that lies in one.
#include "tests/harness.h"

#include <dlfcn.h>
#include <stdlib.h>

enum { BLOCKS = 4096, WIDTH = 256, THREADS = BLOCKS * WIDTH, ENTRIES = 500 };

static const char lookup[] =
    "struct Table { int v[500]; };\n"
    "__device__ __noinline__ int at(const Table &table, int i) { return table.v[i]; }\n"
    "__device__ __noinline__ int in_place(const int *p) { return __isGridConstant(p) && !__isLocal(p) ? *p : 0; }\n"
    "__global__ void k(const __grid_constant__ Table table, const __grid_constant__ int scale, int *out,\n"
    "                  const __grid_constant__ int n) {\n"
    "    int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
    "    if (i < n) out[i] = at(table, i % 500) * in_place(&scale) + in_place(table.v + 1);\n"
    "}\n";

TEST(a_grid_constant_is_not_copied) {
    LACKS(compile_text(lookup, KJIT_EMIT_PTX, OPTIONS(.arch = "sm_90")), "st.local");
    // Checks may keep a note of their own on the stack.
    const char *checked = compile_text(lookup, KJIT_EMIT_PTX, OPTIONS(.arch = "sm_90", .check = true));
    HAS(checked, "cvta.param");
    for (const char *at = checked; (at = strstr(at, ".local .align")); at++)
        ck_assert_int_lt(strtol(strchr(at, '[') + 1, NULL, 10), sizeof(int[ENTRIES]));
}

TEST(nor_does_a_variant_copy_it) {
    Outcome outcome = shell("kjit specialize %s k --arch sm_90 --grid 65536 --block 256 scale=3 n=16777216 --emit ptx",
                            write_text("k.cu", lookup));
    LACKS(SUCCEEDS(outcome), "st.local");
    HAS(outcome.err, "jammed: ");
    HAS(outcome.err, "not bound: `scale`, a grid constant whose address is taken");
    HAS(outcome.err, "bound: `n` = 16777216");
}

TEST_ROUNDS(its_address_is_the_parameters_own, NEEDS_ANY_DEVICE, NULL, 2) {
    setenv("KJIT_SPECIALIZE", test_round ? "eager" : "off", 1);
    int table[ENTRIES], *results = ARENA_ARRAY(&test_arena, int, THREADS);
    for (int i = 0; i < ENTRIES; i++) table[i] = 7 * i;
    kjit_array *out = array_of(KJIT_I32, THREADS, NULL);
    kjit_arg arguments[] = {kjit_arg_struct(table, sizeof table), kjit_arg_int(3), kjit_arg_array(out),
                            kjit_arg_int(THREADS)};
    kjit_config config = kjit_grid(BLOCKS, WIDTH);
    OK(kjit_launch(kernel_of(lookup, "k"), &config, arguments, COUNT_OF(arguments)));
    OK(kjit_array_to_host(out, THREADS, results));
    int right = 0;
    while (right < THREADS && results[right] == 21 * (right % ENTRIES) + 7) right++;
    ck_assert_int_eq(right, THREADS);
}

CPU_TEST(writing_to_it_is_a_fault) {
    const char *path = write_text("k.cu", "__global__ void k(const __grid_constant__ int n) { *(int *)&n = 1; }");
    Outcome outcome = shell("kjit run %s k --device cpu --grid 1 --block 1 n=2", path);
    HAS(outcome.err, "read-only memory gets a write of 4 bytes at byte 0 of the grid constant 'n'");
}

TEST(an_array_may_be_one) {
    HAS(compile_text(
            "__global__ void k(const __grid_constant__ kjit::array<int, 1> a, kjit::array<int, 1> *b) { *b = a; }",
            KJIT_EMIT_PTX, OPTIONS(.arch = "sm_90")),
        ".entry k(");
}

TEST(so_may_a_pointer_that_a_variant_restricts_or_a_check_follows) {
    const char *path = write_text(
        "k.cu", "struct Rows { const int *of[4]; };\n"
                "__global__ void k(const __grid_constant__ Rows rows, const int *const __grid_constant__ in,\n"
                "                  int *const __grid_constant__ out) {\n"
                "    out[threadIdx.x] = in[threadIdx.x] + (rows.of[threadIdx.x % 4] != 0);\n"
                "}\n");
    Outcome variant = shell("kjit specialize %s k --arch sm_90 --grid 1 --block 64 --emit ptx", path);
    LACKS(SUCCEEDS(variant), "st.local");
    HAS(variant.err, "restrict: `in`, `out`");
    HAS(SUCCEEDS(shell("kjit %s --arch sm_90 --check", path)), ".entry k(");
}

static const char tensor_copy[] =
    "struct __align__(64) TensorMap { unsigned long long words[16]; };\n"
    "__device__ __noinline__ void fetch(unsigned tile, const TensorMap &map, int row, unsigned barrier) {\n"
    "    asm volatile(\"mbarrier.init.shared.b64 [%3], 1;\"\n"
    "                 \"fence.proxy.async;\"\n"
    "                 \"mbarrier.arrive.expect_tx.shared.b64 _, [%3], 256;\"\n"
    "                 \"cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes\"\n"
    "                 \" [%0], [%1, {8, %2}], [%3];\"\n"
    "                 \"{ .reg .pred done; again: mbarrier.try_wait.parity.shared.b64 done, [%3], 0; @!done bra again; "
    "}\"\n"
    "                 :: \"r\"(tile), \"l\"(&map), \"r\"(row), \"r\"(barrier) : \"memory\");\n"
    "}\n"
    "__global__ void k(int row, const __grid_constant__ TensorMap map, int *out) {\n"
    "    __shared__ __align__(128) int tile[64];\n"
    "    __shared__ unsigned long long barrier;\n"
    "    if (threadIdx.x == 0) fetch(__cvta_generic_to_shared(tile), map, row, __cvta_generic_to_shared(&barrier));\n"
    "    __syncthreads();\n"
    "    out[threadIdx.x] = tile[threadIdx.x];\n"
    "}\n";

// Describes tiles of 8 by 8 in a square of integers. A program may ask the driver for that itself.
static void make_tensor_map(void *map, kjit_array *square, uint64_t side) {
    enum { INT32 = 3, RANK = 2 };
    void *driver = dlopen("libcuda.so.1", RTLD_LAZY), *context;
    int (*retain)(void **, int) = dlsym(driver, "cuDevicePrimaryCtxRetain");
    int (*make_current)(void *) = dlsym(driver, "cuCtxSetCurrent");
    int (*encode)(void *, int, uint32_t, void *, const uint64_t *, const uint64_t *, const uint32_t *, const uint32_t *,
                  int, int, int, int) = dlsym(driver, "cuTensorMapEncodeTiled");
    const uint64_t extents[RANK] = {side, side}, row_bytes = side * sizeof(int);
    const uint32_t tile[RANK] = {8, 8}, steps[RANK] = {1, 1};
    ck_assert_int_eq(retain(&context, 0), 0);
    ck_assert_int_eq(make_current(context), 0);
    ck_assert_int_eq(encode(map, INT32, RANK, kjit_array_data(square), extents, &row_bytes, tile, steps, 0, 0, 0, 0),
                     0);
}

TEST(a_kernel_with_a_tensor_map_assembles) {
    HAS(compile_text(tensor_copy, KJIT_EMIT_CUBIN, OPTIONS(.arch = "sm_90")), "ELF");
}

TEST_ROUNDS(a_tensor_map_can_be_passed, NEEDS_GPU, NULL, 2) {
    enum { SIDE = 32, ROW = 5 };
    setenv("KJIT_SPECIALIZE", test_round ? "eager" : "off", 1);
    if (!device_has_sm_90()) return;
    int numbers[SIDE * SIDE], tile[64];
    _Alignas(128) unsigned char map[128];
    for (int i = 0; i < SIDE * SIDE; i++) numbers[i] = i;
    make_tensor_map(map, array_of(KJIT_I32, COUNT_OF(numbers), numbers), SIDE);
    kjit_array *out = array_of(KJIT_I32, COUNT_OF(tile), NULL);
    kjit_arg arguments[] = {kjit_arg_int(ROW), kjit_arg_struct(map, sizeof map), kjit_arg_array(out)};
    kjit_config config = kjit_grid(1, COUNT_OF(tile));
    OK(kjit_launch(kernel_of(tensor_copy, "k"), &config, arguments, COUNT_OF(arguments)));
    OK(kjit_array_to_host(out, COUNT_OF(tile), tile));
    for (int i = 0; i < 64; i++) ck_assert_int_eq(tile[i], (ROW + i / 8) * SIDE + 8 + i % 8);
}
