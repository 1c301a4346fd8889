// Asynchronous copies. The first thread of a group keeps the whole copy, and its data moves only when it is waited for.
#include "runtime/device/cpu/meaning.h"

#include <inttypes.h>
#include <stdlib.h>

static void start_copy(Thread thread, uint64_t destination, uint64_t source, uint64_t size) {
    Warp *warp = thread.warp;
    if (!size) return;
    // The copy may happen at any time from now until the wait, so it counts as an access at both ends of that span.
    memory_access(thread, source, size, 1, ACCESS_COPY_READ, NULL);
    memory_access(thread, destination, size, 1, ACCESS_WRITE, NULL);
    if (warp->copy_count == warp->copy_capacity) {
        AsyncCopy *copies = realloc(warp->copies, (2 * warp->copy_capacity + 4) * sizeof *copies);
        if (!copies) worker_run_out(warp->worker);
        warp->copies = copies;
        warp->copy_capacity = 2 * warp->copy_capacity + 4;
    }
    warp->copies[warp->copy_count++] =
        (AsyncCopy){destination, source, size, warp->stages[thread.lane], thread.lane, thread.op};
}

// `barrier` is zero unless the copies are handed over to one.
static void finish(Warp *warp, uint32_t lanes, uint32_t keep, uint64_t barrier) {
    for (uint32_t i = 0; i < warp->copy_count;) {
        AsyncCopy copy = warp->copies[i];
        if (!(lanes >> copy.lane & 1) || (keep != EVERY_COPY && warp->stages[copy.lane] - copy.stage <= keep)) {
            i++;
            continue;
        }
        memmove(&warp->copies[i], &warp->copies[i + 1], (--warp->copy_count - i) * sizeof copy);
        Thread thread = {warp, copy.op, copy.lane};
        const char *from = memory_access(thread, copy.source, copy.size, 1, ACCESS_COPY_READ, NULL);
        memmove(memory_access(thread, copy.destination, copy.size, 1, ACCESS_WRITE, NULL), from, copy.size);
        // The thread may wait for a committed copy itself, and then need not wait for the barrier.
        bool is_committed = copy.stage != warp->stages[copy.lane];
        if (barrier && !is_committed && copy.destination >> TAG_SHIFT == TAG_SHARED)
            transit_add_load(thread, copy.destination, copy.size, barrier);
    }
}

void async_finish(Warp *warp, uint32_t lanes, uint32_t keep) { finish(warp, lanes, keep, 0); }

void async_hand_over(Thread thread, uint64_t barrier) {
    bool is_checking = run_of(thread.warp)->checker;
    finish(thread.warp, 1u << thread.lane, EVERY_COPY, is_checking ? barrier : 0);
    if (is_checking) phases_arrive(thread, barrier, true);
}

void async_check_access(Thread thread, uint64_t address, uint64_t size, const Window *window) {
    const Block *block = window->owner ? window->owner : thread.warp->block;
    for (const Warp *warp = block->warps; warp < block->warps + block->warp_count; warp++)
        for (uint32_t i = 0; i < warp->copy_count; i++) {
            const AsyncCopy *copy = &warp->copies[i];
            if (address >= copy->destination + copy->size || copy->destination >= address + size) continue;
            Buffer text = report_begin(thread);
            describe_window(thread, window, &text);
            buffer_text(&text, " is used before the wait for the memcpy_async at ");
            describe_site(run_of(warp), copy->op, &text);
            report_fail(thread, &text);
        }
}

// A size is a number, or an aligned_size_t that holds one.
static uint64_t size_argument(const Call *call, unsigned index) {
    const Type *type = argument_type(call, index);
    return type->kind == TYPE_RECORD ? memory_load(call->thread, call->x[index], type->fields.items[0].type)
                                     : call->x[index];
}

// A false promise is an error even without checks: the GPU would fault, or lose the tail.
static void check_promise(const Call *call, const char *what, uint64_t value, unsigned argument) {
    const Node *node = call->thread.op->node;
    if (node->constant && value % node->constant)
        thread_fail(call->thread, "aligned_size_t<%u> is a false promise: the %s%s is off by %" PRIu64 " bytes",
                    node->constant, what, blame_variable(call->thread, ARGUMENT(node, argument)),
                    value % node->constant);
}

static Value group_copy(const Call *call) {
    bool counts_elements = call->variant;
    unsigned source = counts_elements ? 3 : 2;
    if (group_rank(call) == 0) {
        uint64_t size = size_argument(call, source + 1), room = counts_elements ? size_argument(call, 2) : size;
        if (counts_elements) size = (room < size ? room : size) * argument_type(call, 1)->target->size;
        check_promise(call, "destination", call->x[1], 1);
        check_promise(call, "source", call->x[source], source);
        if (!counts_elements) check_promise(call, "size", size, 3);
        start_copy(call->thread, call->x[1], call->x[source], size);
    }
    return call->thread.warp->stages[call->thread.lane]++;
}

static Value thread_copy(const Call *call) {
    uint64_t size = call->x[2], zeros = call->x[3];
    if ((size != 4 && size != 8 && size != 16) || zeros > size || (call->x[0] | call->x[1]) % size ||
        call->x[0] >> TAG_SHIFT != TAG_SHARED)
        thread_fail(
            call->thread,
            "__pipeline_memcpy_async copies 4, 8 or 16 bytes to shared memory, between addresses aligned to that size");
    if (zeros) memset(memory_access(call->thread, call->x[0] + size - zeros, zeros, 1, ACCESS_WRITE, NULL), 0, zeros);
    start_copy(call->thread, call->x[0], call->x[1], size - zeros);
    return 0;
}

LANE_FUNCTION(commit, call->thread.warp->stages[call->thread.lane]++)
LANE_FUNCTION(thread_wait, (async_finish(call->thread.warp, 1u << call->thread.lane, (uint32_t)x[0]), 0))

const Meaning async_meanings[] = {
    {BUILTIN___pipeline_memcpy_async, .lane = thread_copy},
    {BUILTIN___pipeline_commit, .lane = commit},
    {BUILTIN___pipeline_wait_prior, .lane = thread_wait},
    {BUILTIN_cg_copy_bytes, .lane = group_copy, .variant = false},
    {BUILTIN_cg_copy_aligned, .lane = group_copy, .variant = false},
    {BUILTIN_cg_copy_elements, .lane = group_copy, .variant = true},
    {BUILTIN_cg_copy_aligned_elements, .lane = group_copy, .variant = true},
    {BUILTIN_cg_wait, .warp = op_group_barrier},
    {BUILTIN_cg_wait_prior, .warp = op_group_barrier},
    {0},
};
