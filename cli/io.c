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
    diagnose_error(message ? message : "out of host memory");
    free(message);
    exit(exit_status);
}

void must(kjit_status status) {
    if (status == KJIT_OK) return;
    bool machine_lacks = status == KJIT_ERROR_UNAVAILABLE || status == KJIT_ERROR_MEMORY || status == KJIT_ERROR_DRIVER;
    diagnose_failure();
    exit(machine_lacks ? EXIT_MACHINE : EXIT_INPUT);
}

void must_accept(kjit_status status) {
    if (status == KJIT_ERROR_ARGUMENT) {
        diagnose_failure();
        exit(EXIT_USAGE);
    }
    must(status);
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

void write_output(const char *path, Bytes content) {
    if (path)
        write_output_file(path, content);
    else
        fwrite(content.data, 1, content.size, stdout);
}

kjit_context *open_context(const char *device) {
    kjit_context *context;
    must_accept(kjit_open(&context, &(kjit_options){.size = sizeof(kjit_options), .device = device}));
    return context;
}
