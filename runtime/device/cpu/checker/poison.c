// A shuffle from a lane that takes no part gives a value that is undefined. That does no harm until the value, or one
// that is computed from it, decides a branch or an address, or leaves the thread.
#include "runtime/device/cpu/checker/checker.h"
#include "runtime/device/cpu/meaning.h"

typedef struct {
    Thread shuffle;
    unsigned source;
    uint32_t mask;
} Cause;

enum { MOST_PATCHES = 16 };

// Of a thread's own memory.
typedef struct {
    uint64_t start, end;
} Patch;

struct Poison {
    Patch patches[LANES][MOST_PATCHES];
    Cause causes[LANES];           // the latest that reached each lane
    uint32_t lanes[MAX_REGISTERS]; // by register
};

static uint32_t poisoned(const Warp *warp, Operand index) {
    return index < 0 ? 0 : warp->poison->lanes[warp->base + (uint32_t)index] & warp->active;
}

static void mark(uint32_t *lanes, uint32_t among, uint32_t bad) { *lanes = (*lanes & ~among) | bad; }

void poison_shuffle(Warp *warp, unsigned lane, unsigned source, bool is_absent) {
    if (!is_absent && !warp->poison) return;
    if (!warp->poison) warp->poison = zeroed(warp->worker, 1, sizeof *warp->poison);
    struct Poison *poison = warp->poison;
    const Op *op = stopped_at(warp, lane);
    Operand given = is_absent ? -1 : stopped_at(warp, source)->arguments[1];
    if (!is_absent && (given < 0 || !(poison->lanes[warp->resume[source].base + (uint32_t)given] >> source & 1)))
        return;
    poison->causes[lane] = is_absent ? (Cause){{warp, op, lane}, source, warp->awaited[lane]} : poison->causes[source];
    poison->lanes[warp->resume[lane].base + (uint32_t)op->result] |= 1u << lane;
}

static void refuse_use(Warp *warp, const Op *op, uint32_t lanes) {
    if (!lanes) return;
    const Cause *cause = &warp->poison->causes[first_lane(lanes)];
    Buffer text = report_begin(cause->shuffle);
    buffer_printf(&text, "a shuffle%s reads lane %u, which is %s the mask %#x, and the value is used at ",
                  blame_variable(cause->shuffle, ARGUMENT(cause->shuffle.op->node, 1)), cause->source,
                  cause->mask >> cause->source & 1 ? "not running, though in" : "outside", cause->mask);
    describe_site(run_of(warp), op, &text);
    report_fail(cause->shuffle, &text);
}

static void follow_call(Warp *warp, const Op *op) {
    uint32_t callee = warp->base + op->caller->registers;
    for (uint32_t i = 0; i <= op->argument_count && callee + i < MAX_REGISTERS; i++)
        mark(&warp->poison->lanes[callee + i], warp->active, i ? poisoned(warp, op->arguments[i - 1]) : 0);
}

static void follow_return(Warp *warp, const Op *op) {
    uint32_t bad = poisoned(warp, op->a);
    EACH_LANE (lane, warp->active) {
        const Op *call = &run_of(warp)->program->code.items[warp->frame[0][lane] - 1];
        uint32_t result = warp->base - call->caller->registers + (uint32_t)call->result;
        mark(&warp->poison->lanes[result], 1u << lane, bad & 1u << lane);
    }
}

static Patch *patch_in(Patch *patches, Patch bytes) {
    for (Patch *patch = patches; patch < patches + MOST_PATCHES; patch++)
        if (patch->start < bytes.end && bytes.start < patch->end) return patch;
    return NULL;
}

// `bad` is the part of the bytes that is poisoned, and may be empty. One too many is forgotten.
static void store_locally(Patch *patches, Patch bytes, Patch bad) {
    for (Patch *old; (old = patch_in(patches, bytes));) *old = (Patch){0};
    Patch *spare = patches;
    while (spare < patches + MOST_PATCHES - 1 && spare->end) spare++;
    if (bad.end) *spare = bad;
}

static Patch poison_of_copy(Patch *patches, uint64_t from, Patch to) {
    const Patch *found = patch_in(patches, (Patch){from, from + to.end - to.start});
    if (!found) return (Patch){0};
    uint64_t end = found->end - from + to.start;
    return (Patch){found->start > from ? found->start - from + to.start : to.start, end < to.end ? end : to.end};
}

// Returns the lanes that load poison.
static uint32_t follow_access(Warp *warp, const Op *op) {
    uint32_t loaded = 0;
    refuse_use(warp, op, poisoned(warp, op->a) | poisoned(warp, op->b));
    if (op->run == op_check_promise) return 0;
    EACH_LANE (lane, warp->active) {
        Patch *patches = warp->poison->patches[lane];
        uint64_t address = op_address(warp, op, lane);
        Patch bytes = {address, address + op->size}, bad = poisoned(warp, op->c) >> lane & 1 ? bytes : (Patch){0};
        if (op->run == op_copy && !bad.end) bad = poison_of_copy(patches, operand(warp, op->c)[lane], bytes);
        if (op->result > 0)
            loaded |= (uint32_t)(patch_in(patches, bytes) != NULL) << lane;
        else if (address >> TAG_SHIFT == TAG_LOCAL)
            store_locally(patches, bytes, bad);
        else if (bad.end)
            refuse_use(warp, op, 1u << lane);
    }
    return loaded;
}

// Returns the lanes of its result that are poisoned.
static uint32_t follow_builtin(Warp *warp, const Op *op) {
    uint32_t bad = 0;
    for (uint32_t i = 0; i < op->argument_count; i++)
        if (i != 1 || !op->meaning->is_shuffle) bad |= poisoned(warp, op->arguments[i]);
    unsigned effects = builtins[op->node->builtin].effects;
    bool gives_struct = op->node->type->kind == TYPE_RECORD;
    if (effects & ~(unsigned)EFFECTS_OF_INDEPENDENT_THREADS) refuse_use(warp, op, bad);
    // What it writes is not known, and may be where poison once lay.
    EACH_LANE (lane, gives_struct || effects & EFFECT_WRITES ? warp->active : 0)
        memset(warp->poison->patches[lane], 0, sizeof warp->poison->patches[lane]);
    return gives_struct ? 0 : bad;
}

static void follow(Warp *warp, const Op *op) {
    uint32_t bad = 0;
    if (op->run == op_call) return follow_call(warp, op);
    if (op->run == op_return) return follow_return(warp, op);
    if (op->run == op_branch_if_equal)
        refuse_use(warp, op, poisoned(warp, op->a));
    else if (op->arguments)
        bad = follow_builtin(warp, op);
    else if (op->size && op->run != op_offset)
        bad = follow_access(warp, op);
    else
        bad = poisoned(warp, op->a) | poisoned(warp, op->b) | poisoned(warp, op->c);
    // The first register holds where to return, so no op has it as its result.
    if (op->result > 0) mark(&warp->poison->lanes[warp->base + (uint32_t)op->result], warp->active, bad);
}

void poison_run(Warp *warp, const Op *op) {
    // A value that is made up may overflow, or be a divisor of zero.
    if (op->run == op_check_arithmetic && poisoned(warp, op->a) | poisoned(warp, op->b)) return;
    follow(warp, op);
    op->run(warp, op);
}
