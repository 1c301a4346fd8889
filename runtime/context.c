#include "runtime/context.h"

#include "base/error.h"
#include "base/file.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { LARGEST_OPTIONS = 4096 };

_Thread_local bool is_background_thread;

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

kjit_status context_require_device(const kjit_context *context) {
    return context->device
               ? KJIT_OK
               : FAIL(KJIT_ERROR_ARGUMENT, "this context was opened with the device \"none\", so it can only compile");
}

const kjit_device_info *kjit_context_device(const kjit_context *context) {
    static const kjit_device_info none = {.kind = KJIT_DEVICE_NONE, .name = "none"};
    return context && context->device ? &context->device->info : &none;
}

void append_to_log(const char *destination, Bytes text) {
    bool is_standard_error = strcmp(destination, "1") == 0;
    int descriptor =
        is_standard_error ? STDERR_FILENO : open(destination, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
    if (descriptor < 0) return;
    file_write_descriptor(descriptor, text);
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
    if (context->log && !line.failed && !is_background_thread) context->log(context->log_data, line.data);
    buffer_text(&line, "\n");
    if (context->log_path[0]) append_to_log(context->log_path, buffer_bytes(&line));
    buffer_free(&line);
}
