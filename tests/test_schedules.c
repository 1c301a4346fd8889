// Which schedule a kernel gets, and why it gets none. Random ones are compared in test_random_schedules.c.
#include "tests/harness.h"

#define INDICES "int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y; "
#define SQUARE "--grid 128,128 --block 16,16 n=2048 "
#define IN_WARPS "--schedule 'axes=0,1 tile=1,1 block=4,1'"
#define STAGED "--schedule 'axes=0,1 tile=1,1 block=16,16 stage=16,2'"

static const char *kernel_file(const char *body) {
    return write_text(
        "k.cu", TEXT("#include <cooperative_groups.h>\n"
                     "namespace cg = cooperative_groups;\n"
                     "#define TILE(size) cg::tiled_partition<size>(cg::this_thread_block())\n"
                     "struct Matrix {\n"
                     "    const float *data;\n"
                     "    int width;\n"
                     "    __device__ float operator()(int y, int x) const { return data[y * width + x]; }\n"
                     "};\n"
                     "__device__ void add_to(float &sum, float a, float b) { sum += a * b; }\n"
                     "template <class F> __device__ void repeat(int n, F f) { for (int i = 0; i < n; i++) f(i); }\n"
                     "__device__ int ints[2048];\n"
                     "__device__ __noinline__ float far_log(float v) { return __logf(v); }\n"
                     "__global__ void k(const float *a, const float *b, float *c, int n) { " INDICES "%s }\n",
                     body));
}

static const char *notes_of(const char *body, const char *words) {
    Outcome outcome = shell("kjit specialize %s k %s", kernel_file(body), words);
    SUCCEEDS(outcome);
    return outcome.err;
}

static const char *schedule_of(const char *body) {
    const char *notes = notes_of(body, SQUARE), *line = strstr(notes, "schedule: axes=");
    ck_assert_msg(line, "no schedule for %s\n%s", body, notes);
    return arena_copy(&test_arena, line, strcspn(line, "\n"));
}

TEST(every_spelling_of_a_kernel_gets_the_same_schedule) {
    static const char *const spellings[] = {
        "if (x >= n || y >= n) return; float s = 0; int k = 0; while (k < n) { s += a[y * n + k] * b[k * n + x]; k++; "
        "} c[y * n + x] = s;",
        "float s = 0; for (int k = 0; k != n; ++k) s += a[y * n + k] * b[k * n + x]; c[y * n + x] = s;",
        "float s = 0; for (size_t k = 0; k < n; k += 1) add_to(s, a[y * n + k], b[k * n + x]); c[y * n + x] = s;",
        "Matrix l{a, n}, r{b, n}; float s = 0; for (int k = 0; k < n; k++) s += l(y, k) * r(k, x); c[y * n + x] = s;",
        "float s = 0; int k = 0; do s += a[y * n + k] * b[k * n + x]; while (++k < n); c[y * n + x] = s;",
        "a += y * n, b += x; float s = 0; for (int left = n; left--; b += n) s += *a++ * *b; c[y * n + x] = s;",
        "float s = 0; for (const float *l = a + y * n, *end = l + n, *r = b + x; l != end; r += n) s += *l++ * *r; c[y "
        "* n + x] = s;",
        "float &s = c[y * n + x]; s = 0; for (int k = 0; k < n; k++) s += a[y * n + k] * b[k * n + x];",
        "float s = 0; repeat(n, [&](int k) { s += a[y * n + k] * b[k * n + x]; }); c[y * n + x] = s;",
        "a += y * n, b += x; float s = 0; for (int left = n; left > 0; left--, b += n) s += *a++ * *b; c[y * n + x] = "
        "s;",
    };
    const char *plain = schedule_of("if (x < n && y < n) { float s = 0; for (int k = 0; k < n; k++) s += a[y * n + k] "
                                    "* b[k * n + x]; c[y * n + x] = s; }");
    LACKS(plain, "tile=1,1");
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        ck_assert_msg(strcmp(schedule_of(spellings[i]), plain) == 0, "%s, but %s for %s", plain,
                      schedule_of(spellings[i]), spellings[i]);
}

TEST(the_warp_is_laid_along_the_axis_that_is_contiguous) {
    HAS(schedule_of("c[x * n + y] = a[x * n + y] + b[x * n + y];"), "axes=1,0");
}

TEST(a_block_covers_the_two_axes_that_are_nearest_in_memory) {
    static const struct {
        const char *index, *axes;
    } orders[] = {
        {"(x * n + y) * n + z", "axes=2,1"},
        {"(y * n + x) * n + z", "axes=2,0"},
        {"(x * n + z) * n + y", "axes=1,2"},
        {"(z * n + x) * n + y", "axes=1,0"},
    };
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        const char *body = TEXT("int z = blockIdx.z * blockDim.z + threadIdx.z, at = %s;"
                                "c[at] = a[at] + a[at + 1] + a[at + n] + a[at + n * n];",
                                orders[i].index);
        HAS(notes_of(body, "--grid 50,50,50 --block 8,8,8 n=400"), orders[i].axes);
    }
}

// Each kernel's comment is its launch.
static const char *variant_of_everyday(const char *name, const char *words) {
    const char *text = read_text("bench/everyday.cu"), *launch = strstr(text, TEXT("void %s(", name));
    while (!starts_with(launch, "// --grid")) launch--;
    const char *line = arena_copy(&test_arena, launch + strlen("//"), strcspn(launch, "\n") - strlen("//"));
    Outcome outcome =
        shell("kjit specialize bench/everyday.cu %s $(printf '%%s\\n' %s | grep -v :) %s", name, line, words);
    return TEXT("%s%s", outcome.err, SUCCEEDS(outcome));
}

TEST(each_kind_of_kernel_gets_its_transformation_on_every_architecture) {
    static const struct {
        const char *name, *note;
    } rows[] = {
        {"linear", "staged: 2 read and 0 written"},
        {"column_dot", "fed: "},
        {"row_softmax", "staged: 3 read and 2 written"},
        {"smooth", "staged: 1 read and 1 written"},
        {"tiled_product", "merged: "},
        {"block_scan", "merged: "},
        {"warp_dots", "merged: "},
    };
    static const int architectures[] = {75, 80, 120};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        for (size_t j = 0; j < COUNT_OF(architectures); j++) {
            const char *text = variant_of_everyday(rows[i].name, TEXT("--emit ptx --arch sm_%d", architectures[j]));
            HAS(text, rows[i].note);
            assert_has(text, "cp.async", architectures[j] >= 80 && strstr(text, "staged: "), rows[i].name,
                       architectures[j]);
        }
    }
}

TEST(a_deeper_recurrence_and_the_members_of_an_element_are_staged) {
    const char *rows = "--grid 16 --block 256 n=4096";
    HAS(notes_of(
            "for (int k = 2; k < n; k++) c[x * n + k] = a[x * n + k] + c[x * n + k - 1] - 0.5f * c[x * n + k - 2];",
            rows),
        "staged: 1 read and 1 written");
    const char *complex = "auto l = (const float2 *)a, r = (const float2 *)b; float s = 0; for (int k = 0; k < n; k++) "
                          "s += l[y * n + k].x * r[k * n + x].x - l[y * n + k].y * r[k * n + x].y; c[y * n + x] = s;";
    HAS(notes_of(complex, SQUARE), "staged: 2 read and 0 written");
    HAS(notes_of(complex, SQUARE "c=@a " STAGED), "staged: 1 read and 0 written");
}

TEST(a_staged_store_loses_the_users_restrict) {
    const char *source = write_text("k.cu", "__global__ void k(float *__restrict__ y, int n) {\n"
                                            "    for (int k = 0; k < n; k++) y[threadIdx.x * n + k] = k;\n"
                                            "}\n");
    Outcome outcome = shell(
        "kjit specialize %s k --grid 1 --block 64 n=64 --schedule 'axes=0,1 tile=1,1 block=32,1 stage=16,2'", source);
    HAS(outcome.err, "staged: 0 read and 1 written");
    LACKS(outcome.out, "__restrict__");
}

CPU_TEST(a_staged_variant_reads_only_what_its_threads_would) {
    static const char *const bodies[] = {
        "if (i == 0) { for (int k = 0; k < 64; k++) y[k] = k; for (int k = 0; k < 64; k++) y[64] += y[k]; }",
        "for (int k = 0; k < 4; k++) y[k * 64 + i] = x[i * 4 + k];",
        "struct P { int a, b; }; for (int k = 0; k < 4; k++) y[k * 64 + i] = x[i * 4 + k] + ((const P *)(x + "
        "249))[k].a;",
    };
    const char *schedule = "--schedule 'axes=0,1 tile=1,1 block=32,1 stage=4,2'";
    const char *launch = "k --device cpu --grid 2 --block 32 x=arange:257 y=fill:256:0 --print y";
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        const char *source = write_text(
            "k.cu",
            TEXT("__global__ void k(const int *x, int *y) { int i = blockIdx.x * 32 + threadIdx.x; %s }", bodies[i]));
        Outcome variant = shell("kjit specialize %s k --grid 2 --block 32 %s", source, schedule);
        HAS(variant.err, "staged: ");
        ck_assert_str_eq(
            SUCCEEDS(shell("kjit run %s %s --check --arch sm_75", write_text("v.cu", variant.out), launch)),
            SUCCEEDS(shell("kjit run %s %s", source, launch)));
    }
}

// An index that wraps gave an illegal address, and the last a wrong sum.
DEVICE_TEST(a_schedule_keeps_clear_of_two_faults_in_nvrtc) {
    static const struct {
        const char *body, *spelling, *printed;
    } rows[] = {
        {"unsigned i = threadIdx.x; y[i] = i % 32 ? x[i - 1] : 7;", " - 1u ^ kjit_opaque", "7 0 1 2 3 "},
        {"size_t i = threadIdx.x, at = (i - 1) & 0xffffffff; y[i] = i % 32 ? x[at] : 7;", "^ kjit_opaque",
         "7 0 1 2 3 "},
        {"size_t i = threadIdx.x; y[i] = i % 32 ? x[(i - 1) % (1ul << 32)] : 7;", "^ kjit_opaque", "7 0 1 2 3 "},
        {"int i = threadIdx.x; if (i == 2) { for (int k = 0; k < n; k++) x[k] = k; for (int k = 0; k < n; k++) y[i] += "
         "(unsigned)x[k]; }",
         "__dsub_rn", "0 0 120 0 "},
    };
    const char *launch = "k --grid 1 --block 64 n=16 --schedule 'axes=0,1 tile=4,1 block=16,1'";
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const char *source =
            write_text("k.cu", TEXT("__global__ void k(double *x, unsigned *y, int n) { %s }", rows[i].body));
        HAS(SUCCEEDS(shell("kjit specialize %s %s", source, launch)), rows[i].spelling);
        HAS(SUCCEEDS(shell("kjit run %s %s x=arange:64 y=fill:64:0 --device %s --specialize eager --print y", source,
                           launch, test_device)),
            rows[i].printed);
    }
}

TEST(merged_blocks_share_an_array_in_which_they_would_put_the_same) {
    const char *text = variant_of_everyday("tiled_product", "--schedule 'axes=0,1 tile=2,4 block=1,1'");
    HAS(text, "left_4[");
    LACKS(text, "left_5[");
    HAS(text, "right_2[");
    LACKS(text, "right_3[");
}

TEST(a_block_in_a_warp_has_no_barrier_and_no_loop_left) {
    static const int architectures[] = {75, 80, 120};
    for (size_t i = 0; i < COUNT_OF(architectures); i++)
        HAS(variant_of_everyday("block_scan", TEXT("--emit ptx --arch sm_%d " IN_WARPS, architectures[i])),
            "a warp runs");
    const char *text = variant_of_everyday("tree_sum", "--emit ptx " IN_WARPS);
    HAS(text, "launched as: 65536 blocks of 128 threads");
    HAS(text, "bar.warp.sync");
    LACKS(text, "bar.sync");
    // The first turn adds the upper four warps to the lower four, with no test.
    const char *first_test = strstr(text, "setp");
    int sums = 0;
    for (const char *at = text; (at = strstr(at + 1, "add.rn.f32")) && at < first_test;) sums++;
    ck_assert_int_eq(sums, 4 + 2 + 1);
}

#define REVERSED(rank, barrier) \
    "__shared__ float s[256]; s[" rank "] = a[y * n + x]; " barrier "; c[y * n + x] = s[255 - (" rank ")];"

TEST(a_blocks_group_gets_the_schedule_of_the_plain_spelling) {
    const char *plain = schedule_of(REVERSED("threadIdx.y * 16 + threadIdx.x", "__syncthreads()"));
    ck_assert_str_eq(schedule_of("auto g = cg::this_thread_block(); " REVERSED("g.thread_rank()", "g.sync()")), plain);
    ck_assert_str_eq(schedule_of("auto g = cg::this_thread_block(); " REVERSED(
                         "TILE(32).meta_group_rank() * 32 + TILE(32).thread_rank()", "cg::sync(g)")),
                     plain);
}

TEST(a_groups_size_is_hidden_from_an_approximate_function) {
    static const char *const sizes[] = {"cg::this_thread_block().size()", "TILE(32).meta_group_size()"};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        const char *source = kernel_file(TEXT("c[y * n + x] = __logf(%s); __syncthreads();", sizes[i]));
        HAS(SUCCEEDS(shell("kjit specialize %s k " SQUARE IN_WARPS " --emit ptx", source)), "lg2.approx");
    }
}

// The general kernel works each out at run time, and so must a variant in which the test would tell NVRTC the operand.
TEST(what_a_test_pins_down_is_hidden_from_an_approximate_function) {
    static const char *const bodies[] = {
        "int v = ints[x]; if (v == n) c[x] = __logf(v);",
        "int v = ints[x]; if (v == threadIdx.y / 2 + 3) c[x] = __logf(2.f * v);",
        "int v = ints[x]; for (int d = 3; d < 99; d *= 2) if (v == d) c[x] = __logf(v);",
        "float v = a[x]; if (v == 3) c[x] = __logf(a[x]);",
        "if (((int *)a)[x] == n) c[x] = __logf(a[x]);",
        "union { int i; float f; } u = {ints[x]}; if (u.i == n) c[x] = __logf(u.f);",
        "c[x] = a[x] * far_log(3) + far_log(5);",
        "int v = TILE(8).any(a[x] > 0); if (v) c[x] = __logf(3.f * v);",
    };
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        const char *path = kernel_file(TEXT("%s __syncthreads();", bodies[i]));
        assert_has(SUCCEEDS(shell("kjit specialize %s k " SQUARE IN_WARPS " --emit ptx", path)), "lg2.approx", true,
                   bodies[i], 0);
        // A bundle holds the general kernel as it is loaded, which is with the veil.
        SUCCEEDS(shell("kjit bundle %s --arch sm_90 -o %s/k.kjb && grep -qa lg2.approx %s/k.kjb", path, scratch_dir,
                       scratch_dir));
    }
}

TEST(a_barrier_may_depend_on_a_shared_scalar_or_on_a_vote) {
    const char *merged = SQUARE "--schedule 'axes=0,1 tile=2,1 block=1,1'";
    HAS(notes_of("__shared__ int s; if (threadIdx.x + threadIdx.y == 0) s = a[x]; __syncthreads(); "
                 "if (s) __syncthreads();",
                 merged),
        "merged: ");
    HAS(notes_of("while (__syncthreads_or(c[y * n + x] > 1)) c[y * n + x] /= 2;", merged), "merged: ");
}

TEST(a_counter_that_doubles_is_not_hidden_as_a_divisor) {
    const char *body =
        "for (unsigned gap = 1; gap < blockDim.x; gap *= 2) if (x % (2 * gap) == 0) c[x] += gap; __threadfence();";
    LACKS(SUCCEEDS(shell("kjit specialize %s k " SQUARE, kernel_file(body))), "opaque");
}

TEST(threads_that_all_do_the_same_are_run_once) {
    const char *schedule = SQUARE "--schedule 'axes=0,1 tile=1,1 block=32,1'";
    HAS(notes_of("c[x] = a[x];", schedule), "launched as: 64 blocks of 32");
    HAS(notes_of("c[x] = a[y];", schedule), "launched as: 131072 blocks of 32");
    HAS(notes_of("atomicAdd(c + x, 1);", SQUARE "--schedule 'axes=0,1 tile=1,1 block=1,1'"),
        "launched as: 16384 blocks of 256");
}

TEST(a_flat_index_is_taken_apart_into_axes) {
    HAS(notes_of("c[x] = a[x % n * n + x / n];", "--grid 16384 --block 256 n=2048"),
        "0 is `x_low`, of 2048; 1 is `x_high`, of 2048");
}

TEST(scheduling_says_why_it_declines) {
    static const struct {
        const char *body, *words, *note;
    } rows[] = {
        {"c[x * n + y] = 1; __threadfence();", "", "has a fence"},
        {"c[x * n + y] = 1; __syncthreads();", STAGED, "only whole blocks can be merged"},
        {"c[x] = __syncthreads_count(a[x] > 0);", IN_WARPS, "a block that votes at a barrier cannot run in a warp"},
        {"c[x * n + y] = 1; __syncthreads();", "--block 24,4 " IN_WARPS, "only if its rows lie evenly on whole warps"},
        {"c[x * n + y] = 1; __syncthreads();", "--block 48 " IN_WARPS, "only if its rows lie evenly on whole warps"},
        {"c[x * n + y] = 1; __syncthreads();", "--schedule 'axes=0,1 tile=1,2 block=4,1'", "along the first axis only"},
        {"c[x * n + y] = 1; __syncthreads();", "--schedule 'axes=0,1 tile=1,1 block=8,8'", "at most 32 warps"},
        {"c[x * n + y] = 1; __syncthreads();", "--schedule 'axes=0,1 tile=16,1 block=4,1'", "too large for one warp"},
        {"__shared__ float s[4096]; s[threadIdx.x] = a[x]; __syncthreads(); c[x] = s[y];", IN_WARPS,
         "more than 48 KiB"},
        {"c[x] = cg::coalesced_threads().size();", "", "it uses a group other than its block"},
        {"c[x] = TILE(32).shfl(a[x], 0);", "--block 48", "it uses a group other than its block"},
        {"c[x] = cg::thread_block_tile<4>(cg::tiled_partition<4>(TILE(32))).meta_group_rank();", "",
         "it uses a group other than its block"},
        {"cg::thread_block_tile<8> all[] = {TILE(8), TILE(8)}; c[x] = all[y & 1].shfl(a[x], 0); c[y] = (size_t)all;",
         "", "it keeps a group in an array"},
        {"if (a[x] > 0) __syncthreads();", "", "not all of a block's threads are sure to reach a barrier"},
        {"if (x % 2) c[x] = __shfl_sync(0xaaaaaaaa, a[x], 1);", "", "not all of a warp's threads are sure to reach"},
        {"c[(int)atomicAdd(c, 1)] = 1;", "", "it reads an atomic's result"},
        {"__shared__ float s[8192]; s[threadIdx.x] = a[x]; __syncthreads(); c[x] = s[y];",
         "--schedule 'axes=0,1 tile=2,1 block=1,1'", "more than 48 KiB"},
        {"if (x <= y) for (int k = 0; k < n; k++) c[y * n + x] += a[y * n + k];", STAGED,
         "no loop has an access that can be staged"},
        {"for (int k = 0; k < n; k++) c[y * n + x] += a[y * n + k];", "c=@a " STAGED,
         "no loop has an access that can be staged"},
        {"for (int k = 0; k < n; k++) c[y * n + x] += a[x * n + k];",
         "--schedule 'axes=0,1 tile=1,1 block=256,1 stage=64,2'", "more than 48 KiB"},
        {"float s = 0; _Pragma(\"unroll\") for (int k = 0; k < 64; k++) s += a[x * 64 + k] * __expf(k * -.1f); c[x] = "
         "s;",
         "", "a loop that must stay unrolled"},
        {"if (x) goto end; c[y] = 1; end:;", "", "it has a goto"},
        {"switch (x) { case 1: if (y) break; c[y] = 1; }", "", "has a nested case or break"},
        {"switch (x) { case 1: { break; case 2: c[y] = 1; } }", "", "has a nested case or break"},
        {"struct __attribute__((packed)) P { char t; float v[4]; }; c[x * n + y] = ((P *)a)[x].v[y++ & 3];", "",
         "it indexes an array in a packed struct"},
        {"c[x * n + y] = 1;", "--schedule 'axes=0,5 tile=1,1 block=32,1'", "the launch has only 2 axes"},
        {"float h[512] = {}; h[(int)a[x]]++; c[x * n + y] = h[y & 511];", "--schedule 'axes=1,0 tile=4,1 block=32,1'",
         "its code or its local arrays are too large for that tile"},
        {"auto count = [&](int at) { float h[512] = {}; h[(int)a[at]]++; return h[y & 511]; };"
         "c[x * n + y] = count(x) + count(y) + count(0);",
         "", "its local arrays are too large"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const char *notes = notes_of(rows[i].body, TEXT(SQUARE "%s", rows[i].words));
        HAS(notes, rows[i].note);
        LACKS(notes, "launched as");
    }
}

CPU_TEST(what_is_no_schedule_is_refused) {
    static const char *const texts[] = {"",
                                        "axes=0,1",
                                        "axes=1,1 tile=1,1 block=32,1",
                                        "axes=0,8 tile=1,1 block=32,1",
                                        "axes=0,1 tile=3,1 block=32,1",
                                        "axes=0,1 tile=16,16 block=32,1",
                                        "axes=0,1 tile=1,1 block=0,1",
                                        "axes=0,1 tile=1,1 block=64,32",
                                        "axes=0,1 tile=1,1 block=32,1 more",
                                        "axes=0,1 tile=1,1 block=32,1 stage=16",
                                        "axes=0,1 tile=1,1 block=32,1 stage=12,2",
                                        "axes=0,1 tile=1,1 block=32,1 stage=16,1",
                                        "axes=0,1 tile=1,1 block=32,1 stage=512,2",
                                        "axes=0,1 tile=1,1 block=32,1 feed=1",
                                        "axes=0,1 tile=1,1 block=32,1 stage=16,2 feed=32",
                                        "axes=0,1 tile=1,1 block=32,1 stage=16,2 feed="};
    kjit_kernel *kernel = kernel_of("__global__ void k() {}", "k");
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        FAILS(kjit_kernel_schedule(kernel, texts[i]), KJIT_ERROR_ARGUMENT, "is not a schedule such as");
}

// The arrays are passed as bytes, so that what the members leave out is compared too.
DEVICE_TEST(a_scheduled_kernel_keeps_padding_and_packed_members) {
    static const struct {
        const char *body, *note;
    } rows[] = {
        {"Padded s = ((const Padded *)in)[i]; ((Padded *)out)[i] = s;", "it stores a struct that has padding"},
        {"Padded s = ((const Padded *)in)[i], t = s; t.value += by.value; ((Padded *)out)[i] = t;", "not scheduled"},
        {"Padded s = ((const Padded *)in)[i], t = s; ((Padded *)out)[i].value = t.value + by.value;", "remapped"},
        {"((int *)out)[i] = ((const Packed *)in)[i].single;", "remapped"},
        {"int k = i & 1; ((int *)out)[i] = ((const Packed *)in)[i].cells[k++];", "not scheduled"},
        {"for (int k = 0; k < 2; k++) ((Packed *)out)[i].cells[k] = ((const Packed *)in)[4 * (i / 4)].cells[k];",
         "not scheduled"},
    };
    enum { THREADS = 64, BYTES = 16 * THREADS };
    unsigned char bytes[BYTES], results[2][BYTES];
    struct {
        char tag;
        int value;
    } by = {1, 5};
    char explanation[4096];
    for (int i = 0; i < BYTES; i++) bytes[i] = (unsigned char)(i % 101 + 1);
    kjit_array *in = array_of(KJIT_U8, BYTES, bytes);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        kjit_kernel *kernel =
            kernel_of(TEXT("struct Padded { char tag; int value; };\n"
                           "struct __attribute__((packed)) Packed { char tag; int cells[2], single; };\n"
                           "__global__ void k(const unsigned char *in, unsigned char *out, Padded by) {\n"
                           "    int i = blockIdx.x * blockDim.x + threadIdx.x; %s\n"
                           "}\n",
                           rows[i].body),
                      "k");
        OK(kjit_kernel_schedule(kernel, "axes=0,1 tile=4,1 block=8,1"));
        for (int is_eager = 0; is_eager < 2; is_eager++) {
            kjit_array *out = array_of(KJIT_U8, BYTES, NULL);
            OK(kjit_kernel_specialize(kernel, is_eager ? KJIT_SPECIALIZE_EAGER : KJIT_SPECIALIZE_OFF));
            OK(KJIT_LAUNCH(kernel, kjit_grid(2, THREADS / 2), in, out, kjit_arg_struct(&by, sizeof by)));
            OK(kjit_array_to_host(out, BYTES, results[is_eager]));
        }
        kjit_kernel_explain(kernel, explanation, sizeof explanation);
        HAS(explanation, rows[i].note);
        ck_assert_msg(same_bytes(results[0], results[1], BYTES), "it differs for %s", rows[i].body);
    }
}
