// headers: limits type_traits
#if IS_CUDA_STD
#include <cuda/atomic>

struct alignas(4) Pair { short low, high; };
struct Three { char bytes[3]; };

template <class T, class A> BOTH void put_arithmetic(A &&atomic, T one, long long *&out) {
    atomic = T(100) * one;
    PUT(bits(atomic.fetch_add(T(60), cuda::memory_order_relaxed)));
    PUT(bits(atomic.fetch_sub(T(7), cuda::memory_order_release)));
    atomic = T(50); // libcu++ compares a small atomic that has wrapped as if it had not
    PUT(bits(atomic.fetch_min(T(-3 * (T(-1) < 0)))));
    PUT(bits(atomic.fetch_max(T(9), cuda::memory_order_acq_rel)));
    PUT(bits(atomic.exchange(T(5), cuda::memory_order_acquire)));
    PUT(bits(atomic += T(2)));
    PUT(bits(atomic -= T(4)));
    T expected = T(4);
    PUT(atomic.compare_exchange_strong(expected, T(8)));
    PUT(bits(expected));
    PUT(atomic.compare_exchange_strong(expected, T(12), cuda::memory_order_release, cuda::memory_order_acquire));
    if constexpr (S::is_integral_v<T>) {
        PUT(atomic++);
        PUT(--atomic);
        PUT(atomic.fetch_or(3));
        PUT(atomic &= 6);
        PUT(atomic ^= 0x55);
    }
    PUT(bits(T(atomic)));
}

// In local memory, and in the memory of `out`, where its neighbours must stay as they are.
template <class T> BOTH void put_both(T one, long long *&out) {
    put_arithmetic(cuda::atomic<T, cuda::thread_scope_thread>(), one, out);
    long long *room = out;
    PUT(0x1111111111111111);
    put_arithmetic(cuda::atomic_ref<T, cuda::thread_scope_device>(((T *)room)[sizeof(T) < 8]), one, out);
    PUT(sizeof(cuda::atomic<T>) * 100 + alignof(S::atomic<T>));
}
template <class... T> BOTH void put_each(int one, long long *&out) { (put_both<T>(T(one), out), ...); }
#endif

BOTH void compute(const int *in, long long *&out) {
    PUT(in[1]);
#if IS_CUDA_STD
    put_each<signed char, unsigned char, short, unsigned short, int, unsigned, long, unsigned long long, float, double>(in[1], out);

    long long *room = out;
    PUT(0);
    S::atomic_ref<const int *> pointer(*(const int **)room);
    pointer.store(in, S::memory_order_release);
    PUT(*pointer.fetch_add(5));
    PUT(*--pointer);
    PUT(*(pointer -= 3));
    pointer = nullptr;

    auto &pair = *(cuda::atomic<Pair, cuda::thread_scope_block> *)room;
    pair = Pair{1, 2};
    Pair seen = pair.exchange({3, 4});
    while (!pair.compare_exchange_weak(seen, {seen.high, seen.low})) {}
    cuda::atomic<Three> three(Three{{1, 2, 3}});
    PUT(three.exchange({{4, 5, 6}}).bytes[2] * 10 + three.load().bytes[2]);

    volatile S::atomic<bool> flag(false);
    PUT(flag.exchange(true) + 2 * flag.load() + 4 * sizeof flag);
    S::atomic_flag lock(false);
    PUT(lock.test_and_set());
    PUT(lock.test_and_set(S::memory_order_acquire));
    lock.clear();
    PUT(lock.test());
    S::atomic_int counter(in[3]);
    PUT(S::atomic_fetch_add(&counter, 4));
    counter.wait(0);
    counter.notify_all();
    cuda::atomic_thread_fence(cuda::memory_order_seq_cst, cuda::thread_scope_device);
    PUT(S::atomic_load_explicit(&counter, S::memory_order_relaxed) + cuda::atomic_ref<Pair>::required_alignment * 100);
#endif
}
