#include "tests/random/grower.h"

#include <check.h>
#include <string.h>

enum { MAX_DEPTH = 6 };

Grower grower_of(Buffer *out, uint64_t seed, const Rule *rules, const Rule *more) {
    return (Grower){out, {rules, more}, seed * 0x9e3779b97f4a7c15u, 0};
}

unsigned random_below(Grower *grower, unsigned limit) {
    grower->state = grower->state * 6364136223846793005u + 1442695040888963407u;
    return (unsigned)(grower->state >> 33) % limit;
}

static const Rule *rule_named(const Grower *grower, const char *name, size_t length) {
    for (size_t i = 0; i < COUNT_OF(grower->tables); i++)
        for (const Rule *rule = grower->tables[i]; rule && rule->name; rule++)
            if (strncmp(rule->name, name, length) == 0 && !rule->name[length]) return rule;
    ck_abort_msg("there is no rule '%.*s'", (int)length, name);
    return NULL;
}

static void expand(Grower *grower, const char *name, size_t length, int depth) {
    if (length == 1 && *name == 'n') {
        buffer_printf(grower->out, "%u", 1 + random_below(grower, 7));
        return;
    }
    const Rule *rule = rule_named(grower, name, length);
    unsigned count = 1;
    while (rule->templates[count]) count++;
    grow(grower, rule->templates[random_below(grower, depth < MAX_DEPTH ? count : rule->shallow)], depth + 1);
}

void grow(Grower *grower, const char *template, int depth) {
    unsigned fresh = 0;
    for (const char *at = template; *at;) {
        if (*at != '$') {
            buffer_add(grower->out, at++, 1);
        } else if (at[1] == '#' || at[1] == '@') {
            if (at[1] == '#') fresh = ++grower->serial;
            buffer_printf(grower->out, "%u", fresh);
            at += 2;
        } else {
            bool is_braced = at[1] == '{';
            const char *name = at + 1 + is_braced;
            size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyz_");
            expand(grower, name, length, depth);
            at = name + length + is_braced;
        }
    }
}
