// What the passes do to a variant, and what they decline to do. Results are compared in test_random_variants.c.
#include "tests/harness.h"

#define INDEX "int i = blockIdx.x * blockDim.x + threadIdx.x; if (i >= n) return; "
#define LARGE "--grid 65536 --block 256 n=16777216 "

static Outcome specialise(const char *parameters, const char *body, const char *words) {
    const char *source = TEXT(
        "#include <cuda_fp16.h>\n#include <cooperative_groups/memcpy_async.h>\nnamespace cg = cooperative_groups;\n"
        "struct Box { float *p; };\n__device__ float total;\n"
        "__device__ const float *either(int c, const float *a, const float *b) { return c ? a : b; }\n"
        "__device__ float *at(float *p, int i) { return p + i; }\n"
        "__device__ float sum(const float *p, int n) { float s = 0; while (n--) s += *p++; return s; }\n"
        "__global__ void k(%s, int n) { %s }\n",
        parameters, body);
    Outcome outcome = shell("kjit specialize %s k %s", write_text("k.cu", source), words);
    SUCCEEDS(outcome);
    return outcome;
}

TEST(restrict_is_given_only_where_it_is_sound) {
    static const struct {
        const char *body, *words, *note, *granted;
    } rows[] = {
        {"out[i] = in[i];", "", "restrict: `in`, `out`", "io"},
        {"out[i] = in[i];", "out=@in+1", "`out` may overlap `in`", ""},
        {"total = out[i] + in[i];", "out=@in", "restrict: `in`, `out`", "io"},
        {"out[i] = in[i]; __syncthreads(); total = out[i ^ 1];", "", "threads may communicate through `out`", "i"},
        {"float *p = n ? out + 1 : out; *p = in[i]; __syncwarp();", "", "threads may communicate through `out`", "i"},
        {"out[i] = __shfl_sync(~0u, in[i], 0);", "", "threads may communicate through `out`", "i"},
        {"atomicAdd(out, in[i]);", "", "threads may communicate through `out`", "i"},
        {"atomicAdd(out, in[i]), atomicAdd(out + 1, 1);", "", "threads may communicate through `out`", "i"},
        {"for (; n--; (void)atomicAdd(out, in[i])) n & 1 && atomicAdd(out, 1);", "", "may communicate through", "i"},
        {"total = (atomicAdd(out, 1), atomicAdd(out, in[i]));", "", "reads an atomic's result", ""},
        {"atomicAdd(out, 1) ? total = in[i] : 0;", "", "reads an atomic's result", ""},
        {"while (!atomicAdd(out, 0)) {} total = in[i];", "", "reads an atomic's result", ""},
        {"out[i] = in[i]; __threadfence();", "", "has a fence", ""},
        {"__nv_atomic_store(out + i, in + i, __NV_ATOMIC_RELEASE);", "", "has a", ""},
        {"out[i] = *(volatile const float *)in;", "", "has a volatile access", ""},
        {"asm(\"\"); out[i] = in[i];", "", "has inline asm", ""},
        {"__shared__ float s[4]; cg::memcpy_async(cg::this_thread_block(), s, in, 16); total = *out;", "",
         "communicate through `in`", "o"},
        {"box.p[i] = in[i] + *out;", "", "restrict: `in`, `out`, `box.p`", "io"},
        {"(*(float **)box.p)[i] = in[i] + *out;", "", "writes through a pointer that comes from memory", ""},
        {"*(float *)((size_t)out + n) = in[i];", "", "writes through a pointer that comes from memory", ""},
        {"out[i] = in[i] + **(float **)box.p;", "", "`out` may overlap a pointer that comes from memory", "i"},
        {"out[i] = 1; total = in[out - in];", "", "writes through a pointer", ""},
        {"const float *p = i & 1 ? in : out; out[i] = *p;", "", "`in` meets another pointer", ""},
        {"if (!in) in = out; out[i] = in[i];", "", "`out` meets another pointer", ""},
        {"out[i] = *either(i, in, out);", "", "`in` meets another pointer", ""},
        {"out[i] = *either(i, in, &total); total = 1;", "", "`in` meets another pointer", ""},
        {"__shared__ float s[1]; s[0] = 1; out[i] = *(i ? in : s);", "", "`in` meets another pointer", ""},
        {"const float *both[] = {in, out}; out[i] = *both[i & 1] + *in;", "", "`in` may come back from memory", ""},
        {"*at(out, i) = in[i];", "", "`out` is written, and is selected, reassigned or returned", "i"},
        {"while (n--) *out++ = *in++;", "", "`out` is written, and is selected", "i"},
        {"out[i] = in[i] + (size_t)in % 16;", "", "`in` is stored, or made into an integer", "o"},
        {"float t[] = {1, 2, 3}, *p = n & i ? t : t + 1; out[i] = p[i & 1];", "", "would pass it on from `out`", ""},
        {"out[i] += in[i];", "", "`out` is both read and written", "i"},
        {"Box own = {out}; own.p[i] = in[i];", "", "restrict: `in`, `out`", "io"},
        {"auto copy = [=](int at) { out[at] = in[at]; }; copy(i);", "", "restrict: `in`, `out`", "io"},
        {"total = sum(in, n) + sum(out, n);", "", "restrict: `in`, `out`", "io"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        Outcome outcome = specialise("const float *in, float *out, Box box", TEXT(INDEX "%s", rows[i].body),
                                     TEXT("--grid 4 --block 64 n=256 %s", rows[i].words));
        HAS(outcome.err, rows[i].note);
        assert_has(outcome.out, "*__restrict__ in", strchr(rows[i].granted, 'i'), rows[i].body, (int)i);
        assert_has(outcome.out, "*__restrict__ out", strchr(rows[i].granted, 'o'), rows[i].body, (int)i);
    }
}

TEST(a_load_that_may_see_a_write_is_not_read_only) {
    static const struct {
        const char *body;
        bool is_read_only;
    } rows[] = {
        {"out[n] = 7; out[i] = i & 1 ? out[i] : in[i];", false},
        {"total = i; __syncwarp(); out[i] = i & 1 ? (&total)[i / 999] : in[i];", false},
        {"out[i] += i & 1 ? in[i] : in[i * i];", true},
        // NVRTC settles these choices only after it has joined their loads.
        {"const char *s = \"abc\"; bool is_own = (s + 3 - s) & 6; float a, b; out[i] = 1;"
         "if (is_own) a = out[i]; else a = in[i]; out[i + (int)in[0]] = 2;"
         "if (is_own) b = out[i]; else b = in[i]; out[i + 64] = 3 * a + b;",
         false},
        {"out[i] += __ldg(&total) + sinf(in[i]);", true},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const char *body = TEXT("int i = threadIdx.x; %s", rows[i].body);
        Outcome variant = specialise("const float *in, float *out", body, "--grid 1 --block 64 n=9 --emit ptx");
        const char *general = compile_text(
            TEXT("__device__ float total;\n__global__ void k(const float *__restrict__ in, float *out, int n) { %s }",
                 body),
            KJIT_EMIT_PTX, OPTIONS(.arch = "sm_90"));
        assert_has(variant.out, "ld.global.nc", rows[i].is_read_only, body, (int)i);
        assert_has(variant.err, "as if it were read-only", !rows[i].is_read_only, body, (int)i);
        assert_has(general, "ld.global.nc", rows[i].is_read_only, body, (int)i);
    }
}

// NVRTC joins the addresses of c[g] from the two arms, and with restrict it then drops the first of the last two
// updates.
DEVICE_TEST(an_update_after_a_branch_is_not_lost) {
    const char *source = write_text(
        "k.cu",
        "__global__ void k(const long long *a, long long *b, long long *__restrict__ c, const long long *t, int n) {\n"
        "    for (long g = (long)blockIdx.x * blockDim.x + threadIdx.x; n > g; g += (long)gridDim.x * blockDim.x) {\n"
        "        if (threadIdx.x != 16) {\n"
        "            if (3 + g < 2000) b[g] += 1; else if (a[g] > 99) b[g] = 1; else b[g] = (unsigned)t[g] & 127;\n"
        "        } else c[g] += 1;\n"
        "        unsigned v = 1 + (unsigned)t[g + 2];\n"
        "        c[g] += 1;\n"
        "        c[g] += v * 2654435761u >> 27;\n"
        "    }\n"
        "}\n");
    const char *launch = "k --grid 4240 --block 64 n=271360";
    LACKS(SUCCEEDS(shell("kjit specialize %s %s", source, launch)), "__restrict__ c");
    const char *arrays = "a=fill:271360:0 b=fill:271360:0 c=fill:271360:0 t=fill:271362:0";
    HAS(SUCCEEDS(
            shell("kjit run %s %s %s --device %s --specialize verify --print c", source, launch, arrays, test_device)),
        " 20 20 21 20 20 ");
}

TEST(restrict_does_not_spread_through_a_copy) {
    const char *body = "int i = threadIdx.x; o[2 * i] = a[i]; b[i] = 7; o[2 * i + 1] = a[i];";
    const char *variant =
        specialise("const int *a, int *b, int *o", body, "--grid 1 --block 4 n=1 b=@a --emit ptx").out;
    const char *general =
        compile_text(TEXT("__global__ void k(const int *a, int *b, int *__restrict__ o) { %s }", body), KJIT_EMIT_PTX,
                     OPTIONS(.arch = "sm_90"));
    // Each loads a[i] again after the store.
    HAS(strstr(variant, "st.global"), "ld.global");
    HAS(strstr(general, "st.global"), "ld.global");
}

TEST(the_users_restrict_stays_unless_nvrtc_would_lose_track) {
    static const struct {
        const char *body;
        bool stays;
    } rows[] = {
        {"x[n] = 1;", true},
        {"y[n] = x[n];", true},
        {"x[n] = y[n];", false},
        {"int *p = n ? x : y; *p = 1;", false},
        {"while (n--) *x++ = *y;", false},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const char *source = TEXT("__device__ void f(int *__restrict__ x, int *y, int n) { %s }\n"
                                  "__global__ void k(int *a, int *b, int n) { f(a, b, n); }",
                                  rows[i].body);
        assert_has(compile_text(source, KJIT_EMIT_CUDA, OPTIONS(.arch = "sm_90")), "__restrict__", rows[i].stays,
                   rows[i].body, (int)i);
    }
}

// The emitted text is run, since the CPU device reads the IR.
CPU_TEST(a_bit_field_keeps_its_type_when_a_helper_is_inlined) {
    const char *source =
        write_text("k.cu", "struct B { unsigned lo : 4, hi : 4, rest : 24; };\n"
                           "__device__ unsigned top(unsigned x, unsigned y) { return (x - y) >> 28; }\n"
                           "__global__ void k(const int *a, int *b) {\n"
                           "    int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
                           "    B v = ((const B *)a)[i];\n"
                           "    b[i] = top(v.lo, v.hi);\n"
                           "}\n");
    const char *variant = write_text("v.cu", SUCCEEDS(shell("kjit specialize %s k --grid 4096 --block 256", source)));
    LACKS(read_text(variant), "top");
    ck_assert_str_eq(SUCCEEDS(shell("kjit run %s k --device cpu --grid 1 --block 1 a=fill:4:16 b=fill:4:0 "
                                    "launched_blocks=4096 --print b",
                                    variant)),
                     "15 15 15 15\n");
}

DEVICE_TEST(a_string_keeps_one_address_when_a_helper_is_inlined) {
    const char *source = write_text("k.cu", "__device__ long span(const char *s) { return (s + 3) - s; }\n"
                                            "__global__ void k(int *b) {\n"
                                            "    b[blockIdx.x * blockDim.x + threadIdx.x] = span(\"abc\");\n"
                                            "}\n");
    HAS(SUCCEEDS(
            shell("kjit run %s k --device %s --specialize verify --grid 4096 --block 256 b=fill:1048576:0 --print b",
                  source, test_device)),
        "3 3 3 3\n");
}

DEVICE_TEST(a_load_stays_behind_its_guard) {
    static const char *const loads[] = {"*limit", "__ldg(limit)", "__ldcg(limit) + 1", "(int)normf(1, (float *)limit)"};
    for (size_t i = 0; i < COUNT_OF(loads); i++) {
        const char *source = write_text("k.cu", TEXT("__global__ void k(const int *limit, int *b) {\n"
                                                     "    int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
                                                     "    if (limit && i >= %s) return;\n"
                                                     "    b[i] = 1;\n"
                                                     "}\n",
                                                     loads[i]));
        HAS(SUCCEEDS(shell("kjit run %s k --device %s --specialize eager --grid 4096 --block 256 limit=null "
                           "b=fill:1048576:0 --print b",
                           source, test_device)),
            "1 1 1 1\n");
    }
}

DEVICE_TEST(constant_data_has_one_address_in_a_module) {
    static const char *const tables[] = {"__constant__ int", "__device__ const int", "__constant__ const int"};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        kjit_module *module;
        kjit_kernel *general, *variant, *instance;
        kjit_array *out = array_of(KJIT_I64, 3, NULL);
        long long found[3];
        OK(kjit_module_from_source(&module, device_context(),
                                   TEXT("%s table[4] = {10, 20, 30, 40};\n"
                                        "__device__ const int *cursor = table, *const last = &table[3];\n"
                                        "__device__ void step(long long *out) {\n"
                                        "    out[0] = cursor - table, out[1] = last - cursor, out[2] = *cursor;\n"
                                        "    cursor = &table[out[0] + 1];\n"
                                        "}\n"
                                        "__global__ void general(long long *out) { step(out); }\n"
                                        "__global__ void variant(long long *out) { step(out); }\n"
                                        "template <int> __global__ void instance(long long *out) { step(out); }\n",
                                        tables[i]),
                                   NULL));
        OK(kjit_kernel_find(&general, module, "general"));
        OK(kjit_kernel_find(&variant, module, "variant"));
        OK(kjit_kernel_find(&instance, module, "instance<0>"));
        OK(kjit_kernel_specialize(variant, KJIT_SPECIALIZE_EAGER));
        kjit_kernel *turns[] = {general, variant, instance, general};
        for (long long turn = 0; turn < 4; turn++) {
            OK(KJIT_LAUNCH(turns[turn], kjit_grid(1, 1), out));
            OK(kjit_array_to_host(out, 3, found));
            SAME_BYTES(found, ((long long[]){turn, 3 - turn, 10 + 10 * turn}), sizeof found);
        }
        kjit_variant_counts counts = {.size = sizeof counts};
        OK(kjit_kernel_variants(&counts, variant));
        ck_assert_uint_eq(counts.specialized_launches, 1);
        for (int turn = 0; turn < 3; turn++) kjit_kernel_free(turns[turn]);
        kjit_module_free(module);
    }
}

TEST(independent_threads_are_merged_and_their_accesses_widened) {
    static const struct {
        const char *parameters, *body, *words, *note;
    } rows[] = {
        {"const float *x, float *y", INDEX "y[i] += 2 * x[i];", "", "4 threads in one, with 3 wide"},
        {"const float *x, float *y", INDEX "y[i] = x[i] > 0 ? x[i] : 0;", "y=@x", "4 threads in one, with 2 wide"},
        {"unsigned char *x", INDEX "if (x[i] > 9) x[i] = 255; else x[i] = 0;", "", "16 threads in one, with 2 wide"},
        {"const half *x, half *y", INDEX "y[i] += x[i];", "", "8 threads in one, with 3 wide"},
        {"const char *x, double *y", INDEX "y[i] = x[i];", "", "2 threads in one, with 2 wide"},
        {"const float *x, float *y",
         "for (size_t i = blockIdx.x * 256ul + threadIdx.x; i < n - 3; i += 256ul * gridDim.x) y[i] = x[i];", "",
         "4 threads in one"},
        {"const float *x, float *y", INDEX "y[i] = x[i / 64 * 128 + i % 64];", "", "4 threads in one, with 2 wide"},
        {"const int *rows, const float *x, float *y", INDEX "y[i] = x[rows[i / 64] * 64 + i % 64];", "",
         "4 threads in one, with 2 wide"},
        {"const int *rows, const float *x, float *y", INDEX "y[i] = x[rows[i / 64] * 63 + i % 64];", "",
         "4 threads in one, with 1 wide"},
        {"const float2 *x, float *y", INDEX "y[i] = x[i].x * x[i].y;", "", "2 threads in one, with 3 wide"},
        {"const float *x, float *y", INDEX "y[i] = x[i / 384 * 512 + i / 64 % 6 * 80 + i % 64];", "",
         "4 threads in one, with 2 wide"},
        {"const int *count, float *y", INDEX "if (i < *count) y[i] = 1;", "", "4 threads in one, with 1 wide"},
        {"float *y", INDEX "if (i & 1) y[i] += 1; else y[i] *= 2;", "", "4 threads in one, with 2 wide"},
        {"const int *x, int *y", INDEX "switch (x[i]) { case 1: case 2: y[i] = 5; break; default: y[i] = 0; }", "",
         "4 threads in one, with 2 wide"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        Outcome outcome = specialise(rows[i].parameters, rows[i].body, TEXT(LARGE "--emit ptx %s", rows[i].words));
        HAS(outcome.err, rows[i].note);
        ck_assert_msg(strstr(outcome.out, "st.global.v4") || strstr(outcome.out, "st.global.v2"),
                      "no wide store for: %s", rows[i].body);
    }
}

static const char *global_accesses_of(const char *body) {
    Outcome outcome = specialise("const float *x, float *y", body, LARGE "--emit ptx");
    HAS(outcome.err, "4 threads in one");
    return SUCCEEDS(shell("grep -o '[lds][dt][.]global[a-z0-9.]*' %s | sort", write_text("k.ptx", outcome.out)));
}

TEST(a_ragged_end_does_not_break_up_the_wide_store) {
    const char *launch = "--grid 65536 --block 256 n=16777215 --emit ptx";
    HAS(specialise("const float *x, float *y", INDEX "y[i] = fmaxf(x[i], 0);", launch).out, "st.global.v4");
}

TEST(every_spelling_of_a_kernel_is_coarsened_alike) {
    static const char *const spellings[] = {
        INDEX "float &to = y[i]; to += 2 * x[i];",
        INDEX
        "struct { int at; float value; } item; item.at = i; item.value = x[item.at]; y[item.at] += 2 * item.value;",
        INDEX "Box box = {y}; box.p[i] += 2 * x[i];",
        INDEX "struct { Box box; int2 at; } nested = {{y}, {i, 0}}; nested.box.p[nested.at.x] += 2 * x[i];",
        INDEX "auto add = [&](int at) { y[at] += 2 * x[at]; }; add(i);",
        "auto whole = [=] { " INDEX "y[i] += 2 * x[i]; }; whole();",
        "struct Whole { static __device__ void run(const float *x, float *y, int n) { " INDEX "y[i] += 2 * x[i]; } };"
        "Whole::run(x, y, n);",
    };
    const char *plain = global_accesses_of(INDEX "y[i] += 2 * x[i];");
    ck_assert_str_eq(plain, "ld.global.nc.v4.f32\nld.global.v4.f32\nst.global.v4.f32\n");
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        ck_assert_msg(strcmp(global_accesses_of(spellings[i]), plain) == 0, "other accesses for %s", spellings[i]);
}

TEST(a_branch_leaves_the_accesses_of_the_normal_form_wide) {
    static const char *const bodies[] = {
        INDEX "Box box = {y}; box.p[i] = x[i] > 0 ? x[i] : 0;",
        INDEX "Box box = {y}; box.p[i] = x[i] > 0 && x[i] < 9;",
        INDEX "Box box = {y}; float v = x[i]; if (i % 4 == 0) v = -v; box.p[i] = v;",
    };
    for (size_t i = 0; i < COUNT_OF(bodies); i++)
        ck_assert_str_eq(global_accesses_of(bodies[i]), "ld.global.nc.v4.f32\nst.global.v4.f32\n");
}

DEVICE_TEST(a_size_that_is_not_bound_leaves_the_accesses_wide) {
    static const char *const bodies[] = {
        INDEX "y[i] = x[i] + 1;",
        "for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) y[i] = x[i] + 1;",
        INDEX "for (; i < n; i += gridDim.x * blockDim.x) y[i] = x[i & 255] + 1;",
        "int i = blockIdx.x * blockDim.x + threadIdx.x; bool is_inside = i < n; if (is_inside) y[i] = x[i] + 1;",
        "size_t step = (size_t)gridDim.x * blockDim.x, i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;"
        "for (x += i; i < n; i += step, x += step) y[i] = *x + 1;",
    };
    size_t blocks = kjit_context_device(device_context())->resident_threads / 32 + 1;
    int n = (int)blocks * 64 - 3, last[4];
    char explanation[4096];
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        kjit_kernel *kernel = kernel_of(TEXT("__global__ void k(const int *x, int *y, int n) { %s }", bodies[i]), "k");
        kjit_array *x = array_of(KJIT_I32, blocks * 64, NULL), *y = array_of(KJIT_I32, blocks * 64, NULL), *end;
        OK(kjit_kernel_specialize(kernel, KJIT_SPECIALIZE_EAGER));
        OK(kjit_kernel_bind(kernel, "n", KJIT_BIND_NEVER));
        OK(KJIT_LAUNCH(kernel, kjit_grid(blocks, 64), x, y, n));
        kjit_kernel_explain(kernel, explanation, sizeof explanation);
        HAS(explanation, "4 threads in one, with 2 wide");
        OK(kjit_array_slice(&end, y, (size_t)n - 2, 4));
        OK(kjit_array_to_host(end, 4, last));
        SAME_BYTES(last, ((int[]){1, 1, 0, 0}), sizeof last);
        kjit_array_free(end);
    }
}

TEST(a_grid_of_more_threads_than_an_int_counts_is_coarsened) {
    const char *body = "size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x; y[i] = n;";
    Outcome outcome = specialise("unsigned char *y", body, "--grid 33554432 --block 256 n=1");
    HAS(outcome.err, "16 threads in one");
    HAS(outcome.out, "long launched");
}

TEST(fewer_threads_are_merged_where_their_local_arrays_are_large) {
    HAS(specialise("unsigned char *y", INDEX "int h[256]; h[i % 9] = 1; y[i] = h[i % 9];", LARGE).err,
        "4 threads in one");
    HAS(specialise("unsigned char *y", INDEX "int h[257]; h[i % 9] = 1; y[i] = h[i % 9];", LARGE).err,
        "2 threads in one");
}

TEST(coarsening_says_why_it_declines) {
    static const struct {
        const char *body, *words, *note;
    } rows[] = {
        {INDEX "y[i] = x[i];", "--grid 64 --block 256 n=16384", "the grid would no longer fill the device"},
        {INDEX "y[i] = x[i];", "--grid 65536 --block 255 n=16777216", "the width of its block is odd"},
        {INDEX "y[i + 1] = x[2 * i];", LARGE, "it would widen no access"},
        {INDEX "y[i] = x[i]; if (x[i] > 0) __syncthreads();", LARGE, "its threads are not independent"},
        {INDEX "while (y[i] < x[i]) y[i]++;", LARGE, "a different number of times"},
        {INDEX "float h[16384]; h[i % 9] = 1; y[i] = h[i % 9];", LARGE, "local arrays are too large to copy"},
        {INDEX "y[i] = cg::coalesced_threads().thread_rank();", LARGE, "it uses a group"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        Outcome outcome = specialise("const float *x, float *y", rows[i].body, rows[i].words);
        HAS(outcome.err, rows[i].note);
        LACKS(outcome.err, "threads in one");
    }
}

TEST(binding_does_not_let_nvrtc_delete_or_approximate) {
    static const struct {
        const char *body, *instruction;
        int n;
    } rows[] = {
        {"*o = (1u << n) - 1;", "shl.b32", 32},
        {"*o = 7 / n;", "div.s32", 0},
        {"*o = __float_as_uint(__expf(n));", "ex2.approx", 2},
        {"float t = 0; for (int i = 0; i < n; i++) t += 0.5f; *o = __float_as_uint(rsqrtf(t));", "rsqrt.approx", 3},
        {"float s = 1; for (int i = 0; i < n; i++) s = -s; *o = __float_as_uint(fmaxf(s * 0, 0));", "max.f32", 1},
        {"float x = __uint_as_float(*o), c = n ? -0.f : 1; *o = __float_as_uint(x > c ? x : c);", "selp", 1},
        {"float x = __int_as_float(n + 0x7f800000); *o = __float_as_uint(x - x);", "sub.rn.f32", 0},
        {"*o = (int)(n * 1e9f);", "cvt.rzi.s32.f32", 5},
        {"for (int i = 0; i < n; i++) o[i] = 1u << i;", "shl.b32", 34},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const char *ptx =
            specialise("unsigned *o", rows[i].body, TEXT("--grid 1 --block 1 --emit ptx n=%d", rows[i].n)).out;
        HAS(ptx, "st.global");
        HAS(ptx, rows[i].instruction);
    }
    const char *folded =
        specialise("unsigned *o", "*o = *o / n + (1u << n);", "--grid 1 --block 32 --emit ptx n=4").out;
    LACKS(folded, "div.");
    HAS(folded, ".maxntid 32");
}

TEST(a_small_grid_gets_its_loads_unrolled) {
    const char *body = INDEX "float sum = 0; for (int j = 0; j < n; j++) sum += x[j * i % n]; y[i] = sum;";
    HAS(specialise("const float *x, float *y", body, "--grid 16 --block 256 n=4096").out, "_Pragma(\"unroll 64\")");
    LACKS(specialise("const float *x, float *y", body, "--grid 4096 --block 256 n=4096").out, "unroll 64");
}

// NVRTC would make a minimum of it, which takes the negative zero.
DEVICE_TEST(a_selection_between_two_zeros_is_the_same_in_a_variant) {
    kjit_kernel *kernel = kernel_of("__global__ void k(const float *x, float *y) {\n"
                                    "    float v = threadIdx.x ? x[threadIdx.x] : 1.0f;\n"
                                    "    y[threadIdx.x] = v < 0 ? v : 0;\n"
                                    "}",
                                    "k");
    kjit_array *x = array_of(KJIT_F32, 2, (float[]){0, -0.0f}), *y = array_of(KJIT_F32, 2, NULL);
    for (kjit_specialize mode = KJIT_SPECIALIZE_EAGER; mode <= KJIT_SPECIALIZE_OFF; mode++) {
        float found[2];
        OK(kjit_kernel_specialize(kernel, mode));
        OK(KJIT_LAUNCH(kernel, kjit_grid(1, 2), x, y));
        OK(kjit_array_to_host(y, 2, found));
        SAME_BYTES(found, ((float[]){0, 0}), sizeof found);
    }
}

// Each thread sums the elements that its loop visits, and x[j] is j.
static void check_sums(const char *loop, const char *note, bool is_noted, int (*sum_of)(int thread)) {
    enum { THREADS = 96 };
    int counting[256], found[THREADS];
    for (int i = 0; i < (int)COUNT_OF(counting); i++) counting[i] = i;
    kjit_kernel *kernel =
        kernel_of(TEXT("__global__ void k(const int *x, int *y, int n) {\n"
                       "    int i = threadIdx.x, length = x[i], sum = 0; %s sum += x[j]; y[i] = sum; }",
                       loop),
                  "k");
    kjit_array *x = array_of(KJIT_I32, COUNT_OF(counting), counting), *y = array_of(KJIT_I32, THREADS, NULL);
    OK(kjit_kernel_specialize(kernel, KJIT_SPECIALIZE_EAGER));
    OK(KJIT_LAUNCH(kernel, kjit_grid(1, THREADS), x, y, 96));
    OK(kjit_array_to_host(y, THREADS, found));
    for (int i = 0; i < THREADS; i++) ck_assert_int_eq(found[i], sum_of(i));
    assert_has(explained(kernel), note, is_noted, __FILE__, __LINE__);
}

static int three_turns(int thread) { return 3 * (thread % 32) + 96; }
static int a_fourth_for_lane_0(int thread) { return three_turns(thread) + (thread % 32 ? 0 : 96); }
static int all_below(int thread) { return thread * (thread - 1) / 2; }

DEVICE_TEST(a_loop_that_a_warp_shares_is_counted_only_if_all_go_round_equally_often) {
    check_sums("for (int j = i % 32; j < n; j += 32)", "has 3 turns in every thread", true, three_turns);
    check_sums("for (int j = i % 32; j <= n; j += 32)", "counted: ", false, a_fourth_for_lane_0);
}

static int three_from_zero(int thread) { return (void)thread, 0 + 4 + 8; }

DEVICE_TEST(the_limit_of_a_halving_loop_sees_the_value_that_ends_it) {
    check_sums("int last = 1; for (int g = 4; g > (last = g, 0); g /= 2) {} for (int j = last; j < 9; j += 4)",
               "counted: ", false, three_from_zero);
}

DEVICE_TEST(a_loop_whose_length_comes_from_data_runs_in_strips) {
    check_sums("for (int j = 0; j < length; ++j)", "in strips", true, all_below);
    check_sums("for (int j = 0; j < length; j++)", "in strips", true, all_below);
}

DEVICE_TEST(a_checked_launch_verifies_what_a_slice_promises) {
    kjit_kernel *kernel = checked_kernel_of("__global__ void k(const int2 *in, int *out, int from, int to) { int *p = "
                                            "out + to; int2 v = in[from]; *p = v.y; }",
                                            "k");
    kjit_array *whole = array_of(KJIT_I32, 8, (int[]){0, 1, 2, 3, 4, 5, 6, 7}), *low, *high;
    int found[4];
    OK(kjit_array_slice(&low, whole, 0, 4));
    OK(kjit_array_slice(&high, whole, 4, 4));
    OK(KJIT_LAUNCH(kernel, kjit_grid(1, 1), low, high, 1, 2));
    FAILS(KJIT_LAUNCH(kernel, kjit_grid(1, 1), low, high, 1, -1), KJIT_ERROR_CHECK,
          "at byte -4 of the parameter 'out', which has 16 bytes");
    FAILS(KJIT_LAUNCH(kernel, kjit_grid(1, 1), kjit_arg_span(kjit_array_data(low), 16), kjit_array_data(whole), 2, 0),
          KJIT_ERROR_CHECK, "at byte 16 of the parameter 'in'");
    OK(kjit_array_to_host(high, 4, found));
    SAME_BYTES(found, ((int[]){4, 5, 3, 7}), sizeof found);
    kjit_array_free(low);
    FAILS(kjit_array_slice(&low, high, 3, 2), KJIT_ERROR_ARGUMENT, "the array has 4");
    kjit_array_free(high);
}

// The emitted text is run beside the source, since the CPU device reads the IR.
CPU_TEST(a_sum_in_both_arms_of_a_branch_is_made_once_with_the_same_bits) {
    static const struct {
        const char *branch;
        bool is_sunk;
    } rows[] = {
        {"if (x > top) top = x, s = 0; else s += sqrtf(x);", false},
        {"if (x > top) { top = x; s = s * 0.3f + sqrtf(top - x + 2); } else s += sqrtf(top - x + 2);", true},
        {"if (x < top) s = sqrtf(x) + s; else { top = x; s = sqrtf(x) - s * x; }", true},
        {"if (x < top) { if (x < 0.1f) continue; s = top + sqrtf(x); } else s = s * x + sqrtf(x);", true},
        {"if (x < top) s -= sqrtf(x); else s = s * x + sqrtf(x);", false},
        {"if (x < top) top += sqrtf(x); else s = s * x + sqrtf(x);", false},
        {"if (x < top) s += sqrt((double)x); else s = s * x + sqrtf(x);", false},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const char *source = TEXT("__global__ void k(const float *in, unsigned *out) {\n"
                                  "    float s = 0.7f, top = 0.5f;\n"
                                  "    for (int i = 0; i < 8; i++) { float x = in[threadIdx.x * 8 + i]; %s }\n"
                                  "    out[threadIdx.x] = __float_as_uint(s) ^ __float_as_uint(top);\n"
                                  "}\n",
                                  rows[i].branch);
        const char *text = compile_text(source, KJIT_EMIT_CUDA, OPTIONS(.arch = "sm_90"));
        const char *launch = "k --device cpu --grid 1 --block 16 in=random:128 out=fill:16:0 --print out";
        assert_has(text, "multiplier", rows[i].is_sunk, rows[i].branch, (int)i);
        ck_assert_str_eq(SUCCEEDS(shell("kjit run %s %s --fmad false", write_text("text.cu", text), launch)),
                         SUCCEEDS(shell("kjit run %s %s", write_text("k.cu", source), launch)));
    }
}

TEST(a_short_sum_in_the_condition_of_a_loop_costs_no_branch) {
    static const struct {
        const char *test;
        bool branches;
    } rows[] = {{"x * x + y * y < 4", false}, {"x * x + p[i] < 4", true}, {"x * x + y / x < 4", true}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const char *source = TEXT("__global__ void k(float *p, float x, float y, int n) {\n"
                                  "    for (int i = 0; i < n && %s; i++) *p = x += y;\n"
                                  "}\n",
                                  rows[i].test);
        assert_has(compile_text(source, KJIT_EMIT_CUDA, OPTIONS(.arch = "sm_90")), "&&", rows[i].branches, rows[i].test,
                   (int)i);
    }
}
