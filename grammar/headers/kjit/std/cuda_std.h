// All that kjit has of cuda::std but its atomics. libcu++ offers C++20's parts under C++17 too.
#ifdef __KJIT_LIBCUDACXX
#define __LIBCUDACXX
#define __SINCE_20
namespace cuda::std {
using ::std::initializer_list;
#include "parts/types.h"
#include "parts/traits.h"
#include "parts/transformations.h"
#include "parts/utility.h"
#include "parts/invoke.h"
#include "parts/pair.h"
#include "parts/limits.h"
#ifdef __CUDA_FP16_TYPES_EXIST__
#include "parts/narrow.h"
#endif
#include "parts/extremes.h"
#include "parts/algorithm.h"
#include "parts/maths.h"
#include "parts/access.h"
#include "parts/array.h"
#include "parts/tuple.h"
#include "parts/functors.h"
#include "parts/bit.h"
#include "parts/byte.h"
#if __cplusplus >= 202002L
#include "parts/concepts.h"
#endif
template <class __F, class... __A> constexpr __invoke_result<__F, __A...> invoke(__F &&__f, __A &&...__arguments) {
    return std::__invoke(static_cast<__F &&>(__f), static_cast<__A &&>(__arguments)...);
}
}
#undef __SINCE_20
#undef __LIBCUDACXX
#endif
