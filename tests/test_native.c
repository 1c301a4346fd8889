// Sources that go to NVRTC as they are. The dry device describes and checks them with no GPU.
#include "tests/harness.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define NATIVE(...) OPTIONS(.native = true, __VA_ARGS__)
#define SUGGESTION "gives up variants, the CPU device and --check"

static kjit_module *native_module(kjit_context *context, const char *source, const kjit_compile_options *options) {
    kjit_module *module;
    OK(kjit_module_from_source(&module, context, source, options ? options : NATIVE()));
    return module_kept(module);
}

static const char *signature_of(kjit_module *module, const char *name) {
    const kjit_kernel *kernel = kernel_in(module, name);
    const kjit_parameter_info *parameter;
    const char *text = "";
    for (size_t i = 0; (parameter = kjit_kernel_parameter(kernel, i)); i++)
        text = TEXT("%s%s %s@%zu;", text, parameter->type_name, parameter->name, parameter->offset);
    return text;
}

TEST_WITH(a_native_case_is_refused_with_the_cure_and_then_compiles, NEEDS_TOOLKIT, "tests/native/*.cu") {
    Outcome refused = shell("kjit %s --arch sm_90", test_file);
    ck_assert_int_eq(refused.status, 1);
    HAS(refused.err, SUGGESTION);
    Outcome compiled = shell("kjit %s --arch sm_90 --native -Werror", test_file);
    HAS(SUCCEEDS(compiled), ".entry");
    LACKS(compiled.out, "kjit");
}

TEST_WITH(a_native_case_gives_what_nvcc_does, NEEDS_GPU, "tests/native/*.cu") {
    const char *run = "k --grid 1 --block 32 in=arange:1024 out=fill:64:-1 --print out --device gpu";
    const char *expected = read_text(TEXT("%.*s.out", (int)(strlen(test_file) - strlen(".cu")), test_file));
    ck_assert_str_eq(SUCCEEDS(shell("kjit run %s %s --native", test_file, run)), expected);
    SUCCEEDS(shell("kjit bundle %s --native --arch native -o %s/k.kjb", test_file, scratch_dir));
    ck_assert_str_eq(SUCCEEDS(shell("kjit run %s/k.kjb %s", scratch_dir, run)), expected);
}

static void check_suggestion(const char *part) {
    if (compile_text(part, KJIT_EMIT_PTX, NULL) || !strstr(kjit_error_message(), SUGGESTION)) return;
    ck_assert_msg(compile_text(part, KJIT_EMIT_PTX, NATIVE()), "%s for: %s", kjit_error_message(), part);
}

TEST_WITH(native_takes_whatever_it_is_suggested_for, NEEDS_TOOLKIT, "tests/refused/left_out.cu") {
    for_each_part(test_file, check_suggestion);
    ck_assert(!compile_text("__global__ void k() { throw 1; }", KJIT_EMIT_PTX, NULL));
    LACKS(kjit_error_message(), SUGGESTION);
}

TEST(each_native_kernel_has_its_types_and_names) {
    static const kjit_header header = {"more.h", "extern \"C\" __global__ void in_header(double *sums) {}"};
    kjit_module *module = native_module(
        open_on("dry"),
        "#include \"more.h\"\n"
        "struct Pair { int a; double b; };\n"
        "template <class A, class B> struct Two { A a; B b; };\n"
        "template <class T> struct Of { typedef T type; };\n"
        "extern \"C\" __global__ void __launch_bounds__(64) plain(const float *__restrict__ x, char c, Pair p) {}\n"
        "extern \"C\" { __global__ void in_block(unsigned n /* , m */, float4 v[], float) {} }\n"
        "#define MAKE(name) extern \"C\" __global__ void name(short *s) {}\n"
        "MAKE(by_macro)\n"
        "#if 0\nextern \"C\" __global__ void absent(int a) {}\n__global__ void twin(int b, int a) {}\n#endif\n"
        "__global__ void twin(int a, int b) {}\n"
        "namespace ns { __global__ void inner(Two<int, float> two, float (*rows)[4], bool b = 1 < 2) {} }\n"
        "namespace ns { extern \"C\" __global__ void hidden(float *p, float f) {} }\n"
        "__global__ void over(const int *p) {}\n"
        "__global__ void over(float f, int n) {}\n"
        "template <class T, int N> __global__ void each(typename Of<T>::type *p, T t) {}\n",
        NATIVE(.headers = &header, .header_count = 1));
    ck_assert_str_eq(signature_of(module, "plain"), "const float * x@0;char c@8;Pair p@16;");
    ck_assert_str_eq(signature_of(module, "in_block"), "unsigned int n@0;float4 * v@8;float arg2@16;");
    ck_assert_str_eq(signature_of(module, "twin"), "int arg0@0;int arg1@4;");
    ck_assert_str_eq(signature_of(module, "ns::inner"), "Two<int, float> two@0;float (*) [4] rows@8;bool b@16;");
    ck_assert_str_eq(signature_of(module, "by_macro"), "short * arg0@0;");
    ck_assert_str_eq(signature_of(module, "in_header"), "double * sums@0;");
    ck_assert_str_eq(signature_of(module, "hidden"), "a pointer or a 64-bit integer p@0;float f@8;");
    ck_assert_str_eq(signature_of(module, "over(const int *)"), "const int * p@0;");
    ck_assert_str_eq(signature_of(module, "over(const int *const)"), "const int * p@0;");
    ck_assert_str_eq(signature_of(module, "each<double, 2>"), "double * p@0;double t@8;");
    ck_assert_int_eq(kjit_kernel_describe(kernel_in(module, "plain"))->max_block_threads, 64);
    kjit_kernel *kernel;
    FAILS(kjit_kernel_find(&kernel, module, "over"), KJIT_ERROR_NOT_FOUND, "is overloaded");
    FAILS(kjit_kernel_find(&kernel, module, "absent"), KJIT_ERROR_NOT_FOUND, "no kernel named 'absent'");
    FAILS(kjit_kernel_find(&kernel, module, "each<2>"), KJIT_ERROR_COMPILE, "each");
    HAS(explained(kernel_in(module, "plain")), "it is native");
}

TEST(a_native_parameter_never_gets_a_wrong_name) {
    kjit_module *module =
        native_module(open_on("dry"),
                      "struct Pair { int a, b; };\n"
                      "namespace ns { typedef int Count; }\n"
                      "#define TAKE(type, name) type name\n"
                      "template <class T> __global__ void copy(T *in, T *out) {}\n"
                      "template <> __global__ void copy<int>(int *out, int *in) {}\n"
                      "__global__ void macros(TAKE(int, a), TAKE(int, b), int c __attribute__((unused))) {}\n"
                      "__global__ void unnamed(const Pair, ns::Count, const ns::Count n, unsigned long) {}\n"
                      "__global__ void either(\n#if 1\nfloat single\n#else\ndouble twice\n#endif\n) {}\n"
                      "__global__ void separated(int n = 1'000, int m = 2) {}\n"
                      "__global__ void later(int last) {}\n"
                      "#define KERNEL __global__\n"
                      "namespace one { __global__ void same(int a, int b) {} }\n"
                      "namespace two { KERNEL void same(int b, int a) {} }\n",
                      NULL);
    ck_assert_str_eq(signature_of(module, "copy<int>"), "int * arg0@0;int * arg1@8;");
    ck_assert_str_eq(signature_of(module, "macros"), "int arg0@0;int arg1@4;int c@8;");
    ck_assert_str_eq(signature_of(module, "unnamed"), "Pair arg0@0;int arg1@8;int n@12;unsigned long arg3@16;");
    ck_assert_str_eq(signature_of(module, "either"), "float arg0@0;");
    ck_assert_str_eq(signature_of(module, "separated"), "int n@0;int m@4;");
    ck_assert_str_eq(signature_of(module, "later"), "int last@0;");
    ck_assert_str_eq(signature_of(module, "two::same"), "int arg0@0;int arg1@4;");
}

TEST(a_native_launch_is_checked_against_the_signature) {
    kjit_context *context = open_on("dry");
    kjit_kernel *kernel =
        kernel_in(native_module(context,
                                "enum Side : char { left = -1 };\n"
                                "extern \"C\" __global__ void k(float2 *p, unsigned char n, Side side, float scale) {}",
                                NULL),
                  "k");
    kjit_array *floats, *ints;
    kjit_config one = kjit_grid(1, 1);
    OK(kjit_array_new(&floats, context, KJIT_F32, 4));
    OK(kjit_array_new(&ints, context, KJIT_I32, 4));
    OK(KJIT_PREPARE(kernel, one, floats, 255, -1, 2));
    FAILS(KJIT_PREPARE(kernel, one, ints, 255, -1, 2), KJIT_ERROR_ARGUMENT,
          "'p', is float2 *, but the argument is an array of int");
    FAILS(KJIT_PREPARE(kernel, one, floats, 256, -1, 2), KJIT_ERROR_ARGUMENT, "256, which does not fit");
    FAILS(KJIT_PREPARE(kernel, one, floats, 1, 0.5, 2), KJIT_ERROR_ARGUMENT, "'side', is Side");
    FAILS(KJIT_PREPARE(kernel, one, floats, 1, 1), KJIT_ERROR_ARGUMENT, "'scale' is missing");
    kjit_array_free(floats), kjit_array_free(ints);
}

TEST(what_native_gives_up_is_refused_by_name) {
    const char *run = TEXT("kjit run %s k --native --grid 1 --block 1", write_text("k.cu", "__global__ void k() {}"));
    const char *compile = TEXT("kjit %s/k.cu --native", scratch_dir);
    HAS(shell("%s --device cpu", run).err, "runs only on a GPU");
    HAS(shell("%s --check", compile).err, "cannot be checked");
    HAS(shell("%s --emit ir", compile).err, "has no IR");
    HAS(shell("%s --no-file-includes", compile).err, "no_file_includes cannot hold");
    HAS(shell("%s --cuda-version 11.8", compile).err, "cannot be held to a CUDA version");
    HAS(shell("%s --kernel q", compile).err, "no kernel named 'q' (the source has: k;");
    HAS(shell("kjit header %s/k.cu --native --arch sm_90", scratch_dir).err, "gets no typed header");
    kjit_output *bundle;
    FAILS(kjit_bundle_source(&bundle, open_on("none"), "", NULL, 0, NATIVE()), KJIT_ERROR_ARGUMENT,
          "needs an architecture");
    HAS(shell("kjit specialize %s/k.cu k --native --grid 1 --block 1", scratch_dir).err, "it is native");
}

TEST(nvrtcs_messages_become_diagnostics) {
    ck_assert(!compile_text("__global__ void k() {\n    int unused;\n    absent();\n}", KJIT_EMIT_PTX,
                            NATIVE(.name = "a(1).cu")));
    const kjit_diagnostic *first = kjit_error_diagnostic(0), *second = kjit_error_diagnostic(1);
    ck_assert_str_eq(TEXT("%d %s:%u:%u", first->severity, first->file, first->line, first->column), "0 a(1).cu:3:5");
    ck_assert_str_eq(first->excerpt, "    absent();\n    ^\n");
    ck_assert_str_eq(TEXT("%d %u", second->severity, second->line), "1 2");
    ck_assert(!kjit_error_diagnostic(2));
    ck_assert(!compile_text("__global__ void k() { asm(\"nonsense;\"); }", KJIT_EMIT_CUBIN, NATIVE()));
    HAS(kjit_error_message(), "nonsense");
}

TEST(absent_headers_name_their_package) {
    Outcome outcome =
        shell("KJIT_NVRTC=build/deps/nvrtc-12.4/nvidia/cuda_nvrtc/lib kjit tests/native/cub_block.cu --native");
    ck_assert_int_eq(outcome.status, 1);
    HAS(outcome.err, "install NVIDIA's package cuda-cccl");
}

// Whether it came from the cache, and then the PTX.
static const char *compiled(const char *flags) {
    Outcome outcome = shell("cd %s && KJIT_LOG=1 kjit k.cu --native --arch sm_90 %s", scratch_dir, flags);
    return TEXT("%s\n%s", strstr(outcome.err, "cache hit") ? "hit" : "miss", SUCCEEDS(outcome));
}

static void use_oldest_nvrtc(void) {
    setenv("KJIT_NVRTC", SUCCEEDS(shell("printf %%s \"$PWD\"/build/deps/nvrtc-11.8/nvidia/cuda_nvrtc/lib")), 1);
}

TEST_ROUNDS(each_header_of_a_native_source_is_in_its_key, NEEDS_NOTHING, NULL, 2) {
    if (test_round) use_oldest_nvrtc();
    write_text("k.cu", "#define WHICH <value.h>\n#include WHICH\n__global__ void k(int *p) { *p = VALUE; }");
    write_text("late/value.h", "#include \"deep.h\"\n");
    write_text("late/deep.h", "#define VALUE 1111\n");
    HAS(compiled("-Iearly -Ilate"), "miss");
    HAS(compiled("-Iearly -Ilate -MF k.d -o k.ptx"), "hit");
    HAS(read_text(TEXT("%s/k.d", scratch_dir)), "late/deep.h");
    SUCCEEDS(
        shell("cd %s/late && cp -p deep.h time && sed -i s/1111/2222/ deep.h && touch -r time deep.h", scratch_dir));
    HAS(compiled("-Iearly -Ilate"), "2222");
    write_text("early/value.h", "#define VALUE 3333\n");
    HAS(compiled("-Iearly -Ilate"), "3333");
    write_text("early/value.h", "#define VALUE __TIME__[7]\n");
    compiled("-Iearly -Ilate");
    HAS(compiled("-Iearly -Ilate"), "miss");
}

TEST_ROUNDS(a_supplied_header_hides_none_of_the_users, NEEDS_NOTHING, NULL, 2) {
    if (test_round) use_oldest_nvrtc();
    write_text("k.cu", "#include <string.h>\n#include <math.h>\n#include \"lib/all.h\"\n"
                       "__global__ void k(int *p) { *p = VALUE + (int)M_PI; }");
    write_text("math.h", "#error only quotes lead here\n");
    write_text("lib/all.h", "#include \"string.h\"\n#ifndef VALUE\n#define VALUE 1110\n#endif\n");
    HAS(compiled(""), "1113");
    write_text("lib/string.h", "#define VALUE 2220\n");
    HAS(compiled(""), "2223");
}

TEST(a_header_of_a_native_text_finds_the_one_beside_it) {
    const char *folder = scratch_dir;
    write_text("lib/all.h", "#include \"types.h\"\n");
    write_text("lib/types.h", "typedef short Element;\n");
    kjit_module *module = native_module(open_on("dry"), "#include <lib/all.h>\n__global__ void k(Element *p) {}",
                                        NATIVE(.include_dirs = &folder, .include_dir_count = 1));
    ck_assert_str_eq(signature_of(module, "k"), "short * p@0;");
}

TEST_WITH(the_supplied_cub_header_has_each_block_algorithm, NEEDS_TOOLKIT, NULL) {
    write_text("k.cu", "#include <cub/cub.cuh>\n"
                       "using cub::BlockRunLengthDecode, cub::BlockShuffle, cub::LowerBound;\n"
                       "__global__ void k() {}");
    HAS(compiled("--no-cache"), ".entry");
}

#define MARK "\xef\xbb\xbf"

TEST_ROUNDS(a_native_source_and_its_headers_may_have_byte_order_marks, NEEDS_NOTHING, NULL, 2) {
    static const kjit_header header = {"kept.h", MARK "#define KEPT 1\r\n"};
    if (test_round) use_oldest_nvrtc();
    const char *path = write_text("file.h", MARK "#define FILED 2\r\n");
    const char *source =
        TEXT(MARK "#include \"kept.h\"\r\n#include \"%s\"\r\n__global__ void k(int *p) { *p = KEPT + FILED; }", path);
    kjit_module *module = native_module(open_on("dry"), source, NATIVE(.headers = &header, .header_count = 1));
    ck_assert_str_eq(signature_of(module, "k"), "int * p@0;");
}

#define SAME_AS_HOST(name) \
    TEXT("static_assert(" #name " == %a && sizeof(" #name ") == %zu);\n", (double)(name), sizeof(name))

TEST_WITH(the_supplied_headers_have_the_hosts_constants, NEEDS_TOOLKIT, NULL) {
    const char *checks[] = {SAME_AS_HOST(FLT_MAX),      SAME_AS_HOST(FLT_MIN),      SAME_AS_HOST(FLT_EPSILON),
                            SAME_AS_HOST(FLT_TRUE_MIN), SAME_AS_HOST(DBL_MAX),      SAME_AS_HOST(DBL_MIN),
                            SAME_AS_HOST(DBL_EPSILON),  SAME_AS_HOST(DBL_TRUE_MIN), SAME_AS_HOST(M_E),
                            SAME_AS_HOST(M_SQRT2)};
    const char *source = "#include <cfloat>\n#include <math.h>\n#include <stdbool.h>\n"
                         "static_assert(INFINITY > FLT_MAX && HUGE_VAL > DBL_MAX);\n"
                         "__constant__ float none = NAN;\n"
                         "__global__ void k(float *p) { *p = -INFINITY; }\n"
                         "#include <cuda/std/cmath>\n";
    for (size_t i = 0; i < COUNT_OF(checks); i++) source = TEXT("%s%s", source, checks[i]);
    write_text("k.cu", source);
    HAS(compiled("-Werror"), "none = 0f7FC00000");
}

// Its headers are known by their stamps, once those have settled.
TEST(an_edit_to_the_toolkit_is_a_miss) {
    SUCCEEDS(shell("mkdir %s/lib && ln -s $PWD/build/deps/nvrtc-12.4/nvidia/cuda_nvrtc/lib/libnvrtc-* %s/lib && "
                   "cp build/deps/nvrtc-12.4/nvidia/cuda_nvrtc/lib/libnvrtc.so.12 %s/lib",
                   scratch_dir, scratch_dir, scratch_dir));
    setenv("KJIT_NVRTC", TEXT("%s/lib", scratch_dir), 1);
    write_text("include/cuda_fp16.h", "#define VALUE 1111\n");
    write_text("k.cu", "#include <cuda_fp16.h>\n__global__ void k(int *p) { *p = VALUE; }");
    SUCCEEDS(shell("sleep 4.1"));
    HAS(compiled(""), "1111");
    HAS(compiled(""), "hit");
    SUCCEEDS(shell("cd %s/include && cp -p cuda_fp16.h time && echo '#define VALUE 2222' >cuda_fp16.h && touch -r time "
                   "cuda_fp16.h",
                   scratch_dir));
    HAS(compiled(""), "2222");
}

static const char *precompiled_inode(void) { return SUCCEEDS(shell("ls -i $KJIT_CACHE_DIR/*/*.pch")); }

TEST_WITH(a_precompiled_header_is_shared_and_never_stale, NEEDS_TOOLKIT, NULL) {
    static const char kernel[] =
        "// %d\n#include <own.h>\n#include <cuda/std/array>\n"
        "__global__ void k(int *p) { *p = cuda::std::array<int, 1>{VALUE + %d * __LINE__}[0]; }";
    if (!machine_has("kjit doctor | grep -E '^NVRTC: +(12\\.[89]|1[3-9])'", "NVRTC 12.8")) return;
    write_text("in/own.h", "#define VALUE 1000\n");
    write_text("k.cu", TEXT(kernel, 1, 1));
    HAS(compiled("-Iin -Werror"), "1004");
    const char *first = precompiled_inode();
    write_text("k.cu", TEXT(kernel, 2, 2));
    ck_assert_str_eq(compiled("-Iin -Werror"), compiled("-Iin --no-cache"));
    ck_assert_str_eq(precompiled_inode(), first);

    // That entry was made without opening the header, and still depends on it.
    write_text("in/own.h", "#define VALUE 5000\n");
    HAS(compiled("-Iin"), "5008");
    const char *second = precompiled_inode();
    ck_assert_str_ne(second, first);
    SUCCEEDS(shell("printf damage | dd of=$(ls $KJIT_CACHE_DIR/*/*.pch) bs=1 seek=70000 conv=notrunc"));
    write_text("k.cu", TEXT(kernel, 3, 3));
    HAS(compiled("-Iin"), "5012");
    ck_assert_str_ne(precompiled_inode(), second);
    SUCCEEDS(shell("kjit cache verify && ls $KJIT_CACHE_DIR/*/*.pch && kjit cache clear && ! ls $KJIT_CACHE_DIR/*/*"));
}

TEST_ROUNDS(a_precompiled_header_keeps_no_time_and_no_sources_name, NEEDS_TOOLKIT, NULL, 2) {
    write_text("in/own.h", TEXT("__device__ const char made[] = %s;\n", test_round ? "__TIME__" : "__BASE_FILE__"));
    write_text("k.cu", "#include <own.h>\n#include <cuda/std/array>\n__global__ void k(int *p) { *p = made[*p]; }");
    compiled("-Iin");
    ck_assert_str_eq(shell("ls $KJIT_CACHE_DIR/*/*.pch*").out, "");
}

static const char counters[] = "__device__ int total = 100;\n"
                               "namespace ns { __constant__ int steps[2] = {1, 1}; }\n"
                               "template <int N> __global__ void add() { total += N * ns::steps[1]; }\n"
                               "__global__ void twice() { total *= 2; }\n";

TEST(a_late_instance_that_would_split_a_variable_is_refused) {
    kjit_module *module = native_module(open_on("dry"), counters, NULL);
    kjit_kernel *kernel;
    kernel_in(module, "add<1>");
    kernel_in(module, "twice");
    FAILS(kjit_kernel_find(&kernel, module, "add<2>"), KJIT_ERROR_ARGUMENT, "its own copy of the variable 'total'");
    module = native_module(open_on("dry"), counters,
                           NATIVE(.kernels = (const char *[]){"add<1>", "&add<2>"}, .kernel_count = 2));
    kernel_in(module, "add<1>");
    kernel_in(module, "add<2>");
}

TEST_ROUNDS(a_variable_is_the_users_however_it_is_spelled, NEEDS_NOTHING, NULL, 2) {
    const char *sources[] = {"#define COUNT(name) name##_count\n__device__ int COUNT(hit);\n"
                             "template <int N> __global__ void add() { COUNT(hit) += N; }",
                             "namespace cuda { __device__ int hit_count; }\n"
                             "template <int N> __global__ void add() { cuda::hit_count += N; }"};
    kjit_module *module = native_module(open_on("dry"), sources[test_round], NULL);
    kjit_kernel *kernel;
    kernel_in(module, "add<1>");
    FAILS(kjit_kernel_find(&kernel, module, "add<2>"), KJIT_ERROR_ARGUMENT, "hit_count'");
}

TEST_WITH(nvidias_variables_keep_no_instance_from_being_made, NEEDS_TOOLKIT, NULL) {
    kjit_module *module = native_module(
        open_on("dry"),
        "#include <cub/cub.cuh>\n#include <cooperative_groups.h>\n#include <curand_kernel.h>\n#include <assert.h>\n"
        "struct Base { virtual int get() { return 1; } };\n"
        "template <int N> __global__ void k(double *p, Base **made) {\n"
        "    curandState state;\n"
        "    const int table[] = {N, 7, 1, 8, 2, 8};\n"
        "    curand_init(1, threadIdx.x, 0, &state);\n"
        "    *p = curand_poisson(&state, sin(*p)) + table[threadIdx.x], *made = new Base;\n"
        "    assert(p), printf(\"%s\", __func__);\n"
        "}",
        NULL);
    kernel_in(module, "k<1>");
    kernel_in(module, "k<2>");
}

GPU_TEST(native_instances_share_the_variables) {
    kjit_module *module = native_module(device_context(), counters, NULL);
    int value = 7;
    OK(kjit_variable_write(module, "ns::steps", sizeof value, sizeof value, &value));
    OK(KJIT_LAUNCH(kernel_in(module, "add<3>"), kjit_grid(1, 1)));
    OK(KJIT_LAUNCH(kernel_in(module, "twice"), kjit_grid(1, 1)));
    OK(kjit_variable_read(module, "total", 0, sizeof value, &value));
    ck_assert_int_eq(value, 2 * (100 + 3 * 7));

    module = native_module(device_context(),
                           "__constant__ int c; template <int N> __global__ void k(int *p) { *p += N * c; }", NULL);
    kjit_array *sum = array_of(KJIT_I32, 1, NULL);
    OK(kjit_variable_write(module, "c", 0, sizeof value, &(int){5}));
    OK(KJIT_LAUNCH(kernel_in(module, "k<1>"), kjit_grid(1, 1), sum));
    OK(KJIT_LAUNCH(kernel_in(module, "k<10>"), kjit_grid(1, 1), sum));
    OK(kjit_variable_write(module, "c", 0, sizeof value, &(int){100}));
    OK(KJIT_LAUNCH(kernel_in(module, "k<10>"), kjit_grid(1, 1), sum));
    OK(kjit_array_to_host(sum, 1, &value));
    ck_assert_int_eq(value, 1055);
}

GPU_TEST(a_native_kernel_is_cooperative_on_request_and_in_a_graph) {
    kjit_kernel *kernel = kernel_in(native_module(device_context(),
                                                  "#include <cooperative_groups.h>\n"
                                                  "__global__ void k(int *p) {\n"
                                                  "    atomicAdd(p, 1);\n"
                                                  "    cooperative_groups::this_grid().sync();\n"
                                                  "    if (blockIdx.x == 0 && threadIdx.x == 0) p[1] += p[0];\n"
                                                  "}",
                                                  NULL),
                                    "k");
    kjit_array *counts = array_of(KJIT_I32, 2, NULL);
    kjit_config config = kjit_grid(1 << 20, 32);
    kjit_graph *graph;
    int host[2];
    config.cooperative = true;
    FAILS(KJIT_LAUNCH(kernel, config, counts), KJIT_ERROR_LAUNCH, "is asked to be cooperative, so all its blocks");
    config.grid.x = 8;
    OK(kjit_stream_new(&config.stream, device_context()));
    OK(KJIT_LAUNCH(kernel, config, counts));
    OK(kjit_capture_begin(config.stream));
    OK(KJIT_LAUNCH(kernel, config, counts));
    OK(kjit_capture_end(&graph, config.stream));
    OK(kjit_graph_launch(graph, config.stream));
    OK(kjit_array_to_host(counts, 2, host));
    ck_assert_int_eq(host[1], 256 + 512);
    kjit_graph_free(graph);
    kjit_stream_free(config.stream);
}

TEST(a_native_bundle_keeps_its_signatures_and_needs_no_compiler) {
    write_text("own.h", "typedef short Element;\n");
    write_text("k.cu", "#include \"own.h\"\nextern \"C\" __global__ void k(Element *p) {}");
    SUCCEEDS(shell("cd %s && kjit bundle k.cu --native --arch sm_80,sm_90 -o k.kjb -MF k.d && rm k.cu", scratch_dir));
    HAS(read_text(TEXT("%s/k.d", scratch_dir)), "own.h");
    HAS(shell("KJIT_NVRTC=/nowhere LD_LIBRARY_PATH=%s/fake:$LD_LIBRARY_PATH kjit run %s/k.kjb k --device gpu --grid 1 "
              "--block 1 p=0.5",
              build_dir, scratch_dir)
            .err,
        "'p' is short *");
    HAS(shell("kjit run %s/k.kjb k --device cpu --grid 1 --block 1 p=1", scratch_dir).err, "runs only on a GPU");
    HAS(shell("kjit %s/k.kjb", scratch_dir).err, "holds only code");
}
