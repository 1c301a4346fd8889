// launch: 1,1,1 1,1,1 0
#include <float.h>
#include <math.h>
#define CALL(stem, ...) stem##f(__VA_ARGS__)

__global__ void k(const int *in, long long *out) {
    int n = 0, exponent;
    float three = in[3], whole;
    out[n++] = sizeof sqrt(three) + 10 * sizeof sqrt(in[4]) + 100 * sizeof pow(three, 2) + 1000 * sizeof fmax(three, 1.0);
    out[n++] = sqrt(in[16]), out[n++] = CALL(floor, -three / 2), out[n++] = fmod(in[17], three), out[n++] = abs(-three / 2) * 2;
    out[n++] = min(-in[1], 2u), out[n++] = max(three, 3.5) * 2, out[n++] = llmin(-in[5], 1), out[n++] = lroundf(-2.5f * in[1]);
    out[n++] = frexpf(three * 4, &exponent) * 100, out[n++] = exponent, out[n++] = modff(three / 2, &whole) * 10 + whole;
    out[n++] = isnan(NAN * three) + 2 * isinf(HUGE_VAL * three) + 4 * signbit(-0.0f * three) + 8 * isfinite(three);
    out[n++] = __float_as_int(FLT_TRUE_MIN * three), out[n++] = __double_as_longlong(DBL_MAX / three);
    out[n++] = __float_as_int(__fdiv_rd(1, three)), out[n++] = __float_as_int(__fdiv_ru(1, three));
    out[n++] = __float2int_ru(three / 2), out[n++] = __float2uint_rd(-three), out[n++] = __double2ll_rn(2.5 * in[1]);
    out[n++] = __float_as_int(__int2float_rz(0x7fffffff - in[0])), out[n++] = __double2hiint(three), out[n++] = __saturatef(three);
    out[n++] = (int)(1e20f * three), out[n++] = roundf(100 * sinf(three)), out[n++] = round(100 * erf(three / 4.0));
    out[n++] = __mul24(in[3] + (1 << 24), 5), out[n++] = __byte_perm(0x03020100 + in[0], 0x07060504, 0x4173);
    out[n++] = __funnelshift_l(0x80000000u, in[1], 33), out[n++] = __dp4a(0x01ff0203 + in[0], 0x01020304, 1);
    out[n++] = __sad(-in[3], 4, 1), out[n++] = __hadd(in[3], -8), out[n++] = __vaddus4(0xf0f00101u + in[0], 0x20010101);
    out[n++] = __clzll(in[1]), out[n++] = __mul64hi(-in[3], 1ll << 62), out[n++] = __popcll(-(long long)in[1]);
    // One rounding, not two: the product's low bits survive.
    float a = 1 + 0x1p-12f * in[1], b = -(1 + 0x1p-11f) * in[1], named = a * a;
    out[n++] = __float_as_int(a * a + b), out[n++] = __float_as_int(named + b);
}
