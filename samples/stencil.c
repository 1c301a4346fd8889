// A five-point smoothing stencil, double-buffered through shared memory with memcpy_async.
#include "sample.h"

int main(void) {
    enum { COUNT = 1000003, HALO = 4 };
    float *host_in = host_memory(COUNT + HALO, sizeof(float)), *host_out = host_memory(COUNT, sizeof(float));
    // Small whole numbers, so that every sum is exact.
    for (unsigned i = 0; i < COUNT + HALO; i++) host_in[i] = (float)(i * 2654435761u >> 22);

    kjit_context *context = open_device();
    kjit_module *module;
    kjit_kernel *stencil;
    kjit_array *in, *out;
    check(kjit_module_from_file(&module, context, beside_program("stencil.kj"), NULL));
    check(kjit_kernel_find(&stencil, module, "stencil"));
    check(kjit_array_from_host(&in, context, KJIT_F32, COUNT + HALO, host_in));
    check(kjit_array_new(&out, context, KJIT_F32, COUNT));
    check(KJIT_LAUNCH(stencil, kjit_grid(64, 256), in, out, COUNT));
    check(kjit_array_to_host(out, COUNT, host_out));

    size_t wrong = 0;
    for (const float *at = host_in; at < host_in + COUNT; at++)
        wrong += host_out[at - host_in] != (at[0] + 4 * at[1] + 6 * at[2] + 4 * at[3] + at[4]) / 16;
    int status = conclude("stencil", context, module, wrong);
    kjit_array_free(in);
    kjit_array_free(out);
    kjit_kernel_free(stencil);
    kjit_module_free(module);
    kjit_close(context);
    free(host_in);
    free(host_out);
    return status;
}
