#include "base/narrow.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

enum { SIGN = 0x8000, NOT_A_NUMBER = 0x7fff };

static const struct {
    int fraction_bits, least_exponent;
    unsigned infinity;
} formats[] = {[NARROW_HALF] = {10, -14, 0x7c00}, [NARROW_BFLOAT] = {7, -126, 0x7f80}};

double narrow_value(NarrowFormat format, uint16_t bits) {
    int width = formats[format].fraction_bits;
    unsigned size = bits & ~SIGN, exponent = size >> width, fraction = size & ((1u << width) - 1);
    double value = ldexp(exponent ? fraction | 1u << width : fraction,
                         (exponent ? (int)exponent - 1 : 0) + formats[format].least_exponent - width);
    if (size >= formats[format].infinity) value = fraction ? NAN : INFINITY;
    return bits & SIGN ? -value : value;
}

uint16_t narrow_bits(NarrowFormat format, double value, Rounding rounding) {
    if (isnan(value)) return NOT_A_NUMBER;
    unsigned sign = signbit(value) ? SIGN : 0, infinity = formats[format].infinity;
    if (isinf(value) || value == 0) return (uint16_t)(sign | (value == 0 ? 0 : infinity));
    int width = formats[format].fraction_bits, least = formats[format].least_exponent,
        exponent = ilogb(value) < least ? least : ilogb(value);
    double scaled = ldexp(fabs(value), width - exponent), whole = floor(scaled), rest = scaled - whole;
    bool goes_outward = rounding == (sign ? ROUND_DOWN : ROUND_UP);
    bool steps =
        rounding == ROUND_NEAREST ? rest > 0.5 || (rest == 0.5 && fmod(whole, 2) != 0) : goes_outward && rest > 0;
    // The leading bit adds one to the exponent field, and so does a carry out of the fraction.
    unsigned size = ((unsigned)(exponent - least) << width) + (unsigned)whole + steps;
    if (size >= infinity) size = rounding == ROUND_NEAREST || goes_outward ? infinity : infinity - 1;
    return (uint16_t)(sign | size);
}

uint16_t narrow_fma(NarrowFormat format, uint16_t a, uint16_t b, uint16_t c) {
    double product = narrow_value(format, a) * narrow_value(format, b), addend = narrow_value(format, c),
           sum = product + addend;
    // An inexact sum is given an odd last bit, so that it can never pass for a tie.
    double from_addend = sum - product, lost = (product - (sum - from_addend)) + (addend - from_addend);
    uint64_t bits;
    memcpy(&bits, &sum, sizeof bits);
    if (isfinite(sum) && lost != 0 && bits % 2 == 0) sum = nextafter(sum, lost > 0 ? INFINITY : -INFINITY);
    return narrow_bits(format, sum, ROUND_NEAREST);
}
