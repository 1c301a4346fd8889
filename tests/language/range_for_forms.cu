// launch: 1 1 0
#include "traced.cuh"
struct It {
    int i;
    __device__ int operator*() const { return i * i; }
    __device__ void operator++() { i++; }
};
struct End {
    int n;
};
__device__ bool operator!=(It a, End b) { return a.i < b.n; }
namespace n {
struct R {
    T t;
};
__device__ It begin(const R &) { return {1}; }
__device__ End end(const R &r) { return {r.t.v}; }
} // namespace n
__global__ void k(const int *in, long long *out) {
    for (int x : n::R{T(in[4])}) {
        if (x == 4) continue;
        *out++ = x;
    }
    int m[2][2] = {{1, 2}, {3, 4}};
    for (auto &r : m)
        for (auto &x : r) x *= 2;
    for (auto [a, b] : m) *out++ = a * b;
    for (T t : m[1]) {
        if (t.v == 6) continue;
        break;
    }
    for (char c : "hi") *out++ = c;
    *out++ = trace;
}
