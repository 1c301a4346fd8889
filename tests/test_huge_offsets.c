// NVRTC can make an address 2^32 elements too high. See compiler/analysis/ptx_offsets.h.
#include "tests/harness.h"

#include <string.h>

enum { NX = 16, NY = 5, NZ = 4, NK = 8, CELLS = NX * NY * NZ };

static const char schedule[] = "axes=1,2 tile=4,1 block=3,4";
static const char backwards[] =
    "__global__ void k(const unsigned *a, unsigned *out, unsigned *rows, int nx, int ny, int nz, int nk) {\n"
    "    unsigned x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;\n"
    "    unsigned z = blockIdx.z * blockDim.z + threadIdx.z;\n"
    "    if (x < nx && y < ny && z < nz) {\n"
    "        int own = nx * ny * nz - 1 - ((z * ny + y) * nx + x);\n"
    "        unsigned best = 0, v = 1;\n"
    "        for (size_t k = 0; k != nk; k++)\n"
    "            if (a[x * nk + k] > best) best = a[x * nk + k], v = k;\n"
    "        for (size_t turn = 0; turn != nk; turn++) {\n"
    "            if (x < 2 && (v & 2)) continue;\n"
    "            for (int k = 0; k < (int)a[own] % nk; k++) {\n"
    "                if (y + 5 != ny && x + k != nx - 1) rows[own * nk + k] = 3;\n"
    "                rows[own * nk + k] += 1;\n"
    "            }\n"
    "        }\n"
    "        out[own] = v;\n"
    "    }\n"
    "}\n";

TEST(an_index_that_runs_backwards_keeps_its_sign) {
    Outcome variant = shell("kjit specialize %s k --arch sm_90 --grid 1,2,4 --block 24,4 nx=%d ny=%d nz=%d nk=%d "
                            "--schedule '%s' --emit ptx",
                            write_text("k.cu", backwards), NX, NY, NZ, NK, schedule);
    HAS(variant.err, "edges: ");
    // The wrong offset is a little over 2^33.
    LACKS(SUCCEEDS(variant), ", 858993");
}

DEVICE_TEST(and_reads_its_own_element) {
    unsigned a[CELLS], rows[CELLS * NK] = {0};
    // Each row's first element is its largest, so no turn is skipped.
    for (unsigned i = 0; i < CELLS; i++) a[i] = NK - 1 - i % NK;
    kjit_array *written = array_of(KJIT_U32, COUNT_OF(rows), rows);
    kjit_kernel *kernel = kernel_of(backwards, "k");
    OK(kjit_kernel_specialize(kernel, KJIT_SPECIALIZE_EAGER));
    OK(kjit_kernel_schedule(kernel, schedule));
    OK(KJIT_LAUNCH(kernel, kjit_grid3(kjit_xyz(1, 2, NZ), kjit_xyz(24, 4, 1)), array_of(KJIT_U32, CELLS, a),
                   array_of(KJIT_U32, CELLS, NULL), written, NX, NY, NZ, NK));
    OK(kjit_array_to_host(written, COUNT_OF(rows), rows));
    for (unsigned i = 0; i < COUNT_OF(rows); i++) {
        unsigned own = i / NK, k = i % NK, place = CELLS - 1 - own;
        bool is_reset = place / NX % NY != 0 && place % NX + k != NX - 1;
        ck_assert_uint_eq(rows[i], k >= a[own] ? 0 : is_reset ? 4 : NK);
    }
}

// The second element is 64 bytes after the first only if `i` has not wrapped.
static const char *two_loads(const char *first, const char *index) {
    const char *source = TEXT("__global__ void k(const unsigned *a, unsigned *out, unsigned m, unsigned char c,\n"
                              "                  unsigned short h) {\n"
                              "    unsigned b = blockIdx.x, t = threadIdx.x;\n"
                              "    %s;\n"
                              "    unsigned i = %s;\n"
                              "    out[0] = a[i], out[1] = *(a + (i + 16)), out[2] = a[(size_t)(i + 32)];\n"
                              "}",
                              first, index);
    return compile_text(source, KJIT_EMIT_PTX, OPTIONS(.arch = "sm_90"));
}

static void keeps_apart(const char *first, const char *index) {
    const char *ptx = two_loads(first, index);
    ck_assert_msg(!strstr(ptx, "+64]") && !strstr(ptx, "+128]"), "the loads around %s share an address", index);
}

TEST(indices_that_may_wrap_share_no_address) {
    static const char *const indices[] = {
        "3 - b - t",     "3 - 2 * b + t", "3 - (m >> 1) - t",       "3 - blockIdx.y * blockIdx.z - t",
        "3 - m / 3 * 2", "3 + b % 7 - t", "3 - b / 7 * 10 - b % 7", "3 - (b / 3 * 4 + b % 3)",
    };
    for (size_t i = 0; i < COUNT_OF(indices); i++) keeps_apart("", indices[i]);
    keeps_apart("", "3 - (unsigned char)m * 10000000u - t");
}

TEST(nor_where_an_assumption_narrows_them) {
    keeps_apart("__builtin_assume(blockIdx.x < 24)", "3 - (b & ~3) - t");
    keeps_apart("__builtin_assume(blockIdx.x < 2400)", "3 - b / 3 * 4 + t");
}

TEST(nor_where_a_term_has_fewer_bits) {
    keeps_apart("", "3 - c * 9000000u - t");
    keeps_apart("", "3 - (unsigned char)(c / 3) * 30000000u - t");
    keeps_apart("", "3 - (unsigned)h * h - blockDim.x");
    keeps_apart("", "3 - (m >> 1) - blockIdx.z + (h ^ 32u)");
}

TEST(nor_where_only_a_mask_is_known) {
    keeps_apart("", "20 - (t & ~1) * 2");
    keeps_apart("", "3 - (t / (blockIdx.y | 1) & 0x7fffffff) - threadIdx.y");
    keeps_apart("unsigned lane; asm(\"mov.u32 %0, %%laneid;\" : \"=r\"(lane))", "3 - (lane * blockIdx.z >> 1) - h");
}

TEST(nor_where_a_schedule_has_cut_that_mask) {
    const char *source = "__global__ void k(const unsigned *a, unsigned *out, int nx, int ny) {\n"
                         "    unsigned x = blockIdx.x * blockDim.x + threadIdx.x;\n"
                         "    unsigned y = blockIdx.y * blockDim.y + threadIdx.y;\n"
                         "    unsigned i = ny - 1 - (x & ~1);\n"
                         "    if (x < nx && y < ny) out[(blockIdx.z * nx + x) * ny + y] = a[i] + a[i + 16];\n"
                         "}";
    Outcome variant = shell("kjit specialize %s k --arch sm_90 --grid 7,3,2 --block 8,8 nx=50 ny=24 "
                            "--schedule 'axes=0,1 tile=1,1 block=32,4' --emit ptx",
                            write_text("k.cu", source));
    HAS(variant.err, "remapped: ");
    LACKS(SUCCEEDS(variant), "+64]");
}

TEST(nor_where_they_are_cut_from_64_bits) {
    LACKS(compile_text("__global__ void k(int *a) {\n"
                       "    size_t i = 3ull - blockIdx.x - threadIdx.x;\n"
                       "    a[0] = a[(unsigned)i] + a[(i + 16) & 0xffffffff];\n"
                       "}",
                       KJIT_EMIT_PTX, OPTIONS(.arch = "sm_90")),
          "+64]");
}

TEST(an_odd_constant_stays_in_a_sum_of_even_terms) {
    LACKS(two_loads("", "m + 3 + m"), "+12]");
    LACKS(two_loads("", "m * 4 + 7 + b * 8"), "+28]");
    LACKS(two_loads("", "(m & ~3) + 7 + t * 4"), "+28]");
}

// The terms are even only once `nx` is bound.
TEST(and_in_such_a_sum_of_a_variant) {
    const char *source = "__global__ void k(const unsigned *a, unsigned *out, int nx, int ny) {\n"
                         "    unsigned x = blockIdx.x * blockDim.x + threadIdx.x;\n"
                         "    unsigned y = blockIdx.y * blockDim.y + threadIdx.y;\n"
                         "    unsigned g = y * nx + x, i = nx * ny * 3 - 1 - g * 3 + threadIdx.x;\n"
                         "    out[g] = a[i] + a[i - 1];\n"
                         "}";
    Outcome variant = shell("kjit specialize %s k --arch sm_90 --grid 6,3 --block 16,16 nx=96 ny=48 --emit ptx",
                            write_text("k.cu", source));
    LACKS(SUCCEEDS(variant), "+55292]");
}

TEST(two_constants_of_a_sum_stay_together) {
    LACKS(two_loads("", "50 + threadIdx.y + t - 1"), "+200]");
    LACKS(two_loads("", "(blockIdx.y * 16 + threadIdx.y + 1) * 1000 + t - 1"), "+4000]");
    LACKS(two_loads("__builtin_assume(threadIdx.x < 32)", "50 + b + t - (t < 40)"), "+200]");
}

TEST(a_signed_byte_may_make_the_rest_negative) {
    LACKS(compile_text("__global__ void k(unsigned *a, unsigned m) {\n"
                       "    unsigned i = 13 + (unsigned)(signed char)m * 2 + (threadIdx.y + 50) * 2;\n"
                       "    a[0] = a[i] + i;\n"
                       "}",
                       KJIT_EMIT_PTX, OPTIONS(.arch = "sm_90")),
          "+452]");
}

TEST(terms_that_are_cut_from_one_value_may_cancel) {
    LACKS(two_loads("", "(t * 2 - (m >> 1)) * 4 + ((m >> 1) + (m >> 1))"), "+64]");
    LACKS(two_loads("", "t + (m >> 1) - ((m >> 1) * 2 + ((m >> 1) + (m >> 1)) - (m >> 1))"), "+64]");
}

TEST(a_rest_that_just_reaches_the_least_int_is_in_danger) {
    keeps_apart("", "3 - (m >> 1) - (unsigned)((int)((unsigned)h % (blockDim.x | 1)) / 1000)");
}

TEST(a_quotient_of_another_value_is_subtracted_like_any_term) {
    keeps_apart("", "3 - (m >> 1) - (unsigned)((int)(min((unsigned)c, blockIdx.z) >> 3) / 7)");
}

TEST(an_index_that_always_wraps_keeps_its_negative_constant) {
    LACKS(two_loads("", "(m & 1) - 1000 + (m & 1)"), "+-4000]");
    LACKS(two_loads("", "((m & 15) - 1000) * 3 + (t & 31) + 1 + ((t & 31) - 2) * 2"), "+-12000]");
}

DEVICE_TEST(an_unsigned_sum_that_is_cast_to_int_may_overflow) {
    const char *source =
        "__global__ void k(const int *a, int *out, unsigned m) { *out = (a + 32)[(int)(m + 0x7ffffff0)]; }";
    LACKS(compile_text(source, KJIT_EMIT_PTX, OPTIONS(.arch = "sm_90")), "8589934656");
    Outcome outcome =
        shell("kjit run %s k --device %s --grid 1 --block 1 a=arange:32 out=fill:1:0 m=2147483647 --print out",
              write_text("k.cu", source), test_device);
    ck_assert_str_eq(SUCCEEDS(outcome), "15\n");
}

TEST(other_indices_still_share_one) {
    HAS(two_loads("", "b + t"), "+64]");
    HAS(two_loads("", "5000 - t"), "+64]");
    HAS(two_loads("__builtin_assume(blockIdx.x < 2400)", "b % 7 * 32 + t"), "+64]");
}

TEST(an_index_is_hidden_even_if_most_of_its_bits_are_known) {
    LACKS(two_loads("", "(threadIdx.y & 7) + 1000 + (b & 7) - 1"), "+4000]");
    LACKS(two_loads("", "(m << 21) + 5000 + (b << 24) - 1"), "+20000]");
}

TEST(a_hidden_index_that_is_constant_stays_known) {
    const char *ptx = two_loads(
        "unsigned kept[2]; for (int k = 0; k < 2; k++) kept[k] = a[k]; out[3] = kept[0] - kept[1]", "3 - b - t");
    LACKS(ptx, "+64]");
    LACKS(ptx, ".local");
}

TEST(only_the_kernel_in_danger_is_changed) {
    const char *ptx = compile_text("#define BODY(i) (int *a) { a[0] = a[i] + a[i + 16]; }\n"
                                   "__global__ void wraps BODY(3 - blockIdx.x - threadIdx.x)\n"
                                   "__global__ void plain BODY(blockIdx.x)",
                                   KJIT_EMIT_PTX, OPTIONS(.arch = "sm_90"));
    const char *plain = strstr(ptx, ".entry plain");
    ck_assert(plain && strstr(ptx, "+64]") > plain);
}

TEST(a_function_that_stays_a_call_is_audited_too) {
    LACKS(compile_text("__device__ __noinline__ int both(int *a) {\n"
                       "    unsigned i = 3 - blockIdx.x - threadIdx.x;\n"
                       "    return a[i] + a[i + 16];\n"
                       "}\n"
                       "__global__ void k(int *a) { a[0] = both(a); }",
                       KJIT_EMIT_PTX, OPTIONS(.arch = "sm_90")),
          "+64]");
}
