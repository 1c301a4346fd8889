template <class Word> static __device__ __forceinline__ void kjit_copy_word(char *to, const char *from, bool is_async) {
#if __CUDA_ARCH__ >= 800
    unsigned shared = (unsigned)__cvta_generic_to_shared(to);
    size_t global = __cvta_generic_to_global(from);
    if (is_async && sizeof(Word) == 16) asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(shared), "l"(global) : "memory");
    else if (is_async) asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(shared), "l"(global), "n"(sizeof(Word)) : "memory");
    else
#endif
        *(Word *)to = *(const Word *)from;
}
