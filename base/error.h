// The diagnostics that go with a failed call. Each thread has its own.
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include "base/diagnostic.h"

// These make the failure one error. The arguments may include the current message.
void error_set_at(SourcePlace place, const char *format, ...) __attribute__((format(printf, 2, 3), cold));
#define error_set(...) error_set_at(NO_PLACE, __VA_ARGS__)

// The current failure's list, valid until the next. An empty list stands for a lack of memory.
Bytes error_diagnostics(void);
void error_set_diagnostics(Bytes list);
// Puts `prefix: ` before the message. Diagnostics about a source stay as they are.
void error_prefix(const char *prefix);

// These free the list. The warnings are those of a checked or verified launch.
void error_take_diagnostics(Buffer *list);
void warnings_take(Buffer *list);

// Sets the message and gives `status`, as in `return FAIL(KJIT_ERROR_ARGUMENT, "...")`.
#define FAIL(status, ...) (error_set(__VA_ARGS__), (status))
#define FAIL_AT(status, place, ...) (error_set_at(place, __VA_ARGS__), (status))
#define FAIL_WITH(status, list) (error_set_diagnostics(list), (status))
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
