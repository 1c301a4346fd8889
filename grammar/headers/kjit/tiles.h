// Inside namespace cooperative_groups.
#include "tiles/struct_shuffles.h"
// Where that was served empty, a struct must not be converted to a number instead. The error has it served whole.
#ifndef __STRUCT_SHUFFLE
#define __STRUCT_SHUFFLE(name) template <class __T> typename __kjit_if<__is_class(__T), void>::type name(__T, unsigned) const = delete;
#endif
// The names are pasted, so that only the shuffles which the source or a header calls have their overloads declared.
#define __STRUCT_SHUFFLES __STRUCT_SHUFFLE(sh##fl) __STRUCT_SHUFFLE(sh##fl_up) __STRUCT_SHUFFLE(sh##fl_down)
#define __TILE_STRUCT_SHUFFLES __STRUCT_SHUFFLES __STRUCT_SHUFFLE(sh##fl_xor)

template <unsigned __Size, class __Parent> class __KJIT_MARK("kjit.opaque.thread_block_tile") thread_block_tile {
    static_assert(__Size && __Size <= 32 && !(__Size & (__Size - 1)), "a tile has 1, 2, 4, 8, 16 or 32 threads");
    thread_block_tile();
  public:
    template <class __Other> thread_block_tile(thread_block_tile<__Size, __Other>);
    static constexpr unsigned size() { return __Size; }
    static constexpr unsigned num_threads() { return __Size; }
#include "scope/thread_block_tile"
#include "tiles/match_all.h"
    __TILE_STRUCT_SHUFFLES
};

#include "tiles/coalesced.h"
#include "tiles/thread_group.h"
