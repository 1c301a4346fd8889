#include "cli/cli.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static kjit_context *report_device(const Invocation *invocation) {
    kjit_context *context;
    if (kjit_open(&context, &(kjit_options){.size = sizeof(kjit_options), .device = invocation->device}) != KJIT_OK) {
        printf("GPU:       none: %s\n", kjit_error_message());
        return open_context("none");
    }
    const kjit_device_info *device = kjit_context_device(context);
    if (device->kind != KJIT_DEVICE_GPU) return context;
    printf("driver:    CUDA %d.%d\n", device->driver_version / 1000, device->driver_version % 1000 / 10);
    for (int ordinal = 0; kjit_gpu_describe(&device, ordinal) == KJIT_OK; ordinal++)
        printf("GPU:       %s (gpu:%d), sm_%d, %d multiprocessors, %zu MiB\n", device->name, device->ordinal,
               device->arch, device->multiprocessors, device->memory_bytes >> 20);
    return context;
}

// The folder is made on first use, so the nearest one that exists is asked.
static bool is_writable(const char *folder) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s", folder);
    for (char *slash; access(path, F_OK) != 0 && errno == ENOENT && (slash = strrchr(path, '/')) && path[1];)
        slash[slash == path] = '\0';
    return access(path, W_OK | X_OK) == 0;
}

static void report_cache(kjit_context *context) {
    kjit_cache_report cache = {.size = sizeof cache};
    if (kjit_cache_inspect(&cache, context, KJIT_CACHE_STATS) != KJIT_OK)
        printf("cache:     %s\n", kjit_error_message());
    else if (cache.objection)
        printf("cache:     %s is not used: %s\n", cache.dir, cache.objection);
    else
        printf("cache:     %s, %" PRIu64 " files, %" PRIu64 " bytes%s\n", cache.dir, cache.files, cache.bytes,
               is_writable(cache.dir)
                   ? ""
                   : "; it cannot be written, so nothing new is kept. Set KJIT_CACHE_DIR to a folder of your own");
}

static void report_features(kjit_context *context, const Invocation *invocation, bool wanted) {
    fputs(wanted ? "features: " : "lacking:  ", stdout);
    for (size_t i = 0; kjit_feature_name(i); i++) {
        bool available;
        must(kjit_feature_available(&available, context, kjit_feature_name(i), &invocation->compile));
        if (available == wanted) printf(" %s", kjit_feature_name(i));
    }
    putchar('\n');
}

static void explain_lacks(kjit_context *context, const Invocation *invocation) {
    for (size_t i = 0; kjit_feature_name(i); i++)
        if (kjit_feature_require(context, kjit_feature_name(i), &invocation->compile) != KJIT_OK)
            printf("           %s\n", kjit_error_message());
}

// The CPU device needs no NVRTC, so it may work when the GPU's compiler does not.
static void report_front_end(void) {
    kjit_context *context = open_context("cpu");
    kjit_module *module;
    kjit_status status =
        kjit_module_from_source(&module, context, "__global__ void probe() {}",
                                &(kjit_compile_options){sizeof(kjit_compile_options), .no_cache = true});
    printf("libclang:  %s\n", status == KJIT_OK ? "works, so kernels run on the CPU device" : kjit_error_message());
    kjit_module_free(module);
    kjit_close(context);
}

int command_doctor(Invocation *invocation) {
    if (invocation->words.count) die(EXIT_USAGE, "doctor takes no '%s'", invocation->words.items[0]);
    printf("kjit:      %s\n", kjit_version());
    kjit_context *context = report_device(invocation);
    report_cache(context);
    const kjit_compiler_info *compiler;
    if (kjit_context_compiler(&compiler, context) == KJIT_OK) {
        printf("NVRTC:     %d.%d, %s\n", compiler->nvrtc_version / 1000, compiler->nvrtc_version % 1000 / 10,
               compiler->nvrtc_path);
        printf("libclang:  %s\nhelper:    %s\n", compiler->clang_version, compiler->helper_path);
        report_features(context, invocation, true);
        report_features(context, invocation, false);
        explain_lacks(context, invocation);
    } else {
        printf("compiler:  %s\n", kjit_error_message());
        report_front_end();
    }
    kjit_close(context);
    return compiler ? 0 : EXIT_MACHINE;
}
