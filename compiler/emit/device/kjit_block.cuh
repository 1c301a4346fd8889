struct kjit_block {
    static __device__ __forceinline__ void sync() { __barrier_sync(0); }
    static __device__ __forceinline__ unsigned size() { return blockDim.x * blockDim.y * blockDim.z; }
    static __device__ __forceinline__ unsigned thread_rank() {
        return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
    }
    static __device__ __forceinline__ dim3 group_index() { return dim3(blockIdx.x, blockIdx.y, blockIdx.z); }
    static __device__ __forceinline__ dim3 thread_index() { return dim3(threadIdx.x, threadIdx.y, threadIdx.z); }
    static __device__ __forceinline__ dim3 group_dim() { return blockDim; }
};
