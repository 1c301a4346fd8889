#pragma once
#include "kjit/aligned_size.h"
namespace cooperative_groups {
class __KJIT_MARK("kjit.opaque.thread_block") thread_block {
    thread_block();
  public:
#include "kjit/scope/thread_block"
};
class __KJIT_MARK("kjit.opaque.grid_group") grid_group {
    grid_group();
  public:
#include "kjit/scope/grid_group"
};

template <unsigned __Size, class __Parent = void> class thread_block_tile;
class coalesced_group;
#include "kjit/scope/cg"
#include "kjit/tiles.h"
}
