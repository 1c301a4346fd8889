// The child of a fork, while the parent's other threads are in the middle of their work.
#include "runtime/device/cpu/heap.h"
#include "runtime/launch/variants/specialiser.h"
#include "tests/harness.h"

#include <fcntl.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define SOURCE                                                           \
    "__device__ int base;\n"                                             \
    "template <int N> __global__ void add(int *p) { *p += base + N; }\n" \
    "__global__ void spin(volatile int *p) { while (!p[0]) p[1] = p[1] + 1 | 1; }\n"

enum { HUNG_SECONDS = 60 };

static kjit_kernel *add;

// Touches every lock, through the inherited context and through a new one. Returns the sum that it makes.
static int use_everything(void) {
    kjit_context *own = NULL;
    kjit_stream *stream = NULL;
    kjit_kernel *instance = NULL;
    kjit_array *array = NULL;
    int sum = 0;
    bool has_failed = kjit_open(&own, &(kjit_options){sizeof(kjit_options), .device = "cpu"}) ||
                      kjit_array_new(&array, own, KJIT_I32, 1) || kjit_stream_new(&stream, device_context()) ||
                      kjit_variable_write(add->module, "base", 0, sizeof sum, &(int){10}) ||
                      kjit_kernel_find(&instance, add->module, "add<2>") ||
                      KJIT_LAUNCH(instance, kjit_grid(1, 1), array) || KJIT_LAUNCH(add, kjit_grid(1, 1), array) ||
                      kjit_array_to_host(array, 1, &sum);
    kjit_kernel_free(instance);
    kjit_stream_free(stream);
    kjit_array_free(array);
    kjit_close(own);
    return has_failed ? 0 : sum;
}

static void load_add(void) {
    add = kernel_of(SOURCE, "add<1>");
    OK(kjit_kernel_specialize(add, KJIT_SPECIALIZE_EAGER));
    OK(KJIT_LAUNCH(add, kjit_grid(1, 1), array_of(KJIT_I32, 1, NULL)));
}

static void assert_a_child_works(void) {
    pid_t child = fork();
    if (!child) {
        signal(SIGALRM, SIG_DFL);
        alarm(HUNG_SECONDS);
        _exit(use_everything());
    }
    int status;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_msg(WIFEXITED(status), "the child hung or crashed");
    ck_assert_int_eq(WEXITSTATUS(status), 23);
}

static pthread_t start(void *(*work)(void *), void *data) {
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, work, data), 0);
    return thread;
}

// Each of these threads returns NULL if it fails.
static void finish(pthread_t thread) {
    void *result;
    ck_assert_int_eq(pthread_join(thread, &result), 0);
    ck_assert_ptr_nonnull(result);
}

static kjit_kernel *spin;

static void *launch_spin(void *flags) {
    return KJIT_LAUNCH(spin, kjit_grid(1, 1), (kjit_array *)flags) == KJIT_OK ? flags : NULL;
}

CPU_TEST(a_fork_neither_waits_for_a_running_kernel_nor_inherits_it) {
    load_add();
    spin = kernel_of(SOURCE, "spin");
    kjit_array *flags = array_of(KJIT_I32, 2, NULL);
    volatile int *words = kjit_array_data(flags);
    pthread_t launcher = start(launch_spin, flags);
    while (!words[1]) usleep(1000);
    assert_a_child_works();
    words[0] = 1;
    finish(launcher);
    ck_assert_int_eq(use_everything(), 23);
}

static void *compile_file(void *path) {
    kjit_output *output;
    kjit_status status = kjit_compile_file(&output, device_context(), path, KJIT_EMIT_IR, NULL);
    kjit_output_free(output);
    return status == KJIT_OK ? path : NULL;
}

CPU_TEST(a_child_leaves_its_parents_compile_alone) {
    load_add();
    const char *gate = TEXT("%s/gate.h", scratch_dir);
    ck_assert_int_eq(mkfifo(gate, 0600), 0);
    pthread_t compiler = start(compile_file, (void *)write_text("k.kj", "#include \"gate.h\"\n__global__ void k() {}"));
    int held = open(gate, O_WRONLY | O_CLOEXEC);
    ck_assert_int_ge(held, 0);
    assert_a_child_works();
    write_text("gate.h", "");
    close(held);
    finish(compiler);
}

static sem_t is_held, may_release;

static void *hold_a_moment(void *lock) {
    pthread_mutex_lock(lock);
    sem_post(&is_held);
    usleep(200000);
    pthread_mutex_unlock(lock);
    return lock;
}

static void *hold_until_told(void *lock) {
    pthread_mutex_lock(lock);
    sem_post(&is_held);
    sem_wait(&may_release);
    pthread_mutex_unlock(lock);
    return lock;
}

CPU_TEST(a_child_finds_every_lock_free) {
    load_add();
    kjit_context *context = device_context();
    Heap *heap = (Heap *)context->device->memory_owner;
    const struct {
        pthread_mutex_t *lock;
        void *(*hold)(void *lock);
    } cases[] = {{&context->lock, hold_a_moment},
                 {&context->pool->lock, hold_a_moment},
                 {&heap->edit_lock, hold_a_moment},
                 {&add->module->lock, hold_until_told},
                 {&add->specialiser->lock, hold_until_told}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        sem_init(&is_held, 0, 0);
        sem_init(&may_release, 0, 0);
        pthread_t holder = start(cases[i].hold, cases[i].lock);
        sem_wait(&is_held);
        assert_a_child_works();
        sem_post(&may_release);
        finish(holder);
    }
}
