// Adds what this thread saw to the next word of `out`.
struct Digest {
    long long *next;
    __device__ void operator()(long long value) {
        unsigned long long thread = cooperative_groups::grid_group::thread_rank();
        unsigned long long mixed = (value + (thread << 32)) * 0x9e3779b97f4a7c15;
        atomicAdd((unsigned long long *)next++, (mixed ^ mixed >> 29) * 0xd6e8feb86659fd93 >> 44);
    }
};
