// The best configuration of each search, kept beside the cache. docs/specialising.md gives the format, which every
// later release must read.
#ifndef RUNTIME_TUNE_MEMORY_H
#define RUNTIME_TUNE_MEMORY_H

#include "runtime/context.h"

typedef struct {
    Hash full;
    // As kjit 0.1.0 named it, without its headers or its options. Zero for a search that has headers, or is
    // not in C++17.
    Hash brief;
} SearchName;

// Names a search by all that its outcome depends on, and by nothing that belongs to one build of kjit.
kjit_status search_name(SearchName *name, kjit_context *context, const kjit_tune_options *options,
                        const kjit_config *config, const kjit_arg *args, size_t count);
// Returns the configuration's number, or zero if none is remembered.
size_t tuning_recall(const kjit_context *context, const SearchName *name, double *ms);
// A failure is only logged.
void tuning_remember(const kjit_context *context, Hash name, const kjit_tune_options *options, const kjit_trial *best);

#endif
