// Operators and conversions. Where C leaves a result undefined, it is the GPU's.
#include "runtime/device/cpu/machine.h"

#include <inttypes.h>
#include <math.h>

#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__)
#define WITH_HARDWARE_FMA __attribute__((target_clones("fma", "default")))
#else
#define WITH_HARDWARE_FMA
#endif

#define CLOSURE(name, expression)                                                                       \
    void name(Warp *warp, const Op *op) {                                                               \
        const Value *as = operand(warp, op->a), *bs = operand(warp, op->b), *cs = operand(warp, op->c); \
        Value *results = warp->frame[op->result];                                                       \
        const uint64_t scale = op->scale, offset = op->offset;                                          \
        FOR_ACTIVE(warp, lane, {                                                                        \
            Value a = as[lane];                                                                         \
            Value b = bs[lane];                                                                         \
            Value c = cs[lane];                                                                         \
            (void)b;                                                                                    \
            (void)c;                                                                                    \
            results[lane] = (Value)(expression);                                                        \
        });                                                                                             \
        (void)scale, (void)offset;                                                                      \
    }

enum { I32, U32, I64, U64, F32, F64, CLASS_COUNT };

static int class_of(const Type *type) {
    if (type_is_real(type)) return type->kind == TYPE_FLOAT ? F32 : F64;
    return (type->size == 8 ? I64 : I32) + !type_is_signed(type);
}

static Value signed_quotient(Value a, Value b) {
    return !b ? UINT64_MAX : b == UINT64_MAX ? -a : (Value)((int64_t)a / (int64_t)b);
}
static Value signed_remainder(Value a, Value b) {
    return !b ? UINT64_MAX : b == UINT64_MAX ? 0 : (Value)((int64_t)a % (int64_t)b);
}

// clang-format off
#define INTEGERS(name, expression)                     \
    static CLOSURE(name##_i32, (int32_t)(expression))  \
    static CLOSURE(name##_u32, (uint32_t)(expression)) \
    static CLOSURE(name##_64, expression)
#define REALS(name, symbol)                                              \
    static CLOSURE(name##_f32, of_float(as_float(a) symbol as_float(b))) \
    static CLOSURE(name##_f64, of_double(as_double(a) symbol as_double(b)))
#define COMPARISON(name, symbol)                                \
    static CLOSURE(name##_signed, (int64_t)a symbol (int64_t)b) \
    static CLOSURE(name##_unsigned, a symbol b)                 \
    static CLOSURE(name##_f32, as_float(a) symbol as_float(b))  \
    static CLOSURE(name##_f64, as_double(a) symbol as_double(b))

CLOSURE(op_move, a)
CLOSURE(op_offset, a + b * scale + offset)
WITH_HARDWARE_FMA CLOSURE(op_fma_float, of_float(fmaf(as_float(a), as_float(b), as_float(c))))
WITH_HARDWARE_FMA CLOSURE(op_fma_double, of_double(fma(as_double(a), as_double(b), as_double(c))))
INTEGERS(add, a + b) REALS(add, +)
INTEGERS(subtract, a - b) REALS(subtract, -)
INTEGERS(multiply, a * b) REALS(multiply, *)
INTEGERS(negate, -a)
INTEGERS(complement, ~a)
INTEGERS(shift_left, (uint32_t)b < 64 ? a << (uint32_t)b : 0)
REALS(divide, /)
COMPARISON(less, <) COMPARISON(greater, >) COMPARISON(at_most, <=) COMPARISON(at_least, >=)
COMPARISON(equal, ==) COMPARISON(unequal, !=)
static CLOSURE(divide_i32, (int32_t)signed_quotient(a, b))
static CLOSURE(divide_u32, b ? (uint32_t)a / (uint32_t)b : UINT32_MAX)
static CLOSURE(divide_i64, signed_quotient(a, b))
static CLOSURE(divide_u64, b ? a / b : UINT64_MAX)
static CLOSURE(remainder_signed, signed_remainder(a, b))
static CLOSURE(remainder_u32, b ? (uint32_t)a % (uint32_t)b : UINT32_MAX)
static CLOSURE(remainder_u64, b ? a % b : UINT64_MAX)
static CLOSURE(shift_right_signed, (int64_t)a >> ((uint32_t)b < 64 ? (uint32_t)b : 63))
static CLOSURE(shift_right_unsigned, (uint32_t)b < 64 ? a >> (uint32_t)b : 0)
static CLOSURE(bit_and, a & b)
static CLOSURE(bit_or, a | b)
static CLOSURE(bit_xor, a ^ b)
static CLOSURE(negate_f32, a ^ 0x80000000u)
static CLOSURE(negate_f64, a ^ (Value)1 << 63)
static CLOSURE(logical_not, a ^ 1)

static CLOSURE(to_bool, a != 0)
static CLOSURE(to_i8, (int8_t)a)
static CLOSURE(to_u8, (uint8_t)a)
static CLOSURE(to_i16, (int16_t)a)
static CLOSURE(to_u16, (uint16_t)a)
static CLOSURE(to_i32, (int32_t)a)
static CLOSURE(to_u32, (uint32_t)a)
static CLOSURE(f32_to_bool, as_float(a) != 0)
static CLOSURE(f64_to_bool, as_double(a) != 0)
static CLOSURE(f32_to_f64, of_double(as_float(a)))
static CLOSURE(signed_to_f32, of_float((float)(int64_t)a))
static CLOSURE(unsigned_to_f32, of_float((float)a))
static CLOSURE(signed_to_f64, of_double((double)(int64_t)a))
static CLOSURE(unsigned_to_f64, of_double((double)a))
static CLOSURE(f64_to_f32, float_from_double(as_double(a)))
static CLOSURE(f32_to_integer, integer_from_real(as_float(a), true, op->kind))
static CLOSURE(f64_to_integer, integer_from_real(as_double(a), false, op->kind))

#define INTEGER_ROW(name) name##_i32, name##_u32, name##_64, name##_64
#define COMPARISON_ROW(name) {name##_signed, name##_unsigned, name##_signed, name##_unsigned, name##_f32, name##_f64}
#define UNIFORM_ROW(name) {name, name, name, name}
static Closure *const operators[OP_COUNT][CLASS_COUNT] = {
    [OP_ADD] = {INTEGER_ROW(add), add_f32, add_f64},
    [OP_SUBTRACT] = {INTEGER_ROW(subtract), subtract_f32, subtract_f64},
    [OP_MULTIPLY] = {INTEGER_ROW(multiply), multiply_f32, multiply_f64},
    [OP_DIVIDE] = {divide_i32, divide_u32, divide_i64, divide_u64, divide_f32, divide_f64},
    [OP_REMAINDER] = {remainder_signed, remainder_u32, remainder_signed, remainder_u64},
    [OP_SHIFT_LEFT] = {INTEGER_ROW(shift_left)},
    [OP_SHIFT_RIGHT] = {shift_right_signed, shift_right_unsigned, shift_right_signed, shift_right_unsigned},
    [OP_LESS] = COMPARISON_ROW(less), [OP_GREATER] = COMPARISON_ROW(greater),
    [OP_LESS_EQUAL] = COMPARISON_ROW(at_most), [OP_GREATER_EQUAL] = COMPARISON_ROW(at_least),
    [OP_EQUAL] = COMPARISON_ROW(equal), [OP_NOT_EQUAL] = COMPARISON_ROW(unequal),
    [OP_BIT_AND] = UNIFORM_ROW(bit_and), [OP_BIT_OR] = UNIFORM_ROW(bit_or), [OP_BIT_XOR] = UNIFORM_ROW(bit_xor),
    [OP_NEGATE] = {INTEGER_ROW(negate), negate_f32, negate_f64},
    [OP_COMPLEMENT] = {INTEGER_ROW(complement)},
    [OP_NOT] = UNIFORM_ROW(logical_not),
};
// clang-format on

Closure *operator_closure(Operator op, const Type *type) { return operators[op][class_of(type)]; }

Value integer_from_real(double real, bool is_from_float, TypeKind to) {
    const ScalarInfo *info = &scalar_info[to];
    Type type = {.kind = to, .size = info->size};
    bool is_wide = info->size == 8;
    if (isnan(real)) return is_wide ? (Value)1 << 63 : is_from_float ? 0 : type_wrap(&type, 0x80000000u);
    // A narrow result is the low part of the 32-bit one.
    double bound = ldexp(1, (is_wide ? 64 : 32) - info->is_signed);
    Value largest = (is_wide ? UINT64_MAX : UINT32_MAX) >> info->is_signed;
    if (real >= bound) return type_wrap(&type, largest);
    if (!info->is_signed) return real > 0 ? type_wrap(&type, (Value)real) : 0;
    return type_wrap(&type, real <= -bound ? ~largest : (Value)(int64_t)real);
}

Closure *conversion_closure(const Type *from, const Type *to) {
    static Closure *const narrowing[2][5] = {{[1] = to_u8, [2] = to_u16, [4] = to_u32},
                                             {[1] = to_i8, [2] = to_i16, [4] = to_i32}};
    bool is_signed = type_is_signed(from);
    if (from->kind == TYPE_FLOAT)
        return to->kind == TYPE_BOOL ? f32_to_bool : type_is_real(to) ? f32_to_f64 : f32_to_integer;
    if (from->kind == TYPE_DOUBLE)
        return to->kind == TYPE_BOOL ? f64_to_bool : type_is_real(to) ? f64_to_f32 : f64_to_integer;
    if (to->kind == TYPE_FLOAT) return is_signed || from->size < 8 ? signed_to_f32 : unsigned_to_f32;
    if (to->kind == TYPE_DOUBLE) return is_signed || from->size < 8 ? signed_to_f64 : unsigned_to_f64;
    if (to->kind == TYPE_BOOL) return to_bool;
    bool keeps_value = to->size == 8 || (to->size > from->size && (!is_signed || type_is_signed(to)));
    return keeps_value ? NULL : narrowing[type_is_signed(to)][to->size];
}

// Runs before a signed operation or a division. `target` is the operator.
void op_check_arithmetic(Warp *warp, const Op *op) {
    const ScalarInfo *info = &scalar_info[op->kind];
    Operator which = op->target;
    EACH_LANE (lane, warp->active) {
        int64_t a = (int64_t)operand(warp, op->a)[lane], b = (int64_t)operand(warp, op->b)[lane];
        bool divides = which == OP_DIVIDE || which == OP_REMAINDER;
        Thread thread = {warp, op, lane};
        if (divides && !b)
            thread_fail(thread, "integer division by zero%s",
                        blame_variable(thread, op->node->children.items[op->node->children.count - 1]));
        if (!info->is_signed) continue;
        __int128 exact = divides                ? (__int128)a / b
                         : which == OP_MULTIPLY ? (__int128)a * b
                         : which == OP_ADD      ? (__int128)a + b
                         : which == OP_SUBTRACT ? (__int128)a - b
                                                : -(__int128)a;
        if (exact == (info->size == 8 ? (int64_t)exact : (int32_t)exact)) continue;
        if (which == OP_NEGATE)
            thread_fail(thread, "signed overflow: -(%" PRId64 ") does not fit in %s%s", a, info->spelling,
                        blame_variable(thread, op->node));
        thread_fail(thread, "signed overflow: %" PRId64 " %s %" PRId64 " does not fit in %s%s", a,
                    operator_info[which].spelling, b, info->spelling, blame_variable(thread, op->node));
    }
}
