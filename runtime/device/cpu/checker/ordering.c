// What happens before what, as PTX's memory model has it.
//
// A barrier orders the accesses of the threads that were in it. A fence releases all that its thread knows of, and that
// thread's atomic and volatile writes then leave it at their flags. A read of a flag observes what was left there, and
// a later fence acquires it. An ordered atomic does both steps at once. Between two blocks, each of the four steps must
// have a scope that holds both.
#include "runtime/device/cpu/checker/checker.h"

enum { IN_BLOCK, IN_CLUSTER, IN_GRID, SCOPES };
enum { FLAG_BYTES = 4 };

// From a compare-and-swap that succeeded to the same thread's next write there.
typedef struct {
    uint64_t lock, found; // the address, and the value that it replaced
    uint32_t block, thread;
    uint32_t start, acquired_at[SCOPES];
} CriticalSection;

struct ThreadOrder {
    union {
        struct {
            Clock *acquired;
            Clock *observed[SCOPES], *released[SCOPES]; // by the scope that a fence must have, or had
        };
        Clock *clocks[1 + 2 * SCOPES];
    };
    // Most fences release only these, so they join a clock only when they are passed on.
    uint32_t fenced_at[SCOPES], barrier_before_fence[SCOPES];
    CriticalSection own, previous; // of the lock that it holds
};

typedef struct Flag {
    Clock *released;
    uint32_t stores;        // that have replaced its value, and so what had been left at it
    CriticalSection latest; // if it is a lock
} Flag;

// The key after its threads' stands for all of a block.
static uint64_t key_of(const Run *run, uint64_t block, unsigned thread) {
    return block * (run->block_threads + 1) + thread;
}

static uint32_t unknown_lanes(const Run *run, const Clock *clock, const Access *old, uint32_t lanes) {
    const Clocks *clocks = &run->checker->clocks;
    if (!clock || !lanes) return lanes;
    if (old->time < clock_time(clocks, clock, key_of(run, old->block, run->block_threads))) return 0;
    EACH_LANE (lane, lanes)
        if (old->time < clock_time(clocks, clock, key_of(run, old->block, old->warp * LANES + lane)))
            lanes &= ~(1u << lane);
    return lanes;
}

uint32_t unordered_lanes(Thread thread, const Access *old) {
    const BlockHistory *history = history_of(thread);
    uint32_t lanes = old->lanes;
    if (!old->time || old->time < checker_of(thread)->grid_barrier) return 0;
    if (is_in_block_of(thread, old) && old->time < history->barrier) return 0;
    if (is_in_block_of(thread, old) && old->warp == thread.warp->number) {
        lanes &= ~(1u << thread.lane);
        EACH_LANE (lane, lanes)
            if (old->time < history->warp_barriers[number_of(thread)][lane]) lanes &= ~(1u << lane);
    }
    if (old->time < history->horizon) return 0;
    if (!history->orders) return lanes;
    return unknown_lanes(run_of(thread.warp), history->orders[number_of(thread)].acquired, old, lanes);
}

bool lacks_only_acquire(Thread thread, const Access *old, uint32_t lanes) {
    const ThreadOrder *orders = history_of(thread)->orders;
    for (int scope = 0; orders && scope < SCOPES; scope++)
        lanes = unknown_lanes(run_of(thread.warp), orders[number_of(thread)].observed[scope], old, lanes);
    return !lanes;
}

bool holds_lock(Thread thread) {
    const ThreadOrder *orders = history_of(thread)->orders;
    return orders && orders[number_of(thread)].previous.lock;
}

bool was_made_before_acquiring(Thread thread, const Access *old) {
    const ThreadOrder *orders = history_of(thread)->orders;
    const CriticalSection *previous = orders ? &orders[number_of(thread)].previous : NULL;
    if (!previous || !previous->lock || previous->block != old->block || previous->thread / LANES != old->warp)
        return false;
    bool is_near = are_in_one_cluster(run_of(thread.warp), thread.warp->block->number, old->block);
    int scope = is_in_block_of(thread, old) ? IN_BLOCK : is_near ? IN_CLUSTER : IN_GRID;
    return old->lanes >> previous->thread % LANES & 1 && old->time >= previous->start &&
           old->time < previous->acquired_at[scope];
}

static ThreadOrder *order_of(Thread thread) {
    BlockHistory *history = history_of(thread);
    if (!history->orders)
        history->orders =
            zeroed(thread.warp->worker, (size_t)thread.warp->block->warp_count * LANES, sizeof(ThreadOrder));
    return &history->orders[number_of(thread)];
}

static void end_unacquired_part(CriticalSection *section, int widest, uint32_t now) {
    for (int scope = 0; scope <= widest; scope++)
        if (section->acquired_at[scope] > now) section->acquired_at[scope] = now;
}

static void add_own_release(const Block *block, unsigned thread, int scope, Clock **clock) {
    const Run *run = run_of(block->warps);
    const ThreadOrder *order = &block->history->orders[thread];
    if (!order->fenced_at[scope]) return;
    clock_raise(&run->checker->clocks, clock, key_of(run, block->number, thread), order->fenced_at[scope]);
    clock_raise(&run->checker->clocks, clock, key_of(run, block->number, run->block_threads),
                order->barrier_before_fence[scope]);
}

// Gives each of these threads what any of them has acquired, observed or released. So one thread may set or read the
// flag for all, and the others make the fences.
static void pool_knowledge(const Block *block, unsigned first_warp, unsigned warps, uint32_t lanes) {
    Clocks *clocks = &run_of(block->warps)->checker->clocks;
    ThreadOrder *orders = block->history->orders, pooled = {0};
    for (unsigned warp = first_warp; warp < first_warp + warps; warp++)
        EACH_LANE (lane, lanes) {
            ThreadOrder *order = &orders[warp * LANES + lane];
            for (size_t i = 0; i < COUNT_OF(pooled.clocks); i++)
                clock_join(clocks, &pooled.clocks[i], order->clocks[i]);
            for (int scope = 0; scope < SCOPES; scope++) {
                add_own_release(block, warp * LANES + lane, scope, &pooled.released[scope]);
                order->fenced_at[scope] = 0;
            }
            // Another of them may make the fence.
            end_unacquired_part(&order->own, IN_GRID, run_of(block->warps)->checker->clock);
        }
    for (size_t i = 0; i < COUNT_OF(pooled.clocks); i++) {
        for (unsigned warp = first_warp; pooled.clocks[i] && warp < first_warp + warps; warp++)
            EACH_LANE (lane, lanes) clock_assign(clocks, &orders[warp * LANES + lane].clocks[i], pooled.clocks[i]);
        clock_clear(clocks, &pooled.clocks[i]);
    }
}

void checker_warp_barrier(Warp *warp, uint32_t lanes) {
    Checker *checker = run_of(warp)->checker;
    BlockHistory *history = warp->block->history;
    uint32_t now = ++checker->clock, known[LANES] = {0}, first = warp->number * LANES;
    EACH_LANE (lane, lanes)
        for (unsigned other = 0; other < LANES; other++) {
            uint32_t time = lanes >> other & 1 ? now : history->warp_barriers[first + lane][other];
            if (time > known[other]) known[other] = time;
        }
    EACH_LANE (lane, lanes) memcpy(history->warp_barriers[first + lane], known, sizeof known);
    if (history->has_news) pool_knowledge(warp->block, warp->number, 1, lanes);
}

void checker_block_barrier(Block *block) {
    Checker *checker = run_of(block->warps)->checker;
    BlockHistory *history = block->history;
    history->barrier = ++checker->clock;
    if (history->has_news) pool_knowledge(block, 0, block->warp_count, ALL_LANES);
    history->has_news = false;
}

void checker_grid_barrier(Run *run) { run->checker->grid_barrier = ++run->checker->clock; }

// Adds what the thread knows of others, but for its block's last barrier.
static void add_knowledge(Thread thread, Clock **clock) {
    const Run *run = run_of(thread.warp);
    Clocks *clocks = &run->checker->clocks;
    const BlockHistory *history = history_of(thread);
    uint64_t block = thread.warp->block->number;
    clock_join(clocks, clock, order_of(thread)->acquired);
    // Its own entry is the time of its last warp barrier.
    if (history->warp_barriers[number_of(thread)][thread.lane] <= history->barrier) return;
    for (unsigned lane = 0; lane < LANES; lane++) {
        uint32_t time = history->warp_barriers[number_of(thread)][lane];
        if (time > history->barrier)
            clock_raise(clocks, clock, key_of(run, block, thread.warp->number * LANES + lane), time);
    }
}

void ordering_release_own(Thread thread, Clock **clock) {
    const Run *run = run_of(thread.warp);
    clock_raise(&run->checker->clocks, clock, key_of(run, thread.warp->block->number, number_of(thread)),
                ++run->checker->clock);
}

void ordering_release(Thread thread, Clock **clock) {
    const Run *run = run_of(thread.warp);
    add_knowledge(thread, clock);
    clock_raise(&run->checker->clocks, clock, key_of(run, thread.warp->block->number, run->block_threads),
                history_of(thread)->barrier);
    ordering_release_own(thread, clock);
}

static void add_fenced(Thread thread, int scope, Clock **clock) {
    const ThreadOrder *orders = history_of(thread)->orders;
    if (!orders) return;
    clock_join(&checker_of(thread)->clocks, clock, orders[number_of(thread)].released[scope]);
    add_own_release(thread.warp->block, number_of(thread), scope, clock);
}

void ordering_pass_on_fence(Thread thread, Clock **clock) { add_fenced(thread, IN_CLUSTER, clock); }

void ordering_acquire(Thread thread, Clock *clock) {
    clock_join(&checker_of(thread)->clocks, &order_of(thread)->acquired, clock);
    history_of(thread)->has_news = true;
}

static int widest_scope(AccessKind kind) {
    return kind & IS_BLOCK_SCOPED ? IN_BLOCK : kind & IS_CLUSTER_SCOPED ? IN_CLUSTER : IN_GRID;
}

static void note_acquiring(Thread thread, AccessKind kind) {
    end_unacquired_part(&order_of(thread)->own, widest_scope(kind), ++checker_of(thread)->clock);
}

void checker_fence(Thread thread, AccessKind kind) {
    Clocks *clocks = &checker_of(thread)->clocks;
    ThreadOrder *order = order_of(thread);
    for (int scope = 0; kind & ACQUIRES && scope <= widest_scope(kind); scope++) {
        clock_join(clocks, &order->acquired, order->observed[scope]);
        clock_clear(clocks, &order->observed[scope]);
    }
    history_of(thread)->has_news = true;
    if (kind & ACQUIRES) note_acquiring(thread, kind);
    if (!(kind & RELEASES)) return;
    clock_clear(clocks, &order->released[IN_BLOCK]);
    add_knowledge(thread, &order->released[IN_BLOCK]);
    for (int scope = 0; scope <= widest_scope(kind); scope++) {
        clock_assign(clocks, &order->released[scope], order->released[IN_BLOCK]);
        order->fenced_at[scope] = ++checker_of(thread)->clock;
        order->barrier_before_fence[scope] = history_of(thread)->barrier;
    }
}

static uint64_t address_of(const Event *event) { return unique_address(event->window, event->offset); }

// The widest scope that can see the flag. A cluster of one block needs no flags of its own.
static int home_scope(const Event *event) {
    return event->window->region ? IN_GRID : run_of(event->thread.warp)->cluster_blocks > 1 ? IN_CLUSTER : IN_BLOCK;
}

static Flag *flag_at(const Event *event, int scope, bool makes) {
    Checker *checker = checker_of(event->thread);
    const Block *block = event->thread.warp->block;
    if (scope > home_scope(event) || (scope == IN_CLUSTER && run_of(event->thread.warp)->cluster_blocks == 1))
        return NULL;
    BlockHistory *history = (scope == IN_CLUSTER ? block->cluster->blocks[0] : block)->history;
    uint64_t address = address_of(event) / FLAG_BYTES;
    Map *flags = scope == IN_GRID ? &checker->flags : scope == IN_CLUSTER ? &history->cluster_flags : &history->flags;
    Arena *arena = scope == IN_GRID ? &checker->arena : &history->arena;
    Flag *flag = flags->count ? map_get(flags, KEY_OF(address)) : NULL;
    if (flag || !makes) return flag;
    flag = ARENA_NEW(arena, Flag);
    map_put(arena, flags, KEY_OF(address), flag);
    if (scope != IN_GRID) LIST_ADD(arena, history->flag_list, flag);
    return flag;
}

static void find_flags(const Event *event, bool makes, Flag *flags[SCOPES]) {
    for (int scope = 0; scope < SCOPES; scope++) flags[scope] = flag_at(event, scope, makes);
    const Flag *home = flags[home_scope(event)];
    // A store from outside a scope outdates what was left within it.
    for (int scope = 0; home && scope < SCOPES; scope++) {
        if (!flags[scope] || flags[scope]->stores == home->stores) continue;
        clock_clear(&checker_of(event->thread)->clocks, &flags[scope]->released);
        flags[scope]->stores = home->stores;
    }
}

static void read_flag(const Event *event, Flag *const flags[SCOPES]) {
    for (int scope = 0; scope <= widest_scope(event->kind); scope++) {
        if (!flags[scope] || !flags[scope]->released) continue;
        ThreadOrder *order = order_of(event->thread);
        Clock **clock = event->kind & ACQUIRES ? &order->acquired : &order->observed[scope];
        clock_join(&checker_of(event->thread)->clocks, clock, flags[scope]->released);
        history_of(event->thread)->has_news = true;
    }
}

// A read-modify-write passes on what others have left, and a store does not.
static void write_flag(const Event *event, Flag *const flags[SCOPES]) {
    Clocks *clocks = &checker_of(event->thread)->clocks;
    bool replaces = !(event->kind & READS) && event->size >= FLAG_BYTES;
    for (int scope = 0; scope < SCOPES; scope++) {
        if (!flags[scope]) continue;
        if (replaces) clock_clear(clocks, &flags[scope]->released);
        flags[scope]->stores += replaces;
        if (scope > widest_scope(event->kind)) continue;
        add_fenced(event->thread, scope, &flags[scope]->released);
        if (event->kind & RELEASES) ordering_release(event->thread, &flags[scope]->released);
    }
}

static bool has_released(Thread thread) {
    const ThreadOrder *order = history_of(thread)->orders ? order_of(thread) : NULL;
    return order && (order->fenced_at[IN_BLOCK] || order->released[IN_BLOCK]);
}

// If the two are ordered by something else, they could not have taken the lock in the other order.
static bool is_handed_on(Thread thread, const CriticalSection *earlier, const CriticalSection *own) {
    Access last = {.time = earlier->acquired_at[IN_GRID] - 1,
                   .block = earlier->block,
                   .lanes = 1u << earlier->thread % LANES,
                   .warp = earlier->thread / LANES};
    return earlier->lock && earlier->found == own->found && unordered_lanes(thread, &last);
}

static void follow_lock(const Event *event, Flag *flag) {
    Thread thread = event->thread;
    ThreadOrder *order = history_of(thread)->orders ? order_of(thread) : NULL;
    if (order && order->own.lock == address_of(event)) {
        end_unacquired_part(&order->own, IN_GRID, ++checker_of(thread)->clock);
        if (flag) flag->latest = order->own;
        order->own.lock = order->previous.lock = 0;
    } else if (event->kind & IS_SWAP && event->size <= sizeof(uint64_t)) {
        order = order_of(thread);
        order->own = (CriticalSection){.lock = address_of(event),
                                       .block = (uint32_t)thread.warp->block->number,
                                       .thread = number_of(thread),
                                       .start = ++checker_of(thread)->clock,
                                       .acquired_at = {UINT32_MAX, UINT32_MAX, UINT32_MAX}};
        memcpy(&order->own.found, event->window->host + event->offset, event->size);
        order->previous =
            flag && is_handed_on(thread, &flag->latest, &order->own) ? flag->latest : (CriticalSection){0};
    }
}

// Many flags that all threads pass through make clocks that are large and all different.
static bool is_over_budget(const Checker *checker) {
    enum { FREE_WORK = 1 << 20, WORK_AN_ACCESS = 8, FREE_NODES = 1 << 16, CELLS_A_NODE = 8 };
    return checker->clocks.work > FREE_WORK + WORK_AN_ACCESS * checker->access_count ||
           checker->clocks.node_count + checker->flags.count > FREE_NODES + checker->cell_count / CELLS_A_NODE;
}

static void give_up_flags(Thread thread) {
    Buffer text = report_begin(thread);
    buffer_text(&text, "there are too many flags to follow, so from here on any atomic read counts as acquiring all "
                       "that came before it, and some mistakes may be missed");
    report_warn(run_of(thread.warp), thread.op, &text);
    checker_of(thread)->is_coarse = true;
}

static void note_word(const Event *event, bool is_first) {
    bool writes = event->kind & WRITES && !(event->kind & FAILS_TO_SWAP);
    Flag *flags[SCOPES];
    find_flags(event, writes && (event->kind & RELEASES || has_released(event->thread)), flags);
    if (event->kind & READS) read_flag(event, flags);
    if (writes) write_flag(event, flags);
    if (writes && is_first) follow_lock(event, flags[home_scope(event)]);
}

// A flag is a word, since it may be written and read at different sizes.
void ordering_note_access(const Event *event) {
    Checker *checker = checker_of(event->thread);
    if (!checker->is_coarse && is_over_budget(checker)) give_up_flags(event->thread);
    if (checker->is_coarse) {
        if (event->kind & READS) history_of(event->thread)->horizon = ++checker->clock;
        return;
    }
    for (Event word = *event; word.offset < event->offset + event->size; word.offset += FLAG_BYTES)
        note_word(&word, word.offset == event->offset);
    if (event->kind & READS && event->kind & ACQUIRES) note_acquiring(event->thread, event->kind);
}

void ordering_forget_block(Block *block) {
    Clocks *clocks = &run_of(block->warps)->checker->clocks;
    BlockHistory *history = block->history;
    for (unsigned i = 0; history->orders && i < block->warp_count * LANES; i++)
        for (size_t which = 0; which < COUNT_OF(history->orders->clocks); which++)
            clock_clear(clocks, &history->orders[i].clocks[which]);
    LIST_EACH (flag, history->flag_list) clock_clear(clocks, &(*flag)->released);
    free(history->orders);
    arena_free(&history->arena);
}
