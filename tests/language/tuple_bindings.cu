// launch: 1 1 0
__device__ long long trace;
__device__ int note(int digit) {
    trace = (trace * 31 + digit) % 1000000007;
    return digit;
}
struct T {
    int v;
    __device__ T(int v = 7) : v(v) { note(v); }
    __device__ T(const T &o) : v(o.v + 10) { note(v); }
    __device__ T(T &&o) : v(o.v + 20) { note(v); }
    __device__ T &operator=(const T &o) {
        v = o.v + 30;
        note(v);
        return *this;
    }
    __device__ ~T() { note(100 + v); }
    __device__ explicit operator bool() const { return v; }
};
namespace std {
template <class> struct tuple_size;
template <decltype(sizeof 0), class> struct tuple_element;
} // namespace std
struct P {
    int a;
    template <int I> __device__ T get() const { return T(a + I); }
};
template <> struct std::tuple_size<P> {
    static constexpr int value = 2;
};
template <decltype(sizeof 0) I> struct std::tuple_element<I, P> {
    using type = T;
};
__global__ void k(const int *in, long long *out) {
    {
        auto [x, y] = P{in[3]};
        note(9);
        *out++ = x.v * 10 + y.v;
    }
    *out++ = trace;
}
