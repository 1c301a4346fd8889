// Spreads a launch's clusters over the cores. A worker runs one at a time, and starts another beside it only when
// those that it has are waiting, so memory follows the threads in flight.
#include "base/error.h"
#include "runtime/device/cpu/machine.h"

#include <fenv.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>

enum { BARRIERS_A_TURN = 256 };
#define FINISHED UINT64_MAX

static void free_blocks(Block *block) {
    for (Block *next; block; block = next) {
        next = block->next;
        checker_block_free(block);
        EACH_WARP (warp, block) {
            free(warp->registers);
            free(warp->stacks);
            free(warp->copies);
            free(warp->poison);
        }
        free(block->shared);
        free(block);
    }
}

static void add_spare_block(CpuWorker *worker) {
    const Run *run = worker->run;
    unsigned warps = (run->block_threads + LANES - 1) / LANES;
    Block *block = worker->spare = calloc(1, sizeof *block + warps * sizeof(Warp));
    if (!block) worker_run_out(worker);
    block->warp_count = warps;
    for (unsigned i = 0; i < warps; i++) block->warps[i] = (Warp){.number = i, .block = block, .worker = worker};
    block->shared = malloc(run->shared_bytes + 1);
    if (!block->shared) worker_run_out(worker);
}

static Block *start_block(CpuWorker *worker, uint64_t cluster, unsigned rank) {
    Run *run = worker->run;
    if (worker->running) run->extra_blocks++;
    if (!worker->spare) add_spare_block(worker);
    Block *block = worker->spare;
    worker->spare = block->next;
    block->next = worker->running;
    worker->running = block;
    block->has_ended = false;
    block_place(block, cluster, rank);
    memset(block->shared, UNSET_BYTE, run->shared_bytes);
    if (run->checker) checker_block_start(block);
    for (unsigned i = 0; i < block->warp_count; i++) {
        unsigned threads = run->block_threads - i * LANES;
        warp_start(&block->warps[i], threads >= LANES ? ALL_LANES : (1u << threads) - 1);
    }
    return block;
}

// Its blocks go to the front of the worker's list, in the order of their ranks.
static bool start_cluster(CpuWorker *worker) {
    Run *run = worker->run;
    uint64_t count = run->block_count / run->cluster_blocks;
    if (run->next_cluster >= count || (worker->running && run->extra_blocks >= run->resident_blocks)) return false;
    uint64_t number = run->next_cluster++;
    if (number >= count) return false;
    Cluster cluster = {.running = run->cluster_blocks};
    for (unsigned rank = run->cluster_blocks; rank--;) cluster.blocks[rank] = start_block(worker, number, rank);
    worker->running->led = cluster;
    for (unsigned rank = 0; rank < run->cluster_blocks; rank++) cluster.blocks[rank]->cluster = &worker->running->led;
    return true;
}

typedef struct {
    bool progressed, is_waiting;
} Turn;

// Returns whether the block has ended.
static bool run_block(Block *block, Turn *turn) {
    for (int barriers = 0; barriers < BARRIERS_A_TURN; barriers++) {
        uint32_t live = 0, ready = 0, in_cluster = 0;
        bool polled = false;
        EACH_WARP (warp, block) {
            turn->progressed |= warp_run(warp);
            live |= warp->live, ready |= warp->ready, polled |= warp->polled;
            in_cluster |= warp->at_cluster_barrier;
        }
        if (!live) return true;
        bool released = in_cluster ? cluster_try_barrier(block) : block_try_barrier(block);
        if (!released && !ready && !in_cluster && !block->at_grid_barrier) block_report_deadlock(block);
        turn->progressed |= released;
        turn->is_waiting |= block->at_grid_barrier || (polled && (!released || barriers + 1 == BARRIERS_A_TURN));
        if (!released) break;
    }
    return false;
}

// The launch is stuck once every worker has had a turn with no progress, and none has made any since.
static void note_idleness(CpuWorker *worker, uint64_t since) {
    Run *run = worker->run;
    bool is_stuck = true;
    pthread_mutex_lock(&run->lock);
    run->idle_since[worker->number] = since;
    for (unsigned i = 0; i < run->worker_count; i++)
        is_stuck &= run->idle_since[i] == FINISHED || run->idle_since[i] == run->progress;
    pthread_mutex_unlock(&run->lock);
    for (Block *block = worker->running; is_stuck && since != FINISHED && block; block = block->next)
        if (!block->has_ended) block_report_deadlock(block);
}

static void end_block(Block *block) {
    if (run_of(block->warps)->checker) checker_block_end(block);
    block->has_ended = true;
    block->cluster->running--;
}

static void retire_clusters(CpuWorker *worker) {
    for (Block **link = &worker->running, *block; (block = *link);) {
        if (block->cluster->running) {
            link = &block->next;
            continue;
        }
        *link = block->next;
        block->next = worker->spare;
        worker->spare = block;
        if (worker->running) worker->run->extra_blocks--;
    }
}

static void take_turns(CpuWorker *worker) {
    Run *run = worker->run;
    while (!run->has_failed && (worker->running || start_cluster(worker))) {
        uint64_t since = run->progress;
        Turn turn = {0};
        for (Block *block = worker->running; block; block = block->next)
            if (!block->has_ended && run_block(block, &turn)) end_block(block);
        retire_clusters(worker);
        if (worker->running && (turn.is_waiting || !turn.progressed)) turn.progressed |= start_cluster(worker);
        if (turn.progressed)
            run->progress++;
        else
            note_idleness(worker, since), sched_yield();
    }
}

static void *work(void *data) {
    CpuWorker *worker = data;
    if (setjmp(worker->abandon))
        run_fail(worker->run, KJIT_ERROR_MEMORY, NO_PLACE, "out of host memory while running a kernel");
    else
        take_turns(worker);
    note_idleness(worker, FINISHED);
    free_blocks(worker->running);
    free_blocks(worker->spare);
    buffer_free(&worker->printed);
    return NULL;
}

static unsigned usable_cores(void) {
    cpu_set_t cores;
    int count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
    return count < MAX_CPU_WORKERS ? (unsigned)count : MAX_CPU_WORKERS;
}

// The calling thread is the first worker. The host's rounding mode is not the kernel's, nor its signals the workers'.
static void run_workers(Run *run, CpuWorker *workers) {
    pthread_t threads[MAX_CPU_WORKERS];
    bool started[MAX_CPU_WORKERS] = {false};
    fenv_t environment;
    sigset_t all, before;
    fegetenv(&environment);
    fesetenv(FE_DFL_ENV);
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    for (unsigned i = 0; i < run->worker_count; i++) {
        workers[i].run = run;
        workers[i].number = i;
        started[i] = i && pthread_create(&threads[i], NULL, work, &workers[i]) == 0;
        if (i && !started[i]) note_idleness(&workers[i], FINISHED);
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    work(workers);
    for (unsigned i = 0; i < run->worker_count; i++)
        if (started[i]) pthread_join(threads[i], NULL);
    fesetenv(&environment);
}

static Register *thread_indices(const unsigned block[3], unsigned threads) {
    Register *indices = calloc(3 * (threads / LANES + 1), sizeof(Register));
    for (unsigned thread = 0; indices && thread < threads; thread++)
        for (unsigned axis = 0, rest = thread; axis < 3; rest /= block[axis++])
            indices[3 * (thread / LANES) + axis][thread % LANES] = rest % block[axis];
    return indices;
}

kjit_status run_kernel(const Program *program, const Routine *kernel, const Launch *launch, unsigned resident_blocks) {
    Run run = {.program = program,
               .kernel = kernel,
               .launch = launch,
               .block_count = (uint64_t)launch->grid[0] * launch->grid[1] * launch->grid[2],
               .block_threads = launch->block[0] * launch->block[1] * launch->block[2],
               .cluster_blocks = launch_cluster_blocks(launch),
               .resident_blocks = resident_blocks,
               .shared_bytes = kernel->shared_offsets[DYNAMIC_SHARED] + launch->shared_bytes,
               .progress = 1,
               .lock = PTHREAD_MUTEX_INITIALIZER,
               .worker_count = program->checks ? 1 : usable_cores()};
    if (!run.block_count || !run.worker_count) return KJIT_OK;
    if (run.worker_count > run.block_count) run.worker_count = (unsigned)run.block_count;
    CpuWorker *workers = calloc(run.worker_count, sizeof *workers);
    run.thread_indices = thread_indices(launch->block, run.block_threads);
    pthread_rwlock_rdlock(&program->heap->lock);
    if (workers && program->checks) run.checker = checker_new(&run, &workers->abandon);
    bool is_ready = workers && run.thread_indices && (run.checker || !program->checks);
    if (is_ready) run_workers(&run, workers);
    pthread_rwlock_unlock(&program->heap->lock);

    if (run.checker) checker_finish(&run);
    if (program->checks) warnings_take(&run.warnings);
    kjit_status status = !is_ready        ? FAIL_NO_MEMORY()
                         : run.has_failed ? FAIL_WITH(run.status, buffer_bytes(&run.report))
                                          : KJIT_OK;
    checker_free(run.checker);
    buffer_free(&run.report);
    buffer_free(&run.warnings);
    free(run.thread_indices);
    free(workers);
    return status;
}
