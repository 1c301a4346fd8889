// Usage: tests [--gpu] [PART_OF_NAME], from the root of the repository. With --gpu, only the tests that need a GPU run,
// and a skip is a failure.
#include "tests/harness.h"

#include "base/file.h"

#include <glob.h>
#include <libgen.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TIMEOUT_SECONDS = 300 };

typedef struct {
    const Test *test;
    const char *file, *device;
    int round;
} Job;

typedef struct {
    atomic_uint next_job, passed, skipped;
} Tally;

const char *test_file, *test_device, *build_dir, *scratch_dir, *ptxas;
int test_round;
Arena test_arena;
static Test *tests;
static Tally *tally;
static LIST(Job) jobs;
static char root[] = "/tmp/kjit-tests-XXXXXX";

void test_register(Test *test) {
    test->next = tests;
    tests = test;
}

void test_begin(int job) {
    test_file = jobs.items[job].file;
    test_round = jobs.items[job].round;
    test_device = jobs.items[job].device;
    scratch_dir = TEXT("%s/%d", root, job);
    ck_assert_int_eq(folder_create(scratch_dir, 0700), 0);
    setenv("KJIT_CACHE_DIR", TEXT("%s/cache", scratch_dir), 1);
}

bool machine_has(const char *probe, const char *what) {
    if (shell("%s", probe).status == 0) return true;
    printf("skipped: a test that needs %s\n", what);
    fflush(stdout);
    tally->skipped++;
    return false;
}

// In a child, since a process that has started the driver cannot use it after a fork.
static bool machine_has_gpu(void) {
    int status = 1;
    pid_t child = fork();
    if (child == 0) {
        kjit_context *context;
        _exit(kjit_open(&context, &(kjit_options){.size = sizeof(kjit_options), .device = "gpu"}) != KJIT_OK);
    }
    waitpid(child, &status, 0);
    return status == 0;
}

static bool has_gpu_libraries(void) {
    return file_exists(TEXT("%s/samples/interop/eigen", build_dir)) &&
           system("python3 -c 'import cupy, torch' 2>/dev/null") == 0; // NOLINT(cert-env33-c)
}

static const char *find_ptxas(void) {
    const char *home = getenv("CUDA_HOME");
    const char *folders[] = {home ? home : "/usr/local/cuda", "/usr/local/cuda", "/usr", "build/deps/nvidia/cu13"};
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        if (file_exists(TEXT("%s/bin/ptxas", folders[i]))) return TEXT("%s/bin/ptxas", folders[i]);
    return NULL;
}

static void add_jobs(const Test *test, const char *device, const char *filter) {
    glob_t files = {0};
    if (test->pattern && glob(test->pattern, GLOB_BRACE, NULL, &files) != 0) {
        fprintf(stderr, "nothing matches %s; run the tests from the root of the repository\n", test->pattern);
        exit(1);
    }
    for (size_t i = 0; i < (test->pattern ? files.gl_pathc : (size_t)test->rounds); i++) {
        Job job = {test, test->pattern ? TEXT("%s", files.gl_pathv[i]) : "", device, (int)i};
        if (strstr(TEXT("%s %s %s", test->check->file, test->check->name, job.file), filter))
            LIST_ADD(&test_arena, jobs, job);
    }
    globfree(&files);
}

static void work(void) {
    for (unsigned index; (index = tally->next_job++) < jobs.count;) {
        const Job *job = &jobs.items[index];
        Suite *suite = suite_create("kjit");
        TCase *test_case = tcase_create(TEXT("%s%s%s", job->device, job->file[0] ? " " : "", job->file));
        tcase_set_timeout(test_case, TIMEOUT_SECONDS);
        tcase_add_checked_fixture(test_case, NULL, test_end);
        tcase_add_loop_test(test_case, job->test->check, (int)index, (int)index + 1);
        suite_add_tcase(suite, test_case);
        SRunner *runner = srunner_create(suite);
        srunner_run_all(runner, CK_SILENT);
        bool failed = srunner_ntests_failed(runner) || srunner_ntests_run(runner) != 1;
        if (failed)
            srunner_print(runner, CK_NORMAL);
        else
            tally->passed++;
        srunner_free(runner);
        fflush(stdout);
    }
}

static void work_on_all_cores(void) {
    cpu_set_t cores;
    sched_getaffinity(0, sizeof cores, &cores);
    fflush(stdout);
    for (int i = 0; i < CPU_COUNT(&cores) && i < 16; i++)
        if (fork() == 0) work(), _exit(0);
    while (wait(NULL) > 0) {
    }
}

int main(int argc, char **argv) {
    static const char *const lacking[NEEDS_COUNT] = {[NEEDS_TOOLKIT] = "the CUDA toolkit",
                                                     [NEEDS_GPU] = "a GPU",
                                                     [NEEDS_GPU_LIBRARIES] = "a GPU, cuSOLVER, PyTorch and CuPy"};
    bool only_gpu = argc > 1 && strcmp(argv[1], "--gpu") == 0;
    const char *filter = argc > 1 + only_gpu ? argv[1 + only_gpu] : "";
    char program[4096];
    tally = mmap(NULL, sizeof *tally, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (!realpath(argv[0], program) || !mkdtemp(root) || tally == MAP_FAILED) return 1;
    build_dir = dirname(program);
    ptxas = find_ptxas();
    static const char *const settings[] = {"KJIT_DEVICE", "KJIT_LOG", "KJIT_CACHE_SIZE", "KJIT_SPECIALIZE",
                                           "KJIT_PROFILE"};
    for (size_t i = 0; i < COUNT_OF(settings); i++) unsetenv(settings[i]);

    bool has[NEEDS_COUNT] = {
        [NEEDS_NOTHING] = true, [NEEDS_CPU_DEVICE] = true, [NEEDS_TOOLKIT] = ptxas, [NEEDS_GPU] = machine_has_gpu()};
    has[NEEDS_GPU_LIBRARIES] = has[NEEDS_GPU] && has_gpu_libraries();
    unsigned skipped = 0;
    for (Needs needs = only_gpu ? NEEDS_GPU : 0; needs < NEEDS_COUNT; needs++) {
        uint32_t before = jobs.count;
        for (const Test *test = tests; test; test = test->next)
            if (test->needs == needs ||
                (test->needs == NEEDS_ANY_DEVICE && (needs == NEEDS_CPU_DEVICE || needs == NEEDS_GPU)))
                add_jobs(test, needs >= NEEDS_GPU ? "gpu" : needs == NEEDS_CPU_DEVICE ? "cpu" : "none", filter);
        if (has[needs] || jobs.count == before) continue;
        printf("skipped: %u tests that need %s\n", jobs.count - before, lacking[needs]);
        skipped += jobs.count - before;
        jobs.count = before;
    }
    work_on_all_cores();
    unsigned failed = jobs.count - tally->passed;
    skipped += tally->skipped;
    printf("%u passed, %u failed, %u skipped\n", tally->passed - tally->skipped, failed, skipped);
    bool cleaned = system(TEXT("chmod -R u+rwx %s && rm -r %s", root, root)) == 0; // NOLINT(cert-env33-c)
    return failed || !jobs.count || (only_gpu && skipped) || !cleaned;
}
