template <unsigned Width> struct kjit_word { typedef unsigned char type; };
template <> struct kjit_word<4> { typedef unsigned type; };
template <> struct kjit_word<8> { typedef uint2 type; };
template <> struct kjit_word<16> { typedef uint4 type; };

// The group copies the bytes [begin, end) in words of one width, except for [gap, gap + gap_size).
template <unsigned Width, class Group>
static __device__ __forceinline__ void kjit_copy_words(Group group, char *to, const char *from, size_t begin, size_t end,
                                                       size_t gap, size_t gap_size) {
#if __CUDA_ARCH__ >= 800
    if (Width >= 4 && __isShared(to) && __isGlobal(from)) {
        unsigned shared = (unsigned)__cvta_generic_to_shared(to), stop = (unsigned)(end - gap_size);
        size_t global = __cvta_generic_to_global(from);
#pragma unroll 1
        for (auto i = (unsigned)begin + group.thread_rank() * Width; i < stop; i += group.size() * Width) {
            unsigned at = (unsigned)i + (i < (unsigned)gap ? 0 : (unsigned)gap_size);
            if (Width == 16)
                asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(shared + at), "l"(global + at) : "memory");
            else
                asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(shared + at), "l"(global + at), "n"(Width == 8 ? 8 : 4) : "memory");
        }
        return;
    }
#endif
#pragma unroll 1
    for (size_t i = begin + (size_t)group.thread_rank() * Width; i < end - gap_size; i += (size_t)group.size() * Width) {
        size_t at = i < gap ? i : i + gap_size;
        typedef typename kjit_word<Width>::type Word;
        *(Word *)(to + at) = *(const Word *)(from + at);
    }
}
