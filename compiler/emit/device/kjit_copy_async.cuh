// `Promised` divides both addresses and the size. Each call is one stage for wait_prior, even if it copies nothing.
// Every loop here costs NVRTC several milliseconds, so one serves all the word widths.
template <unsigned Promised, class Group>
static __device__ __forceinline__ void kjit_copy_async(Group group, volatile void *destination, const volatile void *source,
                                                       size_t bytes) {
    char *to = (char *)destination;
    const char *from = (const char *)source;
    bool is_async = __isShared(to) && __isGlobal(from);
    unsigned low_bits = (unsigned)((size_t)to | (size_t)from);
    unsigned width = Promised >= 16 ? 16 : Promised >= 4 ? Promised : low_bits % 16 == 0 ? 16 : 4;
    size_t in_words = Promised >= 4 ? bytes : low_bits % 4 ? 0 : bytes & -(size_t)width;
#pragma unroll 1
    for (size_t at = group.thread_rank() * width; at < in_words; at += group.size() * width) {
        if (width == 16) kjit_copy_word<uint4>(to + at, from + at, is_async);
        else if (Promised == 8) kjit_copy_word<uint2>(to + at, from + at, is_async);
        else kjit_copy_word<unsigned>(to + at, from + at, is_async);
    }
    if constexpr (Promised < 4) {
#pragma unroll 1
        for (size_t at = in_words + group.thread_rank(); at < bytes; at += group.size()) to[at] = from[at];
    }
    kjit_pipeline_commit();
}
