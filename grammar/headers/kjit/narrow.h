// One 16-bit format and its pair, written once for both. The includer defines:
//   __ONE, __TWO, __ONE_RAW, __TWO_RAW   the types, and __OTHER, the other format's
//   __FORMAT                             its number among the builtins
//   __UNIT, __INFINITE                   the bits of 1 and of infinity
//   __NAMED(a, b)                        puts the format's name between a and b
//   __WITH_...                           the parts that the source has not turned off
// Nothing here may use those parts.
#include "kjit/odd_float.h"
#include "kjit/to_integer.h"

#define __FUNCTION static __forceinline__
#define __FROM_BITS __NAMED(__ushort_as_, )
#define __WIDE(one) __kjit_widen<__FORMAT>((one).__x)
#define __NEAREST(number) __FROM_BITS(__kjit_narrow<4 * __FORMAT>(number))

// Where NVIDIA's header lacks a function, programs write their own. A template gives way to those.
#undef __FUSED_FUNCTION
#if __FORMAT == 1 && __CUDA_ARCH__ < 800
#define __FUSED_FUNCTION template <int = 0> __FUNCTION
#else
#define __FUSED_FUNCTION __FUNCTION
#endif

#include "kjit/narrow/types.h"
#include "kjit/narrow/arithmetic.h"
#include "kjit/narrow/operators.h"
#include "kjit/narrow/atomics.h"
#include "kjit/narrow/comparisons.h"
#include "kjit/narrow/hints.h"
#include "kjit/narrow/limits.h"
#include "kjit/narrow/maths.h"
#include "kjit/narrow/pairs.h"
#include "kjit/narrow/rounding.h"
#include "kjit/narrow/shuffles.h"

#undef __ONE
#undef __TWO
#undef __ONE_RAW
#undef __TWO_RAW
#undef __OTHER
#undef __FORMAT
#undef __UNIT
#undef __INFINITE
#undef __NAMED
#undef __DOUBLED
#undef __WITH_CONVERSIONS
#undef __WITH_OPERATORS
#undef __WITH_PAIR_OPERATORS
