struct kjit_grid {
    // The driver gives each cooperative launch its own workspace, and other launches none.
    static __device__ __forceinline__ unsigned long long workspace() {
        unsigned high, low;
        asm("mov.u32 %0, %%envreg1;" : "=r"(high));
        asm("mov.u32 %0, %%envreg2;" : "=r"(low));
        return (unsigned long long)high << 32 | low;
    }
    static __device__ __forceinline__ bool is_valid() { return workspace() != 0; }
    static __device__ __forceinline__ dim3 group_dim() { return gridDim; }
    static __device__ __forceinline__ dim3 block_index() { return kjit_block::group_index(); }
    static __device__ __forceinline__ unsigned long long num_blocks() {
        return (unsigned long long)gridDim.x * (gridDim.y * gridDim.z);
    }
    static __device__ __forceinline__ unsigned long long block_rank() {
        return blockIdx.x + (unsigned long long)gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z);
    }
    static __device__ __forceinline__ unsigned long long size() { return num_blocks() * kjit_block::size(); }
    static __device__ __forceinline__ unsigned long long thread_rank() {
        return block_rank() * kjit_block::size() + kjit_block::thread_rank();
    }
    static __device__ __forceinline__ dim3 dim_threads() {
        return dim3(gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z);
    }
    static __device__ __forceinline__ dim3 thread_index() {
        return dim3(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
                    blockIdx.z * blockDim.z + threadIdx.z);
    }
    static __device__ __forceinline__ bool leads_block() { return (threadIdx.x | threadIdx.y | threadIdx.z) == 0; }
    // The blocks' shares add up to 2^31, so the last arrival flips the word's top bit and leaves the rest as it was.
    static __device__ __forceinline__ unsigned arrive() {
        if (!is_valid()) __trap();
        unsigned long long word = workspace() + 4;
        bool is_first = (blockIdx.x | blockIdx.y | blockIdx.z) == 0;
        unsigned share = is_first ? 0x80000001u - (unsigned)num_blocks() : 1, before;
#if __CUDA_ARCH__ >= 700
        asm volatile("atom.release.gpu.global.add.u32 %0, [%1], %2;" : "=r"(before) : "l"(word), "r"(share) : "memory");
#else
        __threadfence();
        before = atomicAdd((unsigned *)word, share);
#endif
        return before;
    }
    static __device__ __forceinline__ void wait(unsigned before) {
        unsigned long long word = workspace() + 4;
        unsigned now;
#if __CUDA_ARCH__ >= 700
        do asm volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(now) : "l"(word) : "memory");
        while ((int)(before ^ now) >= 0);
#else
        do now = *(volatile unsigned *)word;
        while ((int)(before ^ now) >= 0);
        __threadfence();
#endif
    }
    // Each inlined copy would cost NVRTC several milliseconds.
    static __device__ __noinline__ void sync() {
        kjit_block::sync();
        if (leads_block()) wait(arrive());
        kjit_block::sync();
    }
    static __device__ __forceinline__ unsigned barrier_arrive() {
        kjit_block::sync();
        return leads_block() ? arrive() : 0;
    }
    static __device__ __forceinline__ void barrier_wait(unsigned token) {
        if (leads_block()) wait(token);
        kjit_block::sync();
    }
};
