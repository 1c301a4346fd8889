// The operands are the map, the tile, the barrier and the blocks, and then the coordinates.
#define KJIT_COPY(rank, coordinates, head, tail, ...) \
    if constexpr (Rank == rank) \
        asm volatile("cp.async.bulk.tensor." #rank "d." head "[%0, {" coordinates "}]" tail \
                     :: "l"(map), kjit_in_shared(tile), __VA_ARGS__, "r"(corner[0]), "r"(corner[1 % Rank]), \
                        "r"(corner[2 % Rank]), "r"(corner[3 % Rank]), "r"(corner[4 % Rank]) : "memory")
#define KJIT_COPY_AT_RANK(...) \
    KJIT_COPY(1, "%4", __VA_ARGS__); \
    KJIT_COPY(2, "%4, %5", __VA_ARGS__); \
    KJIT_COPY(3, "%4, %5, %6", __VA_ARGS__); \
    KJIT_COPY(4, "%4, %5, %6, %7", __VA_ARGS__); \
    KJIT_COPY(5, "%4, %5, %6, %7, %8", __VA_ARGS__)
#define KJIT_MEMBER template <int Rank> static __device__ __forceinline__
struct kjit_tensor {
    KJIT_MEMBER void load(void *tile, const void *map, const int *corner, unsigned long *barrier) {
        KJIT_COPY_AT_RANK("shared::cluster.global.tile.mbarrier::complete_tx::bytes [%1], ", ", [%2];",
                          kjit_in_shared(barrier), "n"(0));
    }
    KJIT_MEMBER void multicast(void *tile, const void *map, const int *corner, unsigned long *barrier, unsigned short blocks) {
        KJIT_COPY_AT_RANK("shared::cluster.global.tile.mbarrier::complete_tx::bytes.multicast::cluster [%1], ", ", [%2], %3;",
                          kjit_in_shared(barrier), "h"(blocks));
    }
    KJIT_MEMBER void store(const void *map, const int *corner, const void *tile) {
        KJIT_COPY_AT_RANK("global.shared::cta.tile.bulk_group ", ", [%1];", "n"(0), "n"(0));
    }
};
#undef KJIT_MEMBER
#undef KJIT_COPY_AT_RANK
#undef KJIT_COPY
