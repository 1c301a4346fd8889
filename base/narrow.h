// The 16-bit floating-point formats, as bits.
#ifndef BASE_NARROW_H
#define BASE_NARROW_H

#include <stdint.h>

typedef enum { NARROW_HALF, NARROW_BFLOAT } NarrowFormat;
typedef enum { ROUND_NEAREST, ROUND_TO_ZERO, ROUND_UP, ROUND_DOWN, ROUNDING_COUNT } Rounding;

double narrow_value(NarrowFormat format, uint16_t bits);
// Every NaN becomes 0x7fff, as on the GPU.
uint16_t narrow_bits(NarrowFormat format, double value, Rounding rounding);
// a * b + c with one rounding.
uint16_t narrow_fma(NarrowFormat format, uint16_t a, uint16_t b, uint16_t c);

#endif
