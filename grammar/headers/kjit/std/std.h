// What nvcc gives of namespace std unasked. The parts serve cuda::std too, where __LIBCUDACXX is defined.
#if __cplusplus >= 202002L
#define __SINCE_20
#endif
namespace std {
#include "parts/types.h"
#include "parts/traits.h"
#include "parts/transformations.h"
#include "parts/utility.h"
#include "parts/invoke.h"
#ifdef __SINCE_20
#include "parts/compare.h"
#include "parts/concepts.h"
#endif
#include "parts/pair.h"
#include "parts/limits.h"
#include "parts/extremes.h"
#include "parts/maths.h"
}
#undef __SINCE_20
