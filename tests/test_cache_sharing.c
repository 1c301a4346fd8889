// The cache among many processes, and on disks that are full, small or read-only.
#include "tests/harness.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define STORING "__global__ void k(int *p) { *p = %d; }"

enum { WRONG, COMPILED, HIT };

static int compile_on(kjit_context *context, int value, kjit_emit emit, unsigned timeout_ms) {
    char source[100], wanted[20];
    kjit_output *output;
    snprintf(source, sizeof source, STORING, value), snprintf(wanted, sizeof wanted, " %d", value);
    if (kjit_compile_source(&output, context, source, emit, OPTIONS(.timeout_ms = timeout_ms)) != KJIT_OK) return WRONG;
    int result = !strstr(kjit_output_data(output), wanted) ? WRONG
                 : kjit_output_info(output)->from_cache    ? HIT
                                                           : COMPILED;
    kjit_output_free(output);
    return result;
}

static int compile_value(int value) { return compile_on(device_context(), value, KJIT_EMIT_IR, 0); }

static void start_64_compiles(void) {
    for (int i = 0; i < 64; i++)
        if (!fork()) _exit(compile_on(open_on("none"), 12345, KJIT_EMIT_PTX, 0));
}

static void assert_one_of_64_compiled(void) {
    int counts[3] = {0};
    for (int status; wait(&status) > 0;) counts[WIFEXITED(status) ? WEXITSTATUS(status) % 3 : WRONG]++;
    ck_assert_msg(counts[COMPILED] == 1 && counts[HIT] == 63, "%d compiled, and %d hit", counts[COMPILED], counts[HIT]);
}

TEST(processes_that_miss_together_compile_once) {
    start_64_compiles();
    assert_one_of_64_compiled();
    ck_assert_str_eq(SUCCEEDS(shell("find $KJIT_CACHE_DIR -name '*.tmp-*'")), "");
}

// The child's helper is stopped, so the child is left holding its claim.
static pid_t start_stuck_compile(void) {
    pid_t child = fork();
    if (!child) {
        const kjit_compiler_info *info;
        kjit_context *context = open_on("none");
        if (kjit_context_compiler(&info, context) != KJIT_OK) _exit(1);
        kill((pid_t)strtol(read_text(TEXT("/proc/self/task/%d/children", getpid())), NULL, 10), SIGSTOP);
        _exit(compile_on(context, 12345, KJIT_EMIT_PTX, 0));
    }
    SUCCEEDS(shell("until claim=$(ls $KJIT_CACHE_DIR/*/*claim) && ! flock -n $claim true; do sleep 0.02; done"));
    return child;
}

static void kill_with_its_helper(pid_t child) {
    kill((pid_t)strtol(read_text(TEXT("/proc/%d/task/%d/children", child, child)), NULL, 10), SIGKILL);
    kill(child, SIGKILL);
    int status;
    ck_assert(waitpid(child, &status, 0) == child && WIFSIGNALED(status));
}

TEST(when_the_one_that_compiles_is_killed_another_takes_over) {
    pid_t stuck = start_stuck_compile();
    kill(stuck, SIGSTOP);
    start_64_compiles();
    kill_with_its_helper(stuck);
    assert_one_of_64_compiled();
}

TEST(a_waiter_gives_up_and_other_sources_do_not_wait) {
    pid_t stuck = start_stuck_compile();
    kill(stuck, SIGSTOP);
    ck_assert_int_eq(compile_value(777), COMPILED);
    ck_assert_int_eq(compile_on(device_context(), 12345, KJIT_EMIT_PTX, 3000), COMPILED);
    ck_assert_int_eq(compile_on(device_context(), 12345, KJIT_EMIT_PTX, 0), HIT);
    kill_with_its_helper(stuck);
}

static void *compile_in_thread(void *context) {
    return (void *)(uintptr_t)compile_on(context, 12345, KJIT_EMIT_PTX, 0);
}

TEST(threads_that_miss_together_compile_once) {
    pthread_t threads[8];
    uintptr_t sum = 0;
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, compile_in_thread, device_context()), 0);
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        void *result;
        pthread_join(threads[i], &result);
        sum += (uintptr_t)result;
    }
    ck_assert_uint_eq(sum, COMPILED + 7 * HIT);
}

TEST(kills_and_clears_at_any_moment_lose_nothing) {
    for (int round = 0; round < 12; round++) {
        pid_t child = fork();
        for (int i = 0; !child; i++)
            if (compile_value(1000 + i % 20) == WRONG) _exit(1);
        usleep(30000 + 7000 * (unsigned)round);
        if (round % 2) SUCCEEDS(shell("kjit cache clear"));
        int status;
        ck_assert(kill(child, SIGKILL) == 0 && waitpid(child, &status, 0) == child && WIFSIGNALED(status));
    }
    HAS(SUCCEEDS(shell("kjit cache verify")), "removed: 0 damaged");
    for (int i = 0; i < 20; i++) ck_assert_int_ne(compile_value(1000 + i), WRONG);
    for (int i = 0; i < 20; i++) ck_assert_int_eq(compile_value(1000 + i), HIT);
}

TEST(a_full_disk_fails_no_compile_and_leaves_no_scrap) {
    struct rlimit before;
    ck_assert(compile_value(1000) == COMPILED && signal(SIGXFSZ, SIG_IGN) != SIG_ERR &&
              getrlimit(RLIMIT_FSIZE, &before) == 0);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){64, before.rlim_max});
    int first = compile_value(1001), again = compile_value(1001), older = compile_value(1000);
    setrlimit(RLIMIT_FSIZE, &before);
    ck_assert(first == COMPILED && again == COMPILED && older == HIT);
    HAS(SUCCEEDS(shell("kjit cache stats")), "files:   1\n");
}

TEST(a_read_only_cache_is_used_and_no_home_is_no_obstacle) {
    ck_assert_int_eq(compile_value(1000), COMPILED);
    SUCCEEDS(shell("chmod -R a+rX,a-w $KJIT_CACHE_DIR && chmod a+x %s %s/..", scratch_dir, scratch_dir));
    // Root could write anyway. The helper is running already.
    bool is_root = geteuid() == 0;
    if (is_root) ck_assert_int_eq(seteuid(65534), 0);
    int known = compile_value(1000), first = compile_value(1001), again = compile_value(1001);
    if (is_root) ck_assert_int_eq(seteuid(0), 0);
    ck_assert(known == HIT && first == COMPILED && again == COMPILED);
    HAS(SUCCEEDS(shell("env -u KJIT_CACHE_DIR -u XDG_CACHE_HOME HOME=%s/absent kjit samples/saxpy.kj", scratch_dir)),
        ".entry saxpy");
    ck_assert_int_ne(access(TEXT("%s/absent", scratch_dir), F_OK), 0);
}

TEST(the_entries_that_were_used_longest_ago_are_evicted) {
    setenv("KJIT_CACHE_SIZE", "64K", 1);
    for (int i = 0; i < 12; i++) ck_assert_int_eq(compile_value(1000 + i), COMPILED);
    const char *foreign = write_text("cache/00/notes.txt", "mine");
    SUCCEEDS(shell("find $KJIT_CACHE_DIR -type f -exec touch -d '2 days ago' {} +"));
    ck_assert_int_eq(compile_value(1003), HIT);
    const char *times = "find $KJIT_CACHE_DIR -printf '%T@ %p\\n'", *before = SUCCEEDS(shell("%s", times));
    ck_assert_int_eq(compile_value(1003), HIT);
    ck_assert_str_eq(SUCCEEDS(shell("%s", times)), before);
    for (int i = 0; i < 13; i++) {
        kjit_cache_report report = {.size = sizeof report};
        ck_assert_int_eq(compile_value(2000 + i), COMPILED);
        OK(kjit_cache_inspect(&report, device_context(), KJIT_CACHE_STATS));
        ck_assert(report.limit == 65536 && report.files <= 65536 / 4096);
    }
    ck_assert(compile_value(1003) == HIT && compile_value(2000) == HIT);
    ck_assert_str_eq(read_text(foreign), "mine");
    HAS(shell("KJIT_CACHE_SIZE=1.5G kjit cache stats").err, "KJIT_CACHE_SIZE is '1.5G'");
    HAS(SUCCEEDS(shell("KJIT_CACHE_SIZE=2GiB kjit cache stats")), "limit:   2147483648");
}

TEST(entries_dated_in_the_future_do_not_keep_new_ones_out) {
    setenv("KJIT_CACHE_SIZE", "64K", 1);
    for (int i = 0; i < 16; i++) ck_assert_int_eq(compile_value(1000 + i), COMPILED);
    SUCCEEDS(shell("find $KJIT_CACHE_DIR -type f -exec touch -d tomorrow {} +"));
    ck_assert_int_eq(compile_value(1003), HIT);
    for (int i = 0; i < 8; i++) ck_assert_int_eq(compile_value(2000 + i), COMPILED);
    for (int i = 0; i < 8; i++) ck_assert_int_eq(compile_value(2000 + i), HIT);
    ck_assert_int_eq(compile_value(1003), HIT);
}

TEST(a_cache_that_was_never_counted_is_brought_under_the_limit) {
    for (int i = 0; i < 12; i++) ck_assert_int_eq(compile_value(1000 + i), COMPILED);
    HAS(SUCCEEDS(shell("rm $KJIT_CACHE_DIR/kjit-usage && KJIT_CACHE_SIZE=16K kjit samples/saxpy.kj >/dev/null && kjit "
                       "cache stats")),
        "files:   4\n");
}

TEST(a_node_with_no_gpu_fills_the_cache_for_one) {
    const char *run = TEXT("FAKE_LAUNCH=0 KJIT_LOG=1 LD_LIBRARY_PATH=%s/fake:$LD_LIBRARY_PATH kjit run "
                           "samples/saxpy.kj saxpy --device gpu --grid 1 --block 1 a=2 x=3 y=4 n=1",
                           build_dir);
    SUCCEEDS(shell("kjit cache fill samples/saxpy.kj --kernel saxpy --arch sm_90"));
    HAS(shell("FAKE_ARCH=90 %s", run).err, "cache hit for sm_90");
    HAS(shell("FAKE_ARCH=90 FAKE_VERSION=99000 %s", run).err, "cache hit for sm_90");
    HAS(shell("FAKE_ARCH=90 FAKE_VERSION=11040 %s", run).err, "the driver is for CUDA 11.4 and cannot load");
    HAS(shell("FAKE_ARCH=990 FAKE_VERSION=99000 %s", run).err, "compiled for sm_990");
    HAS(shell("FAKE_ARCH=990 FAKE_VERSION=99000 %s", run).err, "cache hit for sm_990");
    HAS(shell("FAKE_ARCH=990 FAKE_VERSION=99000 %s --arch sm_990", run).err, "cannot compile for sm_990");
    HAS(shell("FAKE_ARCH=80 %s", run).err, "compiled for sm_80");
    HAS(shell("KJIT_CACHE_DIR=/proc/nowhere kjit cache fill samples/saxpy.kj --arch sm_90").err, "was not stored");
}
