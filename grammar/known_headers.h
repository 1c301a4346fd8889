// The system's and the toolkit's headers that sources include. kjit reads none of them, but knows what each may define.
#ifndef GRAMMAR_KNOWN_HEADERS_H
#define GRAMMAR_KNOWN_HEADERS_H

#include <stdbool.h>

// Each list is separated by blanks. Names and macros are shell patterns.
typedef struct {
    const char *names;
    const char *parts;  // kjit's headers that give what kernels use of it
    const char *macros; // that the real one may define, beyond those that kjit's gives
    bool is_skipped;    // kjit has no stand-in of that name
} KnownHeader;

// Returns NULL for a header that kjit knows nothing of.
const KnownHeader *known_header(const char *name);
// `header` is NULL for one that is not known.
bool header_may_define(const KnownHeader *header, const char *macro);

#endif
