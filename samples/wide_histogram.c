// A histogram that is too large for one block's shared memory, kept in a cluster's.
#include "sample.h"

enum { COUNT = 1000003, BINS = 65536 };

int main(void) {
    kjit_context *context = open_device();
    if (is_too_old("wide_histogram", context, 90)) return kjit_close(context), 0;

    uint16_t *host_values = host_memory(COUNT, sizeof *host_values);
    static unsigned expected[BINS], found[BINS];
    for (unsigned i = 0; i < COUNT; i++) expected[host_values[i] = (uint16_t)(i * i * 2654435761u >> 16)]++;

    kjit_module *module;
    kjit_kernel *histogram;
    kjit_array *values, *bins;
    check(kjit_module_from_file(&module, context, beside_program("wide_histogram.kj"), NULL));
    check(kjit_kernel_find(&histogram, module, "wide_histogram"));
    check(kjit_array_from_host(&values, context, KJIT_U16, COUNT, host_values));
    check(kjit_array_new(&bins, context, KJIT_U32, BINS));
    check(KJIT_LAUNCH(histogram, kjit_grid(64, 256), values, bins, COUNT));
    check(kjit_array_to_host(bins, BINS, found));

    int status = conclude("wide_histogram", context, module, memcmp(found, expected, sizeof found) != 0);
    kjit_array_free(values);
    kjit_array_free(bins);
    kjit_kernel_free(histogram);
    kjit_module_free(module);
    kjit_close(context);
    free(host_values);
    return status;
}
