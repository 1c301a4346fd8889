#include "grammar/known_headers.h"

#include "base/arena.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

static const KnownHeader known_headers[] = {
#define STAND_IN(names, macros) {names, "", macros, false},
#define SKIPPED(names, parts, macros) {names, parts, macros, true},
#include "grammar/known_headers.def"
};

static bool matches_any(const char *patterns, const char *name) {
    char pattern[64];
    for (int length; sscanf(patterns, "%63s%n", pattern, &length) == 1; patterns += length)
        if (fnmatch(pattern, name, 0) == 0) return true;
    return false;
}

const KnownHeader *known_header(const char *name) {
    for (size_t i = 0; i < COUNT_OF(known_headers); i++)
        if (matches_any(known_headers[i].names, name)) return &known_headers[i];
    return NULL;
}

bool header_may_define(const KnownHeader *header, const char *macro) {
    if (header) return matches_any(header->macros, macro);
    if (macro[0] != '_') return !matches_any("WIN32 WIN64", macro);
    // A reserved name is the compiler's or the platform's, unless it comes from a header that this one includes.
    for (size_t i = 0; i < COUNT_OF(known_headers); i++)
        if (matches_any(known_headers[i].macros, macro)) return true;
    return false;
}
