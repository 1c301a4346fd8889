#include "runtime/context.h"

#include "base/error.h"
#include "base/file.h"
#include "runtime/waits.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LARGEST_OPTIONS = 4096 };

const char *kjit_version(void) { return KJIT_VERSION; }

kjit_status options_read(void *into, size_t size, const void *given, const char *type_name) {
    memset(into, 0, size);
    if (!given) return KJIT_OK;
    size_t stated = *(const size_t *)given;
    if (stated < sizeof stated || stated > LARGEST_OPTIONS)
        return FAIL(KJIT_ERROR_ARGUMENT, "the size field of %s is %zu; set it to sizeof(%s)", type_name, stated,
                    type_name);
    for (size_t i = size; i < stated; i++)
        if (((const char *)given)[i])
            return FAIL(KJIT_ERROR_ARGUMENT,
                        "%s sets a field that kjit " KJIT_VERSION " does not have; update the library", type_name);
    memcpy(into, given, stated < size ? stated : size);
    return KJIT_OK;
}

kjit_status report_write(void *into, const void *found, size_t size, const char *type_name) {
    size_t stated = *(const size_t *)into;
    if (stated < sizeof stated || stated > LARGEST_OPTIONS)
        return FAIL(KJIT_ERROR_ARGUMENT, "set the size field of %s to sizeof(%s)", type_name, type_name);
    memcpy(into, found, stated < size ? stated : size);
    *(size_t *)into = stated;
    return KJIT_OK;
}

static const char *setting(const char *given, const char *variable) {
    if (!given || !given[0]) given = getenv(variable);
    return given && given[0] ? given : NULL;
}

static kjit_status open_device(kjit_context *context, const char *name) {
    if (name && strcmp(name, "auto") == 0) name = cuda_is_absent() ? "cpu" : "gpu";
    if (name && (strcmp(name, "cpu") == 0 || strcmp(name, "dry") == 0))
        return cpu_device_open(&context->device, name[0] == 'c');
    if (!name || strcmp(name, "gpu") == 0) return cuda_device_open(&context->device, CURRENT_GPU);
    if (strcmp(name, "none") == 0) return KJIT_OK;
    const char *digits = starts_with(name, "gpu:") ? name + strlen("gpu:") : "";
    size_t length = strspn(digits, "0123456789");
    if (!length || length > 6 || digits[length])
        return FAIL(KJIT_ERROR_ARGUMENT, "unknown device '%s'; use auto, gpu, gpu:N, cpu, dry or none", name);
    return cuda_device_open(&context->device, (int)strtol(digits, NULL, 10));
}

static kjit_status choose_mode(kjit_specialize *mode) {
    static const char *const names[] = {[KJIT_SPECIALIZE_AUTO] = "auto",
                                        [KJIT_SPECIALIZE_EAGER] = "eager",
                                        [KJIT_SPECIALIZE_OFF] = "off",
                                        [KJIT_SPECIALIZE_VERIFY] = "verify"};
    if ((unsigned)*mode >= COUNT_OF(names)) return FAIL(KJIT_ERROR_ARGUMENT, "%d is not a kjit_specialize", *mode);
    const char *name = setting(NULL, "KJIT_SPECIALIZE");
    for (kjit_specialize each = KJIT_SPECIALIZE_AUTO; !*mode && each < COUNT_OF(names); each++)
        if (!name || strcmp(name, names[each]) == 0) *mode = each;
    return *mode ? KJIT_OK
                 : FAIL(KJIT_ERROR_ARGUMENT,
                        "KJIT_SPECIALIZE is '%s'; use auto, eager or off, or verify to check the variants", name);
}

kjit_status kjit_open(kjit_context **context, const kjit_options *options) {
    REQUIRE(context);
    *context = NULL;
    kjit_options chosen;
    TRY(OPTIONS_READ(&chosen, options, kjit_options));
    TRY(choose_mode(&chosen.specialize));
    kjit_context *opened = calloc(1, sizeof *opened);
    if (!opened) return FAIL_NO_MEMORY();
    kjit_status status = cache_folder_set_limit(&opened->cache, chosen.cache_bytes, setting(NULL, "KJIT_CACHE_SIZE"));
    if (status == KJIT_OK) status = open_device(opened, setting(chosen.device, "KJIT_DEVICE"));
    if (status != KJIT_OK) {
        free(opened);
        return status;
    }
    const kjit_device_info *device = kjit_context_device(opened);
    const char *log_path = setting(NULL, "KJIT_LOG");
    opened->references = 1;
    opened->log = chosen.log;
    opened->log_data = chosen.log_data;
    if (log_path && strcmp(log_path, "0") != 0) snprintf(opened->log_path, sizeof opened->log_path, "%s", log_path);
    snprintf(opened->arch, sizeof opened->arch, "sm_%d", device->arch ? device->arch : 75);
    pthread_mutex_init(&opened->lock, NULL);
    fork_guard_start(&opened->guard, &opened->lock, HELD_BRIEFLY, NULL, NULL);
    opened->specialize = chosen.specialize;
    background_start(&opened->background, opened);
    pool_start(&opened->pool);
    toolchain_find(&opened->toolchain, setting(chosen.nvrtc, "KJIT_NVRTC"), device);
    cache_folder_choose(&opened->cache, setting(chosen.cache_dir, "KJIT_CACHE_DIR"));
    *context = opened;
    return KJIT_OK;
}

// Every handle ends here when it is freed, so the last of a context's is sure to.
void kjit_close(kjit_context *context) {
    if (context) deferred_retry();
    if (!context || !release(&context->references)) return;
    background_stop(&context->background);
    pool_stop(&context->pool);
    toolchain_free(&context->toolchain);
    if (context->device) context->device->operations->close(context->device);
    fork_guard_stop(&context->guard);
    free(context);
}

kjit_status context_require_device(const kjit_context *context) {
    return context->device
               ? KJIT_OK
               : FAIL(KJIT_ERROR_ARGUMENT, "this context was opened with the device \"none\", so it can only compile");
}

kjit_status kjit_synchronize(kjit_context *context) {
    REQUIRE(context);
    if (!context->device) return KJIT_OK;
    kjit_status status = context_settle(context);
    deferred_retry();
    return status;
}

const kjit_device_info *kjit_context_device(const kjit_context *context) {
    static const kjit_device_info none = {.kind = KJIT_DEVICE_NONE, .name = "none"};
    return context && context->device ? &context->device->info : &none;
}

static void append_to_log(const char *path, Bytes line) {
    bool is_standard_error = strcmp(path, "1") == 0;
    int descriptor = is_standard_error ? STDERR_FILENO : open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
    if (descriptor < 0) return;
    file_write_descriptor(descriptor, line);
    if (!is_standard_error) close(descriptor);
}

void context_log(const kjit_context *context, const char *format, ...) {
    if (!context->log && !context->log_path[0]) return;
    Buffer line = {0};
    buffer_text(&line, "kjit: ");
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&line, format, arguments);
    va_end(arguments);
    if (context->log && !line.failed && !is_background_thread()) context->log(context->log_data, line.data);
    buffer_text(&line, "\n");
    if (context->log_path[0]) append_to_log(context->log_path, buffer_bytes(&line));
    buffer_free(&line);
}
