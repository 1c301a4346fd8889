// The instructions that convert a pair of 8-bit, 6-bit or 4-bit floats, numbered as in grammar/builtins/narrow.def.
#include "base/narrow.h"
#include "runtime/device/cpu/meaning.h"

#include <math.h>

typedef struct {
    int fraction_bits, least_exponent;
    unsigned sign, largest; // as bits
    unsigned stride;        // the bits from the low number of a pair to the high one
    bool has_infinity;
} Format;

static const Format formats[] = {
    {3, -6, 0x80, 0x7e, 8, false}, // e4m3
    {2, -14, 0x80, 0x7b, 8, true}, // e5m2
    {3, 0, 0x20, 0x1f, 8, false},  // e2m3
    {2, -2, 0x20, 0x1f, 8, false}, // e3m2
    {1, 0, 0x08, 0x07, 4, false},  // e2m1
};

// e8m0, a power of two with no sign, is numbered after them.
enum { SCALE = COUNT_OF(formats), SCALE_BIAS = 127, SCALE_NAN = 0xff, SATURATES = 1, ROUNDS_UP = 2 };

static unsigned number_bits(const Format *format, double value) {
    if (isnan(value)) return format->sign - 1;
    int exponent = ilogb(fmax(fmin(fabs(value), 0x1p16), ldexp(1, format->least_exponent)));
    // The leading bit adds one to the exponent field, and so does a carry out of the fraction.
    double size = ldexp(exponent - format->least_exponent, format->fraction_bits) +
                  rint(ldexp(fabs(value), format->fraction_bits - exponent));
    return (signbit(value) ? format->sign : 0) | (unsigned)fmin(size, format->largest);
}

static double number_value(const Format *format, unsigned bits) {
    int width = format->fraction_bits;
    unsigned size = bits & (format->sign - 1), steps = size >> width ? (size >> width) - 1 : 0;
    double value = ldexp(size - (steps << width), (int)steps + format->least_exponent - width);
    if (size > format->largest) value = format->has_infinity && size == format->largest + 1 ? INFINITY : NAN;
    return bits & format->sign ? -value : value;
}

static unsigned scale_bits(unsigned way, double value) {
    if (isnan(value)) return SCALE_NAN;
    double size = fmax(fmin(fabs(value), ldexp(1, SCALE_NAN - SCALE_BIAS)), ldexp(1, -SCALE_BIAS));
    int exponent = ilogb(size);
    unsigned bits = (unsigned)(exponent + SCALE_BIAS) + (way & ROUNDS_UP && size > ldexp(1, exponent));
    return way & SATURATES && bits == SCALE_NAN ? SCALE_NAN - 1 : bits;
}

static double number_to_narrow(const Call *call, unsigned index) {
    if (call->thread.op->argument_count == 2) return as_float(call->x[index]);
    return narrow_value(NARROW_HALF, (uint16_t)(call->x[0] >> 16 * index));
}

static Value narrow_pair(const Call *call) {
    unsigned way = call->thread.op->node->constant;
    double low = number_to_narrow(call, 0), high = number_to_narrow(call, 1);
    if (way >= SCALE) return scale_bits(way - SCALE, low) | scale_bits(way - SCALE, high) << 8;
    return number_bits(&formats[way], low) | number_bits(&formats[way], high) << formats[way].stride;
}

static Value widen_part(const Call *call, unsigned index) {
    unsigned format = call->thread.op->node->constant, pair = (unsigned)call->x[0];
    if (format < SCALE) {
        double value = number_value(&formats[format], pair >> formats[format].stride * index);
        return narrow_bits(NARROW_HALF, value, ROUND_NEAREST);
    }
    int bits = (uint8_t)(pair >> 8 * index);
    return narrow_bits(NARROW_BFLOAT, bits == SCALE_NAN ? NAN : ldexp(1, bits - SCALE_BIAS), ROUND_NEAREST);
}

LANE_FUNCTION(widen_pair, widen_part(call, 0) | widen_part(call, 1) << 16)

const Meaning small_float_meanings[] = {
    LANE_ROW(__kjit_small_narrow, narrow_pair, 0),
    LANE_ROW(__kjit_small_widen, widen_pair, 0),
    {0},
};
