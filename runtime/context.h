#ifndef RUNTIME_CONTEXT_H
#define RUNTIME_CONTEXT_H

#include "base/fork.h"
#include "base/hash.h"
#include "runtime/device/device.h"

#include <limits.h>
#include <stdatomic.h>

// The parts of a context. Each is defined by the folder that uses it, and open.c puts them together.
typedef struct Toolchain Toolchain;
typedef struct Pool Pool;
typedef struct CacheFolder CacheFolder;
typedef struct Background Background;
typedef struct Ledger Ledger;

struct kjit_context {
    atomic_uint references;
    Device *device; // NULL in a context that only compiles
    char arch[16];
    Toolchain *toolchain;
    Hash compiler_identity, clang_identity; // the toolchain's, which a cache entry must match
    Pool *pool;
    CacheFolder *cache;
    kjit_specialize specialize;
    Background *background;
    Ledger *ledger; // NULL unless it is profiled
    void (*log)(void *log_data, const char *line);
    void *log_data;
    char log_path[PATH_MAX];

    atomic_bool default_may_be_waiting; // as a kjit_stream's may_be_waiting

    ForkGuard guard;
    pthread_mutex_t lock; // guards what follows
    kjit_stream *streams;
    kjit_graph *graphs;
    kjit_compiler_info compiler;
    char clang_version[128];
};

static inline void retain(atomic_uint *references) { atomic_fetch_add_explicit(references, 1, memory_order_relaxed); }
// Returns whether that was the last reference.
static inline bool release(atomic_uint *references) {
    return atomic_fetch_sub_explicit(references, 1, memory_order_acq_rel) == 1;
}

kjit_status context_require_device(const kjit_context *context);
// Set on kjit's own threads, from which the program's log function is not called.
extern _Thread_local bool is_background_thread;
// The destination is the path of a file, or "1" for standard error.
void append_to_log(const char *destination, Bytes text);
void context_log(const kjit_context *context, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Copies a caller's struct, which may be of an older or a newer release, into this release's.
kjit_status options_read(void *into, size_t size, const void *given, const char *type_name);
#define OPTIONS_READ(into, given, type) options_read((type *)(into), sizeof(type), given, #type)

// The other way: fills in as much of a caller's struct as its size field says that it has.
kjit_status report_write(void *into, const void *found, size_t size, const char *type_name);
#define REPORT_WRITE(into, found, type) report_write(into, (const type *)(found), sizeof(type), #type)

#endif
