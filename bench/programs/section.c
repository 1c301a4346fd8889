// Whole programs beside nvcc -O3 on the same kernels: as graphs, with direct launches, and to their first result.
#include "bench/programs/agreement.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    void (*build)(Program *program);
} programs[] = {{"decoder", build_decoder}, {"solver", build_solver}, {"pipeline", build_pipeline}};

static void print_row(const char *label, double kjit_ms, double nvcc_ms) {
    printf("%-32s %9.4f %9.4f %7.3fx\n", label, kjit_ms, nvcc_ms, nvcc_ms / kjit_ms);
}

// Variants are compiled in rounds, since one round's findings ask for the next. Then they are timed on the program's
// own steps, which takes a wait now and then.
static void settle(const Side *side) {
    enum { COMPILE_ROUNDS = 3, RUNS_A_ROUND = 2, TRIAL_STEPS = 128, STEPS_A_WAIT = 4 };
    const Program *program = side->program;
    for (int round = 0; round < COMPILE_ROUNDS; round++) {
        for (int run = 0; run < RUNS_A_ROUND; run++) side_run(side, false);
        must(kjit_wait_for_variants(program->bench->context));
    }
    for (int step = 0; step < TRIAL_STEPS; step++) {
        if (step % program->steps == 0) {
            side_wait(side);
            program_reset(program, false);
        }
        side_queue_step(side);
        if ((step + 1) % STEPS_A_WAIT == 0) side_wait(side);
    }
    side_wait(side);
    must(kjit_wait_for_variants(program->bench->context));
}

// The two run in turn, so that drift affects both. The first round only warms them.
static void time_steps(const char *label, const Side *kjit, const Side *nvcc) {
    enum { ROUNDS = 7 };
    double kjit_ms[1 + ROUNDS], nvcc_ms[1 + ROUNDS];
    settle(kjit);
    for (int round = 0; round <= ROUNDS; round++) {
        kjit_ms[round] = side_run(kjit, false);
        nvcc_ms[round] = side_run(nvcc, false);
    }
    int steps = kjit->program->steps;
    print_row(label, median(kjit_ms + 1, ROUNDS) / steps, median(nvcc_ms + 1, ROUNDS) / steps);
}

// From loading a module to the end of one step of direct launches. With no context, the module is nvcc's.
static double time_first_step(const Program *program, kjit_context *context, const char *cubin) {
    program_reset(program, false);
    double start = now_ms();
    Side side = context ? side_of_kjit(program, context) : side_of_nvcc(program, cubin);
    side_queue_step(&side);
    side_wait(&side);
    double ms = now_ms() - start;
    side_free(&side);
    return ms;
}

// A new context has yet to start its compiler, as in a new process.
static double time_first_step_in_new_context(const Program *program, const char *cache_dir) {
    kjit_context *context;
    must(kjit_open(&context, &(kjit_options){.size = sizeof(kjit_options), .device = "gpu:0", .cache_dir = cache_dir}));
    double ms = time_first_step(program, context, NULL);
    kjit_close(context);
    return ms;
}

static void time_first_results(const Program *program, const char *cubin) {
    enum { ROUNDS = 3 };
    Arena *arena = &program->bench->arena;
    const char *cache_dir = arena_printf(arena, "%s/first-%s", program->bench->scratch, program->step_name);
    double cold_ms = time_first_step_in_new_context(program, cache_dir);
    double warm_ms[ROUNDS], nvcc_ms[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        warm_ms[round] = time_first_step_in_new_context(program, cache_dir);
        nvcc_ms[round] = time_first_step(program, NULL, cubin);
    }
    print_row(arena_printf(arena, "first %s, empty cache", program->step_name), cold_ms, median(nvcc_ms, ROUNDS));
    print_row(arena_printf(arena, "first %s, from the cache", program->step_name), median(warm_ms, ROUNDS),
              median(nvcc_ms, ROUNDS));
}

// The head of the explanation, which has the time of each form, or with $EXPLAIN all of it.
static void print_forms(Bench *bench, kjit_graph *graph) {
    kjit_graph_counts counts = {.size = sizeof counts};
    size_t size = kjit_graph_explain(graph, NULL, 0) + 1;
    char *text = arena_alloc(&bench->arena, size);
    kjit_graph_explain(graph, text, size);
    must(kjit_graph_count(&counts, graph));
    char *launches = strstr(text, "  launch ");
    if (launches && !getenv("EXPLAIN")) *launches = '\0';
    printf("%s  %u kernels, %u deep, of which %u overlap\n", text, counts.kernels, counts.depth, counts.overlapped);
}

// Returns whether the results agree.
static bool compare_sides(const Program *program) {
    Bench *bench = program->bench;
    printf("\n%s: %d %ss a run, of %u launches each\n", program->title, program->steps, program->step_name,
           program->launches.count);
    printf("%-32s %9s %9s %8s\n", "in ms", "kjit", "nvcc", "speed");
    const char *cubin = nvcc_cubin(bench, program->path);

    // The graph goes first, so that it finds nothing in the cache that direct launches have learnt.
    Side kjit_replayed = side_of_kjit(program, bench->context);
    Side nvcc_replayed = side_of_nvcc(program, cubin);
    side_capture(&kjit_replayed);
    side_capture(&nvcc_replayed);
    time_steps(arena_printf(&bench->arena, "each %s, as a graph", program->step_name), &kjit_replayed, &nvcc_replayed);
    print_forms(bench, kjit_replayed.kjit.graph);

    Side kjit_direct = side_of_kjit(program, bench->context);
    Side nvcc_direct = side_of_nvcc(program, cubin);
    time_steps(arena_printf(&bench->arena, "each %s, direct launches", program->step_name), &kjit_direct, &nvcc_direct);
    time_first_results(program, cubin);

    bool agree = graph_agrees_with_launches(&kjit_replayed, &kjit_direct);
    agree &= kjit_agrees_with_nvcc(&kjit_replayed, &nvcc_replayed);
    side_free(&kjit_replayed);
    side_free(&nvcc_replayed);
    side_free(&kjit_direct);
    side_free(&nvcc_direct);
    return agree;
}

void bench_programs(Bench *bench) {
    int compared = 0, wrong = 0;
    for (size_t i = 0; i < COUNT_OF(programs); i++) {
        if (!bench_wants(bench, programs[i].name)) continue;
        Program program = {.bench = bench};
        programs[i].build(&program);
        // A wrong result does not keep the other programs from being measured.
        wrong += !compare_sides(&program);
        compared++;
        program_free(&program);
    }
    if (!compared) give_up("ONLY_PROGRAM must be decoder, solver or pipeline");
    if (wrong) give_up("the results of %d of the programs are wrong", wrong);
}
