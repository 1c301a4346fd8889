#pragma once
#include "kjit/aligned_size.h"

#define _COOPERATIVE_GROUPS_H_
#define _CG_VERSION 1000
#define _CG_ABI_VERSION 1
#define _CG_CPP11_FEATURES
#if __CUDA_ARCH__ >= 600
#define _CG_HAS_GRID_GROUP
#define _CG_HAS_MULTI_GRID_GROUP
#define _CG_HAS_STL_ATOMICS
#endif
#if __CUDA_ARCH__ >= 700
#define _CG_HAS_MATCH_COLLECTIVE
#endif
#if __CUDA_ARCH__ >= 800
#define _CG_HAS_RESERVED_SHARED
#endif
#if __CUDA_ARCH__ >= 900
#define _CG_HAS_CLUSTER_GROUP
#define _CG_HAS_INSTR_ELECT
#endif
#ifdef __CUDA_FP16_TYPES_EXIST__
#define _CG_HAS_FP16_COLLECTIVE
#endif

// The numbers that get_type() gives.
#define __KIND_WARP 1
#define __KIND_GRID 3
#define __KIND_BLOCK 4
#define __KIND_CLUSTER 6
// What each group that the builtins know has.
#define __OPAQUE_GROUP(kind, scope) \
    typedef void __is_opaque; \
    static constexpr unsigned id = kind; \
    static constexpr cuda::thread_scope thread_scope = cuda::thread_scope_##scope; \
    static constexpr unsigned get_type() { return kind; }

namespace cooperative_groups {
class __KJIT_MARK("kjit.opaque.thread_block") thread_block {
    thread_block();
  public:
    __OPAQUE_GROUP(__KIND_BLOCK, block)
#include "kjit/scope/thread_block"
#include "kjit/groups/block_barrier.h"
};
class __KJIT_MARK("kjit.opaque.grid_group") grid_group {
    grid_group();
  public:
    __OPAQUE_GROUP(__KIND_GRID, device)
    typedef unsigned arrival_token;
#include "kjit/scope/grid_group"
#include "kjit/groups/grid_clusters.h"
};

template <unsigned __Size, class __Parent = void> class thread_block_tile;
class coalesced_group;

// The builtin takes every argument but a group that is written in the language, such as a program's own.
template <class __G, class = void> constexpr bool __is_written = __is_class(__G);
template <class __G> constexpr bool __is_written<__G, typename __G::__is_opaque> = false;
template <class __G> using __kjit_void = typename __kjit_if<!__is_written<__G>, void>::type;
#include "kjit/scope/cg"
#include "kjit/groups/any_group.h"
#include "kjit/groups/cluster.h"

#include "kjit/tiles.h"
}
