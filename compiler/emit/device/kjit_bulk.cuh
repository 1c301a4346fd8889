#define KJIT_COPY(text, ...) asm volatile("cp.async.bulk." text :: __VA_ARGS__ : "memory")
#define KJIT_GLOBAL(address) "l"(__cvta_generic_to_global(address))
#define KJIT_MEMBER static __device__ __forceinline__
struct kjit_bulk {
    KJIT_MEMBER void load(void *to, const void *from, unsigned bytes, unsigned long *barrier) {
        KJIT_COPY("shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];",
                  kjit_in_shared(to), KJIT_GLOBAL(from), "r"(bytes), kjit_in_shared(barrier));
    }
    KJIT_MEMBER void multicast(void *to, const void *from, unsigned bytes, unsigned long *barrier, unsigned short blocks) {
        KJIT_COPY("shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster [%0], [%1], %2, [%3], %4;",
                  kjit_in_shared(to), KJIT_GLOBAL(from), "r"(bytes), kjit_in_shared(barrier), "h"(blocks));
    }
    KJIT_MEMBER void share(void *to, const void *from, unsigned bytes, unsigned long *barrier) {
        KJIT_COPY("shared::cluster.shared::cta.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];",
                  kjit_in_shared(to), kjit_in_shared(from), "r"(bytes), kjit_in_shared(barrier));
    }
    KJIT_MEMBER void store(void *to, const void *from, unsigned bytes) {
        KJIT_COPY("global.shared::cta.bulk_group [%0], [%1], %2;", KJIT_GLOBAL(to), kjit_in_shared(from), "r"(bytes));
    }
    KJIT_MEMBER void commit() { asm volatile("cp.async.bulk.commit_group;" ::: "memory"); }
    template <int Pending> KJIT_MEMBER void wait() { KJIT_COPY("wait_group %0;", "n"(Pending)); }
    template <int Pending> KJIT_MEMBER void wait_read() { KJIT_COPY("wait_group.read %0;", "n"(Pending)); }
    KJIT_MEMBER void fence() { asm volatile("fence.proxy.async;" ::: "memory"); }
    KJIT_MEMBER void fence_shared() { asm volatile("fence.proxy.async.shared::cta;" ::: "memory"); }
};
#undef KJIT_MEMBER
#undef KJIT_GLOBAL
#undef KJIT_COPY
