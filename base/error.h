// The message that goes with a failed call. Each thread has its own.
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include "kjit.h"

// The arguments may include the current message.
void error_set(const char *format, ...) __attribute__((format(printf, 1, 2), cold));

void warnings_set(const char *warnings);

// Sets the message and gives `status`, as in `return FAIL(KJIT_ERROR_ARGUMENT, "...")`.
#define FAIL(status, ...) (error_set(__VA_ARGS__), (status))
#define FAIL_NO_MEMORY() FAIL(KJIT_ERROR_MEMORY, "out of host memory")

#define TRY(call)                             \
    do {                                      \
        kjit_status tried_ = (call);          \
        if (tried_ != KJIT_OK) return tried_; \
    } while (0)

// Refuses a NULL argument of a public function.
#define REQUIRE(argument)                                                                           \
    do {                                                                                            \
        if (!(argument)) return FAIL(KJIT_ERROR_ARGUMENT, "%s: '%s' is NULL", __func__, #argument); \
    } while (0)

#endif
