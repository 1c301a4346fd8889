// Opens and closes a context, and so is the one file that knows all of its parts.
#include "base/error.h"
#include "base/file.h"
#include "runtime/cache/folder.h"
#include "runtime/compile/pool.h"
#include "runtime/compile/toolchain.h"
#include "runtime/context.h"
#include "runtime/launch/variants/background.h"
#include "runtime/profile/ledger.h"
#include "runtime/profile/printing.h"
#include "runtime/streams/deferred.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    kjit_context context; // first, so that freeing it frees the rest
    Toolchain toolchain;
    Pool pool;
    CacheFolder cache;
    Background background;
} WholeContext;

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

// Where a variable such as $KJIT_LOG sends its text, or NULL.
static const char *destination_in(const char *variable) {
    const char *destination = setting(NULL, variable);
    return destination && strcmp(destination, "0") != 0 ? destination : NULL;
}

static kjit_status start_profile(kjit_context *context, bool is_asked_for) {
    const char *destination = destination_in("KJIT_PROFILE");
    if (!is_asked_for && !destination) return KJIT_OK;
    context->ledger = ledger_new(context->device);
    if (!context->ledger) return FAIL_NO_MEMORY();
    return !destination || profile_print_later(context, destination) ? KJIT_OK : FAIL_NO_MEMORY();
}

kjit_status kjit_open(kjit_context **context, const kjit_options *options) {
    REQUIRE(context);
    *context = NULL;
    kjit_options chosen;
    TRY(OPTIONS_READ(&chosen, options, kjit_options));
    TRY(choose_mode(&chosen.specialize));
    WholeContext *whole = calloc(1, sizeof *whole);
    if (!whole) return FAIL_NO_MEMORY();
    kjit_context *opened = &whole->context;
    opened->toolchain = &whole->toolchain;
    opened->pool = &whole->pool;
    opened->cache = &whole->cache;
    opened->background = &whole->background;
    kjit_status status = cache_folder_set_limit(opened->cache, chosen.cache_bytes, setting(NULL, "KJIT_CACHE_SIZE"));
    if (status == KJIT_OK) status = open_device(opened, setting(chosen.device, "KJIT_DEVICE"));
    if (status != KJIT_OK) {
        free(whole);
        return status;
    }
    const kjit_device_info *device = kjit_context_device(opened);
    const char *log_path = destination_in("KJIT_LOG");
    opened->references = 1;
    opened->log = chosen.log;
    opened->log_data = chosen.log_data;
    if (log_path) snprintf(opened->log_path, sizeof opened->log_path, "%s", log_path);
    snprintf(opened->arch, sizeof opened->arch, "sm_%d", device->arch ? device->arch : 75);
    pthread_mutex_init(&opened->lock, NULL);
    fork_guard_start(&opened->guard, &opened->lock, HELD_BRIEFLY, NULL, NULL);
    opened->specialize = chosen.specialize;
    background_start(opened->background, opened);
    pool_start(opened->pool);
    toolchain_find(opened->toolchain, setting(chosen.nvrtc, "KJIT_NVRTC"), device);
    opened->compiler_identity = opened->toolchain->identity;
    opened->clang_identity = opened->toolchain->libclang_identity;
    cache_folder_choose(opened->cache, setting(chosen.cache_dir, "KJIT_CACHE_DIR"));
    status = start_profile(opened, chosen.profile);
    if (status == KJIT_OK)
        *context = opened;
    else
        kjit_close(opened);
    return status;
}

// Every handle ends here when it is freed, so the last of a context's is sure to.
void kjit_close(kjit_context *context) {
    if (context) deferred_retry();
    if (!context || !release(&context->references)) return;
    profile_print_now(context);
    ledger_free(context->ledger);
    background_stop(context->background);
    pool_stop(context->pool);
    toolchain_free(context->toolchain);
    if (context->device) context->device->operations->close(context->device);
    fork_guard_stop(&context->guard);
    free(context);
}
