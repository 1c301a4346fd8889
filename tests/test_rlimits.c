// A host that runs under the limits of `ulimit`.
#include "tests/harness.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#define KERNEL "__global__ void k(int *p) { *p = V; }"

// Returns whether it worked. Check writes to a file, so nothing can be asserted under the limit.
static bool write_every_kind_of_file(kjit_context *context, kjit_array *array, const char *define) {
    kjit_compile_options options = {sizeof options, .defines = &define, .define_count = 1};
    kjit_tune_options search = {sizeof search, .source = KERNEL, .kernel = "k", .compile = &options};
    kjit_config config = kjit_grid(1, 1);
    kjit_arg argument = kjit_arg_array(array);
    kjit_tuning *tuning;
    kjit_output *output;
    bool works = kjit_tune(&tuning, context, &search, &config, &argument, 1) == KJIT_OK;
    options.no_file_includes = true;
    works &= kjit_compile_source(&output, context, KERNEL, KJIT_EMIT_CUBIN, &options) == KJIT_OK;
    kjit_tuning_free(tuning);
    kjit_output_free(output);
    return works;
}

CPU_TEST(a_file_size_limit_raises_no_signal_and_fails_no_compile) {
    static const rlim_t limits[] = {0, 1, 100, 1000};
    struct rlimit before;
    ck_assert_int_eq(getrlimit(RLIMIT_FSIZE, &before), 0);
    setenv("KJIT_LOG", TEXT("%s/log", scratch_dir), 1);
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        // A new context, whose helper inherits the limit.
        kjit_context *context = open_on("cpu");
        kjit_array *array = array_of(KJIT_I32, 1, NULL);
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){limits[i], before.rlim_max});
        bool works = write_every_kind_of_file(context, array, TEXT("V=%zu", i));
        setrlimit(RLIMIT_FSIZE, &before);
        ck_assert_msg(works, "%s", kjit_error_message());
    }
    struct sigaction action;
    sigset_t blocked;
    sigaction(SIGXFSZ, NULL, &action);
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    ck_assert(action.sa_handler == SIG_DFL && !sigismember(&blocked, SIGXFSZ));
    ck_assert_str_eq(SUCCEEDS(shell("find $KJIT_CACHE_DIR -name '*.tmp-*'")), "");
}

// The cache's size is counted in the length of a file, a byte for each block.
TEST(the_cache_is_kept_small_under_a_file_size_limit) {
    const char *source = write_text("k.kj", KERNEL);
    SUCCEEDS(shell("kjit %s -DV=0 --emit ir && cd $KJIT_CACHE_DIR && mkdir -p 00 && "
                   "truncate -s 64M 00/$(printf %%032d 0).kjit && truncate -s 2000 kjit-usage",
                   source));
    SUCCEEDS(shell("KJIT_CACHE_SIZE=32M prlimit --fsize=2000 kjit %s -DV=1 --emit ir", source));
    ck_assert_str_eq(SUCCEEDS(shell("find $KJIT_CACHE_DIR -size +1M")), "");
}

TEST(a_log_that_nobody_reads_raises_no_signal) {
    int ends[2], saved = dup(STDERR_FILENO);
    ck_assert(saved >= 0 && pipe(ends) == 0 && signal(SIGPIPE, SIG_DFL) != SIG_ERR);
    close(ends[0]);
    dup2(ends[1], STDERR_FILENO);
    setenv("KJIT_LOG", "1", 1);
    const char *code = compile_text("__global__ void k() {}", KJIT_EMIT_IR, NULL);
    dup2(saved, STDERR_FILENO);
    HAS(code, "kernel k");
}

TEST(the_command_reports_a_file_size_limit_and_keeps_the_old_output) {
    const char *out = write_text("out/k.ptx", "precious");
    const char *const ways[] = {TEXT("-o %s", out), TEXT(">%s/printed", scratch_dir)};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        Outcome outcome = shell("prlimit --fsize=300 kjit samples/saxpy.kj %s", ways[i]);
        ck_assert_int_eq(outcome.status, 3);
        HAS(outcome.err, "File too large");
    }
    ck_assert_str_eq(SUCCEEDS(shell("cat %s/out/*", scratch_dir)), "precious");
}

static const char *multiplying_source(void) {
    const char *text = "#define M0 p[0]++;\n";
    for (int level = 1; level <= 30; level++) text = TEXT("%s#define M%d M%d M%d\n", text, level, level - 1, level - 1);
    return write_text("large.kj", TEXT("%s__global__ void k(int *p) { M30 }", text));
}

// Each stage in turn is the one that fails: the loader, the helper's thread, NVRTC and clang.
TEST(a_memory_limit_is_named_wherever_it_bites) {
    if (!machine_has("prlimit --as=100000000 kjit --version", "a build without sanitizers")) return;
    Outcome outcome = {.status = 1};
    int mib = 60;
    for (; outcome.status; mib += 6) {
        ck_assert_int_lt(mib, 2000);
        outcome = shell("ulimit -v %d && kjit samples/reduce.kj --emit cubin --arch sm_90", mib << 10);
        if (!outcome.status) break;
        ck_assert_msg(outcome.status == 3, "%s", outcome.err);
        HAS(outcome.err, TEXT("memory is limited to %d MiB (ulimit -v)", mib));
        LACKS(outcome.err, "needs libclang");
    }
    ck_assert_int_gt(mib, 60);
    HAS(shell("ulimit -v %d && kjit %s", mib << 10, multiplying_source()).err, "ran out of memory");
}

TEST(a_limit_on_processor_time_is_named) {
    Outcome outcome = shell("ulimit -t 1 && kjit %s", multiplying_source());
    HAS(outcome.err, "processor time is limited to 1 s (ulimit -t)");
    LACKS(outcome.err, "memory");
}
