// Rotates an image through a texture and a surface, and writes it out: rotate [DEGREES [FILE.png]]
#include "png.h"
#include "sample.h"

#include <math.h>

enum { SIDE = 500, SQUARE = 50 };

static unsigned char image[SIDE][SIDE][4], turned[SIDE][SIDE][4], pixels[SIDE][SIDE][3];

static void draw_chessboard(void) {
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            image[y][x][0] = (unsigned char)(255 * x / SIDE);
            image[y][x][1] = (unsigned char)(255 * y / SIDE);
            image[y][x][2] = (x / SQUARE + y / SQUARE) % 2 ? 220 : 30;
        }
    }
}

static int mirrored(int i) { return i < 0 ? -1 - i : i < SIDE ? i : 2 * SIDE - 1 - i; }

static double expected(int x, int y, int channel, double angle) {
    double centre = (SIDE - 1) / 2.0, u = x - centre, v = y - centre, sum = 0;
    double from_x = u * cos(angle) - v * sin(angle) + centre, from_y = u * sin(angle) + v * cos(angle) + centre;
    int left = (int)floor(from_x), top = (int)floor(from_y);
    for (int row = top; row < top + 2; row++)
        for (int column = left; column < left + 2; column++)
            sum += (1 - fabs(from_x - column)) * (1 - fabs(from_y - row)) *
                   image[mirrored(row)][mirrored(column)][channel];
    return sum;
}

// Weights of 8 bits, and the rounding to a byte, are together worth less than 2.5.
static size_t count_wrong(double angle) {
    size_t wrong = 0;
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            for (int channel = 0; channel < 3; channel++)
                wrong += !(fabs(turned[y][x][channel] - expected(x, y, channel, angle)) < 2.5);
    return wrong;
}

static bool save(const char *path) {
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) memcpy(pixels[y][x], turned[y][x], sizeof pixels[y][x]);
    if (!write_png(path, pixels[0][0], SIDE, SIDE)) return perror(path), false;
    printf("wrote %s\n", path);
    return true;
}

int main(int argc, char **argv) {
    char *end = "";
    double degrees = argc > 1 ? strtod(argv[1], &end) : 30, angle = fmod(degrees, 360) * M_PI / 180;
    if (*end || !isfinite(degrees)) return fprintf(stderr, "'%s' is not a number of degrees\n", argv[1]), 2;
    draw_chessboard();

    kjit_context *context = open_device();
    kjit_module *module;
    kjit_kernel *rotate;
    kjit_array *array;
    kjit_texture *from, *to;
    kjit_texture_options filtered = {.size = sizeof filtered,
                                     .channels = 4,
                                     .address = {KJIT_ADDRESS_MIRROR, KJIT_ADDRESS_MIRROR},
                                     .filter = KJIT_FILTER_LINEAR,
                                     .read = KJIT_READ_NORMALIZED,
                                     .normalized_coordinates = true};
    kjit_texture_options writable = {.size = sizeof writable, .channels = 4, .has_surface = true};
    check(kjit_module_from_file(&module, context, beside_program("rotate.kj"), NULL));
    check(kjit_kernel_find(&rotate, module, "rotate"));
    check(kjit_array_shaped(&array, context, KJIT_U8, 3, (int64_t[]){SIDE, SIDE, 4}, NULL));
    check(kjit_texture_new(&to, array, &writable));
    check(kjit_array_write(array, sizeof image, image));
    check(kjit_texture_new(&from, array, &filtered));
    kjit_config config = kjit_grid3(kjit_xyz((SIDE + 15) / 16, (SIDE + 15) / 16, 1), kjit_xyz(16, 16, 1));
    check(KJIT_LAUNCH(rotate, config, from, kjit_arg_surface(to), SIDE, angle));
    check(kjit_texture_read(to, array));
    check(kjit_array_to_host(array, sizeof turned, turned));

    int status = !save(argc > 2 ? argv[2] : beside_program("rotate.png"));
    status |= conclude("rotate", context, module, count_wrong(angle));
    kjit_texture_free(from);
    kjit_texture_free(to);
    kjit_array_free(array);
    kjit_kernel_free(rotate);
    kjit_module_free(module);
    kjit_close(context);
    return status;
}
