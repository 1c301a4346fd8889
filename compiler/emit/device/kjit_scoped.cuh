#ifndef __KJIT__
// An instruction at the caller's `scope`. A thread's is taken as its block's, and a cluster's as the device's.
#define kjit_scoped(head, tail, ...) \
    do { \
        if (scope <= 1) asm volatile(head ".cta" tail __VA_ARGS__ : "memory"); \
        else if (scope <= 3) asm volatile(head ".gpu" tail __VA_ARGS__ : "memory"); \
        else asm volatile(head ".sys" tail __VA_ARGS__ : "memory"); \
    } while (0)
#endif
