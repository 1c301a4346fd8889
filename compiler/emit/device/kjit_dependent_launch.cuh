struct kjit_dependent_launch {
    static __device__ __forceinline__ void wait() { asm volatile("griddepcontrol.wait;" ::: "memory"); }
    static __device__ __forceinline__ void trigger() { asm volatile("griddepcontrol.launch_dependents;" ::: "memory"); }
};
