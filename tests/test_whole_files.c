// Sources as people have them, with host code and headers that kjit does not have.
#include "tests/harness.h"

#define HOST_MAIN                                                                                            \
    "int main() {\n    std::vector<int> v(3);\n#ifdef LOUD\n    std::cout << \"} /*\";\n#endif\n    k<<<1, " \
    "1>>>(0);\n}\n"
#define STORE(value) "__global__ void k(int *p) { *p = " value "; }\n"

static Outcome compile_file(const char *source, const char *flags) {
    return shell("kjit %s --emit cuda %s", write_text("k.cu", source), flags);
}

static void assert_refused(const char *source, const char *part) {
    Outcome outcome = compile_file(source, "");
    ck_assert_msg(outcome.status == 1, "exit status %d for: %s", outcome.status, source);
    HAS(outcome.err, part);
}

TEST(host_code_does_not_stop_the_kernels) {
    Outcome outcome =
        compile_file("#include <iostream>\n#include \"cuda_runtime.h\"\n#include \"helper.h\"\n#include <cmath>\nusing "
                     "namespace std;\n"
                     "static cudaStream_t stream;\nextern \"C\" void launch(cudaStream_t s) { sync(s); }\n"
                     "namespace n {\ntemplate <class T>\nvector<T> made(int) { return {}; }\nconst int kept = 40;\n}\n"
                     "struct Mixed { int v; void print() { cout << v; } __device__ int get() { return v; } };\n"
                     "typedef struct { cudaEvent_t event; } Timer, *TimerPointer;\n"
                     "#ifndef GUARD\n#define GUARD\n#endif\n" STORE(
                         "Mixed{n::kept}.get() + std::abs(-2)") "int main() { k<<<1, 1>>>(0); }\n",
                     "");
    HAS(SUCCEEDS(outcome), "Mixed_type{40}");
    HAS(outcome.err, "k.cu:1:10: warning: 'iostream' was not found, and is skipped");
    HAS(outcome.err, "'helper.h' was not found");
    HAS(SUCCEEDS(compile_file(STORE("7") HOST_MAIN, "")), "*p = 7");
}

TEST(what_a_kernel_reaches_must_compile) {
    assert_refused("#include <helper.h>\n" STORE("LIMIT") HOST_MAIN, "a likely cause is that 'helper.h' was not found");
    assert_refused("__device__ int f() { return oops; }\n" STORE("f()"),
                   "k.cu:1:29: error: use of undeclared identifier 'oops'");
    // clang would take the unknown type for int, or pass over the overload or the specialisation, and carry on.
    assert_refused("typedef real_t real;\n" STORE("(real)1.5 * 2"), "unknown type name 'real_t'");
    assert_refused("__device__ int f(long) { return 1; }\n__device__ int f(exact_t) { return 2; }\n" STORE("f(1)"),
                   "unknown type name 'exact_t'");
    assert_refused("struct S { int a; missing_t b; int c; };\n" STORE("((S *)p)->c"), "unknown type name 'missing_t'");
    assert_refused("struct S { int a; missing_t b; };\n" STORE("sizeof(S)"), "unknown type name 'missing_t'");
    assert_refused("#error not this target\n" STORE("1"), "not this target");
    assert_refused("static_assert(sizeof(int) == 2, \"narrow\");\n" STORE("1"), "narrow");
}

TEST(a_named_kernel_ignores_the_faults_of_others) {
    const char *source = "__global__ void other(texture<float> t) {}\n__global__ void third() { oops(); }\n" STORE("7");
    HAS(SUCCEEDS(compile_file(source, "--kernel k")), "*p = 7");
    HAS(compile_file(source, "--kernel third").err, "undeclared identifier 'oops'");
    assert_refused(source, "removed texture references");
}

TEST(a_missing_header_may_not_decide_a_conditional) {
    const char *source = "#include \"config.h\"\n#ifndef SIZE\n#define SIZE 16\n#endif\n" STORE("SIZE");
    assert_refused(source, "k.cu:2:9: error: 'SIZE' is not defined, but the missing header \"config.h\"");
    HAS(SUCCEEDS(compile_file(source, "-DSIZE=8")), "*p = 8");
    HAS(SUCCEEDS(compile_file(source, "--allow-missing-includes")), "*p = 16");
    write_text("config.h", "#define SIZE 32\n");
    HAS(SUCCEEDS(compile_file(source, "--allow-missing-includes")), "*p = 32");
}

TEST(a_template_gives_the_instances_that_the_source_spells) {
    const char *source = "template <class T, int N> __global__ void k(T *p) { *p = N; }\ntemplate <class T> void run(T "
                         "*p) { k<T, 1><<<1, 1>>>(p); }\n"
                         "void host() { k<float, 4><<<1, 1>>>(0); }\n";
    HAS(SUCCEEDS(compile_file(source, "")), "void k_float_4(float *p)");
    HAS(SUCCEEDS(compile_file(source, "--kernel 'k<char, 2 + 1>'")), "*p = (char)3");
    HAS(compile_file(source, "--kernel k").err, "is a template; give its arguments");
    HAS(compile_file(source, "--kernel 'k<flaot, 1>'").err, "cannot make the kernel 'k<flaot, 1>'");
}

TEST(instances_are_followed_through_host_templates) {
    const char *code =
        SUCCEEDS(compile_file("template <class T, int N> __global__ void k(T *p) { *p = N; }\n"
                              "template <int M, typename U = int>\nvoid run(U *p) { k<U, M + 1><<<1, 1>>>(p); }\n"
                              "template <class Real> struct Solver { void step(); };\n"
                              "template <class Real> void Solver<Real>::step() { run<2, Real>(0); }\n"
                              "template class Solver<double>;\nint main() { run<7,\n    unsigned char>(0); }\n",
                              ""));
    HAS(code, "void k_double_2_1(double *p)");
    HAS(code, "void k_unsigned_char_7_1(unsigned char *p)");
    write_text("launcher.h",
               "template <int N> __global__ void k(int *p) { *p = N; }\nvoid run() { k<5><<<1, 1>>>(0); }\n");
    HAS(SUCCEEDS(compile_file("#include \"launcher.h\"\n", "")), "*p = 5");
}

TEST(an_extern_template_of_the_hosts_gives_no_instances) {
    const char *code = SUCCEEDS(compile_file("template <int N> __global__ void k(int *p) { *p = N; }\n"
                                             "template <int N> void run() { k<N><<<1, 1>>>(0); }\n"
                                             "extern template void run<1>();\ntemplate void run<2>();\n",
                                             ""));
    LACKS(code, "void k_1(");
    HAS(code, "void k_2(");
}

TEST(an_instance_that_is_extern_does_not_stop_the_others) {
    const char *source = "template <int N> __global__ void k(int *p) { *p = N; }\n"
                         "extern template __global__ void k<1>(int *);\ntemplate __global__ void k<2>(int *);\n";
    const char *code = SUCCEEDS(compile_file(source, ""));
    LACKS(code, "void k_1(");
    HAS(code, "void k_2(");
    const char *refusal = compile_file(source, "--kernel 'k<1>'").err;
    HAS(refusal, "k.cu:2:");
    HAS(refusal, "`extern template` leaves it to another source");
}

TEST(the_toolkits_folder_does_not_hide_the_stand_ins) {
    write_text("toolkit/cooperative_groups.h", "#error this needs nvcc\n");
    const char *source = "#include <cooperative_groups.h>\n" STORE("cooperative_groups::this_thread_block().size()");
    const char *flags = TEXT("--no-cache -I %s/toolkit", scratch_dir);
    HAS(compile_file(source, flags).err, "this needs nvcc");
    write_text("toolkit/cuda_runtime_api.h", "");
    write_text("toolkit/device_launch_parameters.h", "");
    HAS(SUCCEEDS(compile_file(source, flags)), "kjit_block::size()");
}

TEST(an_error_in_a_template_kernel_that_the_source_launches_is_reported) {
    assert_refused(STORE("1") "template <int N> __global__ void other(int *p) { missing_t x; }\n"
                              "void host() { other<4><<<1, 1>>>(0); }\n",
                   "unknown type name 'missing_t'");
    assert_refused(STORE("1") "template <class T> __global__ void other(T *p) { p->x = 1; }\n"
                              "void host() { other<int><<<1, 1>>>(0); }\n",
                   "k.cu:2:51: error: member reference base type 'int'");
}

TEST(methods_of_a_skipped_class_are_skipped_whole) {
    const char *source = "namespace n {\ntemplate <class T> struct Box : std::vector<T> { void a(); void b(); };\n"
                         "template <class T> Box<T> &Box<T>::a() { if (1) {} else { typename T::x local; f(); } }\n"
                         "template <class T> Box<T> &Box<T>::b() { if (1) {} else { typename T::x local; f(); } }\n"
                         "const int kept = 9;\n}\n" STORE("n::kept");
    HAS(SUCCEEDS(compile_file(source, "")), "*p = 9");
}

TEST(a_file_that_is_included_inside_a_declaration_loses_no_piece) {
    static const char *const users[] = {
        "__global__ void k(int *p) {\n#include \"%s\"\n}",
        "__device__ void f(int *p) {\n#include \"%s\"\n}\n__global__ void k(int *p) { f(p); }",
        "struct S { __device__ void f(int *p) {\n#include \"%s\"\n} };\n__global__ void k(int *p) { S().f(p); }"};
    static const kjit_header headers[] = {{"body.inc", "p[0] = nope;\np[1] = 2;\n"},
                                          {"outer.inc", "#include \"body.inc\"\n"},
                                          {"lost.inc", "#include \"absent.inc\"\n"},
                                          {"members.inc", "nope a;\nint b;\n"}};
    const kjit_compile_options *options = OPTIONS(.headers = headers, .header_count = COUNT_OF(headers));
    static const char *const faults[][2] = {{"body.inc", "'nope'"},
                                            {"outer.inc", "'nope'"},
                                            {"absent.inc", "a part of a function"},
                                            {"lost.inc", "a part of a function"}};
    for (size_t i = 0; i < COUNT_OF(users) * COUNT_OF(faults); i++) {
        ck_assert(
            !compile_text(TEXT(users[i / COUNT_OF(faults)], faults[i % COUNT_OF(faults)][0]), KJIT_EMIT_IR, options));
        HAS(kjit_error_message(), faults[i % COUNT_OF(faults)][1]);
    }
    ck_assert(!compile_text("struct S {\n#include \"members.inc\"\n};\n__global__ void k(S *s) { s->b = 1; }",
                            KJIT_EMIT_IR, options));
    ck_assert(!compile_text(
        "__device__ int table[4] = {\n#include \"absent.inc\"\n};\n__global__ void k(int *p) { *p = table[*p]; }",
        KJIT_EMIT_IR, options));
    HAS(compile_text("void host(int *p) {\n#include \"body.inc\"\n}\nnamespace n {\n#include <absent.h>\n}\n__global__ "
                     "void k(int *p) { *p = 77; }",
                     KJIT_EMIT_IR, options),
        "77");
}

// The spacing hides from the prelude what these need.
CPU_TEST(what_the_prelude_left_out_is_found_beside_host_code) {
    const char *source = write_text(
        "k.cu", "#include <cuda_runtime.h>\n#include <cooperative_groups.h>\nnamespace cg = cooperative_groups;\n"
                "int size() { return cg::tiled_partition (cg::this_thread_block(), 4).size(); }\n"
                "__global__ void k(int *p) { p[threadIdx.x] = size() + "
                "cg::tiled_partition<2>(cg::this_thread_block()).shfl(dim3(threadIdx), 1).x; }\n"
                "int main() { k<<<1, 4>>>(0); }\n");
    ck_assert_str_eq(SUCCEEDS(shell("kjit run %s k --device cpu --grid 1 --block 4 p=fill:4:0 --print p", source)),
                     "5 5 7 7\n");
}

TEST(a_doubtful_branch_may_include_a_file) {
    write_text("fast.h", "template <> __device__ int f(int) { return 2; }\n");
    write_text("more.h", "__global__ void other() {}\n");
    const char *start = "#include \"lib.h\"\ntemplate <class T> __device__ int f(T) { return 1; }\n#ifdef FAST\n";
    assert_refused(TEXT("%s#include \"fast.h\"\n#endif\n" STORE("f(1)"), start), "'FAST' is not defined");
    assert_refused(TEXT("%s#include \"more.h\"\n#endif\n" STORE("1"), start), "'FAST' is not defined");
    HAS(SUCCEEDS(compile_file(TEXT("%s#include \"fast.h\"\n#endif\n" STORE("41"), start), "")), "41");
}

TEST(a_kernel_whose_declaration_fails_gives_that_error) {
    Outcome outcome = compile_file("\n__global__ void UNKNOWN(2) k(int *p) {}\n", "--kernel k");
    HAS(outcome.err, "k.cu:2:");
    LACKS(outcome.err, "no kernel named");
}

TEST(lines_may_end_in_a_carriage_return) {
    const char *source = "#include <nowhere.h>\rvoid host() { // launch\r k<<<1, 1>>>(x);\r}\r" STORE("41");
    HAS(SUCCEEDS(compile_file(source, "")), "41");
}

// The second byte of this Shift-JIS character is a backslash.
TEST(clang_speaks_of_a_files_bytes) {
    HAS(compile_file("__global__ void k(int *p) { // \x94\x5c\n*p = 1;\n}\n", "").err,
        "warning: multi-line // comment");
    SUCCEEDS(shell("printf '\\377\\376#\\0' >%s/wide.h", scratch_dir));
    assert_refused("#include \"wide.h\"\n" STORE("1"), "UTF-16");
}
