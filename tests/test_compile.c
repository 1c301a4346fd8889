// Compiling through the C API, with no device.
#include "tests/harness.h"

#include <string.h>

#define STORE(value) "__global__ void k(int *p) { *p = " value "; }\n"
#define GROUPS                                                                                       \
    "#include <cooperative_groups.h>\n#include <cooperative_groups/memcpy_async.h>\nnamespace cg = " \
    "cooperative_groups;\n"
#define STRINGS(...) ((const char *const[]){__VA_ARGS__})

TEST(emits_each_form) {
    HAS(compile_text(STORE("7"), KJIT_EMIT_PTX, NULL), ".target sm_75");
    HAS(compile_text(STORE("7"), KJIT_EMIT_PTX, OPTIONS(.arch = "sm_90a")), ".target sm_90a");
    HAS(compile_text(STORE("7"), KJIT_EMIT_CUBIN, NULL), "\177ELF");
    HAS(compile_text(STORE("7"), KJIT_EMIT_CUDA, OPTIONS(.name = "a \"b\".kj")), "#line 1 \"a _b_.kj\"");
    HAS(compile_text(STORE("7.5"), KJIT_EMIT_IR, NULL), "(convert : int (real 7.5 : double))");
}

TEST(defines_and_headers_reach_the_source) {
    write_text("folder/outer.h", "#define OUTER 30\n#include <inner.h>\n");
    kjit_header header = {"inner.h", "static inline int inner(void) { return __popc(N) + OUTER; }"};
    const char *code = compile_text(
        "#include \"outer.h\"\n" GROUPS STORE("inner() + SCALE(T) * ON"), KJIT_EMIT_PTX,
        OPTIONS(.include_dirs = STRINGS(TEXT("%s/folder", scratch_dir)), .include_dir_count = 1, .headers = &header,
                .header_count = 1, .defines = STRINGS("N=7", "T=100", "ON", "SCALE(x)=(2 * x)"), .define_count = 4));
    HAS(code, " 233;");
}

TEST(direct_lowering_includes_nothing_and_only_the_helpers_in_use) {
    const char *source = GROUPS "__global__ void k(int *p) { __shared__ int s[8]; auto b = cg::this_thread_block(); "
                                "cg::memcpy_async(b, s, p, 32); cg::wait(b); *p = s[3]; }";
    const char *direct = compile_text(source, KJIT_EMIT_CUDA, NULL),
               *cg = compile_text(source, KJIT_EMIT_CUDA, OPTIONS(.lowering = KJIT_LOWER_CG));
    LACKS(direct, "#include");
    LACKS(direct, "kjit_grid");
    HAS(cg, "#include <cooperative_groups/memcpy_async.h>");
    LACKS(cg, "kjit_");
    HAS(compile_text(source, KJIT_EMIT_PTX, OPTIONS(.arch = "sm_80")), "cp.async.cg.shared.global");
    LACKS(compile_text(source, KJIT_EMIT_PTX, OPTIONS(.arch = "sm_75")), "cp.async");
}

TEST(kjit_alone_decides_what_is_fused) {
    const char *source =
        "__global__ void k(float *p) { p[0] = p[1] * p[2] - p[3]; p[4] = p[5] * p[6]; p[7] = p[4] + 1; }";
    const char *ptx = compile_text(source, KJIT_EMIT_PTX, NULL);
    HAS(ptx, "fma.rn.f32");
    HAS(ptx, "mul.rn.f32");
    HAS(ptx, "add.rn.f32");
    LACKS(compile_text(source, KJIT_EMIT_PTX, OPTIONS(.fmad = KJIT_FMAD_OFF)), "fma.");
    LACKS(compile_text(source, KJIT_EMIT_PTX, OPTIONS(.fmad = KJIT_FMAD_NVRTC)), "mul.rn");
}

TEST(attributes_reach_the_ptx) {
    const char *ptx = compile_text(
        "__global__ void __launch_bounds__(2 * 64, 3) k(const float *__restrict__ in, float *__restrict__ out) {\n"
        "    __shared__ __align__(128) float s[64]; s[threadIdx.x] = in[0]; __syncthreads(); out[0] = s[1] / in[1]; "
        "assert(out[1]); }",
        KJIT_EMIT_PTX, OPTIONS(.fast_math = true));
    HAS(ptx, ".maxntid 128");
    HAS(ptx, ".minnctapersm 3");
    HAS(ptx, ".shared .align 128");
    HAS(ptx, "ld.global.nc");
    HAS(ptx, "div.approx.ftz");
    HAS(ptx, "__assertfail");
}

TEST(unroll_counts_may_be_named) {
    const char *cuda =
        compile_text("namespace n { constexpr int kStep = 3; }\n__global__ void k(int *p) { const int two = 2;\n"
                     "#pragma unroll (n::kStep * two + 1)\nfor (int i = 0; i < *p; i++) p[i]++;\n#pragma "
                     "nounroll\nwhile (*p) --*p;\n"
                     "#pragma unroll\nfor (int i = 0; i < 4; i++) p[i]++; }",
                     KJIT_EMIT_CUDA, NULL);
    HAS(cuda, "\"unroll 7\"");
    HAS(cuda, "\"unroll 1\"");
    HAS(cuda, "\"unroll\"");
}

TEST(gates_open_at_their_first_version) {
    static const struct {
        const char *feature, *use;
        int first, before;
    } gates[] = {
        {"grid_groups", "cg::this_grid().sync()", 11000, 10020},
        {"memcpy_async", "cg::memcpy_async(cg::this_thread_block(), p, p + 4, 4)", 11010, 11000},
        {"group_dimensions", "cg::this_grid().block_rank()", 11060, 11050},
        {"atomic_cas_16", "atomicCAS((unsigned short *)p, 1, 2)", 10010, 10000},
    };
    for (size_t i = 0; i < 2 * COUNT_OF(gates); i++) {
        bool is_open = i % 2, available;
        const kjit_compile_options *options =
            OPTIONS(.cuda_version = is_open ? gates[i / 2].first : gates[i / 2].before);
        OK(kjit_feature_available(&available, device_context(), gates[i / 2].feature, options));
        ck_assert_int_eq(available, is_open);
        ck_assert_int_eq(compile_text(TEXT(GROUPS "__global__ void k(int *p) { %s; }", gates[i / 2].use), KJIT_EMIT_IR,
                                      options) != NULL,
                         is_open);
        HAS(compile_text(TEXT("#if KJIT_HAS(%s)\n" STORE("111") "#else\n" STORE("222") "#endif", gates[i / 2].feature),
                         KJIT_EMIT_IR, options),
            is_open ? "111" : "222");
    }
    bool available;
    FAILS(kjit_feature_available(&available, device_context(), "memcpy_asink", NULL), KJIT_ERROR_NOT_FOUND,
          "did you mean 'memcpy_async'");
}

TEST(only_named_kernels_are_compiled) {
    const char *source = "namespace n { __global__ void a() {} }\n__global__ void b(int *p) { p = new int; "
                         "}\n__global__ void min(int *) {}\n";
    const char *ptx =
        compile_text(source, KJIT_EMIT_PTX, OPTIONS(.kernels = STRINGS("n::a", "min"), .kernel_count = 2));
    HAS(ptx, ".entry n_a(");
    HAS(ptx, ".entry min_2(");
    ck_assert(!compile_text(source, KJIT_EMIT_PTX, OPTIONS(.kernels = STRINGS("mim"), .kernel_count = 1)));
    HAS(kjit_error_message(), "did you mean 'min'");
    ck_assert(!compile_text("int f() { return 1; }", KJIT_EMIT_PTX, NULL));
    HAS(kjit_error_message(), "no function is declared __global__");
}

TEST(bad_options_are_named) {
    kjit_output *output;
    kjit_context *context = device_context();
#define COMPILE(options) kjit_compile_source(&output, context, STORE("1"), KJIT_EMIT_PTX, options)
    FAILS(COMPILE(OPTIONS(.arch = "hopper")), KJIT_ERROR_ARGUMENT, "like sm_90");
    FAILS(COMPILE(OPTIONS(.arch = "sm_91")), KJIT_ERROR_ARGUMENT, "cannot compile for sm_91");
    FAILS(COMPILE(OPTIONS(.cuda_version = 11)), KJIT_ERROR_ARGUMENT, "11060");
    FAILS(COMPILE(OPTIONS(.cuda_version = 99000)), KJIT_ERROR_UNAVAILABLE, "CUDA 99.0 was asked for");
    FAILS(COMPILE(OPTIONS(.defines = STRINGS("1=2"), .define_count = 1)), KJIT_ERROR_ARGUMENT, "NAME=VALUE");
    FAILS(COMPILE(OPTIONS(.define_count = 1)), KJIT_ERROR_ARGUMENT, "defines[0]");
    FAILS(COMPILE(&(kjit_compile_options){.arch = "sm_90"}), KJIT_ERROR_ARGUMENT, "sizeof(kjit_compile_options)");
    FAILS(kjit_compile_file(&output, context, "absent.kj", KJIT_EMIT_PTX, NULL), KJIT_ERROR_NOT_FOUND, "absent.kj");
    FAILS(kjit_compile_file(&output, context, "tests", KJIT_EMIT_PTX, NULL), KJIT_ERROR_IO, "Is a directory");
    FAILS(kjit_compile_source(&output, context, NULL, KJIT_EMIT_PTX, NULL), KJIT_ERROR_ARGUMENT, "'source' is NULL");
    ck_assert_ptr_null(output);
    kjit_array *array;
    FAILS(kjit_array_new(&array, context, KJIT_F32, 1), KJIT_ERROR_ARGUMENT, "can only compile");
}

TEST(options_of_other_releases_are_read) {
    struct {
        kjit_compile_options known;
        int later;
    } newer = {.known = {.size = sizeof newer, .arch = "sm_80"}};
    HAS(compile_text(STORE("1"), KJIT_EMIT_PTX, &newer.known), "sm_80");
    newer.later = 1;
    ck_assert(!compile_text(STORE("1"), KJIT_EMIT_PTX, &newer.known));
    HAS(kjit_error_message(), "update the library");
    newer.known.size = offsetof(kjit_compile_options, arch);
    HAS(compile_text(STORE("1"), KJIT_EMIT_PTX, &newer.known), "sm_75");
}

TEST(each_allocation_may_fail) {
    const char *source = TEXT("#include \"%s\"\n" STORE("ONE"), write_text("one.h", "#define ONE 1\n"));
    for (int is_cached = 0; is_cached < 2; is_cached++) {
        size_t nth = 1;
        for (bool was_reached = true; was_reached; nth++) {
            kjit_context *context;
            kjit_output *output = NULL;
            if (!is_cached) SUCCEEDS(shell("rm -rf $KJIT_CACHE_DIR"));
            allocation_to_fail = allocation_count + nth;
            kjit_status status = kjit_open(&context, &(kjit_options){.size = sizeof(kjit_options), .device = "none"});
            if (status == KJIT_OK) status = kjit_compile_source(&output, context, source, KJIT_EMIT_IR, NULL);
            was_reached = allocation_count >= allocation_to_fail;
            allocation_to_fail = 0;
            if (status == KJIT_OK)
                HAS(kjit_output_data(output), "(integer 1 : int)");
            else
                ck_assert_msg(was_reached && status == KJIT_ERROR_MEMORY, "%s", kjit_error_message());
            kjit_output_free(output);
            kjit_close(context);
        }
        ck_assert_uint_gt(nth, 5);
    }
}

TEST(only_recursive_functions_are_marked_as_sleeping) {
    const char *source = "__device__ int odd(int n);\n"
                         "__device__ int even(int n) { return n ? 3 * odd(n / 2) + n : 1; }\n"
                         "__device__ int odd(int n) { return n ? NEXT(n - 1) ^ n : 0; }\n"
                         "__global__ void k(int *p) { *p = __syncthreads_count(even(threadIdx.x) & 2); }\n";
    HAS(compile_text(TEXT("#define NEXT even\n%s", source), KJIT_EMIT_PTX, NULL), "nanosleep");
    LACKS(compile_text(TEXT("#define NEXT\n%s", source), KJIT_EMIT_PTX, NULL), "nanosleep");
}
