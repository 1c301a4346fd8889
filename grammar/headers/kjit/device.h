// kjit's device library. docs/language.md describes it.
#pragma once
namespace kjit {
inline unsigned long long global_index() { return (unsigned long long)blockIdx.x * blockDim.x + threadIdx.x; }
inline unsigned long long grid_size() { return (unsigned long long)gridDim.x * blockDim.x; }
inline unsigned block_rank() { return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z); }
inline unsigned block_size() { return blockDim.x * blockDim.y * blockDim.z; }
inline unsigned lane_id() { return block_rank() % 32; }

struct plus { template <class __T> __T operator()(__T __a, __T __b) const { return __a + __b; } };
struct minimum { template <class __T> __T operator()(__T __a, __T __b) const { return __b < __a ? __b : __a; } };
struct maximum { template <class __T> __T operator()(__T __a, __T __b) const { return __a < __b ? __b : __a; } };

template <class __T> struct __scanned { __T inclusive, exclusive, total; };

// What is not a number moves a word at a time.
template <class __T> __T __from_earlier_lane(unsigned __mask, __T __value, unsigned __step) {
    if constexpr (__is_arithmetic(__T)) {
        return __shfl_up_sync(__mask, __value, __step);
    } else {
        unsigned __words[(sizeof(__T) + 3) / 4] = {};
        __builtin_memcpy(__words, &__value, sizeof __value);
#pragma unroll
        for (unsigned __i = 0; __i < sizeof __words / 4; __i++)
            __words[__i] = __shfl_up_sync(__mask, __words[__i], __step);
        __builtin_memcpy(&__value, __words, sizeof __value);
        return __value;
    }
}

// Each warp scans itself, and then every thread folds in the totals of the warps before its own, in order.
template <class __T, class __Op> __scanned<__T> __scan_block(__T __value, __Op __op) {
    // Bytes, since a __T may have no default constructor.
    __shared__ __align__(alignof(__T)) char __storage[32 * sizeof(__T)];
    __T *__of_warp = (__T *)__storage;
    unsigned __warp = block_rank() / 32, __lanes = min(32u, block_size() - 32 * __warp), __mask = ~0u >> (32 - __lanes);
    for (unsigned __step = 1; __step < __lanes; __step *= 2) {
        __T __earlier = __from_earlier_lane(__mask, __value, __step);
        if (lane_id() >= __step) __value = __op(__earlier, __value);
    }
    __T __exclusive = __from_earlier_lane(__mask, __value, 1);
    if (lane_id() == __lanes - 1) __of_warp[__warp] = __value;
    __syncthreads();
    __T __total = __of_warp[0];
    for (unsigned __i = 1; 32 * __i < block_size(); __i++) {
        if (__i == __warp) {
            __value = __op(__total, __value);
            __exclusive = lane_id() ? __op(__total, __exclusive) : __total;
        }
        __total = __op(__total, __of_warp[__i]);
    }
    __syncthreads();
    return {__value, __exclusive, __total};
}
template <class __T, class __Op = plus> __T block_reduce(__T __value, __Op __op = __Op()) { return __scan_block(__value, __op).total; }
template <class __T, class __Op = plus> __T block_inclusive_scan(__T __value, __Op __op = __Op()) { return __scan_block(__value, __op).inclusive; }
template <class __T, class __Op = plus> __T block_exclusive_scan(__T __value, __Op __op = __Op(), __T __first = __T()) {
    __value = __scan_block(__value, __op).exclusive;
    return block_rank() ? __value : __first;
}

template <class __T, class __Bits, bool __Least> __T __atomic_extreme(__T *__address, __T __value) {
    union { __Bits __bits; __T __number; } __old = {*(volatile __Bits *)__address}, __new;
    for (;;) {
        __new.__number = __Least ? fmin(__old.__number, __value) : fmax(__old.__number, __value);
        __Bits __found = __new.__bits == __old.__bits ? __old.__bits : atomicCAS((__Bits *)__address, __old.__bits, __new.__bits);
        if (__found == __old.__bits) return __old.__number;
        __old.__bits = __found;
    }
}
inline float atomic_min(float *__address, float __value) { return __atomic_extreme<float, unsigned, true>(__address, __value); }
inline float atomic_max(float *__address, float __value) { return __atomic_extreme<float, unsigned, false>(__address, __value); }
inline double atomic_min(double *__address, double __value) { return __atomic_extreme<double, unsigned long long, true>(__address, __value); }
inline double atomic_max(double *__address, double __value) { return __atomic_extreme<double, unsigned long long, false>(__address, __value); }

// Philox4x32-10, of Salmon, Moraes, Dror and Shaw (2011).
inline uint4 philox(uint4 __counter, uint2 __key) {
#pragma unroll
    for (int __round = 0; __round < 10; __round++, __key.x += 0x9e3779b9, __key.y += 0xbb67ae85) {
        unsigned long long __first = 0xd2511f53ull * __counter.x, __second = 0xcd9e8d57ull * __counter.z;
        __counter = {unsigned(__second >> 32) ^ __counter.y ^ __key.x, unsigned(__second), unsigned(__first >> 32) ^ __counter.w ^ __key.y, unsigned(__first)};
    }
    return __counter;
}
inline uint4 philox(unsigned long long __seed, unsigned long long __index, unsigned long long __draw = 0) {
    return philox(uint4{unsigned(__draw), unsigned(__draw >> 32), unsigned(__index), unsigned(__index >> 32)}, uint2{unsigned(__seed), unsigned(__seed >> 32)});
}
inline float uniform(unsigned __bits) { return (__bits >> 8) * 0x1p-24f; }
}
