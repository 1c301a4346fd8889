// The state of a launch on the CPU device, and what its parts share.
//
// A warp runs those of its ready lanes that are deepest in calls and earliest in the code, so lanes that diverge meet
// again where their paths do. Lanes that spin give way to the others, then to other warps, then to other blocks.
#ifndef RUNTIME_DEVICE_CPU_MACHINE_H
#define RUNTIME_DEVICE_CPU_MACHINE_H

#include "runtime/device/cpu/program.h"
#include "runtime/device/device.h"

#include <stdatomic.h>
#include <string.h>

enum { MAX_CPU_WORKERS = 256, MAX_REGISTERS = 1 << 16 };
// Fresh shared memory is filled with a pattern, so that a kernel that counts on zeros fails here as it may on a GPU.
enum { UNSET_BYTE = 0xcd };
#define ALL_LANES UINT32_MAX

typedef struct Block Block;
typedef struct Checker Checker;

typedef struct {
    const Program *program;
    const Routine *kernel;
    const Launch *launch;
    uint64_t block_count;
    unsigned block_threads, cluster_blocks, resident_blocks, shared_bytes;
    Register *thread_indices; // three for each warp of a block
    Checker *checker;         // NULL unless checking, which takes one worker

    atomic_uint_least64_t next_cluster, progress;
    atomic_uint extra_blocks; // in flight, beyond one for each worker
    atomic_uint grid_arrivals, grid_generation;
    atomic_bool has_failed;
    pthread_mutex_t lock; // guards what follows
    kjit_status status;
    Buffer report, warnings; // lists of diagnostics
    unsigned worker_count;
    uint64_t idle_since[MAX_CPU_WORKERS];
} Run;

typedef struct {
    Run *run;
    unsigned number;
    jmp_buf abandon; // with no failure on record, a jump here means that memory ran out
    Block *running, *spare;
    const Region *recent[8];
    char blamed[128];
    Buffer printed;
} CpuWorker;

// Where a lane that is not running will go on.
typedef struct {
    uint32_t pc, base, stack;
} Resume;

typedef struct {
    uint64_t destination, source, size;
    uint32_t stage;
    unsigned lane;
    const Op *op;
} AsyncCopy;

struct Warp {
    uint32_t active, pc, base, stack;
    Register *frame;
    const Register *constants;
    uint64_t next_key; // of the best lanes that are ready but not running
    uint32_t live, ready, yielded, at_warp_barrier, at_block_barrier, ran_off_end;
    // Lanes have arrived until the phase ends, and have then passed until they wait.
    uint32_t arrived_in_cluster, passed_in_cluster, at_cluster_barrier;
    unsigned fuel, slices;
    bool polled, wrote; // since it last gave way
    uint64_t fingerprint;

    Resume resume[LANES];
    uint32_t awaited[LANES]; // the mask of the collective that a lane is at
    uint32_t stages[LANES];  // how many each lane has committed
    AsyncCopy *copies;
    uint32_t copy_count, copy_capacity;

    struct Poison *poison; // NULL until a checked shuffle has read an absent lane
    Register *registers;
    char *stacks;
    uint32_t register_count, stack_bytes; // the second is for each lane
    unsigned number;
    Block *block;
    CpuWorker *worker;
};

// One worker runs all of its blocks, and keeps them until the last has ended. A launch without clusters has one for
// each block.
typedef struct {
    Block *blocks[MAX_CLUSTER_BLOCKS];
    unsigned running;
} Cluster;

struct Block {
    Block *next;
    uint64_t number;
    unsigned index[3], rank;
    Cluster *cluster, led; // the first points to the second in the block of rank 0
    bool at_grid_barrier, has_ended;
    unsigned grid_generation;
    char *shared;
    struct BlockHistory *history; // the checker's
    unsigned warp_count;
    Warp warps[];
};

static inline unsigned shared_rank(const Block *block, uint64_t address) {
    return frame_of(address) ? frame_of(address) - 1 : block->rank;
}
// For an address that is known to be good.
static inline Block *shared_owner(const Block *block, uint64_t address) {
    return block->cluster->blocks[shared_rank(block, address)];
}

#define EACH_WARP(warp, block) for (Warp *warp = (block)->warps; warp < (block)->warps + (block)->warp_count; warp++)
#define EACH_LANE(lane, mask) \
    for (uint32_t left_ = (mask), lane; left_ && (lane = (uint32_t)__builtin_ctz(left_), 1); left_ &= left_ - 1)
// The first loop is one that compilers vectorise.
#define FOR_ACTIVE(warp, lane, statement)                                                 \
    do {                                                                                  \
        if ((warp)->active == ALL_LANES) {                                                \
            _Pragma("GCC ivdep") for (unsigned lane = 0; lane < LANES; lane++) statement; \
        } else {                                                                          \
            EACH_LANE (lane, (warp)->active) statement;                                   \
        }                                                                                 \
    } while (0)

static inline const Value *operand(const Warp *warp, Operand index) {
    return (index < 0 ? warp->constants : (const Register *)warp->frame)[index];
}

// Where a load, store or copy goes.
static inline uint64_t op_address(const Warp *warp, const Op *op, unsigned lane) {
    return operand(warp, op->a)[lane] + operand(warp, op->b)[lane] * op->scale + op->offset;
}
static inline unsigned first_lane(uint32_t mask) { return (unsigned)__builtin_ctz(mask); }
static inline Run *run_of(const Warp *warp) { return warp->worker->run; }

// The op at which a lane that is not running stopped, and its operands.
static inline const Op *stopped_at(const Warp *warp, unsigned lane) {
    return &run_of(warp)->program->code.items[warp->resume[lane].pc - 1];
}
static inline Value *stopped_register(const Warp *warp, unsigned lane, Operand index) {
    return index < 0 ? (Value *)&warp->constants[index][lane]
                     : &warp->registers[warp->resume[lane].base + (uint32_t)index][lane];
}

static inline float as_float(Value value) {
    float real;
    memcpy(&real, &(uint32_t){(uint32_t)value}, sizeof real);
    return real;
}
static inline double as_double(Value value) {
    double real;
    memcpy(&real, &value, sizeof real);
    return real;
}
// The GPU has one NaN for every float result.
static inline Value of_float(float real) {
    uint32_t bits;
    memcpy(&bits, &real, sizeof bits);
    return real != real ? 0x7fffffff : bits;
}
static inline Value of_double(double real) {
    Value bits;
    memcpy(&bits, &real, sizeof bits);
    return bits;
}

// Unlike arithmetic, this conversion keeps a NaN's sign and payload.
static inline Value float_from_double(double real) {
    uint32_t bits;
    memcpy(&bits, &(float){(float)real}, sizeof bits);
    return bits;
}

// One thread, as the place where something happens.
typedef struct {
    Warp *warp;
    const Op *op;
    unsigned lane;
} Thread;

// arithmetic.c. `type` is that of the operands. A conversion that changes no bit has no closure.
Closure *operator_closure(Operator op, const Type *type);
Closure *conversion_closure(const Type *from, const Type *to);
Closure op_move, op_fma_float, op_fma_double, op_offset, op_check_arithmetic;
// Truncates, and saturates as the GPU does.
Value integer_from_real(double real, bool is_from_float, TypeKind to);

// control.c
Closure op_join, op_jump, op_loop, op_yield, op_branch_if_equal, op_call, op_return, op_exit, op_run_off_end,
    op_parameter, op_local_address, op_shared_address;
void warp_start(Warp *warp, uint32_t lanes);
// Runs until every lane has ended, waits or has given way. Returns whether anything changed.
bool warp_run(Warp *warp);
// Stops the active lanes, to go on after the current op once they are ready again, and returns them.
uint32_t warp_park(Warp *warp);
void warp_choose(Warp *warp);

// memory.c
// An access is one of the kinds that are named ACCESS_, and an atomic one may add the flags after those. A copy may
// carry padding that nothing has set, and an exchange may ignore what it gets.
typedef unsigned AccessKind;
enum {
    READS = 1,
    WRITES = 2,
    IS_ATOMIC = 4,
    MAY_BE_UNSET = 8,
    ACCESS_READ = READS,
    ACCESS_WRITE = WRITES,
    ACCESS_COPY_READ = READS | MAY_BE_UNSET,
    ACCESS_ATOMIC_READ = READS | IS_ATOMIC,
    ACCESS_ATOMIC_WRITE = WRITES | IS_ATOMIC,
    ACCESS_ATOMIC_UPDATE = READS | WRITES | IS_ATOMIC,
    ACCESS_ATOMIC_EXCHANGE = ACCESS_ATOMIC_UPDATE | MAY_BE_UNSET,

    IS_VOLATILE = 16,
    IS_BLOCK_SCOPED = 32,
    ACQUIRES = 64,
    RELEASES = 128,
    IS_SWAP = 256, // a compare-and-swap
    FAILS_TO_SWAP = 512,
    IS_CLUSTER_SCOPED = 1024,
    IS_FETCH = 2048, // a read through the texture cache
};

// One object or region, as a lane sees it.
typedef struct {
    uint64_t start, size;
    char *host;
    size_t lane_stride;
    bool is_constant;
    unsigned tag;
    uint32_t object;
    const Region *region;
    Block *owner; // of shared memory
} Window;

// Returns where the bytes are, or fails the launch. A write gives its `new_bytes` if it knows them.
char *memory_access(Thread thread, uint64_t address, uint64_t size, uint64_t alignment, AccessKind kind,
                    const void *new_bytes);
// Checks the bounds only.
char *memory_locate(Thread thread, uint64_t address, uint64_t size, AccessKind kind, Window *window);
Value memory_load(Thread thread, uint64_t address, const Type *type);
void memory_store(Thread thread, uint64_t address, const Type *type, Value value);
Closure *load_closure(const Type *type, bool is_watched);
Closure *store_closure(const Type *type, bool is_watched);
// For a struct that is read whole.
void memory_check_alignment(Thread thread, uint64_t address);
Closure op_copy, op_clear, op_load_bits, op_store_bits;
// Such as "the shared array 'tile'".
void describe_window(Thread thread, const Window *window, Buffer *text);

// report.c
void describe_site(const Run *run, const Op *op, Buffer *text);
void describe_thread(const Run *run, uint64_t block, unsigned thread, Buffer *text);
void run_fail(Run *run, kjit_status status, SourcePlace place, const char *message);
// Starts a message with the block and the thread. The caller adds the cause, and passes it to one of the next two.
Buffer report_begin(Thread thread);
_Noreturn void report_fail(Thread thread, Buffer *text);
void report_warn(Run *run, const Op *op, Buffer *text);
_Noreturn void thread_fail(Thread thread, const char *format, ...) __attribute__((format(printf, 2, 3)));
// The thread uses the shared memory of a block that has ended, or that may have.
_Noreturn void report_late_visit(Thread thread, const Block *owner);
// " ('x')" for the first variable in an expression, or "".
const char *blame_variable(Thread thread, const Node *expression);
static inline _Noreturn void worker_run_out(CpuWorker *worker) { longjmp(worker->abandon, 1); }

// barriers.c
void wait_for_block(Warp *warp);
// Releases the block's barrier if every live thread is at it, and returns whether it did.
bool block_try_barrier(Block *block);
// `lanes` wait for each other's masks, which are in `awaited`.
void warp_try_barriers(Warp *warp);
_Noreturn void block_report_deadlock(Block *block);

// clusters.c. Gives the block its index, from the number of its cluster and its rank there.
void block_place(Block *block, uint64_t cluster, unsigned rank);
bool are_in_one_cluster(const Run *run, uint64_t block, uint64_t other);
// The same place in the shared memory of another block of the cluster.
uint64_t address_in_block(Thread thread, uint64_t address, uint64_t rank);
// Releases the block's threads that wait for a phase of the cluster's barrier that is over. Returns whether there were
// any.
bool cluster_try_barrier(Block *block);

// mbarriers.c
void mbarrier_complete_bytes(Thread thread, uint64_t address, uint64_t bytes);

// bulk.c
kjit_status cpu_encode_tensor_map(Device *device, const TensorLayout *layout, kjit_tensor_map *map);

// texture_objects.c
kjit_status cpu_texture_new(Device *device, Texture *texture);
void cpu_texture_free(Device *device, const Texture *texture);
kjit_status cpu_texture_copy(Device *device, const Texture *texture, uint64_t address, bool is_inward);

// async.c. Finishes the lanes' copies, except for their newest `keep` stages.
#define EVERY_COPY UINT32_MAX
void async_finish(Warp *warp, uint32_t lanes, uint32_t keep);
// From now on, the thread's copies are waited for through the barrier.
void async_hand_over(Thread thread, uint64_t barrier);
void async_check_access(Thread thread, uint64_t address, uint64_t size, const Window *window);

// checker/. None may be called unless there is a checker.
Checker *checker_new(const Run *run, jmp_buf *out_of_memory);
void checker_free(Checker *checker);
void checker_block_start(Block *block);
void checker_block_end(Block *block);
void checker_block_free(Block *block);
void checker_access(Thread thread, const Window *window, uint64_t offset, uint64_t size, AccessKind kind,
                    bool keeps_value);
void checker_warp_barrier(Warp *warp, uint32_t lanes);
void checker_block_barrier(Block *block);
void checker_grid_barrier(Run *run);
// The kind has only the flags for its scope and its order.
void checker_fence(Thread thread, AccessKind kind);
// Gives the warnings that had to wait for the launch's end.
void checker_finish(Run *run);
// `barrier` is the address of an mbarrier, or CLUSTER_BARRIER. An arrival that does not release passes on what an
// earlier fence did.
enum { CLUSTER_BARRIER = 0 };
void phases_arrive(Thread thread, uint64_t barrier, bool releases);
void phases_complete(Thread thread, uint64_t barrier);
void phases_complete_in_cluster(const Cluster *cluster);
void phases_acquire(Thread thread, uint64_t barrier);
// These are for shared memory that a copy has just accessed. A store's stays in use until its group is waited for.
void transit_add_load(Thread thread, uint64_t address, uint64_t size, uint64_t barrier);
void transit_add_store(Thread thread, uint64_t address, uint64_t size);
void transit_commit(Thread thread);
void transit_wait(Thread thread, uint32_t newest);
// A bulk copy sees a plain write only after a proxy fence.
void transit_fence(Thread thread);
void transit_check_fence(Thread thread, uint64_t address, uint64_t size);
// The lane's shuffle has read `source`.
void poison_shuffle(Warp *warp, unsigned lane, unsigned source, bool is_absent);
// Runs any op in a warp that has poison.
Closure poison_run;

// scheduler.c
kjit_status run_kernel(const Program *program, const Routine *kernel, const Launch *launch, unsigned resident_blocks);

// checker/promises.c
void promise_check(Thread thread, uint64_t address, uint64_t size, AccessKind kind);
Closure op_check_promise;

#endif
