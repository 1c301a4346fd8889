// Writes 8-bit RGB as a PNG, with no compression and so no library.
#ifndef SAMPLE_PNG_H
#define SAMPLE_PNG_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct {
    FILE *file;
    uint32_t crc, sum, sum_of_sums;
} Png;

static inline void png_byte(Png *png, unsigned byte) {
    fputc((unsigned char)byte, png->file);
    png->crc ^= byte & 255;
    for (int bit = 0; bit < 8; bit++) png->crc = png->crc >> 1 ^ (png->crc & 1 ? 0xedb88320 : 0);
}

static inline void png_word(Png *png, uint32_t word) {
    for (int shift = 24; shift >= 0; shift -= 8) png_byte(png, word >> shift);
}

static inline void png_chunk(Png *png, const char *name, uint32_t size) {
    png_word(png, size);
    png->crc = UINT32_MAX;
    while (*name) png_byte(png, (unsigned char)*name++);
}

// Each row is one stored block of deflate, so it may have at most 21,844 pixels.
static inline bool write_png(const char *path, const unsigned char *pixels, uint32_t width, uint32_t height) {
    Png png = {fopen(path, "wb"), 0, 1, 0};
    uint32_t line = 1 + 3 * width;
    if (!png.file) return false;
    fputs("\x89PNG\r\n\x1a\n", png.file);
    png_chunk(&png, "IHDR", 13);
    png_word(&png, width), png_word(&png, height), png_word(&png, 0x08020000), png_byte(&png, 0);
    png_word(&png, ~png.crc);
    png_chunk(&png, "IDAT", 2 + height * (5 + line) + 4);
    png_byte(&png, 0x78), png_byte(&png, 1);
    for (uint32_t row = 0; row < height; row++) {
        png_byte(&png, row + 1 == height);
        png_byte(&png, line), png_byte(&png, line >> 8), png_byte(&png, ~line), png_byte(&png, ~line >> 8);
        for (uint32_t i = 0; i < line; i++) {
            unsigned byte = i ? *pixels++ : 0;
            png_byte(&png, byte);
            png.sum = (png.sum + byte) % 65521, png.sum_of_sums = (png.sum_of_sums + png.sum) % 65521;
        }
    }
    png_word(&png, png.sum_of_sums << 16 | png.sum);
    png_word(&png, ~png.crc);
    png_chunk(&png, "IEND", 0);
    png_word(&png, ~png.crc);
    bool is_whole = !ferror(png.file);
    return fclose(png.file) == 0 && is_whole;
}

#endif
