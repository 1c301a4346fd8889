// Inside namespace cooperative_groups.
class cluster_group {
    cluster_group() {}
    friend cluster_group this_cluster();

  public:
    struct arrival_token {};
    static constexpr unsigned id = __KIND_CLUSTER;
    static constexpr unsigned get_type() { return id; }

    static arrival_token barrier_arrive() { return __cluster_barrier_arrive(), arrival_token(); }
    static void barrier_wait() { __cluster_barrier_wait(); }
    static void barrier_wait(arrival_token &&) { __cluster_barrier_wait(); }
    static void sync() { __cluster_barrier_arrive(), __cluster_barrier_wait(); }

    template <class __T> static __T *map_shared_rank(__T *__address, int __rank) {
        return static_cast<__T *>(__cluster_map_shared_rank(__address, __rank));
    }
    static unsigned query_shared_rank(const void *__address) { return __cluster_query_shared_rank(__address); }

    static dim3 dim_blocks() { return __clusterDim(); }
    static dim3 block_index() { return __clusterRelativeBlockIdx(); }
    static unsigned num_blocks() { return __clusterSizeInBlocks(); }
    static unsigned block_rank() { return __clusterRelativeBlockRank(); }
    static unsigned num_threads() { return num_blocks() * thread_block::size(); }
    static unsigned size() { return num_threads(); }
    static unsigned thread_rank() { return block_rank() * thread_block::size() + thread_block::thread_rank(); }
    static dim3 dim_threads() {
        dim3 __size = dim_blocks();
        return {__size.x * blockDim.x, __size.y * blockDim.y, __size.z * blockDim.z};
    }
    static dim3 thread_index() {
        dim3 __index = block_index();
        return {__index.x * blockDim.x + threadIdx.x, __index.y * blockDim.y + threadIdx.y, __index.z * blockDim.z + threadIdx.z};
    }
};
inline cluster_group this_cluster() { return {}; }
