// Inside namespace cooperative_groups.
#include "tiles/struct_shuffles.h"
#define __STRUCT_SHUFFLES __STRUCT_SHUFFLE(shfl) __STRUCT_SHUFFLE(shfl_up) __STRUCT_SHUFFLE(shfl_down)
#define __TILE_STRUCT_SHUFFLES __STRUCT_SHUFFLES __STRUCT_SHUFFLE(shfl_xor)

// Each is void, for a tile within a warp or for one of several warps. A declaration whose head has __if_large is
// parsed only for a source that may name such a tile.
template <unsigned __Size> using __if_small = typename __kjit_if<(__Size <= 32), void>::type;
template <unsigned __Size> using __if_large = typename __kjit_if<(__Size > 32), void>::type;

template <unsigned __Size>
class __KJIT_MARK("kjit.opaque.thread_block_tile") thread_block_tile<__Size, __if_small<__Size>> {
    static_assert(__Size && !(__Size & (__Size - 1)), "a tile has 1, 2, 4, 8, 16 or 32 threads");
    thread_block_tile();
  public:
    __OPAQUE_GROUP(__KIND_WARP, block)
    static constexpr unsigned size() { return __Size; }
    static constexpr unsigned num_threads() { return __Size; }
    static unsigned thread_rank() { return thread_block::thread_rank() % __Size; }
#include "scope/thread_block_tile"
#include "tiles/match_all.h"
    __TILE_STRUCT_SHUFFLES
};

// A tile whose type names its parent needs no object to say where in that it lies.
template <unsigned __Size, class __Parent>
class __KJIT_MARK("kjit.opaque.thread_block_tile") thread_block_tile : public thread_block_tile<__Size> {
  public:
    thread_block_tile(const thread_block_tile<__Size> &__tile) : thread_block_tile<__Size>(__tile) {}
    static unsigned meta_group_rank() { return __Parent::thread_rank() / __Size; }
    static unsigned meta_group_size() { return (__Parent::size() + __Size - 1) / __Size; }
};

#include "tiles/coalesced.h"
#include "tiles/thread_group.h"
#include "tiles/large.h"
