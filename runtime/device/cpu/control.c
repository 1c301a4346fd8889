// Which lanes of a warp run next: branches, calls, and giving way.
#include "base/hash.h"
#include "runtime/device/cpu/machine.h"

#include <stdlib.h>

// A slice is this many turns of any loop. A warp gives way after one slice in which it polled and changed nothing,
// after a few in which it polled, and after many in any case.
enum { SLICE_TURNS = 32, POLLING_SLICES = 64, BUSY_SLICES = 16384 };

static uint64_t key_of(uint32_t pc, uint32_t base) { return (uint64_t)~base << 32 | pc; }

static void set_aside(Warp *warp, uint32_t lanes, Resume resume) {
    EACH_LANE (lane, lanes) warp->resume[lane] = resume;
    warp->active &= ~lanes;
}

uint32_t warp_park(Warp *warp) {
    uint32_t lanes = warp->active;
    set_aside(warp, lanes, (Resume){warp->pc, warp->base, warp->stack});
    return lanes;
}

void warp_choose(Warp *warp) {
    Resume best = {0};
    uint64_t best_key = UINT64_MAX;
    EACH_LANE (lane, warp->ready & ~warp->yielded) {
        uint64_t key = key_of(warp->resume[lane].pc, warp->resume[lane].base);
        if (key < best_key) best_key = key, best = warp->resume[lane];
    }
    warp->next_key = UINT64_MAX;
    if (best_key == UINT64_MAX) return;
    EACH_LANE (lane, warp->ready) {
        uint64_t key = key_of(warp->resume[lane].pc, warp->resume[lane].base);
        if (key == best_key && warp->resume[lane].stack == best.stack)
            warp->active |= 1u << lane;
        else if (key < warp->next_key && !(warp->yielded >> lane & 1))
            warp->next_key = key;
    }
    warp->ready &= ~warp->active;
    warp->yielded &= ~warp->active;
    warp->pc = best.pc, warp->base = best.base, warp->stack = best.stack;
    warp->frame = warp->registers + warp->base;
}

// Every jump lands on one of these, which is where lanes wait for those behind them.
void op_join(Warp *warp, const Op *op) {
    (void)op;
    if (key_of(warp->pc, warp->base) < warp->next_key) return;
    warp->ready |= warp_park(warp);
    warp_choose(warp);
}

void op_jump(Warp *warp, const Op *op) { warp->pc = op->target; }

void op_loop(Warp *warp, const Op *op) {
    warp->pc = op->target + 1;
    if (--warp->fuel) return;
    warp->fuel = SLICE_TURNS;
    if (run_of(warp)->has_failed) longjmp(warp->worker->abandon, 1);
    if (++warp->slices < (!warp->polled ? BUSY_SLICES : warp->wrote ? POLLING_SLICES : 1)) return;
    warp->slices = 0;
    op_yield(warp, op);
}

void op_yield(Warp *warp, const Op *op) {
    (void)op;
    warp->yielded |= warp->active;
    warp->ready |= warp_park(warp);
    warp_choose(warp);
}

// Branches only ever go forward.
static void branch(Warp *warp, const Op *op, uint32_t taken) {
    taken &= warp->active;
    if (taken == warp->active) warp->pc = op->target;
    if (taken == warp->active || !taken) return;
    set_aside(warp, taken, (Resume){op->target + 1, warp->base, warp->stack});
    warp->ready |= taken;
    uint64_t key = key_of(op->target + 1, warp->base);
    if (key < warp->next_key) warp->next_key = key;
}

void op_branch_if_equal(Warp *warp, const Op *op) {
    const Value *a = operand(warp, op->a), b = operand(warp, op->b)[0];
    uint32_t taken = 0;
    for (unsigned lane = 0; lane < LANES; lane++) taken |= (uint32_t)(a[lane] == b) << lane;
    branch(warp, op, taken);
}

static void reserve(Warp *warp, const Op *op, const Routine *routine) {
    uint32_t registers = warp->base + routine->registers, bytes = warp->stack + routine->stack_bytes;
    if (registers > MAX_REGISTERS || bytes > MAX_STACK_BYTES)
        thread_fail((Thread){warp, op, first_lane(warp->active)}, "stack overflow in '%s': a thread has %d KiB",
                    routine->function->name, MAX_STACK_BYTES >> 10);
    if (registers > warp->register_count) {
        registers += warp->register_count;
        Register *grown = realloc(warp->registers, registers * sizeof(Register));
        if (!grown) worker_run_out(warp->worker);
        memset(grown + warp->register_count, 0, (registers - warp->register_count) * sizeof(Register));
        warp->registers = grown;
        warp->register_count = registers;
    }
    if (bytes > warp->stack_bytes) {
        bytes += warp->stack_bytes;
        char *grown = calloc(LANES, bytes);
        if (!grown) worker_run_out(warp->worker);
        for (size_t lane = 0; lane < LANES && warp->stacks; lane++)
            memcpy(grown + lane * bytes, warp->stacks + lane * warp->stack_bytes, warp->stack_bytes);
        free(warp->stacks);
        warp->stacks = grown;
        warp->stack_bytes = bytes;
    }
    warp->frame = warp->registers + warp->base;
}

// A callee's first register holds where to return, and its arguments follow.
void op_call(Warp *warp, const Op *op) {
    uint32_t below = op->caller->registers;
    warp->base += below;
    warp->stack += op->caller->stack_bytes;
    reserve(warp, op, op->callee);
    Value *link = warp->frame[0];
    FOR_ACTIVE(warp, lane, link[lane] = warp->pc);
    for (uint32_t i = 0; i < op->argument_count; i++) {
        Operand index = op->arguments[i];
        const Value *from = index < 0 ? warp->constants[index] : (warp->frame - below)[index];
        Value *to = warp->frame[1 + i];
        FOR_ACTIVE(warp, lane, to[lane] = from[lane]);
    }
    warp->pc = op->callee->entry;
}

// Lanes that met inside the callee may have come from different calls.
void op_return(Warp *warp, const Op *op) {
    const Op *code = run_of(warp)->program->code.items;
    const Value *link = warp->frame[0], *values = operand(warp, op->a);
    EACH_LANE (lane, warp->active) {
        const Op *call = &code[link[lane] - 1];
        Resume resume = {(uint32_t)link[lane], warp->base - call->caller->registers,
                         warp->stack - call->caller->stack_bytes};
        warp->registers[resume.base + (uint32_t)call->result][lane] = values[lane];
        warp->resume[lane] = resume;
    }
    warp->ready |= warp->active;
    warp->active = 0;
    warp_choose(warp);
}

void op_exit(Warp *warp, const Op *op) {
    (void)op;
    if (warp->copy_count) async_finish(warp, warp->active, EVERY_COPY);
    warp->live &= ~warp->active;
    warp->active = 0;
    warp->wrote = true;
    if (warp->at_warp_barrier) warp_try_barriers(warp);
    warp_choose(warp);
}

void op_run_off_end(Warp *warp, const Op *op) {
    warp->ran_off_end |= warp->active;
    op_exit(warp, op);
}

// `target` is the parameter's number. A struct is copied to the address in `a`.
void op_parameter(Warp *warp, const Op *op) {
    const void *argument = run_of(warp)->launch->arguments[op->target];
    if (op->kind == TYPE_RECORD) {
        // Found as for a read, since a grid constant refuses writes.
        EACH_LANE (lane, warp->active)
            memcpy(memory_access((Thread){warp, op, lane}, warp->frame[op->a][lane], op->size, 1, ACCESS_READ, NULL),
                   argument, op->size);
        return;
    }
    Value value = 0, *results = warp->frame[op->result];
    memcpy(&value, argument, op->size);
    if (kind_is_integer(op->kind)) value = type_wrap(&(Type){.kind = op->kind, .size = op->size}, value);
    for (unsigned lane = 0; lane < LANES; lane++) results[lane] = value;
}

void op_local_address(Warp *warp, const Op *op) {
    Value address = op->offset + ((uint64_t)(warp->stack / FRAME_UNIT) << OFFSET_BITS),
          *results = warp->frame[op->result];
    FOR_ACTIVE(warp, lane, results[lane] = address);
}

void op_shared_address(Warp *warp, const Op *op) {
    Value address = with_frame(op->offset, warp->block->rank + 1), *results = warp->frame[op->result];
    FOR_ACTIVE(warp, lane, results[lane] = address);
}

void warp_start(Warp *warp, uint32_t lanes) {
    const Run *run = run_of(warp);
    warp->active = warp->live = lanes;
    warp->ready = warp->yielded = warp->at_warp_barrier = warp->at_block_barrier = warp->ran_off_end = 0;
    warp->arrived_in_cluster = warp->passed_in_cluster = warp->at_cluster_barrier = 0;
    free(warp->poison);
    warp->poison = NULL;
    warp->pc = run->kernel->entry;
    warp->base = warp->stack = warp->slices = 0;
    warp->next_key = UINT64_MAX;
    warp->fuel = SLICE_TURNS;
    warp->constants = (const Register *)run->program->constants;
    reserve(warp, &run->program->code.items[warp->pc], run->kernel);
}

bool warp_run(Warp *warp) {
    const Op *code = run_of(warp)->program->code.items;
    warp->yielded = 0;
    if (!warp->active) warp_choose(warp);
    if (!warp->active) return false;
    warp->polled = warp->wrote = false;
    while (warp->active) {
        const Op *op = &code[warp->pc++];
        (warp->poison ? poison_run : op->run)(warp, op);
    }
    if (warp->wrote || !warp->ready) return true;
    // Lanes that gave way with nothing written, in the very state of the last time, are waiting for someone else.
    uint64_t before = warp->fingerprint;
    warp->fingerprint =
        hash_bytes((Bytes){(const char *)warp->registers, warp->register_count * sizeof(Register)}).low ^
        hash_bytes(KEY_OF(warp->resume)).low;
    return warp->fingerprint != before;
}
