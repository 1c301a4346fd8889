// What holds for a module of one source must hold for one of several.
#include "tests/harness.h"

#define LINKED(...) .sources = (kjit_source[]){__VA_ARGS__}, .source_count = COUNT_OF(((kjit_source[]){__VA_ARGS__}))
#define ONE_THREAD ((kjit_config){.size = sizeof(kjit_config), .grid = {1}, .block = {1}})
#define QUERY "__device__ int f(int);\n__global__ void k(int *p) { *p = f(*p); }\n"
#define LIBRARY "__device__ int f(int x) { return x + 111; }\n"

static kjit_module *module_of(const char *source, const kjit_compile_options *options) {
    kjit_module *module;
    OK(kjit_module_from_source(&module, device_context(), source, options));
    return module;
}

static int result_of(kjit_module *module, const char *name) {
    int result = 0;
    kjit_kernel *kernel;
    kjit_array *array = array_of(KJIT_I32, 1, &result);
    OK(kjit_kernel_find(&kernel, module, name));
    OK(kjit_kernel_specialize(kernel, KJIT_SPECIALIZE_EAGER));
    OK(KJIT_LAUNCH(kernel, ONE_THREAD, array));
    OK(kjit_array_to_host(array, 1, &result));
    kjit_kernel_free(kernel);
    return result;
}

static int value_of(kjit_module *module, const char *variable) {
    int value;
    OK(kjit_variable_read(module, variable, 0, sizeof value, &value));
    return value;
}

static Outcome in_scratch(const char *command) { return shell("cd %s && %s", scratch_dir, command); }

DEVICE_TEST(the_host_reaches_the_variables_of_every_linked_source) {
    const char *a = "extern __constant__ int scale; static __device__ int twin = 1, hidden = 2;\n"
                    "__device__ int f(); __global__ void k(int *p) { *p = scale * twin + f(); }";
    const char *b = "__constant__ int scale; static __device__ int twin = 3; __device__ int hidden = 4;\n"
                    "namespace ns { static __device__ int alone = 5; __device__ int unused = 6; }\n"
                    "__device__ int f() { return twin + ns::alone; }";
    kjit_module *module = module_of(a, OPTIONS(.name = "a.cu", LINKED({"b.cu", b})));
    int value = 100;
    ck_assert(value_of(module, "a.cu:twin") == 1 && value_of(module, "b.cu:twin") == 3);
    ck_assert(value_of(module, "a.cu:hidden") == 2 && value_of(module, "hidden") == 4);
    ck_assert(value_of(module, "ns::alone") == 5 && value_of(module, "ns::unused") == 6);
    FAILS(kjit_variable_read(module, "twin", 0, 4, &value), KJIT_ERROR_ARGUMENT, "as in 'a.cu:twin' or 'b.cu:twin'");
    FAILS(kjit_variable_read(module, "alone", 0, 4, &value), KJIT_ERROR_NOT_FOUND, "named 'alone'");
    ck_assert_int_eq(result_of(module, "k"), 8);
    OK(kjit_variable_write(module, "scale", 0, sizeof value, &value));
    OK(kjit_variable_write(module, "ns::alone", 0, sizeof value, &value));
    ck_assert_int_eq(result_of(module, "k"), 203);
    kjit_module_free(module);
}

#define KERNELS_A                                                                                \
    "static __global__ void own(int *p) { *p = 1; }\n__global__ void over(int *p) { *p = 2; }\n" \
    "__global__ void first(int *p) { *p = 3; }\n"
#define KERNELS_B                                                                                        \
    "static __global__ void own(int *p) { *p = 4; }\n__global__ void over(void *p) { *(int *)p = 5; }\n" \
    "namespace ns { __global__ void second(int *p) { *p = 6; } }\n"

DEVICE_TEST(kernels_may_be_in_any_linked_source) {
    static const char *const names[] = {"a.cu:own", "over(int *)", "first", "b.cu:own", "over(void *)", "ns::second"};
    kjit_compile_options *options = OPTIONS(.name = "a.cu", LINKED({"b.cu", KERNELS_B}));
    kjit_module *all = module_of(KERNELS_A, options), *one;
    options->kernel_count = 1;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        ck_assert_str_eq(kjit_module_kernel_name(all, i), names[i]);
        ck_assert_int_eq(result_of(all, names[i]), i + 1);
        options->kernels = &names[i];
        one = module_of(KERNELS_A, options);
        ck_assert(result_of(one, names[i]) == (int)i + 1 && !kjit_module_kernel_name(one, 1));
        kjit_module_free(one);
    }
    kjit_module_free(all);
    static const struct {
        const char *name, *error;
    } mistakes[] = {{"own", "choose one: 'a.cu:own' or 'b.cu:own'"},
                    {"over", "choose one: 'over(int *)' or 'over(void *)'"},
                    {"firts", "did you mean 'first'"},
                    {"b.cu:first", "there is no kernel named 'b.cu:first'"},
                    {"none<1>", "there is no kernel named 'none<1>'"}};
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        options->kernels = &mistakes[i].name;
        ck_assert(!compile_text(KERNELS_A, KJIT_EMIT_IR, options));
        HAS(kjit_error_message(), mistakes[i].error);
    }
}

DEVICE_TEST(instances_by_name_share_the_variables_of_linked_sources) {
    const kjit_header header = {"apply.h", "inline __device__ int next() { static int n; return ++n; }\n"
                                           "template <class F> __global__ void apply(int *p) { *p = F()() + next(); }"};
    const char *a = "#include \"apply.h\"\nstatic __device__ int n = 10; __device__ int bump();\n"
                    "struct A { __device__ int operator()() { return ++n + bump(); } };\n"
                    "__global__ void k(int *p) { *p = bump() + n++; }";
    const char *b = "#include \"apply.h\"\nstatic __device__ int n = 200;\n"
                    "struct B { __device__ int operator()() { return ++n; } };\n"
                    "__device__ int bump() { return next(), ++n; }\n"
                    "template <int N> __global__ void only_here(int *p) { *p = N + n; }";
    kjit_module *module =
        module_of(a, OPTIONS(.name = "a.cu", .headers = &header, .header_count = 1, LINKED({"b.cu", b})));
    ck_assert_int_eq(result_of(module, "k"), 201 + 10);
    ck_assert_int_eq(result_of(module, "apply<A>"), 12 + 202 + 3);
    ck_assert_int_eq(result_of(module, "apply<B>"), 203 + 4);
    ck_assert_int_eq(result_of(module, "only_here<1000>"), 1203);
    ck_assert_int_eq(result_of(module, "b.cu:only_here<2000>"), 2203);
    ck_assert(value_of(module, "a.cu:n") == 12 && value_of(module, "b.cu:n") == 203);
    kjit_kernel *kernel;
    FAILS(kjit_kernel_find(&kernel, module, "only_here<int>"), KJIT_ERROR_COMPILE, "only_here<int N>");
    kjit_module_free(module);
}

TEST(an_instance_that_several_linked_sources_launch_is_compiled_once) {
    const char *both = "template <class T> __global__ void k(T *p) { *p = 1; }\n"
                       "static void host(int *p) { k<int><<<1, 1>>>(p); }\n";
    const char *declared = "template <class T> __global__ void k(T *p);\nvoid other(char *p) { k<char><<<1, 1>>>(p); }";
    const char *made = TEXT("%stemplate __global__ void k<char>(char *);", both);
    const char *code = compile_text(declared, KJIT_EMIT_CUDA, OPTIONS(LINKED({"b.cu", both}, {"c.cu", made})));
    ck_assert_msg(code, "%s", kjit_error_message());
    HAS(code, "void k_char(");
    HAS(code, "void k_int(");
    LACKS(strstr(code, "void k_int(") + 1, "void k_int");
}

TEST(linked_sources_give_the_code_of_the_joined_source) {
    const char *a = "__device__ float f(float, float);\n"
                    "__global__ void k(float *x, int n) { for (int i = 0; i < n; i++) x[i] += f(x[i], n); }\n";
    const char *b =
        "__device__ float unused() { return 0; }\n__device__ float f(float a, float b) { return a * b + 1; }";
    const char *linked = compile_text(a, KJIT_EMIT_PTX, OPTIONS(LINKED({"b.cu", b})));
    ck_assert_str_eq(linked, compile_text(TEXT("%s%s", a, b), KJIT_EMIT_PTX, NULL));
}

#define RUN "KJIT_LOG=1 kjit run q.cu lib/f.cu k --device cpu --grid 1 --block 1 p=0 --print p -I one -I two"

static void assert_after(const char *edit, const char *result, const char *query, const char *library) {
    Outcome outcome = in_scratch(TEXT("%s && " RUN, edit));
    HAS(SUCCEEDS(outcome), result);
    HAS(outcome.err, TEXT("q.cu: %s for linking", query));
    HAS(outcome.err, TEXT("f.cu: %s for linking", library));
    const char *again = in_scratch(RUN).err;
    LACKS(again, "parsed");
    LACKS(again, "compiled");
}

TEST(each_linked_source_is_cached_by_itself) {
    write_text("q.cu", "#include \"q.h\"\n__device__ int f();\n__global__ void k(int *p) { *p = f() + Q; }");
    write_text("q.h", "#define Q 1");
    write_text("lib/f.cu", "#include \"q.h\"\n#include <far.h>\n__device__ int f() { return NEAR + FAR; }");
    write_text("lib/q.h", "#define NEAR 10");
    write_text("two/far.h", "#define FAR 100");
    assert_after("true", "111", "parsed", "parsed");
    assert_after("sed -i s/1/2/ q.h", "112", "parsed", "cache hit");
    assert_after("sed -i s/+/-/ q.cu", "108", "parsed", "cache hit");
    assert_after("sed -i s/10/30/ lib/q.h", "128", "cache hit", "parsed");
    assert_after("mkdir one && echo '#define FAR 500' >one/far.h", "528", "cache hit", "parsed");
    assert_after("sed -i s/+/*/ lib/f.cu", "14998", "cache hit", "parsed");
    HAS(in_scratch(RUN " --no-cache").err, "f.cu: parsed");
    // One object serves every goal and every choice of kernels.
    SUCCEEDS(in_scratch("kjit cache fill q.cu --link lib/f.cu -I one --arch sm_90"));
    LACKS(in_scratch("KJIT_LOG=1 kjit q.cu lib/f.cu -I one --arch sm_90 --kernel k").err, "parsed");
    write_text("lib/f.cu", "__device__ int f() { return __TIME__[0]; }");
    HAS(in_scratch("kjit cache fill q.cu --link lib/f.cu --arch sm_90").err, "was not stored");
}

TEST(the_commands_take_several_files_to_link) {
    write_text("q.cu", QUERY);
    write_text("f.cu", "#include \"f.h\"\n#warning from the library\n");
    write_text("f.h", LIBRARY);
    Outcome compiled = in_scratch("kjit q.cu f.cu -o q.ptx -MD && cat q.d");
    ck_assert_str_eq(SUCCEEDS(compiled), "q.ptx: q.cu \\\n f.cu \\\n ./f.h\nf.cu:\n./f.h:\n");
    HAS(compiled.err, "f.cu:2:2: warning: from the library");
    HAS(SUCCEEDS(in_scratch("kjit inspect f.cu q.cu --arch sm_90")), "registers");
    HAS(SUCCEEDS(in_scratch("kjit header q.cu f.cu -o q.h -MD && cat q.d")), "f.cu \\\n ./f.h");
    HAS(SUCCEEDS(in_scratch("cat q.h")), "q_launch_k");
    HAS(SUCCEEDS(in_scratch("kjit specialize q.cu f.cu k --grid 1 --block 32")), "111");
    HAS(SUCCEEDS(in_scratch("kjit run - k --link f.cu --device cpu --grid 1 --block 1 p=1 --print p <q.cu")), "112");
    HAS(in_scratch("kjit run q.cu f.cu k p --grid 1 --block 1").err, "'p' is not PARAMETER=VALUE");
    HAS(in_scratch("kjit q.cu f.cu -o f.cu").err, "is the source itself");
    HAS(in_scratch("kjit q.cu gone.cu").err, "cannot read gone.cu");
    HAS(in_scratch("kjit q.cu f.cu f.cu").err, "two of the sources are named 'f.cu'");
    HAS(in_scratch("kjit q.cu - <f.cu").err, "standard input can only be the first source");
    HAS(in_scratch("kjit q.cu q.ptx").err, "q.ptx: error: this is not a kernel's source: it is PTX");
    HAS(in_scratch("kjit q.cu lib.kjb").err, "only sources can be linked");
    HAS(in_scratch("kjit lib.kjb q.cu").err, "only sources can be linked");
    HAS(in_scratch("cp f.h g.h && kjit f.cu --link g.h").err, "'f' is defined in both f.cu and g.h");
    HAS(in_scratch("cp f.cu g.cu && kjit f.cu g.cu").err, "a definition in a header must be inline or static");
    HAS(in_scratch("touch empty.cu && kjit f.cu empty.cu").err, "there is no kernel");
}

TEST(checks_name_the_line_in_a_linked_source) {
    write_text("q.cu", "__device__ void f(int *);\n__global__ void k(int *p) { f(p); }");
    write_text("f.cu", "\n\n__device__ void f(int *p) { p[7] = 1; }");
    HAS(in_scratch("kjit run q.cu f.cu k --check --device cpu --grid 1 --block 1 p=0").err, "f.cu:3:");
}

DEVICE_TEST(a_bundle_holds_its_linked_sources) {
    const char *path = write_text("lib/f.cu", "#include \"f.h\"\n");
    write_text("lib/f.h", LIBRARY);
    const char *more = "__device__ int f(int); template <int N> __global__ void more(int *p) { *p = f(N); }";
    kjit_output *bundle, *code;
    kjit_module *module;
    OK(kjit_bundle_source(&bundle, device_context(), QUERY, (const char *[]){"sm_80"}, 1,
                          OPTIONS(LINKED({path, NULL}, {"more.cu", more}))));
    SUCCEEDS(in_scratch("rm -r lib && kjit cache clear"));
    const char *bytes = kjit_output_data(bundle);
    size_t size = kjit_output_size(bundle);
    OK(kjit_module_from_bundle(&module, device_context(), bytes, size));
    ck_assert(result_of(module, "k") == 111 && result_of(module, "more<2>") == 113);
    FAILS(kjit_compile_bundle(&code, device_context(), bytes, size, KJIT_EMIT_IR, OPTIONS(LINKED({"x.cu", ""}))),
          KJIT_ERROR_ARGUMENT, "a bundle's options are fixed");
    kjit_module_free(module), kjit_output_free(bundle);
}

TEST(linked_sources_may_reach_a_bundled_header_by_different_paths) {
    write_text("common.h", "#pragma once\n__device__ int f(int);\n");
    write_text("q.cu", "#include \"common.h\"\n__global__ void k(int *p) { static int n = 5; *p = f(n++); }");
    write_text("lib/f.cu", "#include \"../common.h\"\n" LIBRARY);
    SUCCEEDS(in_scratch("kjit bundle q.cu lib/f.cu --arch sm_80 -o q.kjb"));
    HAS(SUCCEEDS(in_scratch("kjit run q.kjb k --device cpu --grid 1 --block 1 p=0 --print p")), "116");
}

static bool tuning_is_remembered(void) {
    const char *command = "kjit tune q.cu f.cu k --device cpu --grid 1 --block 1 --try T=1,2 p=0";
    return strstr(SUCCEEDS(in_scratch(command)), "(remembered)");
}

TEST(tuning_follows_every_linked_source) {
    static const char *const edits[] = {"true", "echo >>f.cu", "echo >>f.h"};
    write_text("q.cu", QUERY);
    write_text("f.cu", "#if T == 2\n#include \"f.h\"\n#endif\n" LIBRARY);
    write_text("f.h", "");
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        SUCCEEDS(in_scratch(edits[i]));
        ck_assert_msg(!tuning_is_remembered(), "after `%s`", edits[i]);
        ck_assert(tuning_is_remembered());
    }
}

TEST(a_linked_source_needs_a_name) {
    ck_assert(!compile_text(QUERY, KJIT_EMIT_IR, OPTIONS(LINKED({NULL, LIBRARY}))));
    HAS(kjit_error_message(), "sources[0] needs a name");
    ck_assert(!compile_text(QUERY, KJIT_EMIT_IR, OPTIONS(.source_count = 1)));
    HAS(kjit_error_message(), "sources[0] needs a name");
}

TEST(linking_survives_the_failure_of_each_allocation) {
    kjit_context *context = open_on("none");
    const kjit_compile_options *options = OPTIONS(LINKED({write_text("f.cu", LIBRARY), NULL}));
    ck_assert(compile_text(QUERY, KJIT_EMIT_IR, options));
    size_t failures = 0;
    for (bool has_failed = true; has_failed; failures++) {
        kjit_output *output;
        allocation_count = 0, allocation_to_fail = failures + 1;
        kjit_status status = kjit_compile_source(&output, context, QUERY, KJIT_EMIT_IR, options);
        has_failed = allocation_count > failures;
        allocation_to_fail = 0;
        ck_assert_msg(status == KJIT_OK || status == KJIT_ERROR_MEMORY, "%s", kjit_error_message());
        if (status == KJIT_OK) HAS(kjit_output_data(output), "111");
        kjit_output_free(output);
    }
    ck_assert_uint_gt(failures, 10);
}
