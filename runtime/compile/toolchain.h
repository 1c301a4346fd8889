// Finds the helper, NVRTC and libclang, and tells their builds apart without loading them.
#ifndef RUNTIME_COMPILE_TOOLCHAIN_H
#define RUNTIME_COMPILE_TOOLCHAIN_H

#include "base/hash.h"
#include "kjit.h"

#include <limits.h>

typedef struct Toolchain {
    char helper[PATH_MAX], nvrtc[PATH_MAX], libclang[PATH_MAX]; // "" if not found
    Buffer nvrtc_search;                                        // where NVRTC was looked for
    Hash identity;                                              // of kjit and NVRTC
    Hash libclang_identity;                                     // zero if not found
} Toolchain;

// `nvrtc` may be NULL. What is missing is reported by toolchain_require.
void toolchain_find(Toolchain *toolchain, const char *nvrtc, const kjit_device_info *device);
kjit_status toolchain_require(const Toolchain *toolchain, bool needs_nvrtc);
// False once one of the files has been replaced.
bool toolchain_is_current(const Toolchain *toolchain);
void toolchain_free(Toolchain *toolchain);

#endif
