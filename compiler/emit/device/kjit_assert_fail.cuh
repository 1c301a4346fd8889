static __device__ __forceinline__ void kjit_assert_fail(const char *condition, const char *file, unsigned line,
                                                        const char *function, size_t char_size) {
#ifdef __CUDACC_RTC__
    __assertfail(condition, file, line, function, char_size);
#else
    __assert_fail(condition, file, line, function);
#endif
}
