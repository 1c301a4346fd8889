// Compiles an expression in x and y into a kernel, and draws it: plot 'sin(9 * hypot(x, y) + 3 * atan2(y, x))'
// swirl.png
#include "png.h"
#include "sample.h"

#include <math.h>

enum { SIDE = 768 };

// The expression is a header, so a mistake in it is reported as its own.
static kjit_module *compile_plot(kjit_context *context, const char *expression, bool is_cold) {
    kjit_module *module;
    kjit_header header = {"expression", expression};
    kjit_compile_options options = {
        .size = sizeof options, .headers = &header, .header_count = 1, .no_cache = is_cold, .no_file_includes = true};
    check(kjit_module_from_file(&module, context, beside_program("plot.kj"), &options));
    return module;
}

static void draw(const char *label, kjit_context *context, kjit_module *module, kjit_array *image) {
    kjit_kernel *plot;
    kjit_event *start, *end;
    double ms;
    check(kjit_kernel_find(&plot, module, "plot"));
    check(kjit_event_new(&start, context));
    check(kjit_event_new(&end, context));
    check(kjit_event_record(start, NULL));
    check(KJIT_LAUNCH(plot, kjit_grid3(kjit_xyz(SIDE / 256, SIDE, 1), kjit_xyz(256, 1, 1)), image));
    check(kjit_event_record(end, NULL));
    check(kjit_event_elapsed(&ms, start, end));
    const kjit_compile_info *info = kjit_module_info(module);
    printf("%s: %s in %.2f ms, ran in %.2f ms\n", label, info->from_cache ? "from the cache" : "compiled",
           info->total_ms, ms);
    kjit_event_free(start);
    kjit_event_free(end);
    kjit_kernel_free(plot);
}

int main(int argc, char **argv) {
    static unsigned char pixels[SIDE][SIDE][3];
    const char *expression = argc > 1 ? argv[1] : "sin(9 * hypot(x, y) + 3 * atan2(y, x))";
    kjit_context *context = open_device();
    kjit_array *image;
    check(kjit_array_shaped(&image, context, KJIT_U8, 3, (int64_t[]){SIDE, SIDE, 3}, NULL));
    kjit_module *cold = compile_plot(context, expression, true);
    draw("cold", context, cold, image);
    kjit_module_free(compile_plot(context, expression, false));
    kjit_module *cached = compile_plot(context, expression, false);
    draw("again", context, cached, image);
    check(kjit_array_to_host(image, sizeof pixels, pixels));

    const char *path = argc > 2 ? argv[2] : argc > 1 ? "plot.png" : beside_program("plot.png");
    int status = !write_png(path, pixels[0][0], SIDE, SIDE);
    if (status) perror(path);
    if (!status) printf("wrote %s\n", path);
    // The host knows only the built-in expression, so only that can be checked.
    size_t wrong = 0;
    for (int row = 0; argc == 1 && row < SIDE; row++) {
        for (int column = 0; column < SIDE; column++) {
            double x = (2 * column + 1.0) / SIDE - 1, y = 1 - (2 * row + 1.0) / SIDE;
            wrong += fabs(pixels[row][column][1] - 127.5 * (1 + sin(9 * hypot(x, y) + 3 * atan2(y, x)))) > 1;
        }
    }
    if (argc == 1) status |= conclude("plot", context, cached, wrong);
    kjit_array_free(image);
    kjit_module_free(cold);
    kjit_module_free(cached);
    kjit_close(context);
    return status;
}
