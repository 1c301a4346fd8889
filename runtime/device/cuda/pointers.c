// What the driver knows of an address.
//
// An allocation is a whole object: no array runs on from it into the next. A piece is a reserved range of addresses or
// a range of pinned host memory, and one array may cover several that are adjacent, as a growable one does.
#include "base/error.h"
#include "runtime/device/cuda/gpu.h"

typedef struct {
    kjit_memory_kind kind; // zero if nothing is mapped at the address
    int ordinal;
    bool is_piece;
    uint64_t start, size; // of the allocation or the piece; zero if there is none
} Range;

static int range_at(uint64_t address, Range *range) {
    static const int wanted[] = {POINTER_MEMORY_TYPE, POINTER_IS_MANAGED,  POINTER_CONTEXT,   POINTER_POOL,
                                 POINTER_DEVICE,      POINTER_RANGE_START, POINTER_RANGE_SIZE};
    unsigned type = 0, is_managed = 0;
    void *context = NULL, *pool = NULL;
    *range = (Range){0};
    void *values[] = {&type, &is_managed, &context, &pool, &range->ordinal, &range->start, &range->size};
    int result = cu.PointerGetAttributes(COUNT_OF(wanted), wanted, values, address);
    range->kind = is_managed              ? KJIT_MEMORY_MANAGED
                  : type == MEMORY_DEVICE ? KJIT_MEMORY_DEVICE
                  : type == MEMORY_HOST   ? KJIT_MEMORY_PINNED
                                          : 0;
    if (result || address - range->start >= range->size) range->start = range->size = 0;
    // What cuMemMap maps belongs to no context and no pool.
    range->is_piece = range->size && (range->kind == KJIT_MEMORY_PINNED || (!context && !pool));
    return result;
}

kjit_status cuda_owner_of(uint64_t address, int *ordinal) {
    Range range;
    TRY(driver_open());
    TRY(driver_status(range_at(address, &range), "asking what a pointer is"));
    *ordinal = range.ordinal;
    return range.kind ? KJIT_OK
                      : FAIL(KJIT_ERROR_ARGUMENT,
                             "no GPU knows the address %p, so its device cannot be discovered; give a context",
                             (void *)(uintptr_t)address);
}

__attribute__((noinline)) static bool is_in_allocation(uint64_t address) {
    Range range;
    return range_at(address, &range) == CUDA_OK && range.size && !range.is_piece;
}

// Only what cuMemAlloc gives can be shared through the legacy IPC, so the common case takes one short question.
ON_EVERY_LAUNCH static bool gpu_locate(Device *device, uint64_t address, uint64_t *start, uint64_t *size) {
    static const int wanted[] = {POINTER_RANGE_START, POINTER_RANGE_SIZE, POINTER_ALLOWS_LEGACY_IPC};
    unsigned is_plain = 0;
    (void)device;
    *start = *size = 0;
    if (cu.PointerGetAttributes(COUNT_OF(wanted), wanted, (void *[]){start, size, &is_plain}, address)) return false;
    return address - *start < *size && (is_plain || is_in_allocation(address));
}

static bool gpu_is_private(Device *device, uint64_t address) {
    Range range;
    (void)device;
    return range_at(address, &range) == CUDA_OK && range.kind == KJIT_MEMORY_DEVICE && range.size && !range.is_piece;
}

// Whether the address is in a mapped part of a piece of that kind. If so, gives that part.
static bool find_mapping(uint64_t address, kjit_memory_kind kind, uint64_t *start, uint64_t *size) {
    Range range;
    if (range_at(address, &range) || !range.is_piece || range.kind != kind) return false;
    *start = range.start;
    *size = range.size;
    return kind == KJIT_MEMORY_PINNED || cu.MemGetAddressRange(start, size, address) == CUDA_OK;
}

static int measure(uint64_t address, uint64_t *start, uint64_t *size) {
    Range range;
    int result = range_at(address, &range);
    *start = range.start;
    *size = range.is_piece ? 0 : range.size;
    if (!range.is_piece || !range.kind) return result;
    uint64_t low = address, high = address, next, next_size;
    while (find_mapping(high, range.kind, &next, &next_size)) high = next + next_size;
    while (find_mapping(low - 1, range.kind, &next, &next_size)) low = next;
    *start = low;
    *size = high - low;
    return CUDA_OK;
}

static bool gpu_extent(Device *device, uint64_t address, uint64_t *start, uint64_t *size) {
    return IN_CONTEXT(device, measure(address, start, size)) == CUDA_OK && *size;
}

// On some systems, kernels reach registered host memory at another address than the host does. The answer depends on
// the current context.
static uint64_t device_address_of(uint64_t address) {
    uint64_t found = 0;
    cu.PointerGetAttributes(1, &(int){POINTER_DEVICE_ADDRESS}, (void *[]){&found}, address);
    return found ? found : address;
}

typedef struct {
    Range first;
    uint64_t device_address;
    uint64_t room; // the bytes that follow with no break, counted until there are enough
} Loan;

// A reserved range counts whole, since its owner may map more of it later.
static int survey(Loan *loan, uint64_t address, uint64_t bytes) {
    Range *first = &loan->first, next;
    int result = range_at(address, first);
    bool is_host = first->kind == KJIT_MEMORY_PINNED;
    loan->device_address = is_host ? device_address_of(address) : address;
    loan->room = first->size ? first->start + first->size - address : bytes;
    while (first->is_piece && loan->room < bytes) {
        uint64_t end = address + loan->room;
        if (range_at(end, &next) || !next.is_piece || (next.kind == KJIT_MEMORY_PINNED) != is_host) break;
        if (is_host && device_address_of(end) != loan->device_address + loan->room) break;
        loan->room = next.start + next.size - address;
    }
    return result;
}

static kjit_status gpu_borrow(Device *device, uint64_t *address, size_t bytes, kjit_memory_kind *kind) {
    Loan loan = {0};
    TRY(ON_GPU(device, "asking what a pointer is", survey(&loan, *address, bytes)));
    if (bytes > loan.room)
        return FAIL(KJIT_ERROR_ARGUMENT, "%zu bytes leave their buffer: its allocation ends after %zu", bytes,
                    (size_t)loan.room);
    if (loan.first.kind == KJIT_MEMORY_DEVICE && loan.first.ordinal != device->info.ordinal)
        return FAIL(KJIT_ERROR_ARGUMENT, "the memory is on GPU %d, but the context is on GPU %d", loan.first.ordinal,
                    device->info.ordinal);
    *kind = loan.first.kind;
    *address = loan.device_address;
    return KJIT_OK;
}

static void gpu_disown(Device *device, uint64_t address, size_t bytes) { (void)device, (void)address, (void)bytes; }

uint64_t bytes_in_one_move(uint64_t address, uint64_t bytes) {
    Range range;
    if (range_at(address, &range) || range.kind != KJIT_MEMORY_PINNED || !range.size) return bytes;
    uint64_t room = range.start + range.size - address;
    return room < bytes ? room : bytes;
}

void gpu_add_pointers(DeviceOperations *operations) {
    operations->borrow = gpu_borrow;
    operations->disown = gpu_disown;
    operations->locate = gpu_locate;
    operations->is_private = gpu_is_private;
    operations->extent = gpu_extent;
}
