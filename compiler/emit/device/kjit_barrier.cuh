#define KJIT_UPDATE(text, ...) asm volatile("mbarrier." text :: kjit_in_shared(barrier), ##__VA_ARGS__ : "memory")
#define KJIT_ARRIVE(text, ...) \
    { \
        unsigned long token; \
        asm volatile("mbarrier." text : "=l"(token) : kjit_in_shared(barrier), ##__VA_ARGS__ : "memory"); \
        return token; \
    }
#define KJIT_TEST(text, phase) \
    { \
        unsigned is_over; \
        asm volatile("{ .reg .pred over; mbarrier." text ".shared.b64 over, [%1], %2; selp.u32 %0, 1, 0, over; }" \
                     : "=r"(is_over) : kjit_in_shared(barrier), phase : "memory"); \
        return is_over; \
    }
#define KJIT_MEMBER static __device__ __forceinline__
struct kjit_barrier {
    typedef unsigned long Word;
    KJIT_MEMBER void init(Word *barrier, unsigned count) { KJIT_UPDATE("init.shared.b64 [%0], %1;", "r"(count)); }
    KJIT_MEMBER void invalidate(Word *barrier) { KJIT_UPDATE("inval.shared.b64 [%0];"); }
    KJIT_MEMBER Word arrive(Word *barrier) KJIT_ARRIVE("arrive.shared.b64 %0, [%1];")
    KJIT_MEMBER Word drop(Word *barrier) KJIT_ARRIVE("arrive_drop.shared.b64 %0, [%1];")
    KJIT_MEMBER bool test(Word *barrier, Word token) KJIT_TEST("test_wait", "l"(token))
    KJIT_MEMBER bool test_parity(Word *barrier, unsigned parity) KJIT_TEST("test_wait.parity", "r"(parity))
    KJIT_MEMBER void await_copies(Word *barrier) {
        asm volatile("cp.async.mbarrier.arrive.shared.b64 [%0];" :: kjit_in_shared(barrier) : "memory");
    }
    template <int InCluster> KJIT_MEMBER Word arrive_many(Word *barrier, unsigned count) {
        if constexpr (InCluster) KJIT_ARRIVE("arrive.release.cluster.shared.b64 %0, [%1], %2;", "r"(count))
        else KJIT_ARRIVE("arrive.shared.b64 %0, [%1], %2;", "r"(count))
    }
    template <int InCluster> KJIT_MEMBER Word arrive_expecting(Word *barrier, unsigned bytes) {
        if constexpr (InCluster) KJIT_ARRIVE("arrive.expect_tx.release.cluster.shared.b64 %0, [%1], %2;", "r"(bytes))
        else KJIT_ARRIVE("arrive.expect_tx.shared.b64 %0, [%1], %2;", "r"(bytes))
    }
    template <int InCluster> KJIT_MEMBER void expect(Word *barrier, unsigned bytes) {
        if constexpr (InCluster) KJIT_UPDATE("expect_tx.relaxed.cluster.shared.b64 [%0], %1;", "r"(bytes));
        else KJIT_UPDATE("expect_tx.relaxed.cta.shared.b64 [%0], %1;", "r"(bytes));
    }
    template <int InCluster> KJIT_MEMBER bool try_wait(Word *barrier, Word token) {
        if constexpr (InCluster) KJIT_TEST("try_wait.acquire.cluster", "l"(token))
        else KJIT_TEST("try_wait", "l"(token))
    }
    template <int InCluster> KJIT_MEMBER bool try_wait_parity(Word *barrier, unsigned parity) {
        if constexpr (InCluster) KJIT_TEST("try_wait.parity.acquire.cluster", "r"(parity))
        else KJIT_TEST("try_wait.parity", "r"(parity))
    }
    KJIT_MEMBER void arrive_remote(Word *barrier, unsigned count) {
        KJIT_UPDATE("arrive.release.cluster.shared::cluster.b64 _, [%0], %1;", "r"(count));
    }
    KJIT_MEMBER void arrive_relaxed(Word *barrier, unsigned count) {
        KJIT_UPDATE("arrive.relaxed.cluster.shared::cluster.b64 _, [%0], %1;", "r"(count));
    }
    KJIT_MEMBER void expect_remote(Word *barrier, unsigned bytes) {
        KJIT_UPDATE("expect_tx.relaxed.cluster.shared::cluster.b64 [%0], %1;", "r"(bytes));
    }
    KJIT_MEMBER void publish() { asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory"); }
};
#undef KJIT_MEMBER
#undef KJIT_TEST
#undef KJIT_ARRIVE
#undef KJIT_UPDATE
