// A host or a helper that is stopped, as by Ctrl-Z or a debugger.
#include "runtime/compile/compile.h"
#include "tests/harness.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define EMPTY "__global__ void k() {}"

static pid_t helper_of(pid_t host) {
    pid_t helper = (pid_t)strtol(read_text(TEXT("/proc/%d/task/%d/children", host, host)), NULL, 10);
    ck_assert_int_gt(helper, 0);
    return helper;
}

TEST(a_countdown_leaves_out_a_stop) {
    Countdown countdown = countdown_start(1000);
    countdown.last_look -= 5000000;
    ck_assert(!countdown_has_ended(&countdown));
    for (int step = 0; step < 1000 / COUNTDOWN_STEP_MS; step++) {
        countdown.last_look -= 1000 * COUNTDOWN_STEP_MS;
        countdown_has_ended(&countdown);
    }
    ck_assert(countdown_has_ended(&countdown));
}

// The source includes a pipe, which holds the compile until the host has been stopped. In the
// second round the helper is stopped as well, as in a paused container.
TEST_ROUNDS(time_spent_stopped_is_not_held_against_a_compile, NEEDS_NOTHING, 0, 2) {
    enum { TIMEOUT_MS = 4000, PAST_EVERY_DEADLINE_SECONDS = 10 };
    const char *gate = TEXT("%s/gate.h", scratch_dir);
    const char *source = write_text("k.kj", "#include \"gate.h\"\n" EMPTY);
    ck_assert_int_eq(mkfifo(gate, 0600), 0);
    pid_t host = fork();
    if (!host) {
        kjit_output *output;
        _exit(kjit_compile_file(&output, open_on("none"), source, KJIT_EMIT_IR, OPTIONS(.timeout_ms = TIMEOUT_MS)));
    }
    int held = open(gate, O_WRONLY);
    ck_assert_int_ge(held, 0);
    pid_t helper = helper_of(host);
    kill(host, SIGSTOP);
    if (test_round) kill(helper, SIGSTOP);
    write_text("gate.h", "");
    close(held);
    sleep(PAST_EVERY_DEADLINE_SECONDS);
    kill(helper, SIGCONT);
    kill(host, SIGCONT);
    int status;
    ck_assert_int_eq(waitpid(host, &status, 0), host);
    ck_assert_int_eq(status, 0);
}

// A small request waits for its reply, and a large one for room in the socket.
TEST_ROUNDS(a_stopped_helper_is_given_up_and_replaced, NEEDS_NOTHING, 0, 2) {
    HAS(compile_text(EMPTY, KJIT_EMIT_IR, NULL), "kernel k");
    pid_t helper = helper_of(getpid());
    kill(helper, SIGSTOP);
    const char *source = TEXT("%*s" EMPTY, test_round ? 4000000 : 1, "");
    ck_assert(!compile_text(source, KJIT_EMIT_IR, OPTIONS(.timeout_ms = 100)));
    HAS(kjit_error_message(), "did not answer within 100 ms");
    HAS(compile_text(source, KJIT_EMIT_IR, NULL), "kernel k");
    ck_assert_int_ne(helper_of(getpid()), helper);
}

TEST(a_helper_that_hangs_up_but_does_not_exit_is_killed) {
    const char *script = write_text("helper", "#!/bin/sh\nexec 3>&-\nkill -STOP $$\n");
    ck_assert_int_eq(chmod(script, 0700), 0);
    kjit_context *context = open_on("none");
    kjit_output *output;
    stpcpy(context->toolchain->helper, script);
    FAILS(kjit_compile_source(&output, context, EMPTY, KJIT_EMIT_IR, NULL), KJIT_ERROR_UNAVAILABLE,
          "hung up without an answer");
    ck_assert_int_eq(waitpid(-1, NULL, WNOHANG), -1);
}

TEST(a_request_does_not_wait_for_ever_for_a_free_helper) {
    kjit_context *context = open_on("none");
    kjit_output *output;
    context->pool->busy_count = MAX_WORKERS;
    FAILS(kjit_compile_source(&output, context, EMPTY, KJIT_EMIT_IR, OPTIONS(.timeout_ms = 100)), KJIT_ERROR_COMPILE,
          "all 16 compilers were busy");
    ck_assert_uint_eq(context->pool->busy_count, MAX_WORKERS);
}
