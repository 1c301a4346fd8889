// `Promised` divides both addresses and the size. Each call is one stage for wait_prior, even if it copies nothing.
template <unsigned Promised, class Group>
static __device__ __forceinline__ void kjit_copy_async(Group group, volatile void *destination, const volatile void *source,
                                                       size_t bytes) {
    char *to = (char *)destination;
    const char *from = (const char *)source;
    if constexpr (Promised >= 4) {
        kjit_copy_words<(Promised < 16 ? Promised : 16)>(group, to, from, 0, bytes, 0, 0);
    } else {
        // Single bytes at both ends, 4-byte words inside those, and 16-byte words in the middle. A width is skipped
        // unless both addresses reach its alignment together.
        unsigned apart = (unsigned)((size_t)to ^ (size_t)from), ahead = -(unsigned)(size_t)to;
        size_t words_at = ahead % 4, quads_at = ahead % 16;
        size_t words = apart % 4 == 0 && bytes > words_at ? (bytes - words_at) / 4 * 4 : 0;
        size_t quads = apart % 16 == 0 && bytes > quads_at ? (bytes - quads_at) / 16 * 16 : 0;
        kjit_copy_words<16>(group, to, from, quads_at, quads_at + quads, 0, 0);
        if (words != quads) kjit_copy_words<4>(group, to, from, words_at, words_at + words, quads_at, quads);
        if (bytes != words) kjit_copy_words<1>(group, to, from, 0, bytes, words_at, words);
    }
    kjit_pipeline_commit();
}
