// Arithmetic and conversions in a stated rounding mode, done by the host's hardware in that mode.
#include "runtime/device/cpu/meaning.h"

#include <fenv.h>
#include <math.h>

enum { ADD, SUBTRACT, MULTIPLY, DIVIDE, FUSE, INVERT, ROOT, CONVERT };
enum { MODE_COUNT = 4 };
static const int modes[MODE_COUNT] = {FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};

// The operands and the result are volatile, so that the compiler cannot move the operation out of the mode.
#define OPERATE(type, as, fused, root)                                            \
    static type operate_##type(int operation, const Value *x, const Type *from) { \
        volatile type a = as(x[0]), b = operation < INVERT ? as(x[1]) : 0;        \
        volatile Value bits = x[0];                                               \
        switch (operation) {                                                      \
        case ADD: return a + b;                                                   \
        case SUBTRACT: return a - b;                                              \
        case MULTIPLY: return a * b;                                              \
        case DIVIDE: return a / b;                                                \
        case FUSE: return fused(a, b, as(x[2]));                                  \
        case INVERT: return 1 / a;                                                \
        case ROOT: return root(a);                                                \
        default:                                                                  \
            return type_is_real(from)     ? (type)as_double(bits)                 \
                   : type_is_signed(from) ? (type)(int64_t)bits                   \
                                          : (type)bits;                           \
        }                                                                         \
    }
OPERATE(float, as_float, fmaf, sqrtf)
OPERATE(double, as_double, fma, sqrt)

static Value rounded(const Call *call) {
    const Type *from = argument_type(call, 0), *to = result_type(call);
    int operation = call->variant / MODE_COUNT, mode = modes[call->variant % MODE_COUNT];
    volatile Value result;
    if (mode != FE_TONEAREST) fesetround(mode);
    if (type_is_integer(to))
        result = integer_from_real(nearbyint(from->kind == TYPE_FLOAT ? as_float(call->x[0]) : as_double(call->x[0])),
                                   from->kind == TYPE_FLOAT, to->kind);
    else if (to->kind == TYPE_FLOAT)
        result = of_float(operate_float(operation, call->x, from));
    else
        result = of_double(operate_double(operation, call->x, from));
    if (mode != FE_TONEAREST) fesetround(FE_TONEAREST);
    return result;
}

LANE_FUNCTION(same_bits, result_type(call)->kind == TYPE_FLOAT ? (uint32_t)x[0] : x[0])
LANE_FUNCTION(high_word, x[0] >> 32)
LANE_FUNCTION(joined_words, x[0] << 32 | (uint32_t)x[1])

// clang-format off
#define ROW(id, function, which) LANE_ROW(id, function, which),
#define MODE(id, operation, mode) ROW(id, rounded, (operation) * MODE_COUNT + (mode))
#define MODES(name, operation) MODE(name##_rn, operation, 0) MODE(name##_rz, operation, 1) MODE(name##_ru, operation, 2) MODE(name##_rd, operation, 3)
#define TO_INTEGERS(from) MODES(from##2int, CONVERT) MODES(from##2uint, CONVERT) MODES(from##2ll, CONVERT) MODES(from##2ull, CONVERT)

const Meaning rounding_meanings[] = {
    MODES(__fadd, ADD) MODES(__fsub, SUBTRACT) MODES(__fmul, MULTIPLY) MODES(__fdiv, DIVIDE) MODES(__fmaf, FUSE)
    MODES(__fmaf_ieee, FUSE) MODES(__frcp, INVERT) MODES(__fsqrt, ROOT)
    MODES(__dadd, ADD) MODES(__dsub, SUBTRACT) MODES(__dmul, MULTIPLY) MODES(__ddiv, DIVIDE) MODES(__fma, FUSE)
    MODES(__drcp, INVERT) MODES(__dsqrt, ROOT)
    TO_INTEGERS(__float) TO_INTEGERS(__double) MODES(__double2float, CONVERT)
    MODES(__int2float, CONVERT) MODES(__uint2float, CONVERT) MODES(__ll2float, CONVERT) MODES(__ull2float, CONVERT)
    MODES(__ll2double, CONVERT) MODES(__ull2double, CONVERT) MODE(__int2double_rn, CONVERT, 0) MODE(__uint2double_rn, CONVERT, 0)
    ROW(__float_as_int, same_bits, 0) ROW(__float_as_uint, same_bits, 0) ROW(__int_as_float, same_bits, 0)
    ROW(__uint_as_float, same_bits, 0) ROW(__double_as_longlong, same_bits, 0) ROW(__longlong_as_double, same_bits, 0)
    ROW(__double2loint, same_bits, 0) ROW(__double2hiint, high_word, 0) ROW(__hiloint2double, joined_words, 0)
    {0},
};
// clang-format on
