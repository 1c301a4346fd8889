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
    const kjit_trial *best;
} Match;

static void launch(void *data, int which) {
    const Match *match = data;
    if (!which)
        must(kjit_launch(match->best->kernel, &match->best->config, match->args, match->count));
    else if (match->peer(kjit_array_data(match->first), kjit_array_data(match->second), kjit_array_data(match->theirs),
                         match->n))
        give_up("%s failed", match->peer_name);
}

static void play(Bench *bench, Match *match, kjit_tune_options options) {
    kjit_tuning *tuning;
    kjit_config config = kjit_grid(1, 256);
    double ms[2];
    options.size = sizeof options, options.kernel = match->name;
    options.path = arena_printf(&bench->arena, "samples/%s.kj", match->name);
    must(kjit_tune(&tuning, bench->context, &options, &config, match->args, match->count));
    match->best = kjit_tuning_best(tuning);
    warm_up(match->best->kernel, &match->best->config, match->args, match->count);
    time_rivals(bench, launch, match, 2, ms);
    unsigned differences = count_differences(bench, match->ours, match->theirs, match->tolerance);
    if (differences) give_up("%s: kjit and %s differ in %u words", match->name, match->peer_name, differences);
    printf("%-6s %7.4f ms %6.1f %-7s | %-6s %7.4f ms %6.1f | %.3fx | block %u", match->name, ms[0], match->work / ms[0],
           match->unit, match->peer_name, ms[1], match->work / ms[1], ms[1] / ms[0],
           (unsigned)match->best->config.block.x);
    for (size_t i = 0; i < options.knob_count; i++) printf(" %s=%s", options.knobs[i].name, match->best->values[i]);
    putchar('\n');
    kjit_tuning_free(tuning);
    kjit_array *arrays[] = {match->first, match->second, match->ours, match->theirs};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) kjit_array_free(arrays[i]);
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

static void fit_hgemm(void *data, kjit_trial *trial) {
    (void)data;
    trial->config.grid = kjit_xyz(SIDE / 256, SIDE / 128, 1);
    trial->config.shared_bytes = 193 << 10;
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

void bench_tuned(Bench *bench) {
    const kjit_knob knobs[] = {{"COLUMNS", (const char *[]){"8", "16"}, 2},
                               {"DEPTH", (const char *[]){"8", "16", "32"}, 3},
                               {"STAGES", (const char *[]){"3", "4"}, 2}};
    kjit_compile_options hopper = {.size = sizeof hopper,
                                   .arch = kjit_context_device(bench->context)->arch == 90 ? "sm_90a" : NULL};
    puts("\nThe tuned samples: a sum of 2^28 floats, and products of 4096 x 4096 matrices");
    play_sum(bench);
    Match match = product(bench, "sgemm", KJIT_F32, peer_sgemm);
    play(bench, &match, (kjit_tune_options){.knobs = knobs, .knob_count = COUNT_OF(knobs), .configure = fit_sgemm});
    if (!hopper.arch) return (void)puts("hgemm is tuned only for sm_90");
    match = product(bench, "hgemm", KJIT_F16, peer_hgemm);
    play(bench, &match, (kjit_tune_options){.compile = &hopper, .configure = fit_hgemm});
}
