// The arithmetic of the texture unit. CUDA fixes only that weights have 8 bits; the rest is what an H100 does.
#include "base/narrow.h"
#include "runtime/device/cpu/textures.h"

#include <float.h>
#include <math.h>

// The bits that are kept below the last place of the largest texel: in each texel, and in each slice's sum.
enum { TEXEL_GUARD_BITS = 4, SLICE_GUARD_BITS = 15, SLICE_CORNERS = 4 };

// Exponents are as frexp gives them.
typedef struct {
    int digits, least_exponent;
    uint32_t nan;
} RealFormat;

static const RealFormat single = {FLT_MANT_DIG, FLT_MIN_EXP, 0x7fffffff}, half = {11, -13, 0x7fffe000};

static int32_t integer_of(kjit_type type, uint32_t bits) {
    return type == KJIT_I8 ? (int8_t)bits : type == KJIT_I16 ? (int16_t)bits : (int32_t)bits;
}

static uint32_t normalized(int32_t value, int32_t largest) {
    return (uint32_t)of_float(fmaxf((float)value / (float)largest, -1));
}

static uint32_t widened_half(uint32_t bits) {
    double value = narrow_value(NARROW_HALF, (uint16_t)bits);
    return isnan(value) ? (bits & 0x8000) << 16 | 0x7f800000 | (bits & 0x3ff) << 13 : (uint32_t)of_float((float)value);
}

uint32_t channel_read(const TextureLayout *layout, uint32_t bits) {
    static const int32_t largest[] = {
        [KJIT_I8] = INT8_MAX, [KJIT_U8] = UINT8_MAX, [KJIT_I16] = INT16_MAX, [KJIT_U16] = UINT16_MAX};
    if (layout->type == KJIT_F16) return widened_half(bits);
    int32_t value = integer_of(layout->type, bits);
    return layout->options.read == KJIT_READ_NORMALIZED ? normalized(value, largest[layout->type]) : (uint32_t)value;
}

// The whole is split along z, then x, then y, so the weights always add up to it.
static void find_weights(const unsigned fractions[3], unsigned weights[CORNERS]) {
    enum { HALF = WHOLE_WEIGHT / 2 };
    for (unsigned z = 0; z < 2; z++, weights += SLICE_CORNERS) {
        unsigned slice = z ? fractions[2] : WHOLE_WEIGHT - fractions[2];
        unsigned right = (slice * fractions[0] + HALF) / WHOLE_WEIGHT, left = slice - right;
        weights[3] = (right * fractions[1] + HALF) / WHOLE_WEIGHT;
        weights[2] = (left * fractions[1] + HALF - 1) / WHOLE_WEIGHT;
        weights[1] = right - weights[3];
        weights[0] = left - weights[2];
    }
}

// The result is a normalized integer of 16 bits.
static uint32_t filter_integers(kjit_type type, const uint32_t bits[CORNERS], const unsigned weights[CORNERS]) {
    int32_t sum = 0;
    for (unsigned i = 0; i < CORNERS; i++) sum += integer_of(type, bits[i]) * (int32_t)weights[i];
    // This is close to 32767 / (127 * 256) times the sum.
    if (type == KJIT_I8) return normalized(sum + (((sum >> 4) * 257 + 1024) >> 11), INT16_MAX);
    if (type == KJIT_U8) sum *= UINT16_MAX / UINT8_MAX;
    return normalized((sum + WHOLE_WEIGHT / 2) >> WEIGHT_BITS, type == KJIT_I16 ? INT16_MAX : UINT16_MAX);
}

static int exponent_of(const RealFormat *format, double value) {
    int exponent;
    frexp(value, &exponent);
    return value != 0 && exponent > format->least_exponent ? exponent : format->least_exponent;
}

// To a multiple of 2^place.
static double rounded(double (*rounding)(double), double value, int place) {
    return ldexp(rounding(ldexp(value, -place)), place);
}

// Halves never come so low.
static double flushed(double value) { return fabs(value) < FLT_MIN ? copysign(0, value) : value; }

// Texels are cut to the precision of the largest, and then summed exactly.
static double slice_sum(const RealFormat *format, const double *values, const unsigned *weights, int *exponent) {
    double largest = 0, sum = 0;
    for (unsigned i = 0; i < SLICE_CORNERS; i++)
        if (weights[i]) largest = fmax(largest, fabs(values[i]));
    *exponent = exponent_of(format, largest);
    for (unsigned i = 0; i < SLICE_CORNERS; i++)
        sum += weights[i] * rounded(trunc, values[i], *exponent - format->digits - TEXEL_GUARD_BITS);
    return sum / WHOLE_WEIGHT;
}

static double finite_sum(const RealFormat *format, const double values[CORNERS], const unsigned weights[CORNERS]) {
    int near_exponent, far_exponent;
    double near = slice_sum(format, values, weights, &near_exponent);
    double far = slice_sum(format, values + SLICE_CORNERS, weights + SLICE_CORNERS, &far_exponent);
    // Slices are aligned four bits at a time.
    int exponent = (((near_exponent > far_exponent ? near_exponent : far_exponent) + 2) | 3) - 2;
    int place = exponent - format->digits - SLICE_GUARD_BITS;
    double sum = rounded(floor, near, place) + rounded(floor, far, place);
    return flushed(rounded(round, sum, exponent_of(format, sum) - format->digits));
}

// An infinity or a NaN counts even if its weight has been rounded to zero.
static uint32_t filter_reals(const TextureLayout *layout, const Neighbourhood *around, const uint32_t bits[CORNERS],
                             const unsigned weights[CORNERS]) {
    const RealFormat *format = layout->type == KJIT_F16 ? &half : &single;
    double values[CORNERS] = {0}, plain_sum = 0;
    bool are_negative_zeros = true;
    for (unsigned i = 0; i < CORNERS; i++) {
        if (!uses_corner(around, i)) continue;
        values[i] = flushed(as_float(channel_read(layout, bits[i])));
        plain_sum += values[i];
        are_negative_zeros &= values[i] == 0 && signbit(values[i]);
    }
    if (isnan(plain_sum)) return format->nan;
    if (are_negative_zeros) return (uint32_t)of_float(-0.0f);
    double result = isinf(plain_sum) ? plain_sum : finite_sum(format, values, weights);
    return (uint32_t)of_float((float)result);
}

uint32_t channel_filter(const TextureLayout *layout, const Neighbourhood *around, unsigned channel) {
    uint32_t bits[CORNERS];
    unsigned weights[CORNERS];
    for (unsigned i = 0; i < CORNERS; i++) bits[i] = around->bits[i][channel];
    find_weights(around->fractions, weights);
    return layout->options.read == KJIT_READ_NORMALIZED ? filter_integers(layout->type, bits, weights)
                                                        : filter_reals(layout, around, bits, weights);
}
