// A histogram of bytes, with atomics in shared and global memory.
#include "sample.h"

int main(void) {
    enum { COUNT = 3000017, BINS = 256 };
    unsigned char *host_bytes = host_memory(COUNT, 1);
    unsigned expected[BINS] = {0}, found[BINS];
    for (unsigned i = 0; i < COUNT; i++) expected[host_bytes[i] = (unsigned char)(i * i * 2654435761u >> 24)]++;

    kjit_context *context = open_device();
    kjit_module *module;
    kjit_kernel *histogram;
    kjit_array *bytes, *bins;
    check(kjit_module_from_file(&module, context, beside_program("histogram.kj"), NULL));
    check(kjit_kernel_find(&histogram, module, "histogram"));
    check(kjit_array_from_host(&bytes, context, KJIT_U8, COUNT, host_bytes));
    check(kjit_array_new(&bins, context, KJIT_U32, BINS));
    check(KJIT_LAUNCH(histogram, kjit_grid(128, 256), bytes, bins, COUNT));
    check(kjit_array_to_host(bins, BINS, found));

    int status = conclude("histogram", context, module, memcmp(found, expected, sizeof found) != 0);
    kjit_array_free(bytes);
    kjit_array_free(bins);
    kjit_kernel_free(histogram);
    kjit_module_free(module);
    kjit_close(context);
    free(host_bytes);
    return status;
}
