// Errors, exit statuses, and the command's own input and output.
#include "base/file.h"
#include "cli/cli.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void die(int exit_status, const char *format, ...) {
    va_list arguments;
    char *message;
    va_start(arguments, format);
    if (vasprintf(&message, format, arguments) < 0) message = NULL;
    va_end(arguments);
    diagnose("kjit: error: "), diagnose(message ? message : "out of host memory"), diagnose("\n");
    free(message);
    exit(exit_status);
}

void must(kjit_status status) {
    if (status == KJIT_OK) return;
    const char *message = kjit_error_message();
    bool machine_lacks = status == KJIT_ERROR_UNAVAILABLE || status == KJIT_ERROR_MEMORY || status == KJIT_ERROR_DRIVER;
    // Diagnostics come complete, ending in a newline.
    if (!ends_with(message, "\n") || !strstr(message, ": error: "))
        die(machine_lacks ? EXIT_MACHINE : EXIT_INPUT, "%s", message);
    diagnose(message);
    exit(EXIT_INPUT);
}

void finish_output(void) {
    if (fflush(stdout) != 0 || ferror(stdout))
        die(EXIT_MACHINE, "cannot write to standard output: %s", strerror(errno));
}

void write_output_file(const char *path, Bytes content) {
    struct stat status;
    char real[PATH_MAX];
    bool exists = stat(path, &status) == 0;
    int error;
    if (exists && !S_ISREG(status.st_mode)) {
        // A device or a pipe must not be renamed over.
        int descriptor = open(path, O_WRONLY | O_CLOEXEC);
        error = descriptor < 0 ? errno : file_write_descriptor(descriptor, content);
        if (descriptor >= 0) close(descriptor);
    } else {
        error =
            file_publish(exists && realpath(path, real) ? real : path, content, exists ? status.st_mode & 0777 : 0666);
    }
    if (error)
        die(error == ENOSPC || error == EDQUOT || error == EFBIG ? EXIT_MACHINE : EXIT_INPUT, "cannot write %s: %s",
            path, strerror(error));
}

kjit_context *open_context(const char *device) {
    kjit_context *context;
    kjit_status status = kjit_open(&context, &(kjit_options){.size = sizeof(kjit_options), .device = device});
    if (status == KJIT_ERROR_ARGUMENT) die(EXIT_USAGE, "%s", kjit_error_message());
    must(status);
    return context;
}
