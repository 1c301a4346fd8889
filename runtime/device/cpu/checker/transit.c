// Shared memory that copies are using until a barrier's phase ends, or until a thread waits for its bulk stores.
#include "runtime/device/cpu/checker/checker.h"

static Transit transit_of(Thread thread, uint64_t address, uint64_t size) {
    Transit transit = {.op = thread.op, .thread = number_of(thread)};
    memory_locate(thread, address, size, ACCESS_READ, &transit.window);
    transit.first = address - transit.window.start;
    transit.end = transit.first + size;
    return transit;
}

void transit_add_load(Thread thread, uint64_t address, uint64_t size, uint64_t barrier) {
    Transit load = transit_of(thread, address, size);
    BlockHistory *history = load.window.owner->history;
    Transit *last = history->transits.count ? &history->transits.items[history->transits.count - 1] : NULL;
    load.barrier = with_frame(barrier, 0);
    // Each thread's word mostly follows the one before.
    if (last && last->barrier == load.barrier && last->window.object == load.window.object && last->end == load.first)
        last->end = load.end;
    else
        LIST_ADD(&history->arena, history->transits, load);
}

static bool is_bulk_copy(const Op *op) {
    return op->meaning && builtins[op->node->builtin].feature == FEATURE_bulk_copies;
}

// A fence by any thread of the block is taken to cover all the writes before it.
void transit_check_fence(Thread thread, uint64_t address, uint64_t size) {
    const Run *run = run_of(thread.warp);
    Transit source = transit_of(thread, address, size);
    const Shadow *shadow = shadow_for(&(Event){thread, &source.window, .offset = source.first, .size = size});
    for (uint64_t cell = source.first >> shadow->shift; cell < source.end >> shadow->shift; cell++) {
        const Access *write = shadow_find(shadow, WRITE_HISTORY, cell);
        if (!write || !write->time || write->time < history_of(thread)->proxy_fence) continue;
        if (!is_in_block_of(thread, write) || is_bulk_copy(&run->program->code.items[write->op])) continue;
        Buffer text = report_begin(thread);
        buffer_text(&text, "this copy may miss the write to ");
        describe_window(thread, &source.window, &text);
        buffer_text(&text, " at ");
        describe_site(run, &run->program->code.items[write->op], &text);
        buffer_text(&text, "; a proxy fence must come between the two");
        report_fail(thread, &text);
    }
}

void transit_fence(Thread thread) { history_of(thread)->proxy_fence = ++checker_of(thread)->clock; }

void transit_add_store(Thread thread, uint64_t address, uint64_t size) {
    transit_check_fence(thread, address, size);
    LIST_ADD(&history_of(thread)->arena, history_of(thread)->transits, transit_of(thread, address, size));
}

static bool is_store_of(const Transit *transit, Thread thread) {
    return !transit->barrier && transit->thread == number_of(thread);
}

void transit_commit(Thread thread) {
    LIST_EACH (transit, history_of(thread)->transits) transit->commits += is_store_of(transit, thread);
}

static Transit take(BlockHistory *history, uint32_t index) {
    Transit taken = history->transits.items[index];
    history->transits.items[index] = history->transits.items[--history->transits.count];
    return taken;
}

// A store may read its source until now, so that is a read too.
void transit_wait(Thread thread, uint32_t newest) {
    BlockHistory *history = history_of(thread);
    for (uint32_t i = history->transits.count; i--;) {
        if (!is_store_of(&history->transits.items[i], thread) || history->transits.items[i].commits <= newest) continue;
        Transit store = take(history, i);
        checker_access((Thread){thread.warp, store.op, thread.lane}, &store.window, store.first,
                       store.end - store.first, ACCESS_COPY_READ, false);
    }
}

// The data counts as written by the thread that ends the phase, so that only a wait orders an access after it.
bool transit_land(Thread thread, uint64_t barrier) {
    BlockHistory *history = shared_owner(thread.warp->block, barrier)->history;
    uint32_t count = history->transits.count;
    for (uint32_t i = count; i--;) {
        if (history->transits.items[i].barrier != with_frame(barrier, 0)) continue;
        Transit load = take(history, i);
        Thread writer = {thread.warp, load.op, thread.lane};
        Shadow *shadow =
            shadow_for(&(Event){writer, &load.window, .offset = load.first, .size = load.end - load.first});
        Access write = access_by(writer, ACCESS_WRITE);
        for (uint64_t cell = load.first >> shadow->shift; cell < load.end >> shadow->shift; cell++)
            shadow_remember(writer, shadow, WRITE_HISTORY, cell, write);
    }
    return history->transits.count < count;
}

void transit_check_access(const Event *event) {
    LIST_EACH (transit, event->window->owner->history->transits) {
        if (transit->window.object != event->window->object || (!transit->barrier && !(event->kind & WRITES))) continue;
        if (event->offset >= transit->end || transit->first >= event->offset + event->size) continue;
        Buffer text = report_begin(event->thread);
        describe_window(event->thread, event->window, &text);
        buffer_printf(&text, " is %s before the wait for the copy at ", transit->barrier ? "used" : "overwritten");
        describe_site(run_of(event->thread.warp), transit->op, &text);
        report_fail(event->thread, &text);
    }
}
