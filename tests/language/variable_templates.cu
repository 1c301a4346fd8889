// launch: 1 1 0
template <class X> constexpr X pi = X(3.5);
template <int N> constexpr int fa = N * fa<N - 1>;
template <> constexpr int fa<0> = 1;
template <int N> __device__ int cnt = N;
template <class X> __constant__ X tab[2] = {1, 2};
__global__ void k(const int *in, long long *out) {
    *out++ = (pi<int>);
    *out++ = (pi<float> * 2);
    *out++ = (fa<5>);
    cnt<1> ++;
    cnt<2> += 5;
    *out++ = (cnt<1>);
    *out++ = (cnt<2>);
    *out++ = (tab<char>[in[1]]);
}
