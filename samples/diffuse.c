// A five-point stencil on a plate, whose tiles come and go by tensor copies.
#include "sample.h"

enum { ROWS = 333, COLUMNS = 1004, CELLS = ROWS * COLUMNS };
static float before[ROWS][COLUMNS], after[ROWS][COLUMNS];

static float cell(int y, int x) { return y < 0 || y >= ROWS || x < 0 || x >= COLUMNS ? 0 : before[y][x]; }

int main(void) {
    kjit_context *context = open_device();
    if (is_too_old("diffuse", context, 90)) return kjit_close(context), 0;
    // Small whole numbers, so that every sum is exact.
    for (unsigned i = 0; i < CELLS; i++) before[i / COLUMNS][i % COLUMNS] = (float)(i * 2654435761u >> 22);

    kjit_module *module;
    kjit_kernel *diffuse;
    kjit_array *from, *to;
    kjit_tensor_map from_map, to_map;
    const int64_t shape[] = {ROWS, COLUMNS};
    check(kjit_module_from_file(&module, context, beside_program("diffuse.kj"), NULL));
    check(kjit_kernel_find(&diffuse, module, "diffuse"));
    check(kjit_array_shaped(&from, context, KJIT_F32, 2, shape, NULL));
    check(kjit_array_shaped(&to, context, KJIT_F32, 2, shape, NULL));
    check(kjit_array_write(from, CELLS, before));
    check(kjit_array_tensor_map(&from_map, from, 2, (int64_t[]){34, 136}, NULL));
    check(kjit_array_tensor_map(&to_map, to, 2, (int64_t[]){32, 128}, NULL));
    kjit_config config = kjit_grid3(kjit_xyz((COLUMNS + 127) / 128, (ROWS + 31) / 32, 1), kjit_xyz(256, 1, 1));
    check(KJIT_LAUNCH(diffuse, config, from_map, to_map));
    check(kjit_array_to_host(to, CELLS, after));

    size_t wrong = 0;
    for (int y = 0; y < ROWS; y++)
        for (int x = 0; x < COLUMNS; x++)
            wrong +=
                after[y][x] != cell(y, x) / 2 + (cell(y - 1, x) + cell(y + 1, x) + cell(y, x - 1) + cell(y, x + 1)) / 8;
    int status = conclude("diffuse", context, module, wrong);
    kjit_array_free(from);
    kjit_array_free(to);
    kjit_kernel_free(diffuse);
    kjit_module_free(module);
    kjit_close(context);
    return status;
}
