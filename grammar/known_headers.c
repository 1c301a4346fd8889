#include "grammar/known_headers.h"

#include "base/arena.h"

#include <fnmatch.h>
#include <string.h>

const KnownHeader known_headers[] = {
#define STAND_IN(names, parts, macros) {names, parts, macros, false},
#define SKIPPED(names, parts, macros) {names, parts, macros, true},
#define ABSENT(names, macros) {names, NULL, macros, true},
#include "grammar/known_headers.def"
};
const size_t known_header_count = COUNT_OF(known_headers);

enum { LONGEST_WORD = 127 };

static size_t word_length(const char *list) { return (size_t)(strchrnul(list, ' ') - list); }

static const char *next_word(const char *list) {
    list += word_length(list);
    while (*list == ' ') list++;
    return list;
}

static bool is_wildcard(char letter) { return letter == '*' || letter == '?' || letter == '@' || letter == '['; }

static void copy_word(char copy[LONGEST_WORD + 1], const char *list) {
    size_t length = word_length(list) < LONGEST_WORD ? word_length(list) : LONGEST_WORD;
    memcpy(copy, list, length);
    copy[length] = 0;
}

// fnmatch is slow, and most patterns start with a letter that rules them out.
static bool matches_word(const char *name, const char *list) {
    size_t same = 0;
    while (name[same] && name[same] == list[same] && !is_wildcard(list[same])) same++;
    if (!list[same] || list[same] == ' ') return !name[same];
    if (!is_wildcard(list[same])) return false;
    char pattern[LONGEST_WORD + 1];
    copy_word(pattern, list);
    return fnmatch(pattern, name, FNM_EXTMATCH) == 0;
}

bool name_matches(const char *name, const char *patterns) {
    for (; *patterns; patterns = next_word(patterns)) {
        bool says_no = *patterns == '!';
        if (matches_word(name, patterns + says_no)) return !says_no;
    }
    return false;
}

const KnownHeader *known_header(const char *name) {
    if (strncmp(name, "kjit/", strlen("kjit/")) == 0) return NULL;
    for (size_t i = 0; i < COUNT_OF(known_headers); i++)
        if (name_matches(name, known_headers[i].names)) return &known_headers[i];
    return NULL;
}

void each_included_header(const KnownHeader *header, bool (*visit)(void *data, const KnownHeader *header), void *data) {
    if (!visit(data, header) || !header->parts) return;
    for (const char *part = header->parts; *part; part = next_word(part)) {
        char name[LONGEST_WORD + 1];
        copy_word(name, part);
        const KnownHeader *included = known_header(name);
        if (included) each_included_header(included, visit, data);
    }
}

bool header_may_define(const KnownHeader *header, const char *macro) {
    if (header) return name_matches(macro, header->macros);
    if (macro[0] != '_') return !name_matches(macro, "WIN32 WIN64");
    // A reserved name is the compiler's or the platform's, unless it comes from a header that this one includes.
    for (size_t i = 0; i < COUNT_OF(known_headers); i++)
        if (name_matches(macro, known_headers[i].macros)) return true;
    return false;
}
