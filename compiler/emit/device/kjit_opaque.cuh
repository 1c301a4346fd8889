// The host could change these, so neither NVRTC nor ptxas can know what a value is after one is added to it. Each operand
// of an operation takes another, or 0 / 0 would still be seen to be x / x.
__constant__ unsigned long long kjit_zeros[3];
template <int N, class T> static __device__ __forceinline__ T kjit_opaque(T value) { return (T)(value + kjit_zeros[N]); }
template <int N> static __device__ __forceinline__ float kjit_opaque(float value) { return __uint_as_float(kjit_opaque<N>(__float_as_uint(value))); }
// As bits, known doubles would share the uniform register of their low words, and ptxas 13.0 then takes some to be equal.
template <int N> static __device__ __forceinline__ double kjit_opaque(double value) { return __dsub_rn(value, __longlong_as_double(kjit_zeros[N])); }
