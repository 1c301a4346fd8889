// The helper process, and the host that it must never harm.
#include "tests/harness.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define EMPTY "__global__ void k() {}"

static const char *repeated(const char *head, const char *piece, int count, const char *tail) {
    Buffer text = {0};
    buffer_text(&text, head);
    while (count--) buffer_text(&text, piece);
    const char *whole = TEXT("%s%s", text.data, tail);
    buffer_free(&text);
    return whole;
}

static void assert_refused(const char *source, const kjit_compile_options *options, const char *cause) {
    ck_assert(!compile_text(source, KJIT_EMIT_IR, options));
    HAS(kjit_error_message(), cause);
    HAS(compile_text(EMPTY, KJIT_EMIT_IR, OPTIONS(.no_cache = true)), "kernel k");
}

TEST(deep_source_is_refused_and_the_next_compile_works) {
    HAS(compile_text(repeated("__global__ void k(int *p) { *p = 0", " + *p", 2000, "; }"), KJIT_EMIT_PTX, NULL),
        "2000");
    assert_refused(repeated("__global__ void k(int *p) { *p = 0", " + *p", 2100, "; }"), NULL,
                   "nests deeper than the limit");
    assert_refused(repeated("__global__ void k(int *p) { *p = ", "!", 500000, "*p; }"), NULL, "nest");
}

TEST(a_compile_ends_at_its_deadline) {
    const char *source = "#define M0 p[0]++;\n";
    for (int level = 1; level <= 30; level++)
        source = TEXT("%s#define M%d M%d M%d\n", source, level, level - 1, level - 1);
    assert_refused(TEXT("%s__global__ void k(int *p) { M30 }", source), OPTIONS(.timeout_ms = 300), "limit of 300 ms");
}

TEST(source_that_multiplies_itself_is_refused) {
    const char *macros = "#define M0 p[0]++;\n";
    for (int level = 1; level <= 40; level++)
        macros = TEXT("%s#define M%d M%d M%d\n", macros, level, level - 1, level - 1);
    assert_refused(TEXT("%s__global__ void k(int *p) { M40 }", macros), NULL, "that multiply");
    assert_refused(repeated("__global__ void k(int *p) { *p = 0", " + *p", 100000, "; }"), NULL, "nest");
    assert_refused(repeated("__global__ void k(int *p) { ", "if (*p == 1) *p = 2; else ", 10000, "; }"), NULL, "nest");
    assert_refused(
        "template <int N> __device__ int f() { return f<N + 1>(); } __global__ void k(int *p) { *p = f<0>(); }", NULL,
        "recursive template instantiation");
    kjit_header cycle = {"cycle.h", "#include \"cycle.h\"\n"};
    assert_refused("#include \"cycle.h\"\n" EMPTY, OPTIONS(.headers = &cycle, .header_count = 1), "nested too deeply");
}

TEST(source_that_swamps_nvrtc_ends_at_the_deadline) {
    const char *source = "__device__ __forceinline__ void f0(volatile int *p) { *p = *p + 1; }\n";
    for (int level = 1; level <= 30; level++)
        source = TEXT("%s__device__ __forceinline__ void f%d(volatile int *p) { f%d(p); f%d(p); }\n", source, level,
                      level - 1, level - 1);
    ck_assert(!compile_text(TEXT("%s__global__ void k(int *p) { f30(p); }", source), KJIT_EMIT_PTX,
                            OPTIONS(.timeout_ms = 1000)));
    HAS(kjit_error_message(), "limit of 1000 ms");
    HAS(compile_text(EMPTY, KJIT_EMIT_PTX, NULL), ".entry k");
}

static void *start_helper(void *context) {
    const kjit_compiler_info *info;
    return kjit_context_compiler(&info, context) == KJIT_OK ? context : NULL;
}

static pid_t own_helper(void) {
    return (pid_t)strtol(read_text(TEXT("/proc/self/task/%d/children", getpid())), NULL, 10);
}

TEST(the_helper_outlives_its_thread_and_keeps_no_stray_descriptor) {
    pthread_t thread;
    void *started;
    kjit_output *output;
    ck_assert_int_ge(open(write_text("stray", ""), O_RDONLY), 0);
    ck_assert(pthread_create(&thread, NULL, start_helper, device_context()) == 0 &&
              pthread_join(thread, &started) == 0 && started);
    while (!own_helper()) usleep(1000);
    pid_t helper = own_helper();
    OK(kjit_compile_source(&output, device_context(), EMPTY, KJIT_EMIT_IR, NULL));
    kjit_output_free(output);
    ck_assert_int_eq(own_helper(), helper);
    const char *descriptors = SUCCEEDS(shell("ls -l /proc/%d/fd", helper));
    HAS(descriptors, "socket");
    LACKS(descriptors, "stray");
}

TEST(the_helper_does_not_outlive_its_host) {
    ck_assert_int_eq(prctl(PR_SET_CHILD_SUBREAPER, 1), 0);
    if (!fork()) start_helper(device_context()), (void)raise(SIGKILL);
    int ended = 0;
    while (wait(NULL) > 0) ended++;
    ck_assert_int_eq(ended, 2);
}

TEST(a_killed_helper_is_replaced) {
    HAS(compile_text(EMPTY, KJIT_EMIT_IR, OPTIONS(.no_cache = true)), "kernel k");
    pid_t helper = own_helper();
    ck_assert_int_gt(helper, 0);
    ck_assert_int_eq(kill(helper, SIGKILL), 0);
    HAS(compile_text(EMPTY, KJIT_EMIT_IR, OPTIONS(.no_cache = true)), "kernel k");
}

TEST(the_host_keeps_its_handlers_and_loads_no_compiler) {
    struct sigaction before, after;
    sigaction(SIGSEGV, NULL, &before);
    ck_assert(signal(SIGCHLD, SIG_IGN) != SIG_ERR);
    HAS(compile_text(EMPTY, KJIT_EMIT_PTX, NULL), ".entry k");
    sigaction(SIGSEGV, NULL, &after);
    ck_assert(before.sa_handler == after.sa_handler);
    LACKS(read_text("/proc/self/maps"), "libclang");
    LACKS(read_text("/proc/self/maps"), "libnvrtc");
}

TEST(closed_standard_streams_do_no_harm) {
    SUCCEEDS(shell("kjit samples/saxpy.kj -o %s/k.ptx <&- >&- 2>&-", scratch_dir));
    HAS(read_text(TEXT("%s/k.ptx", scratch_dir)), ".entry saxpy");
}

TEST(include_paths_in_the_environment_are_ignored) {
    write_text("stray/stray.h", "");
    HAS(shell("CPATH=%s/stray kjit %s", scratch_dir,
              write_text("k.kj", "#include <stray.h>\n__global__ void k() { stray(); }"))
            .err,
        "'stray.h' was not found");
}

typedef struct {
    kjit_context *context;
    char source[100], wanted[20];
    bool is_right;
} Compiler;

static void *compile_own_source(void *data) {
    Compiler *compiler = data;
    kjit_output *output;
    bool compiled = kjit_compile_source(&output, compiler->context, compiler->source, KJIT_EMIT_IR, NULL) == KJIT_OK;
    compiler->is_right = strstr(compiled ? kjit_output_data(output) : kjit_error_message(), compiler->wanted);
    kjit_output_free(output);
    return NULL;
}

TEST(threads_get_their_own_results_and_errors) {
    Compiler compilers[8];
    pthread_t threads[COUNT_OF(compilers)];
    for (size_t i = 0; i < COUNT_OF(compilers); i++) {
        compilers[i].context = device_context();
        stpcpy(compilers[i].wanted, TEXT(i % 2 ? "unknown_%zu" : "1234%zu", i));
        stpcpy(compilers[i].source, TEXT("__global__ void k(int *p) { *p = %s; }", compilers[i].wanted));
        ck_assert_int_eq(pthread_create(&threads[i], NULL, compile_own_source, &compilers[i]), 0);
    }
    for (size_t i = 0; i < COUNT_OF(compilers); i++) {
        pthread_join(threads[i], NULL);
        ck_assert(compilers[i].is_right);
    }
}
