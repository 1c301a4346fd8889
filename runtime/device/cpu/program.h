// A module as the CPU device runs it: a list of closures, each of which works on the active lanes of one warp.
#ifndef RUNTIME_DEVICE_CPU_PROGRAM_H
#define RUNTIME_DEVICE_CPU_PROGRAM_H

#include "compiler/ir/ir.h"
#include "compiler/ir/origins.h"
#include "compiler/protocol/artifact.h"
#include "runtime/device/cpu/heap.h"

enum { LANES = 32, MAX_STACK_BYTES = 512 << 10, STATIC_SHARED_LIMIT = 48 << 10 };

// An integer is extended to 64 bits by its sign, and a float has its high half zero. A struct or array is held by
// address.
typedef uint64_t Value;
typedef Value Register[LANES];
// An index into the frame or, if negative, into the constants.
typedef int32_t Operand;

typedef struct Warp Warp;
typedef struct Op Op;
typedef struct Routine Routine;
typedef struct Meaning Meaning;
typedef void Closure(Warp *warp, const Op *op);

struct Op {
    Closure *run;
    Operand result, a, b, c;
    // An access is at a + b * scale + offset.
    uint64_t scale, offset;
    uint32_t size, alignment;
    uint32_t target; // of a jump
    bool is_volatile;
    bool is_tested;   // with checks: its result may decide a branch
    TypeKind kind;    // of the value that it works on
    const Node *node; // for its position, and a builtin's types
    const Operand *arguments;
    uint32_t argument_count;
    const Routine *caller, *callee;
    const Meaning *meaning;
};

struct Routine {
    const struct Program *program;
    const Function *function;
    uint32_t entry;
    uint32_t registers, stack_bytes;
    uint32_t shared_bytes;    // a kernel's static shared memory
    uint32_t *shared_offsets; // a kernel's, by object
    const Node *gpu_only;     // the first thing in it that cannot run here; a kernel has that of what it calls too
};

// A shared or local variable, or a temporary. Its addresses are made up, and say which object they came from.
typedef struct {
    const char *name;
    uint64_t offset, size; // a local's offset is within its frame
    uint64_t alignment;
    bool is_grid_constant; // each thread has a copy, at one address, which none may write
} Object;

// An address is tag:4, then a real pointer, or else object:20 frame:16 offset:24 with the offset counted from the
// middle of its range, so that going too far either way stays in the same object.
enum { TAG_GLOBAL, TAG_SHARED, TAG_LOCAL };
enum { OFFSET_BITS = 24, FRAME_BITS = 16, OBJECT_BITS = 20, FRAME_UNIT = 16, TAG_SHIFT = 60, DYNAMIC_SHARED = 0 };

static inline uint64_t object_address(unsigned tag, uint32_t object) {
    return (uint64_t)tag << TAG_SHIFT | (uint64_t)object << (OFFSET_BITS + FRAME_BITS) | 1u << (OFFSET_BITS - 1);
}

static inline uint32_t object_of(uint64_t address) {
    return address >> (OFFSET_BITS + FRAME_BITS) & ((1u << OBJECT_BITS) - 1);
}

// In a shared address, the frame is one more than its owner's rank, so that it means the same to every block. A program
// that cannot see its clusters leaves it zero, for the block's own memory.
static inline unsigned frame_of(uint64_t address) { return address >> OFFSET_BITS & ((1u << FRAME_BITS) - 1); }

static inline uint64_t with_frame(uint64_t address, unsigned frame) {
    return address ^ (uint64_t)(frame_of(address) ^ frame) << OFFSET_BITS;
}

typedef struct Program {
    Arena arena;
    Heap *heap;
    Module *module;
    bool checks, has_code, sees_clusters;
    Pointers pointers; // only with checks
    LIST(Op) code;
    LIST(Value) literals;
    Register *constants; // one past the first; they grow downward
    Routine *routines;   // by function
    LIST(Object) shared, locals;
    uint64_t *addresses; // by variable, for those outside functions
    LIST(uint64_t) allocations;
} Program;

kjit_status program_build(Program **program, Heap *heap, const Artifact *artifact, uint64_t *addresses, bool has_code);
void program_free(Program *program);

#endif
