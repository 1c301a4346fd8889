// What the samples share: error handling, and finding their kernels.
#ifndef SAMPLE_H
#define SAMPLE_H

#include <kjit.h>

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static inline void check(kjit_status status) {
    if (status == KJIT_OK) return;
    fprintf(stderr, "%s\n", kjit_error_message());
    exit(status == KJIT_ERROR_UNAVAILABLE ? 3 : 1);
}

static inline void *host_memory(size_t count, size_t size) {
    void *memory = calloc(count, size);
    if (!memory) exit(3);
    return memory;
}

// The build puts each sample's kernel file beside its program.
static inline const char *beside_program(const char *name) {
    static char path[PATH_MAX + NAME_MAX];
    ssize_t length = readlink("/proc/self/exe", path, PATH_MAX);
    while (length > 0 && path[length - 1] != '/') length--;
    snprintf(path + (length > 0 ? length : 0), NAME_MAX, "%s", name);
    return path;
}

// The GPU if there is one, else the CPU device, unless KJIT_DEVICE chooses.
static inline kjit_context *open_device(void) {
    kjit_context *context;
    check(kjit_open(&context,
                    &(kjit_options){.size = sizeof(kjit_options), .device = getenv("KJIT_DEVICE") ? NULL : "auto"}));
    return context;
}

// Says that the sample is skipped, if it needs a newer GPU.
static inline bool is_too_old(const char *name, const kjit_context *context, int least_arch) {
    const kjit_device_info *device = kjit_context_device(context);
    if (device->arch >= least_arch) return false;
    printf("%s: skipped, since it needs sm_%d and %s is sm_%d\n", name, least_arch, device->name, device->arch);
    return true;
}

// Prints the verdict, and returns the exit status.
static inline int conclude(const char *name, const kjit_context *context, const kjit_module *module, size_t wrong) {
    const kjit_compile_info *info = kjit_module_info(module);
    printf("%s: %s on %s (%s in %.1f ms)\n", name, wrong ? "WRONG" : "correct", kjit_context_device(context)->name,
           info->from_cache ? "from the cache" : "compiled", info->total_ms);
    return wrong != 0;
}

#endif
