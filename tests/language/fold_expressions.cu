// launch: 1 1 0
template <class... A> __device__ int s(A... a) { return (a - ... - 1); }
template <int... I> __device__ void e(long long *&out) { ((*out++ = (I)), ...); }
template <class... A> __device__ bool n(A... a) { return (... && a); }
template <class... A> __device__ int c(A... a) {
    return [=] { return (0 + ... + a); }() + [&] { return (int)sizeof...(a); }();
}
template <class... A> __device__ void as(A &...a) { (a = ... = 5); }
__global__ void k(const int *in, long long *out) {
    *out++ = (s(in[9], 2, 3));
    e<1, 2>(out);
    e<>(out);
    *out++ = (n());
    *out++ = (n(1, in[0]));
    *out++ = (c(1, in[2], 3L));
    int x, y;
    as(x, y);
    *out++ = x + y;
}
