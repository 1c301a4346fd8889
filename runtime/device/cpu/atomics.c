// Atomics, which are the host's own, since other workers run other blocks.
#include "base/narrow.h"
#include "runtime/device/cpu/meaning.h"

#include <math.h>

enum {
    ADD,
    SUBTRACT,
    EXCHANGE,
    MINIMUM,
    MAXIMUM,
    INCREMENT,
    DECREMENT,
    AND,
    OR,
    XOR,
    SWAP_IF_EQUAL,
    ADD_HALVES,
    ADD_BFLOATS
};

static float flushed(float value) { return fpclassify(value) == FP_SUBNORMAL ? copysignf(0, value) : value; }

// In global memory, the GPU adds floats with denormals flushed to zero.
static Value sum(const Type *type, uint64_t address, Value a, Value b) {
    if (type->kind == TYPE_DOUBLE) return of_double(as_double(a) + as_double(b));
    if (type->kind != TYPE_FLOAT) return a + b;
    return of_float(address >> TAG_SHIFT == TAG_GLOBAL ? flushed(flushed(as_float(a)) + flushed(as_float(b)))
                                                       : as_float(a) + as_float(b));
}

static Value narrow_sum(int operation, Value a, Value b) {
    NarrowFormat format = operation == ADD_HALVES ? NARROW_HALF : NARROW_BFLOAT;
    return narrow_fma(format, (uint16_t)a, narrow_bits(format, 1, ROUND_NEAREST), (uint16_t)b);
}

static Value updated(int operation, const Type *type, uint64_t address, Value old, const Value *operands) {
    Value value = operands[0];
    bool is_less = type_is_signed(type) ? (int64_t)value < (int64_t)old : value < old;
    switch (operation) {
    case ADD: return sum(type, address, old, value);
    case SUBTRACT: return old - value;
    case EXCHANGE: return value;
    case MINIMUM: return is_less ? value : old;
    case MAXIMUM: return is_less ? old : value;
    case INCREMENT: return old >= value ? 0 : old + 1;
    case DECREMENT: return !old || old > value ? value : old - 1;
    case AND: return old & value;
    case OR: return old | value;
    case XOR: return old ^ value;
    case ADD_HALVES:
    case ADD_BFLOATS:
        return type_wrap(type, narrow_sum(operation, old, value) | narrow_sum(operation, old >> 16, value >> 16) << 16);
    default: return old == value ? operands[1] : old;
    }
}

#define TRY_SWAP(word) __sync_val_compare_and_swap((word *)host, (word)expected, (word)wanted)

static Value swap_if_equal(void *host, uint64_t size, Value expected, Value wanted) {
    return size == 8   ? TRY_SWAP(uint64_t)
           : size == 4 ? TRY_SWAP(uint32_t)
           : size == 2 ? TRY_SWAP(uint16_t)
                       : TRY_SWAP(uint8_t);
}

#define LOAD(word) __atomic_load_n((const word *)host, __ATOMIC_SEQ_CST)

static Value load_bits(const void *host, uint64_t size) {
    return size == 8 ? LOAD(uint64_t) : size == 4 ? LOAD(uint32_t) : size == 2 ? LOAD(uint16_t) : LOAD(uint8_t);
}

// These are numbered as in grammar/builtins/atomics.def.
enum { ORDER_CONSUME = 1, ORDER_RELEASE = 3, SCOPE_OF_CLUSTER = 2 };

// For the checker, since the host's atomics are in the strongest order already. An ordered builtin has its order and
// its scope as its last two arguments.
static AccessKind order_and_scope(const Call *call) {
    const Op *op = call->thread.op;
    if (!(builtins[op->node->builtin].effects & EFFECT_FENCE))
        return op->meaning->is_block_scoped ? IS_BLOCK_SCOPED : 0;
    Value order = call->x[op->argument_count - 2], scope = call->x[op->argument_count - 1];
    AccessKind scoped = scope < SCOPE_OF_CLUSTER ? IS_BLOCK_SCOPED : scope == SCOPE_OF_CLUSTER ? IS_CLUSTER_SCOPED : 0;
    return scoped | (order >= ORDER_RELEASE ? RELEASES : 0) |
           (order >= ORDER_CONSUME && order != ORDER_RELEASE ? ACQUIRES : 0);
}

// A checked launch has one worker, so the value cannot change before the swap.
static AccessKind outcome_of_swap(const Call *call, const Type *type, uint64_t address, Value expected) {
    Window window;
    Value found = 0;
    if (call->variant != SWAP_IF_EQUAL || !run_of(call->thread.warp)->checker) return 0;
    memcpy(&found, memory_locate(call->thread, address, type->size, ACCESS_ATOMIC_UPDATE, &window), type->size);
    return memcmp(&found, &expected, type->size) == 0 ? IS_SWAP : FAILS_TO_SWAP;
}

static Value update(const Call *call, const Type *type, uint64_t address, const Value *operands) {
    AccessKind kind = (call->variant == EXCHANGE ? ACCESS_ATOMIC_EXCHANGE : ACCESS_ATOMIC_UPDATE) |
                      order_and_scope(call) | outcome_of_swap(call, type, address, operands[0]);
    char *host = memory_access(call->thread, address, type->size, type->size, kind, NULL);
    Value bits = load_bits(host, type->size);
    for (;;) {
        Value old = type_is_integer(type) ? type_wrap(type, bits) : bits,
              wanted = updated(call->variant, type, address, old, operands);
        Value found = swap_if_equal(host, type->size, bits, wanted);
        call->thread.warp->wrote |= wanted != old;
        if (found == bits) return old;
        bits = found;
    }
}

static Value scalar_atomic(const Call *call) { return update(call, result_type(call), call->x[0], call->x + 1); }

static Value narrow_atomic(const Call *call) {
    Call formatted = *call;
    formatted.variant = call->thread.op->node->constant ? ADD_BFLOATS : ADD_HALVES;
    return scalar_atomic(&formatted);
}

// Each element is atomic by itself.
static Value vector_add(const Call *call) {
    const Type *vector = result_type(call);
    Window window;
    memory_locate(call->thread, call->x[0], vector->size, ACCESS_WRITE, &window);
    if (window.tag != TAG_GLOBAL || call->x[0] % vector->alignment)
        thread_fail(call->thread, "atomicAdd on a vector needs an aligned address in global memory");
    LIST_EACH (field, vector->fields) {
        uint64_t at = field->bit_offset / 8;
        Value addend = memory_load(call->thread, call->x[1] + at, field->type);
        memory_store(call->thread, call->destination + at, field->type,
                     update(call, field->type, call->x[0] + at, &addend));
    }
    return 0;
}

static Value wide_atomic(const Call *call) {
    pthread_mutex_t *lock = &run_of(call->thread.warp)->program->heap->edit_lock;
    enum { SIZE = 16 };
    bool compares = call->variant == SWAP_IF_EQUAL;
    char *host =
             memory_access(call->thread, call->x[0], SIZE, SIZE,
                           (compares ? ACCESS_ATOMIC_UPDATE : ACCESS_ATOMIC_EXCHANGE) | order_and_scope(call), NULL),
         old[SIZE];
    const char *expected = memory_access(call->thread, call->x[1], SIZE, 1, ACCESS_COPY_READ, NULL);
    const char *value = memory_access(call->thread, call->x[1 + compares], SIZE, 1, ACCESS_COPY_READ, NULL);
    pthread_mutex_lock(lock);
    memcpy(old, host, SIZE);
    if (!compares || memcmp(old, expected, SIZE) == 0) memcpy(host, value, SIZE);
    pthread_mutex_unlock(lock);
    memcpy(memory_access(call->thread, call->destination, SIZE, 1, ACCESS_WRITE, NULL), old, SIZE);
    return 0;
}

static Value ordered_fence(const Call *call) {
    atomic_thread_fence(memory_order_seq_cst);
    call->thread.warp->polled = true;
    if (run_of(call->thread.warp)->checker) checker_fence(call->thread, order_and_scope(call));
    return 0;
}

static Value ordered_load(const Call *call) {
    uint64_t size = result_type(call)->size;
    return load_bits(
        memory_access(call->thread, call->x[0], size, size, ACCESS_ATOMIC_READ | order_and_scope(call), NULL), size);
}

static Value ordered_store(const Call *call) {
    uint64_t size = argument_type(call, 1)->size;
    char *host = memory_access(call->thread, call->x[0], size, size, ACCESS_ATOMIC_WRITE | order_and_scope(call), NULL);
    for (Value bits = 0, found; (found = swap_if_equal(host, size, bits, call->x[1])) != bits;) bits = found;
    return 0;
}

static Value ordered_update(const Call *call) {
    static const int operations[] = {ADD, EXCHANGE, AND, OR, XOR, MINIMUM, MAXIMUM};
    Call chosen = *call;
    chosen.variant = operations[call->thread.op->node->constant % COUNT_OF(operations)];
    return scalar_atomic(&chosen);
}

#define SCOPES(id, function, operation)                                                              \
    LANE_ROW(id, function, operation),                                                               \
        {BUILTIN_##id##_block, .lane = (function), .variant = (operation), .is_block_scoped = true}, \
        LANE_ROW(id##_system, function, operation)

const Meaning atomic_meanings[] = {
    LANE_ROW(__kjit_narrow_add, narrow_atomic, 0),
    LANE_ROW(__kjit_atomic_fence, ordered_fence, 0),
    LANE_ROW(__kjit_atomic_load, ordered_load, 0),
    LANE_ROW(__kjit_atomic_store, ordered_store, 0),
    LANE_ROW(__kjit_atomic_cas, scalar_atomic, SWAP_IF_EQUAL),
    LANE_ROW(__kjit_atomic_update, ordered_update, 0),
    SCOPES(atomicAdd, scalar_atomic, ADD),
    SCOPES(atomicAdd_double, scalar_atomic, ADD),
    SCOPES(atomicSub, scalar_atomic, SUBTRACT),
    SCOPES(atomicExch, scalar_atomic, EXCHANGE),
    SCOPES(atomicMin, scalar_atomic, MINIMUM),
    SCOPES(atomicMax, scalar_atomic, MAXIMUM),
    SCOPES(atomicInc, scalar_atomic, INCREMENT),
    SCOPES(atomicDec, scalar_atomic, DECREMENT),
    SCOPES(atomicAnd, scalar_atomic, AND),
    SCOPES(atomicOr, scalar_atomic, OR),
    SCOPES(atomicXor, scalar_atomic, XOR),
    SCOPES(atomicCAS, scalar_atomic, SWAP_IF_EQUAL),
    SCOPES(atomicCAS_16, scalar_atomic, SWAP_IF_EQUAL),
    SCOPES(atomicAdd_vector, vector_add, ADD),
    SCOPES(atomicExch_128, wide_atomic, EXCHANGE),
    SCOPES(atomicCAS_128, wide_atomic, SWAP_IF_EQUAL),
    {0},
};
