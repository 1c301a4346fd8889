// Inside namespace nvcuda::wmma: one function for each form of PTX's wmma instructions. A fragment is passed as
// registers, which the macros name by their count and their kind: r for a word, f for a float and d for a double.
#define __AS_r(fragment) ((unsigned *)(fragment).x)
#define __AS_f(fragment) ((float *)(fragment).x)
#define __AS_d(fragment) ((double *)(fragment).x)
#define __REGISTERS_1(mode, kind, f, at) mode #kind(__AS_##kind(f)[at])
#define __REGISTERS_2(mode, kind, f, at) __REGISTERS_1(mode, kind, f, at), __REGISTERS_1(mode, kind, f, at + 1)
#define __REGISTERS_4(mode, kind, f, at) __REGISTERS_2(mode, kind, f, at), __REGISTERS_2(mode, kind, f, at + 2)
#define __REGISTERS_8(mode, kind, f, at) __REGISTERS_4(mode, kind, f, at), __REGISTERS_4(mode, kind, f, at + 4)
// kjit numbers each "%@" in turn.
#define __SLOTS_1 "%@"
#define __SLOTS_2 __SLOTS_1 "," __SLOTS_1
#define __SLOTS_4 __SLOTS_2 "," __SLOTS_2
#define __SLOTS_8 __SLOTS_4 "," __SLOTS_4
#define __SHAPE(m, n, k) ".m" #m "n" #n "k" #k
#define __FRAGMENT(use, m, n, k, T, layout) fragment<use, m, n, k, T, layout>

#define __LOADER(letter, use, declared, layout, m, n, k, T, type, count, kind) \
    inline void __load(__FRAGMENT(use, m, n, k, T, declared) & __f, const void *__from, unsigned __stride, layout##_major *) { \
        asm volatile("wmma.load." letter ".sync.aligned." #layout __SHAPE(m, n, k) type " {" __SLOTS_##count "}, [%@], %@;" \
                     : __REGISTERS_##count("=", kind, __f, 0) : "l"(__from), "r"(__stride) : "memory"); \
    }
#define __STORER(layout, m, n, k, T, type, count, kind) \
    inline void __store(void *__to, const __FRAGMENT(accumulator, m, n, k, T, void) & __f, unsigned __stride, layout##_major *) { \
        asm volatile("wmma.store.d.sync.aligned." #layout __SHAPE(m, n, k) type " [%@], {" __SLOTS_##count "}, %@;" \
                     : : "l"(__to), __REGISTERS_##count("", kind, __f, 0), "r"(__stride) : "memory"); \
    }
#define __ACCUMULATOR(...) \
    __LOADER("c", accumulator, void, row, __VA_ARGS__) __LOADER("c", accumulator, void, col, __VA_ARGS__) \
    __STORER(row, __VA_ARGS__) __STORER(col, __VA_ARGS__)
#define __FACTORS(m, n, k, T, type, a, b, kind) \
    __LOADER("a", matrix_a, row_major, row, m, n, k, T, type, a, kind) __LOADER("a", matrix_a, col_major, col, m, n, k, T, type, a, kind) \
    __LOADER("b", matrix_b, row_major, row, m, n, k, T, type, b, kind) __LOADER("b", matrix_b, col_major, col, m, n, k, T, type, b, kind)

#define __PRODUCT(left, right, m, n, k, types, T, a, b, kind, D, d, d_kind, C, c, c_kind) \
    inline void mma_sync(__FRAGMENT(accumulator, m, n, k, D, void) & __d, const __FRAGMENT(matrix_a, m, n, k, T, left##_major) & __a, \
                         const __FRAGMENT(matrix_b, m, n, k, T, right##_major) & __b, const __FRAGMENT(accumulator, m, n, k, C, void) & __c) { \
        asm volatile("wmma.mma.sync.aligned." #left "." #right __SHAPE(m, n, k) types " {" __SLOTS_##d "}, {" __SLOTS_##a "}, {" __SLOTS_##b "}, {" __SLOTS_##c "};" \
                     : __REGISTERS_##d("=", d_kind, __d, 0) \
                     : __REGISTERS_##a("", kind, __a, 0), __REGISTERS_##b("", kind, __b, 0), __REGISTERS_##c("", c_kind, __c, 0)); \
    }
#define __PRODUCTS(...) __PRODUCT(row, row, __VA_ARGS__) __PRODUCT(row, col, __VA_ARGS__) __PRODUCT(col, row, __VA_ARGS__) __PRODUCT(col, col, __VA_ARGS__)

#define __HALF(m, n) \
    __FACTORS(m, n, 16, __half, ".f16", 8, 8, r) __ACCUMULATOR(m, n, 16, __half, ".f16", 4, r) __ACCUMULATOR(m, n, 16, float, ".f32", 8, f) \
    __PRODUCTS(m, n, 16, ".f32.f32", __half, 8, 8, r, float, 8, f, float, 8, f) __PRODUCTS(m, n, 16, ".f16.f16", __half, 8, 8, r, __half, 4, r, __half, 4, r)
#define __INTEGER(m, n, a, b) \
    __ACCUMULATOR(m, n, 16, int, ".s32", 8, r) __FACTORS(m, n, 16, signed char, ".s8", a, b, r) __FACTORS(m, n, 16, unsigned char, ".u8", a, b, r) \
    __PRODUCTS(m, n, 16, ".s32.s8.s8.s32", signed char, a, b, r, int, 8, r, int, 8, r) __PRODUCTS(m, n, 16, ".s32.u8.u8.s32", unsigned char, a, b, r, int, 8, r, int, 8, r)
#define __BFLOAT(m, n, a, b) \
    __FACTORS(m, n, 16, __nv_bfloat16, ".bf16", a, b, r) __PRODUCTS(m, n, 16, ".f32.bf16.bf16.f32", __nv_bfloat16, a, b, r, float, 8, f, float, 8, f)

#if KJIT_HAS(wmma)
__HALF(16, 16) __HALF(32, 8) __HALF(8, 32)
#endif
#if KJIT_HAS(wmma_integer)
__INTEGER(16, 16, 2, 2) __INTEGER(32, 8, 4, 1) __INTEGER(8, 32, 1, 4)
#endif
#if KJIT_HAS(wmma_ampere)
__FACTORS(16, 16, 8, precision::tf32, ".tf32", 4, 4, r) __ACCUMULATOR(16, 16, 8, float, ".f32", 8, f)
__PRODUCTS(16, 16, 8, ".f32.tf32.tf32.f32", precision::tf32, 4, 4, r, float, 8, f, float, 8, f)
__FACTORS(8, 8, 4, double, ".f64", 1, 1, d) __ACCUMULATOR(8, 8, 4, double, ".f64", 2, d)
__PRODUCTS(8, 8, 4, ".f64.f64.f64.f64", double, 1, 1, d, double, 2, d, double, 2, d)
#ifdef __KJIT_MMA_BFLOAT
__BFLOAT(16, 16, 4, 4) __BFLOAT(32, 8, 8, 2) __BFLOAT(8, 32, 2, 8)
#endif
#endif
