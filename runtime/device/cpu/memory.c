// Loads and stores. Every one is checked, so that a kernel's mistake can never harm the host.
#include "runtime/device/cpu/machine.h"

#include <inttypes.h>

static const Region *find_region(CpuWorker *worker, const Op *op, uint64_t address) {
    const Region **recent = &worker->recent[(uintptr_t)op / sizeof *op % COUNT_OF(worker->recent)];
    if (!*recent || address - (*recent)->start >= (*recent)->size)
        *recent = heap_find(worker->run->program->heap, address);
    return *recent;
}

// The object that a pointer belongs to. Its size is zero, and its host NULL, if there is none.
static Window window_of(const Warp *warp, const Op *op, uint64_t pointer) {
    const Run *run = run_of(warp);
    Window window = {.tag = (unsigned)(pointer >> TAG_SHIFT), .object = object_of(pointer)};
    uint64_t frame = frame_of(pointer);
    if (window.tag == TAG_GLOBAL && (window.region = find_region(warp->worker, op, pointer))) {
        window.start = window.region->start;
        window.size = window.region->size;
        window.host = host_pointer(window.start);
        window.is_constant = window.region->is_constant;
    } else if (window.tag == TAG_SHARED && window.object < run->program->shared.count && frame <= run->cluster_blocks &&
               run->kernel->shared_offsets[window.object] != UINT32_MAX) {
        window.start = object_address(TAG_SHARED, window.object) + (frame << OFFSET_BITS);
        window.owner = shared_owner(warp->block, pointer);
        window.size = window.object == DYNAMIC_SHARED ? run->launch->shared_bytes
                                                      : run->program->shared.items[window.object].size;
        window.host = window.owner->shared + run->kernel->shared_offsets[window.object];
    } else if (window.tag == TAG_LOCAL && window.object < run->program->locals.count) {
        const Object *object = &run->program->locals.items[window.object];
        if (frame * FRAME_UNIT + object->offset + object->size > warp->stack_bytes) return window;
        window.start = object_address(TAG_LOCAL, window.object) + (frame << OFFSET_BITS);
        window.size = object->size;
        window.host = warp->stacks + frame * FRAME_UNIT + object->offset;
        window.lane_stride = warp->stack_bytes;
        window.is_constant = object->is_grid_constant;
    }
    return window;
}

static const char *parameter_holding(const Run *run, const Region *region) {
    VariableList parameters = run->kernel->function->parameters;
    for (uint32_t i = 0; i < parameters.count; i++) {
        uint64_t address = 0;
        if (parameters.items[i]->type->kind == TYPE_POINTER)
            memcpy(&address, run->launch->arguments[i], sizeof address);
        if (address - region->start < region->size) return parameters.items[i]->name;
    }
    return NULL;
}

void describe_window(Thread thread, const Window *window, Buffer *text) {
    const Run *run = run_of(thread.warp);
    const char *parameter = window->region ? parameter_holding(run, window->region) : NULL;
    if (window->tag == TAG_SHARED)
        buffer_printf(text, "the shared variable '%s'", run->program->shared.items[window->object].name);
    else if (!window->region)
        buffer_printf(text, "the %s '%s'", window->is_constant ? "grid constant" : "local variable",
                      run->program->locals.items[window->object].name);
    else if (window->region->name)
        buffer_printf(text, "the global variable '%s'", window->region->name);
    else if (parameter)
        buffer_printf(text, "the parameter '%s'", parameter);
    else if (thread.op->node->kind == NODE_BUILTIN && builtins[thread.op->node->builtin].effects & EFFECT_TEXTURE)
        buffer_text(text, "a texture");
    else
        buffer_printf(text, "a global array%s", blame_variable(thread, thread.op->node));
    if (window->owner && window->owner != thread.warp->block)
        buffer_printf(text, " in the block of rank %u", window->owner->rank);
}

static inline bool holds(const Window *window, uint64_t address, uint64_t size) {
    return size <= window->size && address - window->start <= window->size - size;
}

static _Noreturn void bad_access(Thread thread, const char *problem, const Window *window, uint64_t address,
                                 uint64_t size, AccessKind kind) {
    Buffer text = report_begin(thread);
    buffer_printf(&text, "%s %s of %" PRIu64 " byte%s", problem, kind & WRITES ? "write" : "read", size,
                  size == 1 ? "" : "s");
    if (window->host) {
        buffer_printf(&text, " at byte %" PRId64 " of ", (int64_t)(address - window->start));
        describe_window(thread, window, &text);
        buffer_printf(&text, ", which has %" PRIu64 " bytes", window->size);
    } else {
        buffer_printf(&text, " at %s address %#" PRIx64 "%s, which is in no device memory",
                      address < 4096 ? "the null" : "the", address, blame_variable(thread, thread.op->node));
    }
    report_fail(thread, &text);
}

// `pointer` is what the address was computed from. A checked launch holds the access to that pointer's own object.
static char *locate(Thread thread, uint64_t pointer, uint64_t address, uint64_t size, AccessKind kind, Window *window) {
    *window = window_of(thread.warp, thread.op, pointer);
    if (!holds(window, address, size) && (!window->host || (window->region && !run_of(thread.warp)->checker))) {
        Window found = window_of(thread.warp, thread.op, address);
        if (!window->host || holds(&found, address, size)) *window = found;
    }
    if (!window->host || !holds(window, address, size))
        bad_access(thread, "out-of-bounds", window, address, size, kind);
    if (window->owner && window->owner->has_ended) report_late_visit(thread, window->owner);
    if (window->is_constant && kind & WRITES)
        bad_access(thread, "read-only memory gets a", window, address, size, kind);
    return window->host + thread.lane * window->lane_stride + (address - window->start);
}

char *memory_locate(Thread thread, uint64_t address, uint64_t size, AccessKind kind, Window *window) {
    return locate(thread, address, address, size, kind, window);
}

static char *access_from(Thread thread, uint64_t pointer, uint64_t address, uint64_t size, uint64_t alignment,
                         AccessKind kind, const void *new_bytes) {
    Window window;
    char *host = locate(thread, pointer, address, size, kind, &window);
    if (address & (alignment - 1)) bad_access(thread, "misaligned", &window, address, size, kind);
    bool is_update = kind & READS && kind & WRITES;
    if (is_update && window.tag == TAG_LOCAL)
        bad_access(thread, "local memory has no atomics, but gets an atomic", &window, address, size, kind);
    thread.warp->polled |= kind & IS_ATOMIC && kind & READS;
    thread.warp->wrote |= kind & WRITES && !is_update;
    if (!run_of(thread.warp)->checker || window.tag == TAG_LOCAL || window.is_constant) return host;
    if (kind != ACCESS_COPY_READ || thread.op->node->kind == NODE_BUILTIN) promise_check(thread, address, size, kind);
    async_check_access(thread, address, size, &window);
    checker_access(thread, &window, address - window.start, size, kind,
                   new_bytes && memcmp(host, new_bytes, size) == 0);
    return host;
}

char *memory_access(Thread thread, uint64_t address, uint64_t size, uint64_t alignment, AccessKind kind,
                    const void *new_bytes) {
    return access_from(thread, address, address, size, alignment, kind, new_bytes);
}

void memory_check_alignment(Thread thread, uint64_t address) {
    Window window;
    if (!(address & (thread.op->alignment - 1))) return;
    memory_locate(thread, address, thread.op->size, ACCESS_READ, &window);
    bad_access(thread, "misaligned", &window, address, thread.op->size, ACCESS_READ);
}

static Value value_at(const char *host, TypeKind kind, uint64_t size) {
    Value value = 0;
    memcpy(&value, host, size);
    return kind_is_integer(kind) ? type_wrap(&(Type){.kind = kind, .size = size}, value) : value;
}

Value memory_load(Thread thread, uint64_t address, const Type *type) {
    return value_at(memory_access(thread, address, type->size, type->alignment, ACCESS_READ, NULL), type->kind,
                    type->size);
}

void memory_store(Thread thread, uint64_t address, const Type *type, Value value) {
    memcpy(memory_access(thread, address, type->size, type->alignment, ACCESS_WRITE, &value), &value, type->size);
}

static char *access_operand(Thread thread, bool writes, const void *new_bytes) {
    const Op *op = thread.op;
    uint64_t pointer = operand(thread.warp, op->a)[thread.lane], address = op_address(thread.warp, op, thread.lane);
    AccessKind kind = op->is_volatile ? IS_VOLATILE | (writes ? ACCESS_ATOMIC_WRITE : ACCESS_ATOMIC_READ)
                      : writes        ? ACCESS_WRITE
                                      : ACCESS_READ;
    return access_from(thread, pointer, address, op->size, op->alignment, kind, new_bytes);
}

// Another worker may be writing, so a volatile value must move in one piece.
#define MOVE_WHOLE(to, from, size)       \
    ((size) == 8   ? memcpy(to, from, 8) \
     : (size) == 4 ? memcpy(to, from, 4) \
     : (size) == 2 ? memcpy(to, from, 2) \
                   : memcpy(to, from, 1))

static void load_watched(Warp *warp, const Op *op) {
    EACH_LANE (lane, warp->active) {
        const char *host = access_operand((Thread){warp, op, lane}, false, NULL);
        Value bits = 0;
        MOVE_WHOLE(&bits, host, op->size);
        warp->frame[op->result][lane] = value_at((const char *)&bits, op->kind, op->size);
    }
}

static void store_watched(Warp *warp, const Op *op) {
    EACH_LANE (lane, warp->active) {
        const Value *value = &operand(warp, op->c)[lane];
        char *host = access_operand((Thread){warp, op, lane}, true, value);
        MOVE_WHOLE(host, value, op->size);
    }
}

// The fast way: the lanes that stay within the first lane's object need one comparison each.
#define FAST_ACCESS(name, type, writes, statement)                                                             \
    static void name(Warp *warp, const Op *op) {                                                               \
        const Value *pointers = operand(warp, op->a), *indices = operand(warp, op->b);                         \
        Value *values = (writes) ? (Value *)operand(warp, op->c) : warp->frame[op->result];                    \
        const Window window = window_of(warp, op, pointers[first_lane(warp->active)]);                         \
        const uint64_t scale = op->scale, bias = op->offset - window.start, loose = op->alignment - 1;         \
        const bool is_barred = ((writes) && window.is_constant) || (window.owner && window.owner->has_ended);  \
        const uint64_t limit = window.size < sizeof(type) || is_barred ? 0 : window.size - sizeof(type) + 1;   \
        warp->wrote |= (writes);                                                                               \
        EACH_LANE (lane, warp->active) {                                                                       \
            uint64_t at = pointers[lane] + indices[lane] * scale + bias;                                       \
            char *host = at < limit && !(at & loose) ? window.host + lane * window.lane_stride + at            \
                                                     : access_operand((Thread){warp, op, lane}, writes, NULL); \
            type element;                                                                                      \
            statement;                                                                                         \
        }                                                                                                      \
    }
#define FAST_LOAD(name, type) \
    FAST_ACCESS(name, type, false, (memcpy(&element, host, sizeof element), values[lane] = (Value)element))
#define FAST_STORE(name, type) \
    FAST_ACCESS(name, type, true, (element = (type)values[lane], memcpy(host, &element, sizeof element)))

FAST_LOAD(load_i8, int8_t) // NOLINT(bugprone-signed-char-misuse,cert-str34-c)
FAST_LOAD(load_u8, uint8_t)
FAST_LOAD(load_i16, int16_t)
FAST_LOAD(load_u16, uint16_t)
FAST_LOAD(load_i32, int32_t)
FAST_LOAD(load_u32, uint32_t)
FAST_LOAD(load_64, uint64_t)
FAST_STORE(store_8, uint8_t)
FAST_STORE(store_16, uint16_t)
FAST_STORE(store_32, uint32_t)
FAST_STORE(store_64, uint64_t)

Closure *load_closure(const Type *type, bool is_watched) {
    static Closure *const loads[2][9] = {{[1] = load_u8, [2] = load_u16, [4] = load_u32, [8] = load_64},
                                         {[1] = load_i8, [2] = load_i16, [4] = load_i32, [8] = load_64}};
    return is_watched || type->kind == TYPE_BOOL ? load_watched : loads[type_is_signed(type)][type->size];
}

Closure *store_closure(const Type *type, bool is_watched) {
    static Closure *const stores[9] = {[1] = store_8, [2] = store_16, [4] = store_32, [8] = store_64};
    return is_watched ? store_watched : stores[type->size];
}

// Copies from the address in `c`, which is aligned to `target`.
void op_copy(Warp *warp, const Op *op) {
    EACH_LANE (lane, warp->active) {
        Thread thread = {warp, op, lane};
        const char *from =
            memory_access(thread, operand(warp, op->c)[lane], op->size, op->target, ACCESS_COPY_READ, NULL);
        memmove(access_operand(thread, true, from), from, op->size);
    }
}

void op_clear(Warp *warp, const Op *op) {
    EACH_LANE (lane, warp->active) memset(access_operand((Thread){warp, op, lane}, true, NULL), 0, op->size);
}

// For a bit-field, `size` is the bytes that it touches and `target` is its width * 8 + its first bit.
void op_load_bits(Warp *warp, const Op *op) {
    unsigned spare = 64 - op->target / 8;
    EACH_LANE (lane, warp->active) {
        unsigned __int128 bytes = 0;
        memcpy(&bytes, access_operand((Thread){warp, op, lane}, false, NULL), op->size);
        Value high = (Value)(bytes >> op->target % 8) << spare;
        warp->frame[op->result][lane] =
            scalar_info[op->kind].is_signed ? (Value)((int64_t)high >> spare) : high >> spare;
    }
}

void op_store_bits(Warp *warp, const Op *op) {
    unsigned __int128 mask = (((unsigned __int128)1 << op->target / 8) - 1) << op->target % 8;
    EACH_LANE (lane, warp->active) {
        char *host = access_operand((Thread){warp, op, lane}, true, NULL);
        unsigned __int128 bytes = 0;
        memcpy(&bytes, host, op->size);
        bytes = (bytes & ~mask) | ((unsigned __int128)operand(warp, op->c)[lane] << op->target % 8 & mask);
        memcpy(host, &bytes, op->size);
    }
}
