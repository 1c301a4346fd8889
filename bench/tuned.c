// The tuned samples, as kjit_tune leaves them, beside CUB and cuBLAS.
#include "bench/bench.h"

#include <stdio.h>
#include <stdlib.h>

enum { COUNT = 1 << 28, SIDE = 4096, CELLS = SIDE * SIDE };

// In libraries.cu.
typedef int Peer(const void *first, void *second, void *result, int n);
Peer peer_sum, peer_sgemm, peer_hgemm;

typedef struct {
    const char *name, *peer_name, *unit;
    double work; // over the time in ms, this gives the unit
    float tolerance;
    Peer *peer;
    int n;
    kjit_array *first, *second, *ours, *theirs;
    kjit_arg args[5];
    size_t count;
    kjit_kernel *kernel;
    kjit_config config;
} Match;

static void launch(void *data, int which) {
    const Match *match = data;
    if (!which)
        must(kjit_launch(match->kernel, &match->config, match->args, match->count));
    else if (match->peer(kjit_array_data(match->first), kjit_array_data(match->second), kjit_array_data(match->theirs),
                         match->n))
        give_up("%s failed", match->peer_name);
}

// Times and checks the two, and prints the start of a row.
static void compare(Bench *bench, Match *match) {
    double ms[2];
    warm_up(match->kernel, &match->config, match->args, match->count);
    time_rivals(bench, launch, match, 2, ms);
    unsigned differences = count_differences(bench, match->ours, match->theirs, match->tolerance);
    if (differences) give_up("%s: kjit and %s differ in %u words", match->name, match->peer_name, differences);
    printf("%-6s %7.4f ms %6.1f %-7s | %-6s %7.4f ms %6.1f | %.3fx | block %u", match->name, ms[0], match->work / ms[0],
           match->unit, match->peer_name, ms[1], match->work / ms[1], ms[1] / ms[0], (unsigned)match->config.block.x);
    kjit_array *arrays[] = {match->first, match->second, match->ours, match->theirs};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) kjit_array_free(arrays[i]);
}

static void play(Bench *bench, Match *match, kjit_tune_options options) {
    kjit_tuning *tuning;
    kjit_config config = kjit_grid(1, 256);
    options.size = sizeof options, options.kernel = match->name;
    options.path = arena_printf(&bench->arena, "samples/%s.kj", match->name);
    must(kjit_tune(&tuning, bench->context, &options, &config, match->args, match->count));
    const kjit_trial *best = kjit_tuning_best(tuning);
    match->kernel = best->kernel, match->config = best->config;
    compare(bench, match);
    for (size_t i = 0; i < options.knob_count; i++) printf(" %s=%s", options.knobs[i].name, best->values[i]);
    putchar('\n');
    kjit_tuning_free(tuning);
}

static unsigned knob(const kjit_trial *trial, size_t index) {
    return (unsigned)strtoul(trial->values[index], NULL, 10);
}

static void fit_sum(void *data, kjit_trial *trial) {
    unsigned blocks;
    (void)data;
    must(kjit_kernel_resident_blocks(&blocks, trial->kernel, (unsigned)trial->config.block.x, 0));
    trial->config.grid.x = (uint64_t)blocks * knob(trial, 1);
}

static void fit_sgemm(void *data, kjit_trial *trial) {
    size_t width = 16ul * knob(trial, 0), depth = knob(trial, 1);
    (void)data;
    trial->config.grid = kjit_xyz(SIDE / width, SIDE / 128, 1);
    trial->config.shared_bytes = 4ul * knob(trial, 2) * depth * (132 + width);
}

static void play_sum(Bench *bench) {
    Match match = {"sum",
                   "CUB",
                   "GB/s",
                   4.0 * COUNT / 1e6,
                   1e-3f,
                   peer_sum,
                   COUNT,
                   random_array(bench, KJIT_F32, COUNT),
                   random_array(bench, KJIT_F32, 1 << 20),
                   random_array(bench, KJIT_F32, 1),
                   random_array(bench, KJIT_F32, 1),
                   .count = 5};
    kjit_array *finished;
    must(kjit_array_new(&finished, bench->context, KJIT_U32, 1));
    kjit_array *arrays[] = {match.first, match.second, finished, match.ours};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) match.args[i] = kjit_arg_array(arrays[i]);
    match.args[4] = kjit_arg_int(COUNT);
    const kjit_knob knobs[] = {{"LOADS", (const char *[]){"2", "4"}, 2},
                               {"WAVES", (const char *[]){"1", "4", "16"}, 3}};
    play(bench, &match,
         (kjit_tune_options){.knobs = knobs,
                             .knob_count = 2,
                             .blocks = (kjit_dim[]){{256, 1, 1}, {512, 1, 1}},
                             .block_count = 2,
                             .configure = fit_sum,
                             .outputs = (const char *[]){"total"},
                             .output_count = 1,
                             .tolerance = 1e-3});
    kjit_array_free(finished);
}

static Match product(Bench *bench, const char *name, kjit_type type, Peer *peer) {
    Match match = {name, "cuBLAS", "TFLOP/s", 2.0 * SIDE * CELLS / 1e9, type == KJIT_F16 ? 4e-3f : 1e-3f,
                   peer, SIDE,     .count = 4};
    kjit_array **arrays[] = {&match.first, &match.second, &match.ours, &match.theirs};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        match.args[i] = kjit_arg_array(*arrays[i] = random_array(bench, type, CELLS));
    match.args[3] = kjit_arg_int(SIDE);
    return match;
}

static void play_hgemm(Bench *bench) {
    Match match = product(bench, "hgemm", KJIT_F16, peer_hgemm);
    kjit_compile_options hopper = {.size = sizeof hopper, .arch = "sm_90a"};
    kjit_tensor_map maps[] = {square_map(match.first, SIDE, 128, 64, 128), square_map(match.second, SIDE, 128, 64, 128),
                              square_map(match.ours, SIDE, 16, 64, 128)};
    for (size_t i = 0; i < COUNT_OF(maps); i++) match.args[i] = kjit_arg_struct(&maps[i], sizeof maps[i]);
    match.kernel = kernel_from(bench, read_text(&bench->arena, "samples/hgemm.kj"), "hgemm", &hopper);
    // Every pair of blocks gets as many tiles, since idle multiprocessors leave their power to the others.
    uint64_t jobs = (SIDE / 256ul) * (SIDE / 256ul), pairs = kjit_context_device(bench->context)->multiprocessors / 2u;
    uint64_t each = (jobs + pairs - 1) / pairs;
    match.config = kjit_grid(2 * ((jobs + each - 1) / each), 288);
    match.config.shared_bytes = 225 << 10, match.config.overlaps = true;
    compare(bench, &match);
    putchar('\n');
    kjit_kernel_free(match.kernel);
}

static void play_sgemm(Bench *bench) {
    const kjit_knob knobs[] = {{"COLUMNS", (const char *[]){"8", "16"}, 2},
                               {"DEPTH", (const char *[]){"8", "16", "32"}, 3},
                               {"STAGES", (const char *[]){"3", "4"}, 2}};
    Match match = product(bench, "sgemm", KJIT_F32, peer_sgemm);
    play(bench, &match, (kjit_tune_options){.knobs = knobs, .knob_count = COUNT_OF(knobs), .configure = fit_sgemm});
}

void bench_tuned(Bench *bench) {
    puts("\nThe tuned samples: a sum of 2^28 floats, and products of 4096 x 4096 matrices");
    if (bench_wants(bench, "sum")) play_sum(bench);
    if (bench_wants(bench, "sgemm")) play_sgemm(bench);
    if (kjit_context_device(bench->context)->arch != 90) return (void)puts("hgemm is tuned only for sm_90");
    if (bench_wants(bench, "hgemm")) play_hgemm(bench);
}
