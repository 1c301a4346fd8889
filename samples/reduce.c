// A one-pass sum with a grid-wide barrier. kjit sees the grid group, and makes the launch cooperative.
#include "sample.h"

int main(void) {
    enum { COUNT = 4000037, BLOCK = 256 };
    int *host_values = host_memory(COUNT, sizeof(int));
    long long expected = 0, found;
    for (int i = 0; i < COUNT; i++) expected += host_values[i] = i % 100003 - 1234;

    kjit_context *context = open_device();
    kjit_module *module;
    kjit_kernel *reduce;
    kjit_array *values, *parts, *total;
    unsigned blocks;
    check(kjit_module_from_file(&module, context, beside_program("reduce.kj"), NULL));
    check(kjit_kernel_find(&reduce, module, "reduce"));
    check(kjit_kernel_resident_blocks(&blocks, reduce, BLOCK, 0));
    check(kjit_array_from_host(&values, context, KJIT_I32, COUNT, host_values));
    check(kjit_array_new(&parts, context, KJIT_I64, blocks));
    check(kjit_array_new(&total, context, KJIT_I64, 1));
    check(KJIT_LAUNCH(reduce, kjit_grid(blocks, BLOCK), values, parts, total, COUNT));
    check(kjit_array_to_host(total, 1, &found));

    int status = conclude("reduce", context, module, found != expected);
    kjit_array_free(values);
    kjit_array_free(parts);
    kjit_array_free(total);
    kjit_kernel_free(reduce);
    kjit_module_free(module);
    kjit_close(context);
    free(host_values);
    return status;
}
