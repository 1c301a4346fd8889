#include "tests/harness.h"

// WASTE only takes time, EACH = 3 makes it wrong, and EACH = 4 does not compile.
#define SOURCE                                                                           \
    "template <int EACH> __global__ void k(float *x, int n) {\n"                         \
    "    static_assert(EACH != 4, \"not four\");\n"                                      \
    "    int first = (blockIdx.x * blockDim.x + threadIdx.x) * EACH;\n"                  \
    "    for (int i = first; i < first + EACH - (EACH == 3) && i < n; i++) x[i] += 1;\n" \
    "    for (volatile int i = 0; i < WASTE; i = i + 1) {}\n}\n"

enum { COUNT = 512 };

static void cover_the_array(void *data, kjit_trial *trial) {
    (void)data;
    trial->config.grid.x = COUNT / (unsigned)(trial->values[0][0] - '0') + 1;
}

static double least_ms = 1e9;

static void keep_line(void *data, const kjit_trial *trial) {
    if (!trial->rejection && trial->ms < least_ms) least_ms = trial->ms;
    const char **log = data;
    *log = TEXT("%s%zu/%zu %s %s: %s\n", *log, trial->number, trial->total, trial->values[0], trial->values[1],
                trial->rejection ? trial->rejection : "ran");
}

static kjit_status tune(kjit_tuning **tuning, kjit_array *x, int n, const char **log) {
    const kjit_knob knobs[] = {{"EACH", (const char *[]){"1", "2", "3", "4"}, 4},
                               {"WASTE", (const char *[]){"200", "0"}, 2}};
    kjit_tune_options options = {.size = sizeof options,
                                 .source = SOURCE,
                                 .kernel = "k<EACH>",
                                 .knobs = knobs,
                                 .knob_count = 2,
                                 .blocks = (kjit_dim[]){{64, 1, 1}, {2048, 1, 1}},
                                 .block_count = 2,
                                 .configure = cover_the_array,
                                 .progress = keep_line,
                                 .data = log};
    kjit_config config = kjit_cover(COUNT);
    *log = "";
    return kjit_tune(tuning, device_context(), &options, &config, (kjit_arg[]){kjit_arg_array(x), kjit_arg_int(n)}, 2);
}

DEVICE_TEST(the_tuner_rejects_restores_and_remembers) {
    kjit_array *x = array_of(KJIT_F32, COUNT, NULL);
    kjit_tuning *tuning;
    const char *log;
    float found[COUNT];
    OK(tune(&tuning, x, COUNT, &log));
    HAS(log, "1/16 1 200: ran\n2/16 1 200: k<1>: the block is 2048");
    HAS(log, "11/16 3 0: its output differs from the first configuration's, at element 2 of 'x'");
    HAS(log, "not four");
    const kjit_trial *best = kjit_tuning_best(tuning);
    size_t number = best->number;
    ck_assert(number <= 7 && !best->is_remembered && best->ms == least_ms);
    OK(KJIT_LAUNCH(best->kernel, best->config, x, COUNT));
    kjit_tuning_free(tuning);

    OK(tune(&tuning, x, COUNT, &log));
    ck_assert(!log[0] && kjit_tuning_best(tuning)->is_remembered && kjit_tuning_best(tuning)->number == number);
    kjit_tuning_free(tuning);
    OK(tune(&tuning, x, COUNT - 1, &log));
    HAS(log, "16/16");
    kjit_tuning_free(tuning);
    OK(kjit_array_to_host(x, COUNT, found));
    for (int i = 0; i < COUNT; i++) ck_assert_float_eq(found[i], 1);
}

// As the first release declares them.
typedef struct {
    size_t size;
    kjit_dim grid, block;
    size_t shared_bytes;
    kjit_stream *stream;
    bool cover;
} FirstConfig;

typedef struct {
    size_t number, total;
    const char *const *values;
    kjit_module *module;
    kjit_kernel *kernel;
    FirstConfig config;
    double ms;
    const char *rejection;
    bool is_remembered;
} FirstTrial;

static void widen_the_grid(void *data, kjit_trial *trial) {
    (void)data;
    ((FirstTrial *)trial)->config.grid.x = 3;
}

static void keep_rejection(void *rejection, const kjit_trial *trial) {
    *(const char **)rejection = TEXT("%s", ((const FirstTrial *)trial)->rejection ?: "none");
}

DEVICE_TEST(a_program_of_the_first_release_can_read_its_trials) {
    const char *rejection = "";
    kjit_tune_options options = {.size = sizeof options,
                                 .source = "__global__ void k(int *p) { *p = gridDim.x; }",
                                 .kernel = "k",
                                 .blocks = (kjit_dim[]){{1, 1, 1}, {2048, 1, 1}},
                                 .block_count = 2,
                                 .configure = widen_the_grid,
                                 .progress = keep_rejection,
                                 .data = (void *)&rejection};
    kjit_config config = kjit_grid(1, 1);
    config.size = sizeof(FirstConfig);
    kjit_array *out = array_of(KJIT_I32, 1, NULL);
    kjit_arg arg = kjit_arg_array(out);
    for (int round = 0; round < 2; round++) {
        kjit_tuning *tuning;
        OK(kjit_tune(&tuning, device_context(), &options, &config, &arg, 1));
        const FirstTrial *best = (const FirstTrial *)kjit_tuning_best(tuning);
        ck_assert(best->ms > 0 && !best->rejection && best->is_remembered == round);
        ck_assert(best->config.size == sizeof(FirstConfig) && best->config.grid.x == 3);
        OK(kjit_launch(best->kernel, (const kjit_config *)&best->config, &arg, 1));
        kjit_tuning_free(tuning);
    }
    HAS(rejection, "the block is 2048");
}

#define COMMAND \
    "kjit tune %s 'k<EACH>' --device cpu --cover n/EACH --block 32 --try EACH=%s --try WASTE=5000,0 x=fill:64:0 n=64"

TEST(the_command_shows_its_progress) {
    const char *path = write_text("k.cu", SOURCE);
    Outcome outcome = shell(COMMAND, path, "2,3");
    HAS(SUCCEEDS(outcome), "block=32,1,1 EACH=2 WASTE=");
    HAS(outcome.err, "[4/4] block=32,1,1 EACH=3 WASTE=0 rejected: its output differs");
    SUCCEEDS(shell("kjit cache clear"));
    HAS(SUCCEEDS(shell(COMMAND, path, "2,3")), "(remembered)");
    LACKS(SUCCEEDS(shell(COMMAND " --retune", path, "2,3")), "(remembered)");
    HAS(shell(COMMAND " --compare y", path, "2").err, "has no output 'y'");
    ck_assert_int_eq(shell(COMMAND, path, "two").status, 2);
}

// The file is as version 1 of the format wrote it.
TEST(a_stored_tuning_of_version_1_is_found) {
    write_text("cache/tuning/92e6f02408a58030b9f008bc0e0661bb.txt",
               "kjit tuning 1\nconfiguration 1\nnanoseconds 1234500\ndevice the CPU device\nkernel k<EACH>\nblock 32 1 "
               "1\nknob EACH=2\nknob WASTE=5000\n");
    ck_assert_str_eq(SUCCEEDS(shell(COMMAND, write_text("k.cu", SOURCE), "2")),
                     "block=32,1,1 EACH=2 WASTE=5000 1.2345 ms (remembered)\n");
}

// The results were stored by kjit 0.1.0, for these arguments and tests/tuning/k.cu.
#define RELEASED "kjit tune k.cu %s --device cpu --grid 1 --block 1 --try T=1,2 p=0 %s"

static bool is_remembered(const char *kernel, const char *flags) {
    return strstr(SUCCEEDS(shell("cd %s && " RELEASED, scratch_dir, kernel, flags)), "(remembered)");
}

TEST(released_results_are_found_unless_a_header_could_have_changed) {
    SUCCEEDS(shell("cp tests/tuning/k.cu tests/tuning/value.inc %s && mkdir -p $KJIT_CACHE_DIR/tuning && "
                   "cp tests/tuning/*.txt $KJIT_CACHE_DIR/tuning",
                   scratch_dir));
    ck_assert(is_remembered("plain", ""));
    ck_assert(is_remembered("fast", "--fast-math -I ."));
    ck_assert(!is_remembered("plain", "-std=c++20"));
    ck_assert(is_remembered("plain", "-std=c++20"));
    ck_assert(is_remembered("plain", "-std=c++17"));
    ck_assert(!is_remembered("plain", "-DINCLUDES"));
    ck_assert(is_remembered("plain", "-DINCLUDES"));
}

TEST(tuning_follows_every_header_and_option) {
    write_text("k.cu", "#include \"outer.h\"\n#if T == 2\n#include <second.h>\n#endif\n__global__ void k(int *p) {}");
    write_text("outer.h", "#include \"inner.h\"\n");
    write_text("inner.h", "");
    write_text("b/second.h", "#error this configuration does not compile\n");
    const char *folders = "-I a -I b";
    static const char *const edits[] = {"true", "echo >>inner.h", "echo >b/second.h", "mkdir a && echo // >a/second.h"};
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        SUCCEEDS(shell("cd %s && %s", scratch_dir, edits[i]));
        ck_assert_msg(!is_remembered("k", folders), "after `%s`", edits[i]);
        ck_assert(is_remembered("k", folders));
    }
    ck_assert(!is_remembered("k", "-I a -I b --fast-math"));
    ck_assert(!is_remembered("k", "-I a -I b --std c++20"));
    ck_assert(!is_remembered("k", "-I a -I b --max-registers 32"));
    SUCCEEDS(shell("cd %s && mv a moved && kjit cache clear", scratch_dir));
    ck_assert(is_remembered("k", "-I moved"));
}

static void save_header(void *text, const kjit_trial *trial) {
    (void)trial;
    if (text) write_text("edited.h", text);
}

static bool is_remembered_with(const char *header, const char *saved_meanwhile) {
    const kjit_compile_options *compile = OPTIONS(.headers = &(kjit_header){"given.h", header}, .header_count = 1,
                                                  .include_dirs = &scratch_dir, .include_dir_count = 1);
    kjit_tune_options options = {.size = sizeof options,
                                 .source = "#include <given.h>\n#include <edited.h>\n__global__ void k() {}",
                                 .kernel = "k",
                                 .compile = compile,
                                 .progress = save_header,
                                 .data = (void *)saved_meanwhile};
    kjit_config config = kjit_grid(1, 1);
    kjit_tuning *tuning;
    OK(kjit_tune(&tuning, device_context(), &options, &config, NULL, 0));
    bool remembered = kjit_tuning_best(tuning)->is_remembered;
    kjit_tuning_free(tuning);
    return remembered;
}

DEVICE_TEST(tuning_follows_headers_in_memory_and_those_saved_meanwhile) {
    write_text("edited.h", "");
    ck_assert(!is_remembered_with("// one", "// saved"));
    write_text("edited.h", "");
    ck_assert(!is_remembered_with("// one", NULL));
    ck_assert(is_remembered_with("// one", NULL));
    ck_assert(!is_remembered_with("// two", NULL));
}
