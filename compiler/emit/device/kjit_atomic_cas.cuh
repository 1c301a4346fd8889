#ifndef __KJIT__
template <class T>
static __device__ __forceinline__ T __kjit_atomic_cas(T *address, T expected, T value, int order, int scope) {
    T old;
    if constexpr (sizeof(T) == 8) {
        kjit_ordered(".cas.b64 %0, [%1], %2, %3;", : "=l"(old) : "l"(address), "l"(expected), "l"(value));
    } else if constexpr (sizeof(T) == 4) {
        kjit_ordered(".cas.b32 %0, [%1], %2, %3;", : "=r"(old) : "l"(address), "r"(expected), "r"(value));
    } else {
        // The word around it is swapped, and again if only its neighbours were not as they were last seen.
        unsigned offset = (unsigned long long)address % 4, shift = 8 * offset, mask = (unsigned)T(~0u) << shift;
        unsigned *word = (unsigned *)((char *)address - offset);
        unsigned found = __kjit_atomic_load(word, kjit_relaxed, scope), others;
        do {
            others = found & ~mask;
            found = __kjit_atomic_cas(word, others | (unsigned)expected << shift, others | (unsigned)value << shift, order, scope);
            old = T(found >> shift);
        } while (old == expected && (found & ~mask) != others);
    }
    return old;
}
#endif
