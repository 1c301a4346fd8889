// Threads that wait for each other: in a warp, in a block and across the grid.
#include "runtime/device/cpu/meaning.h"

static bool waits_for_copies(const Op *op) { return builtins[op->node->builtin].effects & EFFECT_ASYNC; }

static bool is_grid_barrier(const Op *op) {
    return op->argument_count && op_argument_type(op, 0)->kind == TYPE_OPAQUE &&
           op_argument_type(op, 0)->opaque == OPAQUE_GRID;
}

static void finish_copies(Warp *warp, uint32_t lanes) {
    for (unsigned lane = 0; lane < LANES && warp->copy_count; lane++)
        if (lanes >> lane & 1 && waits_for_copies(stopped_at(warp, lane)))
            async_finish(warp, 1u << lane, stopped_at(warp, lane)->node->constant);
}

static void release_lanes(Warp *warp, uint32_t members) {
    const Op *op = stopped_at(warp, first_lane(members));
    Value results[LANES];
    if (op->meaning->result) {
        EACH_LANE (lane, members) results[lane] = op->meaning->result(warp, lane, members);
        EACH_LANE (lane, members) *stopped_register(warp, lane, stopped_at(warp, lane)->result) = results[lane];
    }
    finish_copies(warp, members);
    if (run_of(warp)->checker && builtins[op->node->builtin].effects & EFFECT_BARRIER)
        checker_warp_barrier(warp, members);
    warp->at_warp_barrier &= ~members;
    warp->ready |= members;
}

void warp_try_barriers(Warp *warp) {
    for (uint32_t unexamined = warp->at_warp_barrier; unexamined;) {
        unsigned first = first_lane(unexamined);
        const Meaning *meaning = stopped_at(warp, first)->meaning;
        uint32_t mask = warp->awaited[first], arrived = 0;
        EACH_LANE (lane, unexamined)
            arrived |=
                (uint32_t)(warp->awaited[lane] == mask && stopped_at(warp, lane)->meaning->result == meaning->result)
                << lane;
        unexamined &= ~arrived;
        if (!(mask & warp->live & ~arrived)) release_lanes(warp, arrived);
    }
}

void wait_for_block(Warp *warp) {
    warp->at_block_barrier |= warp_park(warp);
    warp_choose(warp);
}

static Thread stopped_thread(Warp *warp, uint32_t lanes) {
    return (Thread){warp, stopped_at(warp, first_lane(lanes)), first_lane(lanes)};
}

static _Noreturn void report_absence(Thread waiting, const char *problem, const Warp *warp, unsigned lane,
                                     const char *where) {
    Buffer text = report_begin(waiting);
    buffer_printf(&text, "%s: ", problem);
    describe_thread(run_of(warp), warp->block->number, warp->number * LANES + lane, &text);
    buffer_printf(&text, " %s", where);
    if (warp->live >> lane & 1) describe_site(run_of(warp), stopped_at(warp, lane), &text);
    report_fail(waiting, &text);
}

// A thread that left by `return` is no longer expected. One that went around the barrier to the kernel's end is.
static void check_attendance(Block *block, Thread first) {
    static const char problem[] = "not all threads reach this barrier";
    bool is_checking = run_of(first.warp)->checker;
    EACH_WARP (warp, block) {
        if (is_checking && warp->ran_off_end)
            report_absence(first, problem, warp, first_lane(warp->ran_off_end),
                           "went around it to the end of the kernel");
        EACH_LANE (lane, warp->live) {
            const Op *op = stopped_at(warp, lane);
            if (op != first.op && (is_checking || is_grid_barrier(op) != is_grid_barrier(first.op)))
                report_absence(first, problem, warp, lane, "waits at another, at ");
        }
    }
}

// __syncthreads_count and its kin. The variant is 'c', '&' or '|'.
static void share_votes(Block *block) {
    unsigned voters = 0, ayes = 0;
    for (int pass = 0; pass < 2; pass++)
        EACH_WARP (warp, block)
            EACH_LANE (lane, warp->live) {
                const Op *op = stopped_at(warp, lane);
                int variant = op->meaning->variant;
                if (variant && !pass) voters++, ayes += *stopped_register(warp, lane, op->arguments[0]) != 0;
                if (variant && pass)
                    *stopped_register(warp, lane, op->result) = variant == 'c'   ? ayes
                                                                : variant == '&' ? ayes == voters
                                                                                 : ayes != 0;
            }
}

static void arrive_at_grid_barrier(Block *block, Run *run) {
    block->grid_generation = run->grid_generation;
    if (++run->grid_arrivals < run->block_count) return;
    run->grid_arrivals = 0;
    if (run->checker) checker_grid_barrier(run);
    run->grid_generation++;
}

bool block_try_barrier(Block *block) {
    Run *run = run_of(block->warps);
    Thread first = {0};
    EACH_WARP (warp, block) {
        if (warp->live != warp->at_block_barrier) return false;
        if (warp->live && !first.warp) first = stopped_thread(warp, warp->live);
    }
    if (!first.warp || (block->at_grid_barrier && block->grid_generation == run->grid_generation)) return false;
    if (!block->at_grid_barrier) {
        check_attendance(block, first);
        if (first.op->meaning->variant) share_votes(block);
        EACH_WARP (warp, block) finish_copies(warp, warp->live);
        // A split barrier does one half at a time.
        BuiltinId builtin = first.op->node->builtin;
        if (is_grid_barrier(first.op) && builtin != BUILTIN_grid_barrier_wait) arrive_at_grid_barrier(block, run);
        block->at_grid_barrier = is_grid_barrier(first.op) && builtin != BUILTIN_grid_barrier_arrive;
        if (block->at_grid_barrier) return true;
    }
    block->at_grid_barrier = false;
    if (run->checker) checker_block_barrier(block);
    EACH_WARP (warp, block) {
        warp->ready = warp->live;
        warp->at_block_barrier = 0;
    }
    return true;
}

void block_report_deadlock(Block *block) {
    EACH_WARP (warp, block) {
        if (!warp->ready) continue;
        unsigned lane = first_lane(warp->ready);
        const Op *loop = stopped_at(warp, lane);
        thread_fail((Thread){warp, loop, lane}, "deadlock: this loop waits for a change that no thread can make%s",
                    blame_variable((Thread){warp, loop, lane}, loop->node));
    }
    EACH_WARP (warp, block)
        if (warp->at_cluster_barrier)
            thread_fail(stopped_thread(warp, warp->at_cluster_barrier),
                        "deadlock: not all threads of the cluster arrive at this barrier");
    Thread waiting = {0};
    EACH_WARP (warp, block) {
        if (warp->live && !waiting.warp) waiting = stopped_thread(warp, warp->live);
        if (!warp->at_warp_barrier) continue;
        waiting = stopped_thread(warp, warp->at_warp_barrier);
        uint32_t absent = 0;
        EACH_LANE (lane, warp->awaited[waiting.lane] & warp->live)
            if (stopped_at(warp, lane) != waiting.op || warp->awaited[lane] != warp->awaited[waiting.lane])
                absent |= 1u << lane;
        report_absence(waiting, "deadlock: not all lanes in the mask get here with that mask", warp, first_lane(absent),
                       "waits at ");
    }
    thread_fail(waiting, "deadlock: not all blocks reach this grid barrier");
}
