#pragma once
#include "cuda/barrier"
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
#include "kjit/scope/cg"
}
