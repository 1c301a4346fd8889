// CUDA's maths library, computed in double by the host's and rounded once.
#include "runtime/device/cpu/meaning.h"

#include <math.h>

#define X as_double(x[0])
#define Y as_double(x[1])
#define REAL(name, expression) LANE_FUNCTION(name##_lane, of_double(expression))
#define IS_FLOAT (argument_type(call, 0)->kind == TYPE_FLOAT)

// sin(pi x) or cos(pi x), exact at whole and half numbers.
static double sine_of_turn(double x, int quarters_ahead) {
    double reduced = fmod(x, 2), halves = nearbyint(2 * reduced), angle = M_PI * (reduced - halves / 2);
    if (isnan(reduced)) return reduced;
    int quadrant = ((int)halves + quarters_ahead) & 3;
    double result = (quadrant & 1 ? cos(angle) : sin(angle)) * (quadrant & 2 ? -1 : 1);
    return result != 0 ? result : quarters_ahead ? 0 : copysign(0, x);
}

static double scaled_erfc(double x) {
    if (!(x > 25)) return (double)(expl((long double)x * x) * erfcl(x));
    double sum = 1, term = 1;
    for (int k = 1; k < 10; k++) sum += term *= (1 - 2 * k) / (2 * x * x);
    return sum / x / sqrt(M_PI);
}

// Newton's method on log erfc, which is concave, so it converges from any start.
static double inverse_erfc(double y) {
    if (!(y > 0 && y < 2)) return y == 0 ? INFINITY : y == 2 ? -INFINITY : NAN;
    if (y > 1) return -inverse_erfc(2 - y);
    long double x = sqrtl(-logl(y));
    for (int step = 0; step < 12; step++) x += (logl(erfcl(x)) - logl(y)) * erfcl(x) * expl(x * x) / M_2_SQRTPI;
    return (double)x;
}

static double inverse_erf(double y) {
    if (!(fabs(y) < 0.5)) return copysign(inverse_erfc(1 - fabs(y)), y);
    long double x = y;
    for (int step = 0; step < 8; step++) x -= (erfl(x) - y) * expl(x * x) / M_2_SQRTPI;
    return (double)x;
}

static double modified_bessel(int order, double x) {
    long double term = order ? x / 2.0L : 1, sum = term;
    for (int k = 1; k < 2000 && fabsl(term) > fabsl(sum) * 1e-20L; k++)
        sum += term *= (long double)x * x / (4.0L * k * (k + order));
    return (double)sum;
}

static double length_of(const Call *call) {
    double length = 0;
    for (uint32_t i = 0; i < call->thread.op->argument_count; i++) length = hypot(length, as_double(call->x[i]));
    return length;
}

static double length_in_memory(const Call *call) {
    const Type *element = argument_type(call, 1)->target;
    double length = 0;
    for (int64_t i = 0; i < (int64_t)call->x[0]; i++) {
        Value value = memory_load(call->thread, call->x[1] + (uint64_t)i * element->size, element);
        length = hypot(length, element->kind == TYPE_FLOAT ? as_float(value) : as_double(value));
    }
    return length;
}

static void put(const Call *call, unsigned argument, double value) {
    const Type *type = argument_type(call, argument)->target;
    memory_store(call->thread, call->x[argument], type,
                 type->kind == TYPE_FLOAT    ? of_float((float)value)
                 : type->kind == TYPE_DOUBLE ? of_double(value)
                                             : (Value)(int64_t)value);
}

static Value split(const Call *call) {
    double x = as_double(call->x[0]), whole = 0, result;
    int number = 0;
    if (call->variant == 'm')
        result = modf(x, &whole);
    else
        result = call->variant == 'f' ? frexp(x, &number) : remquo(x, as_double(call->x[1]), &number);
    put(call, call->thread.op->argument_count - 1, call->variant == 'm' ? whole : number);
    return of_double(result);
}

// -0 is less than +0, and a NaN loses to a number.
static double extreme(double a, double b, bool wants_less) {
    if (isnan(a) || isnan(b)) return isnan(a) ? b : a;
    return (a < b || (a == b && signbit(a))) == wants_less ? a : b;
}

static Value min_or_max(const Call *call) {
    const Type *type = result_type(call);
    if (type_is_real(type)) return of_double(extreme(as_double(call->x[0]), as_double(call->x[1]), call->variant));
    Value a = type_wrap(type, call->x[0]), b = type_wrap(type, call->x[1]);
    return (type_is_signed(type) ? (int64_t)a < (int64_t)b : a < b) == call->variant ? a : b;
}

static Value sign_bit(const Call *call) { return (Value)1 << (8 * argument_type(call, 0)->size - 1); }

// clang-format off
#define HOST_1(F) F(ceil) F(floor) F(trunc) F(round) F(rint) F(nearbyint) F(sqrt) F(logb) F(sin) F(cos) F(tan) F(asin) F(acos) \
    F(atan) F(sinh) F(cosh) F(tanh) F(asinh) F(acosh) F(atanh) F(exp) F(exp2) F(exp10) F(expm1) F(log) F(log2) F(log10) \
    F(log1p) F(cbrt) F(erf) F(erfc) F(tgamma) F(j0) F(j1) F(y0) F(y1)
#define HOST_2(F) F(fdim) F(fmod) F(remainder) F(atan2) F(pow) F(hypot)
#define OWN(F) \
    F(fma, fma(X, Y, as_double(x[2]))) \
    F(nextafter, IS_FLOAT ? nextafterf((float)X, (float)Y) : nextafter(X, Y)) \
    F(ldexp, ldexp(X, (int)x[1])) F(scalbn, ldexp(X, (int)x[1])) F(scalbln, scalbln(X, (long)x[1])) F(nan, NAN) \
    F(sinpi, sine_of_turn(X, 0)) F(cospi, sine_of_turn(X, 1)) F(rsqrt, 1 / sqrt(X)) F(rcbrt, 1 / cbrt(X)) \
    F(lgamma, lgamma_r(X, &(int){0})) F(erfcx, scaled_erfc(X)) F(erfinv, inverse_erf(X)) F(erfcinv, inverse_erfc(X)) \
    F(normcdf, (double)(erfcl(-X / sqrtl(2)) / 2)) F(normcdfinv, -M_SQRT2 * inverse_erfc(2 * X)) \
    F(cyl_bessel_i0, modified_bessel(0, X)) F(cyl_bessel_i1, modified_bessel(1, X)) \
    F(jn, (int)x[0] < 0 ? NAN : jn((int)x[0], Y)) F(yn, (int)x[0] < 0 ? NAN : yn((int)x[0], Y)) \
    F(rhypot, 1 / length_of(call)) F(norm3d, length_of(call)) F(rnorm3d, 1 / length_of(call)) \
    F(norm4d, length_of(call)) F(rnorm4d, 1 / length_of(call)) \
    F(norm, length_in_memory(call)) F(rnorm, 1 / length_in_memory(call)) \
    F(sincos, (put(call, 1, sin(X)), put(call, 2, cos(X)), 0)) \
    F(sincospi, (put(call, 1, sine_of_turn(X, 0)), put(call, 2, sine_of_turn(X, 1)), 0))

#define DEFINE_1(name) REAL(name, name(X))
#define DEFINE_2(name) REAL(name, name(X, Y))
HOST_1(DEFINE_1) HOST_2(DEFINE_2) OWN(REAL)
REAL(divide, X / Y)
// The GPU multiplies by a reciprocal, which is flushed to zero, and raises to a power by way of the logarithm.
REAL(fast_divide, fabs(Y) > 0x1p126 ? X * copysign(0, Y) : X / Y)
REAL(fast_power, exp2(Y * log2(X)))
REAL(saturate, X > 1 ? 1 : X > 0 ? X : 0)
LANE_FUNCTION(ilogb_lane, isnan(X) ? INT32_MIN : ilogb(X))
LANE_FUNCTION(rint_to_integer, integer_from_real(rint(X), IS_FLOAT, TYPE_LONG))
LANE_FUNCTION(round_to_integer, integer_from_real(round(X), IS_FLOAT, TYPE_LONG))
LANE_FUNCTION(is_finite, isfinite(X) != 0)
LANE_FUNCTION(is_infinite, isinf(X) != 0)
LANE_FUNCTION(is_nan, isnan(X) != 0)
// These work on bits, so that a NaN keeps its own.
LANE_FUNCTION(has_sign, (x[0] & sign_bit(call)) != 0)
LANE_FUNCTION(copy_sign, (x[0] & ~sign_bit(call)) | (x[1] & sign_bit(call)))
LANE_FUNCTION(absolute, type_is_real(result_type(call)) ? x[0] & ~sign_bit(call) : (int64_t)x[0] < 0 ? -x[0] : x[0])

#define WIDE(id, function, which) {BUILTIN_##id, .lane = (function), .variant = (which), .widens = true},
#define BITS(id, function) {BUILTIN_##id, .lane = (function)},
#define PAIR(name, function, which) WIDE(name, function, which) WIDE(name##f, function, which)
#define NAMED(name, ...) PAIR(name, name##_lane, 0)
#define EXTREMES(name, wants_less) PAIR(f##name, min_or_max, wants_less) WIDE(name, min_or_max, wants_less) \
    WIDE(u##name, min_or_max, wants_less) WIDE(ll##name, min_or_max, wants_less) WIDE(ull##name, min_or_max, wants_less)
#define FAST(name) WIDE(__##name##f, name##_lane, 0)

const Meaning maths_meanings[] = {
    HOST_1(NAMED) HOST_2(NAMED) OWN(NAMED) NAMED(ilogb)
    PAIR(lrint, rint_to_integer, 0) PAIR(llrint, rint_to_integer, 0)
    PAIR(lround, round_to_integer, 0) PAIR(llround, round_to_integer, 0)
    PAIR(frexp, split, 'f') PAIR(modf, split, 'm') PAIR(remquo, split, 'r')
    EXTREMES(min, true) EXTREMES(max, false)
    WIDE(isfinite, is_finite, 0) WIDE(isinf, is_infinite, 0) WIDE(isnan, is_nan, 0)
    BITS(signbit, has_sign) BITS(copysign, copy_sign) BITS(copysignf, copy_sign)
    BITS(fabs, absolute) BITS(fabsf, absolute) BITS(abs, absolute) BITS(labs, absolute) BITS(llabs, absolute)
    FAST(sin) FAST(cos) FAST(tan) FAST(exp) FAST(exp10) FAST(log) FAST(log2) FAST(log10) WIDE(__powf, fast_power_lane, 0) FAST(tanh) FAST(sincos)
    WIDE(__fdividef, fast_divide_lane, 0) WIDE(fdividef, divide_lane, 0) WIDE(__saturatef, saturate_lane, 0)
    WIDE(__frsqrt_rn, rsqrt_lane, 0)
    {0},
};
// clang-format on
