// y = a*x + y: the smallest whole program.
#include "sample.h"

int main(void) {
    enum { COUNT = 1000003 };
    float *host_x = host_memory(COUNT, sizeof(float)), *host_y = host_memory(COUNT, sizeof(float));
    for (int i = 0; i < COUNT; i++) host_x[i] = (float)i, host_y[i] = (float)(i % 7);

    kjit_context *context = open_device();
    kjit_module *module;
    kjit_kernel *saxpy;
    kjit_array *x, *y;
    check(kjit_module_from_file(&module, context, beside_program("saxpy.kj"), NULL));
    check(kjit_kernel_find(&saxpy, module, "saxpy"));
    check(kjit_array_from_host(&x, context, KJIT_F32, COUNT, host_x));
    check(kjit_array_from_host(&y, context, KJIT_F32, COUNT, host_y));
    check(KJIT_LAUNCH(saxpy, kjit_cover(COUNT), 2.0f, x, y, COUNT));
    check(kjit_array_to_host(y, COUNT, host_y));

    size_t wrong = 0;
    for (int i = 0; i < COUNT; i++) wrong += host_y[i] != (float)(2 * i + i % 7);
    int status = conclude("saxpy", context, module, wrong);
    kjit_array_free(x);
    kjit_array_free(y);
    kjit_kernel_free(saxpy);
    kjit_module_free(module);
    kjit_close(context);
    free(host_x);
    free(host_y);
    return status;
}
