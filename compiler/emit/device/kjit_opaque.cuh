// The host could change this, so neither NVRTC nor ptxas can know what a value is after mixing it in.
__constant__ unsigned kjit_zero;
template <class T> static __device__ __forceinline__ T kjit_opaque(T value) { return value ^ (T)kjit_zero; }
static __device__ __forceinline__ float kjit_opaque(float value) { return __uint_as_float(kjit_opaque(__float_as_uint(value))); }
static __device__ __forceinline__ double kjit_opaque(double value) { return __longlong_as_double(kjit_opaque(__double_as_longlong(value))); }
