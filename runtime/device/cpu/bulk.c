// Bulk and tensor copies. The data moves at once, and the checker keeps the shared memory that is then in use.
#include "base/error.h"
#include "runtime/device/cpu/meaning.h"

#include <inttypes.h>

enum { PIECE = 16, TILE_ALIGNMENT = 128, MAP_ALIGNMENT = 64, MAP_MARK = 0x70616d74 };

// What this device keeps in a CUtensorMap.
typedef struct {
    uint64_t address, sizes[MAX_TENSOR_RANK], strides[MAX_TENSOR_RANK];
    uint32_t mark, tile[MAX_TENSOR_RANK];
    uint16_t rank, element_bytes, swizzle_bytes;
} TensorMap;

_Static_assert(sizeof(TensorMap) <= sizeof(kjit_tensor_map), "it must fit");

kjit_status cpu_encode_tensor_map(Device *device, const TensorLayout *layout, kjit_tensor_map *map) {
    (void)device;
    if (layout->swizzle_bytes && layout->tile[0] * layout->element_bytes != layout->swizzle_bytes)
        return FAIL(KJIT_ERROR_UNAVAILABLE,
                    "the CPU device swizzles only a tile whose rows are as long as the swizzle");
    TensorMap own = {.address = layout->address,
                     .mark = MAP_MARK,
                     .rank = (uint16_t)layout->rank,
                     .element_bytes = (uint16_t)layout->element_bytes,
                     .swizzle_bytes = (uint16_t)layout->swizzle_bytes};
    memcpy(own.sizes, layout->sizes, sizeof own.sizes);
    memcpy(own.strides, layout->strides, sizeof own.strides);
    memcpy(own.tile, layout->tile, sizeof own.tile);
    *map = (kjit_tensor_map){0};
    memcpy(map, &own, sizeof own);
    return KJIT_OK;
}

static void require_space(Thread thread, const char *what, uint64_t address, unsigned tag) {
    if (address >> TAG_SHIFT != tag)
        thread_fail(thread, "the %s of this copy must be in %s memory", what, tag == TAG_SHARED ? "shared" : "global");
}

// The bytes are to land at `to`, and are counted on the barrier.
static char *begin_load(Thread thread, uint64_t to, uint64_t bytes, uint64_t alignment, uint64_t barrier) {
    const Block *block = thread.warp->block;
    require_space(thread, "destination", to, TAG_SHARED);
    mbarrier_complete_bytes(thread, barrier, bytes);
    if (shared_rank(block, to) != shared_rank(block, barrier))
        thread_fail(thread, "the barrier of this copy must be in the same block as its destination");
    char *host = memory_access(thread, to, bytes, alignment, ACCESS_WRITE, NULL);
    if (run_of(thread.warp)->checker) transit_add_load(thread, to, bytes, barrier);
    return host;
}

static const char *begin_store(Thread thread, uint64_t from, uint64_t bytes, uint64_t alignment) {
    require_space(thread, "source", from, TAG_SHARED);
    const char *host = memory_access(thread, from, bytes, alignment, ACCESS_COPY_READ, NULL);
    if (run_of(thread.warp)->checker) transit_add_store(thread, from, bytes);
    return host;
}

static uint64_t size_of_copy(const Call *call) {
    if (call->x[2] % PIECE)
        thread_fail(call->thread, "a bulk copy moves a multiple of %d bytes, not %" PRIu64, PIECE, call->x[2]);
    return call->x[2];
}

// The variant is the tag of the source.
static Value bulk_load(const Call *call) {
    uint64_t bytes = size_of_copy(call);
    if (!bytes) return 0;
    require_space(call->thread, "source", call->x[1], (unsigned)call->variant);
    const char *from = memory_access(call->thread, call->x[1], bytes, PIECE, ACCESS_COPY_READ, NULL);
    if (call->variant == TAG_SHARED && run_of(call->thread.warp)->checker)
        transit_check_fence(call->thread, call->x[1], bytes);
    memmove(begin_load(call->thread, call->x[0], bytes, PIECE, call->x[3]), from, bytes);
    if (run_of(call->thread.warp)->checker) phases_arrive(call->thread, call->x[3], true);
    return 0;
}

static Value bulk_store(const Call *call) {
    uint64_t bytes = size_of_copy(call);
    if (!bytes) return 0;
    require_space(call->thread, "destination", call->x[0], TAG_GLOBAL);
    const char *from = begin_store(call->thread, call->x[1], bytes, PIECE);
    memcpy(memory_access(call->thread, call->x[0], bytes, PIECE, ACCESS_WRITE, NULL), from, bytes);
    return 0;
}

// One copy of a tile.
typedef struct {
    Thread thread;
    TensorMap map;
    int32_t corner[MAX_TENSOR_RANK];
    uint64_t row_bytes, rows;
    uint64_t address; // in shared memory
    char *host;       // of that
} Tile;

static Tile tile_of(Thread thread, uint64_t map, uint64_t corner, uint64_t address) {
    Tile tile = {.thread = thread, .address = address, .rows = 1};
    unsigned rank = thread.op->node->constant;
    Window window;
    memcpy(&tile.map, memory_locate(thread, map, sizeof(kjit_tensor_map), ACCESS_READ, &window), sizeof tile.map);
    if ((window.tag != TAG_GLOBAL && !window.is_constant) || map % MAP_ALIGNMENT)
        thread_fail(thread,
                    "a tensor map must be a __grid_constant__ parameter, or be in global or constant memory at a "
                    "multiple of %d bytes",
                    MAP_ALIGNMENT);
    if (tile.map.mark != MAP_MARK)
        thread_fail(thread, "this is no tensor map that kjit_array_tensor_map made for the CPU device");
    if (tile.map.rank != rank || rank > MAX_TENSOR_RANK)
        thread_fail(thread, "this copy has %u coordinates, and its tensor map has %u axes", rank, tile.map.rank);
    memcpy(tile.corner, memory_access(thread, corner, rank * sizeof(int32_t), 1, ACCESS_READ, NULL),
           rank * sizeof(int32_t));
    if ((int64_t)tile.corner[0] * tile.map.element_bytes % PIECE)
        thread_fail(thread,
                    "a tile must start at a multiple of %d bytes along its rows, and the coordinate %d does not", PIECE,
                    tile.corner[0]);
    tile.row_bytes = (uint64_t)tile.map.tile[0] * tile.map.element_bytes;
    for (unsigned axis = 1; axis < rank; axis++) tile.rows *= tile.map.tile[axis];
    return tile;
}

// The part of a row that lies inside the tensor.
typedef struct {
    uint64_t address, first, end; // the last two in bytes of the row
} Stretch;

static Stretch stretch_of(const Tile *tile, uint64_t row) {
    const TensorMap *map = &tile->map;
    int64_t first = tile->corner[0] < 0 ? -(int64_t)tile->corner[0] : 0, end = (int64_t)map->sizes[0] - tile->corner[0];
    if (end > map->tile[0]) end = map->tile[0];
    uint64_t address = map->address + (uint64_t)(tile->corner[0] + first) * map->element_bytes;
    for (unsigned axis = 1; axis < map->rank; row /= map->tile[axis++]) {
        uint64_t index = (uint64_t)tile->corner[axis] + row % map->tile[axis];
        if (index >= map->sizes[axis]) return (Stretch){0};
        address += index * map->strides[axis];
    }
    return first < end ? (Stretch){address, (uint64_t)first * map->element_bytes, (uint64_t)end * map->element_bytes}
                       : (Stretch){0};
}

// A swizzle moves each piece by the bits of its address from the eighth on.
static char *piece_at(const Tile *tile, uint64_t offset) {
    uint64_t address = tile->address + offset, pieces = tile->map.swizzle_bytes / PIECE;
    if (pieces) address ^= address / TILE_ALIGNMENT % pieces * PIECE;
    if (address - tile->address >= tile->rows * tile->row_bytes)
        thread_fail(tile->thread, "the swizzle takes this tile outside its own bytes; align it to 1,024 bytes");
    return tile->host + (address - tile->address);
}

static void move_rows(const Tile *tile, AccessKind kind) {
    for (uint64_t row = 0; row < tile->rows; row++) {
        Stretch inside = stretch_of(tile, row);
        if (!inside.end) continue;
        // The hardware stores whole pieces, even past the end of a row.
        if (kind & WRITES) inside.end = round_up(inside.end, PIECE);
        char *global = memory_access(tile->thread, inside.address, inside.end - inside.first, 1, kind, NULL);
        for (uint64_t at = inside.first; at < inside.end; at += PIECE, global += PIECE) {
            char *shared = piece_at(tile, row * tile->row_bytes + at);
            size_t bytes = inside.end - at < PIECE ? inside.end - at : PIECE;
            memcpy(kind & WRITES ? global : shared, kind & WRITES ? shared : global, bytes);
        }
    }
}

static Value tensor_load(const Call *call) {
    Tile tile = tile_of(call->thread, call->x[1], call->x[2], call->x[0]);
    uint64_t bytes = tile.rows * tile.row_bytes;
    tile.host = memset(begin_load(call->thread, tile.address, bytes, TILE_ALIGNMENT, call->x[3]), 0, bytes);
    move_rows(&tile, ACCESS_COPY_READ);
    if (run_of(call->thread.warp)->checker) phases_arrive(call->thread, call->x[3], true);
    return 0;
}

static Value tensor_store(const Call *call) {
    Tile tile = tile_of(call->thread, call->x[0], call->x[1], call->x[2]);
    for (unsigned axis = 0; axis < tile.map.rank; axis++)
        if (tile.corner[axis] < 0) thread_fail(call->thread, "a tile cannot be stored at a negative coordinate");
    tile.host = (char *)begin_store(call->thread, tile.address, tile.rows * tile.row_bytes, TILE_ALIGNMENT);
    move_rows(&tile, ACCESS_WRITE);
    return 0;
}

// It is a load for each block in the mask, which is the argument after the barrier.
static Value multicast(const Call *call, LaneFunction *load) {
    EACH_LANE (rank, (uint32_t)call->x[4]) {
        const Value arguments[] = {address_in_block(call->thread, call->x[0], rank), call->x[1], call->x[2],
                                   address_in_block(call->thread, call->x[3], rank)};
        load(&(Call){call->thread, arguments, 0, TAG_GLOBAL});
    }
    return 0;
}

LANE_FUNCTION(bulk_multicast, multicast(call, bulk_load))
LANE_FUNCTION(tensor_multicast, multicast(call, tensor_load))

#define FOR_CHECKER(name, statement)                       \
    static Value name(const Call *call) {                  \
        if (run_of(call->thread.warp)->checker) statement; \
        return 0;                                          \
    }
FOR_CHECKER(commit, transit_commit(call->thread))
FOR_CHECKER(await_groups, transit_wait(call->thread, call->thread.op->node->constant))
FOR_CHECKER(proxy_fence, transit_fence(call->thread))

const Meaning bulk_meanings[] = {
    LANE_ROW(__kjit_bulk_load, bulk_load, TAG_GLOBAL),
    LANE_ROW(__kjit_bulk_share, bulk_load, TAG_SHARED),
    LANE_ROW(__kjit_bulk_multicast, bulk_multicast, 0),
    LANE_ROW(__kjit_bulk_store, bulk_store, 0),
    LANE_ROW(__kjit_bulk_commit, commit, 0),
    LANE_ROW(__kjit_bulk_wait, await_groups, 0),
    LANE_ROW(__kjit_bulk_wait_read, await_groups, 0),
    LANE_ROW(__kjit_bulk_fence, proxy_fence, 0),
    LANE_ROW(__kjit_bulk_fence_shared, proxy_fence, 0),
    LANE_ROW(__kjit_tensor_load, tensor_load, 0),
    LANE_ROW(__kjit_tensor_multicast, tensor_multicast, 0),
    LANE_ROW(__kjit_tensor_store, tensor_store, 0),
    {0},
};
