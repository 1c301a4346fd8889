// Random sequences of launches, copies and fills over overlapping slices of one allocation must leave the same bits as
// an optimised graph and one by one.
#include "tests/harness.h"
#include "tests/random/grower.h"
#include "tests/random/step_kernels.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { MODULES = 2, KERNELS = 12, SEQUENCES = 10, MOST_STEPS = 9, REGIONS = 4, ROW = 40 };
enum { REPLAYS_OF_A_TRIAL = 34 };

typedef struct {
    const float *x;
    float *y;
    int n, m;
    float a;
} Job;

typedef struct {
    enum { LAUNCH, COPY, FILL } kind;
    unsigned kernel, block;
    size_t x, y; // offsets in floats
    float a;
    bool has_spans, is_short;
} Action;

// The same kernels twice, since each side changes its modules' variables.
typedef struct {
    kjit_module *modules[MODULES];
    kjit_kernel *kernels[MODULES * KERNELS];
    kjit_buffer *pool;
} Side;

typedef struct {
    Grower random;
    StepKernel kinds[MODULES * KERNELS];
    Side plain, graphed;
    kjit_stream *stream;
    int n;
    size_t floats;
    float *host[2];
    Action actions[MOST_STEPS];
    unsigned count;
    unsigned sequences, fused, reordered, verified, overlapped;
} Bench;

static bool on_gpu(void) { return strcmp(test_device, "gpu") == 0; }

// Most slices start at one of a few places, so that one launch often reads just what another wrote.
static size_t random_offset(Bench *b) {
    size_t shifts[] = {1, 4, (size_t)b->n / 2, (size_t)b->n};
    size_t shift = random_below(&b->random, 4) ? 0 : shifts[random_below(&b->random, COUNT_OF(shifts))];
    return random_below(&b->random, REGIONS) * (size_t)STEP_REACH(b->n) + shift;
}

static void choose_arguments(Bench *b, Action *action, const Action *before) {
    size_t reach = (size_t)STEP_REACH(b->n);
    bool may_coincide = action->kind == LAUNCH && b->kinds[action->kernel].works_in_place;
    do {
        action->x = before && random_below(&b->random, 2) ? before->y : random_offset(b);
        action->y = random_offset(b);
    } while (action->x == action->y ? !may_coincide : action->x < action->y + reach && action->y < action->x + reach);
    action->a = (float)random_below(&b->random, 100) / 128;
}

static void choose_actions(Bench *b) {
    b->count = 3 + random_below(&b->random, MOST_STEPS - 2);
    for (Action *action = b->actions; action < b->actions + b->count; action++) {
        unsigned kind = random_below(&b->random, 16);
        *action = (Action){.kind = kind == 0   ? COPY
                                   : kind == 1 ? FILL
                                               : LAUNCH,
                           .kernel = random_below(&b->random, MODULES * KERNELS),
                           .block = random_below(&b->random, 8) ? 64 : 96};
        action->has_spans = !random_below(&b->random, 3);
        action->is_short = !random_below(&b->random, 10);
        choose_arguments(b, action, action > b->actions ? action - 1 : NULL);
    }
}

// With a graph, it updates that launch instead.
static void launch(const Bench *b, const Side *side, const Action *action, kjit_graph *graph, size_t number) {
    const StepKernel *kind = &b->kinds[action->kernel];
    float *pool = kjit_buffer_data(side->pool);
    size_t bytes = sizeof(float) * (size_t)STEP_REACH(b->n), threads = (size_t)b->n / (action->is_short ? 3 : 1);
    Job job = {pool + action->x, pool + action->y, b->n, ROW, action->a};
    kjit_config config = kind->has_two_dimensions
                             ? kjit_grid3(kjit_xyz(ROW / 16 + 1, threads / ROW / 4 + 1, 1), kjit_xyz(16, 4, 1))
                             : kjit_grid((threads - 1) / action->block + 1, action->block);
    kjit_arg args[] = {action->has_spans ? kjit_arg_span(job.x, bytes) : kjit_arg_pointer(job.x),
                       action->has_spans ? kjit_arg_span(job.y, bytes) : kjit_arg_pointer(job.y), kjit_arg_int(job.n),
                       kjit_arg_int(job.m), kjit_arg_float(job.a)};
    if (kind->takes_struct) args[0] = kjit_arg_struct(&job, sizeof job);
    size_t count = kind->takes_struct ? 1 : COUNT_OF(args);
    config.stream = b->stream;
    OK(graph ? kjit_graph_update(graph, number, &config, args, count)
             : kjit_launch(side->kernels[action->kernel], &config, args, count));
}

static void queue_all(const Bench *b, const Side *side) {
    size_t bytes = sizeof(float) * (size_t)b->n;
    for (const Action *action = b->actions; action < b->actions + b->count; action++) {
        size_t from = sizeof(float) * action->x, to = sizeof(float) * action->y;
        if (action->kind == LAUNCH) launch(b, side, action, NULL, 0);
        if (action->kind == COPY) OK(kjit_buffer_copy_on(b->stream, side->pool, to, side->pool, from, bytes));
        if (action->kind == FILL)
            OK(kjit_buffer_fill_on(b->stream, side->pool, to, bytes, &action->a, sizeof action->a));
    }
}

static void update_one(Bench *b, kjit_graph *graph) {
    unsigned chosen = random_below(&b->random, b->count), number = 0;
    Action *action = &b->actions[chosen];
    if (action->kind != LAUNCH) return;
    for (unsigned i = 0; i < chosen; i++) number += b->actions[i].kind == LAUNCH;
    if (random_below(&b->random, 2)) choose_arguments(b, action, NULL);
    action->a /= 2;
    action->is_short = !random_below(&b->random, 4);
    launch(b, &b->graphed, action, graph, number);
}

static void replay_and_compare(Bench *b, kjit_graph *graph, int replays, const char *what) {
    static char text[1 << 13];
    for (int i = 0; i < replays; i++) {
        queue_all(b, &b->plain);
        ck_assert_msg(kjit_graph_launch(graph, b->stream) == KJIT_OK, "%s: %s", what, kjit_error_message());
    }
    OK(kjit_stream_synchronize(b->stream));
    OK(kjit_buffer_read(b->plain.pool, 0, b->floats * sizeof(float), b->host[0]));
    OK(kjit_buffer_read(b->graphed.pool, 0, b->floats * sizeof(float), b->host[1]));
    kjit_graph_explain(graph, text, sizeof text);
    ck_assert_msg(same_bytes(b->host[0], b->host[1], b->floats * sizeof(float)), "%s differs: %.3000s", what, text);
    LACKS(text, "could not be made");
}

static void set_mode(const Side *side, kjit_specialize mode) {
    for (size_t i = 0; i < COUNT_OF(side->kernels); i++) OK(kjit_kernel_specialize(side->kernels[i], mode));
}

// Verifying runs every form of the graph, and so does a trial.
static kjit_specialize mode_of(int sequence) {
    if (on_gpu()) return sequence % 4 ? KJIT_SPECIALIZE_VERIFY : KJIT_SPECIALIZE_AUTO;
    return sequence % 4 ? KJIT_SPECIALIZE_EAGER : KJIT_SPECIALIZE_VERIFY;
}

static void check_sequence(Bench *b, uint64_t seed, int sequence) {
    const char *what = TEXT("seed %" PRIu64 ", sequence %d", seed, sequence);
    kjit_graph_counts counts = {.size = sizeof counts};
    kjit_graph *graph;
    choose_actions(b);
    set_mode(&b->graphed, mode_of(sequence));
    OK(kjit_capture_begin(b->stream));
    queue_all(b, &b->graphed);
    OK(kjit_capture_end(&graph, b->stream));
    OK(kjit_wait_for_variants(device_context()));
    OK(kjit_graph_count(&counts, graph));
    replay_and_compare(b, graph, mode_of(sequence) == KJIT_SPECIALIZE_AUTO ? REPLAYS_OF_A_TRIAL : 1, what);
    b->sequences++;
    b->fused += counts.kernels < counts.launches;
    b->reordered += counts.depth < counts.kernels + b->count - counts.launches;
    if (sequence % 3 == 0) {
        update_one(b, graph);
        replay_and_compare(b, graph, 1, TEXT("%s, after an update,", what));
    }
    OK(kjit_graph_count(&counts, graph));
    b->verified += counts.verified_replays > 0;
    b->overlapped += counts.overlapped > 0;
    kjit_graph_free(graph);
}

static void open_side(const Bench *b, Side *side, const Buffer *sources) {
    OK(kjit_buffer_new(&side->pool, device_context(), b->floats * sizeof(float), NULL));
    OK(kjit_buffer_write(side->pool, 0, b->floats * sizeof(float), b->host[0]));
    for (int i = 0; i < MODULES; i++) {
        OK(kjit_module_from_source(&side->modules[i], device_context(), sources[i].data, NULL));
        for (int j = 0; j < KERNELS; j++)
            OK(kjit_kernel_find(&side->kernels[i * KERNELS + j], side->modules[i], TEXT("k%d", j)));
    }
}

static void close_side(const Side *side) {
    for (size_t i = 0; i < COUNT_OF(side->kernels); i++) kjit_kernel_free(side->kernels[i]);
    for (int i = 0; i < MODULES; i++) kjit_module_free(side->modules[i]);
    kjit_buffer_free(side->pool);
}

// Only a grid that fills the device is coarsened, and only one of 1,024 threads is scheduled.
static int size_for(uint64_t seed) {
    int resident = (int)kjit_context_device(device_context())->resident_threads;
    return ROW * (seed % 8 == 0 ? resident * 2 / ROW + 1 : seed % 2 ? 9 : 32);
}

static void check_modules(Bench *b, uint64_t seed) {
    Buffer sources[MODULES] = {0};
    b->random = grower_of(NULL, seed, NULL, NULL);
    b->n = size_for(seed);
    b->floats = (REGIONS + 1) * (size_t)STEP_REACH(b->n);
    for (int i = 0; i < 2; i++) b->host[i] = malloc(b->floats * sizeof(float));
    for (size_t i = 0; i < b->floats; i++) b->host[0][i] = (float)random_below(&b->random, 1000) / 1000;
    for (size_t i = 0; i < MODULES; i++)
        random_step_kernels(&sources[i], MODULES * seed + i, &b->kinds[i * KERNELS], KERNELS);
    open_side(b, &b->plain, sources);
    open_side(b, &b->graphed, sources);
    set_mode(&b->plain, KJIT_SPECIALIZE_OFF);
    for (int sequence = 0; sequence < SEQUENCES; sequence++) check_sequence(b, seed, sequence);
    close_side(&b->plain);
    close_side(&b->graphed);
    for (int i = 0; i < MODULES; i++) buffer_free(&sources[i]);
    for (int i = 0; i < 2; i++) free(b->host[i]);
}

TEST_ROUNDS(random_graphs_give_the_same_bits, NEEDS_ANY_DEVICE, NULL, 8) {
    static Bench bench;
    const char *asked = getenv("KJIT_TEST_MODULES");
    uint64_t modules = asked ? strtoull(asked, NULL, 10) : 2;
    OK(kjit_stream_new(&bench.stream, device_context()));
    for (uint64_t i = 0; i < modules; i++) check_modules(&bench, 1001 * test_seed() + i);
    kjit_stream_free(bench.stream);
    ck_assert(bench.fused >= modules && bench.reordered >= modules && bench.verified >= modules);
    if (!asked) return;
    printf("%u sequences agreed: %u with fusion, %u reordered, %u verified, %u that chose to overlap\n",
           bench.sequences, bench.fused, bench.reordered, bench.verified, bench.overlapped);
    fflush(stdout);
}
