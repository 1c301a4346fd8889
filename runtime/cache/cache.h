// Compiled artifacts on disk, found by everything that they depend on.
#ifndef RUNTIME_CACHE_CACHE_H
#define RUNTIME_CACHE_CACHE_H

#include "compiler/protocol/protocol.h"
#include "compiler/protocol/request.h"
#include "runtime/cache/folder.h"
#include "runtime/context.h"

// Returns false if the request must go without the cache.
bool cache_key(const kjit_context *context, const Request *request, Hash *key);
// On a hit, `artifact` points into `storage`.
bool cache_lookup(const kjit_context *context, Hash key, Buffer *storage, Bytes *artifact);
// Returns whether it was stored. A failure is only logged, since the compile itself succeeded.
bool cache_store(const kjit_context *context, Hash key, const Reply *reply);

#endif
