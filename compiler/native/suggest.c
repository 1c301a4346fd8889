#include "compiler/native/native.h"

#include <string.h>

// Words in the refusals of what NVRTC compiles.
static const char *const taken_natively[] = {
    "virtual ",
    "function pointers",
    "new is not",
    "'new'",
    "'delete'",
    "allocating memory",
    "pointers to members",
    "__managed__",
    "cuRAND",
    "is not supported: kjit has no",
    "sparse textures",
    "libcu++",
    "cuda::ptx",
    "a time limit",
    "'cub",
    "'thrust",
    "'cute",
    "'cutlass",

    "named operands",
    "assigning to a group",
};

static bool is_taken_natively(const char *message) {
    for (size_t i = 0; i < COUNT_OF(taken_natively); i++)
        if (strstr(message, taken_natively[i])) return true;
    return false;
}

void native_suggest(Compilation *compilation) {
    Reader in = reader_of(buffer_bytes(&compilation->packed_diagnostics));
    for (kjit_diagnostic each; diagnostic_next(&in, &each);) {
        if (each.severity != KJIT_SEVERITY_ERROR || !is_taken_natively(each.message)) continue;
        report(compilation, KJIT_SEVERITY_NOTE, NOWHERE,
               "--native, or `native` in the options, will take this, by giving the source to NVRTC as it is; that "
               "gives up variants, the CPU device and --check. Host code and the host's headers must then be left out");
        return;
    }
}
