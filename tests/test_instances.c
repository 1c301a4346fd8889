// The instances of template kernels that a whole file gives, when no kernel is named.
#include "tests/harness.h"

#include <string.h>

#define KERNEL "template <class T, int N = 1> __global__ void k(T *p) { *p = N; }\n"

static Outcome compile_file(const char *source) { return shell("kjit %s --emit ir", write_text("k.cu", source)); }

static unsigned kernels_in(const char *ir) {
    unsigned count = 0;
    for (const char *at = ir; (at = strstr(at, "\nkernel ")); at++) count++;
    return count;
}

TEST(host_code_that_does_not_compile_still_gives_its_instances) {
    static const struct {
        const char *host, *instance;
    } rows[] = {
        {"void run(Stream s) { float *p = allocate(); k<<<1, 1, 0, s>>>(p); }", "k<float, 1>"},
        {"template <class T> void run(int n) { T *p; auto start = now(); std::vector<T> v(n); k<<<1, 1>>>(p); }\n"
         "int main() { run<short>(3); }",
         "k<short, 1>"},
        {"template <int M> void run(Tensor t) { constexpr int twice = 2 * M; k<int, twice><<<1, 1>>>(t.data()); }\n"
         "void outer(Tensor t) { run<4>(t); }",
         "k<int, 8>"},
        {"template <class T> void run(T *p, int n) { k<<<n, 1>>>(p); }\n"
         "void outer(double *p, Context &c) { run(p, c.size()); }",
         "k<double, 1>"},
        {"template <class T> void run(Tensor t) { auto go = [&](auto x) { k<T, sizeof x><<<1, 1>>>(t.p); }; go(0l); }\n"
         "void outer(Tensor t) { run<char>(t); }",
         "k<char, 8>"},
        {"template <int M> void run(Tensor t) { const int n = M + 1; if constexpr (M > 2) launch(k<int, n>, t); }\n"
         "void outer(Tensor t) { run<2>(t); run<3>(t); }",
         "k<int, 4>"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const char *ir = SUCCEEDS(compile_file(TEXT(KERNEL "%s\n", rows[i].host)));
        assert_has(ir, TEXT("kernel %s", rows[i].instance), true, rows[i].host, (int)i);
    }
}

TEST(what_gives_no_kernel_is_named) {
    Outcome outcome = compile_file("__global__ void plain() {}\n" KERNEL
                                   "template <class T> __global__ void heap(T *p) { *p = *new T; }\n"
                                   "void run(int *p) { heap<<<1, 1>>>(p); }\n");
    ck_assert_uint_eq(kernels_in(SUCCEEDS(outcome)), 1);
    HAS(outcome.err, "k.cu:2:47: warning: the template kernel k<class T, int N = 1> is left out");
    HAS(outcome.err, "the kernel 'heap<int>' is left out: 'new' is not supported");
}

TEST(a_launch_that_compiles_draws_no_warning) {
    Outcome outcome = compile_file(KERNEL "void run(int *p) { k<int, 8><<<1, 1>>>(p); }\n");
    HAS(SUCCEEDS(outcome), "kernel k<int, 8>");
    ck_assert_str_eq(outcome.err, "");
}

TEST(one_module_holds_hundreds_of_instances) {
    const char *source = KERNEL;
    for (int i = 0; i < 400; i++) source = TEXT("%stemplate __global__ void k<int, %d>(int *);\n", source, i);
    ck_assert_uint_eq(kernels_in(SUCCEEDS(compile_file(source))), 400);
}

TEST(wrong_arguments_show_the_templates_parameters) {
    Outcome outcome = shell("kjit %s --kernel 'k<1, 2>'", write_text("k.cu", KERNEL));
    HAS(outcome.err, "k<class T, int N = 1>");
    LACKS(outcome.err, "probe");
}
