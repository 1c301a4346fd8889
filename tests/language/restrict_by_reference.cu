// launch: 1 1 0
template <class... Arguments> __device__ void ignore(Arguments &&...) {}
__device__ void put(long long *to, const int *__restrict__ unused, int value) {
    ignore(unused);
    *to = value;
}
__global__ void k(const int *__restrict__ in, long long *out) {
    ignore(in);
    put(out, nullptr, 7);
}
