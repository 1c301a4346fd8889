// The system's and the toolkit's headers that sources include. kjit reads none of them, but knows what each gives a
// kernel and which macros it may define.
#ifndef GRAMMAR_KNOWN_HEADERS_H
#define GRAMMAR_KNOWN_HEADERS_H

#include <stdbool.h>
#include <stddef.h>

// Each list is separated by blanks. Names and macros are patterns, as for `name_matches`.
typedef struct {
    const char *names;
    const char *parts;  // the headers that it includes, of kjit's and of this table; NULL if it is never found
    const char *macros; // that the real one may define, beyond those that kjit's gives
    bool is_skipped;    // it is for the host, so including it draws a warning
} KnownHeader;

extern const KnownHeader known_headers[];
extern const size_t known_header_count;

// nvcc includes this before every source.
#define UNASKED_HEADER "cuda_runtime.h"

// The patterns are those of ksh. The first that matches decides, and one that starts with ! says no.
bool name_matches(const char *name, const char *patterns);

// Returns NULL for a header that kjit knows nothing of.
const KnownHeader *known_header(const char *name);
// Visits the header and those that it includes, but goes no further from one for which `visit` returns false.
void each_included_header(const KnownHeader *header, bool (*visit)(void *data, const KnownHeader *header), void *data);
// `header` is NULL for one that is not known. Those that it includes do not count.
bool header_may_define(const KnownHeader *header, const char *macro);

#endif
