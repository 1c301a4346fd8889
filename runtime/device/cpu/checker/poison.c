// A shuffle from a lane that takes no part gives a value that is undefined. That does no harm until the value, or one
// that is computed from it, decides a branch or an address, or leaves the thread.
#include "runtime/device/cpu/checker/checker.h"
#include "runtime/device/cpu/meaning.h"

typedef struct {
    Thread shuffle;
    unsigned source;
    uint32_t mask;
} Cause;

struct Poison {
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

// A thread's own memory is not followed, so a value that goes there is lost from sight.
static void follow_access(Warp *warp, const Op *op) {
    uint32_t stored = poisoned(warp, op->c);
    refuse_use(warp, op, poisoned(warp, op->a) | poisoned(warp, op->b));
    EACH_LANE (lane, stored)
        if (operand(warp, op->a)[lane] >> TAG_SHIFT != TAG_LOCAL) refuse_use(warp, op, 1u << lane);
}

// Returns the lanes of its result that are poisoned.
static uint32_t follow_builtin(Warp *warp, const Op *op) {
    uint32_t bad = 0;
    for (uint32_t i = 0; i < op->argument_count; i++)
        if (i != 1 || !op->meaning->is_shuffle) bad |= poisoned(warp, op->arguments[i]);
    if (builtins[op->node->builtin].effects & ~(unsigned)EFFECT_APPROXIMATE) refuse_use(warp, op, bad);
    return op->node->type->kind == TYPE_RECORD ? 0 : bad;
}

void poison_follow(Warp *warp, const Op *op) {
    uint32_t bad = 0;
    if (op->run == op_call) return follow_call(warp, op);
    if (op->run == op_return) return follow_return(warp, op);
    if (op->run == op_branch_if_equal)
        refuse_use(warp, op, poisoned(warp, op->a));
    else if (op->arguments)
        bad = follow_builtin(warp, op);
    else if (op->size && op->run != op_offset)
        follow_access(warp, op);
    else
        bad = poisoned(warp, op->a) | poisoned(warp, op->b) | poisoned(warp, op->c);
    // The first register holds where to return, so no op has it as its result.
    if (op->result > 0) mark(&warp->poison->lanes[warp->base + (uint32_t)op->result], warp->active, bad);
}
