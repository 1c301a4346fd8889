// What the files that a search includes hold.
#ifndef RUNTIME_TUNE_INCLUDES_H
#define RUNTIME_TUNE_INCLUDES_H

#include "runtime/context.h"

// Hashes every file that any combination of the knobs reads, even one that then fails to compile.
// The hash is zero if they read none, and does not depend on where the files are.
kjit_status hash_includes(Hash *hash, kjit_context *context, const kjit_tune_options *options, Bytes source);

#endif
