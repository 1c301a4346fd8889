// The typed forms behind isnan and its kin. They are templates so that a program's own definition wins.
#define __CLASSIFY(name, standard) \
    template <int = 0> __forceinline__ int name(double __x) { return standard(__x); } \
    template <int = 0> __forceinline__ int name##f(float __x) { return standard(__x); }
__CLASSIFY(__finite, isfinite)
__CLASSIFY(__isinf, isinf)
__CLASSIFY(__isnan, isnan)
__CLASSIFY(__signbit, signbit)
#undef __CLASSIFY
