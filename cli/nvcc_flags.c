// nvcc's spellings of kjit's flags.
#include "cli/cli.h"

#include <string.h>

typedef struct {
    const char *names; // each between spaces
    const char *ours;  // the value, if any, follows it. NULL asks for what kjit does anyway
    bool takes_value;
    const char *values; // the only ones that are accepted, each between spaces
} Spelling;

static const Spelling spellings[] = {
    {" -arch --gpu-architecture ", "--arch=", true, NULL},
    {" -gencode --generate-code ", "--arch=", true, NULL},
    {" --define-macro ", "-D", true, NULL},
    {" --include-path -isystem --system-include ", "-I", true, NULL},
    {" --output-file ", "-o", true, NULL},
    {" -maxrregcount --maxrregcount ", "--max-registers=", true, NULL},
    {" -fmad ", "--fmad=", true, NULL},
    {" -std ", "--std=", true, NULL},
    {" -use_fast_math --use_fast_math ", "--fast-math", false, NULL},
    {" -lineinfo --generate-line-info ", "--line-info", false, NULL},
    {" -ptx --ptx ", "--emit=ptx", false, NULL},
    {" -cubin --cubin ", "--emit=cubin", false, NULL},
    {" -MMD ", "-MD", false, NULL},
    {" --Werror ", "-Werror", false, NULL},
    {" --disable-warnings ", "-w", false, NULL},
    // nvcc's -O and -g are for the host's code.
    {" -MP -O0 -O1 -O2 -O3 -g -m64 -expt-relaxed-constexpr --expt-relaxed-constexpr ", NULL, false, NULL},
    {" -Xcompiler --compiler-options -ccbin --compiler-bindir ", NULL, true, NULL},
    {" -x --x ", NULL, true, " cu "},
};

static bool lists(Arena *arena, const char *list, const char *word) {
    return !strchr(word, ' ') && strstr(list, arena_printf(arena, " %s ", word));
}

// Of "arch=compute_80,code=sm_86", the architecture that the code is for.
static const char *generated_architecture(Arena *arena, const char *value) {
    const char *code = strstr(value, "sm_"), *arch = code ? code : value + strlen("arch=");
    return arena_copy(arena, arch, strcspn(arch, ",]\""));
}

const char *respelled(Arena *arena, const char *word, Words *rest) {
    const char *name = arena_copy(arena, word, strcspn(word, "=")),
               *value = word[strlen(name)] ? word + strlen(name) + 1 : NULL;
    const char *after = value ? value : **rest;
    if (lists(arena, " -Werror --Werror ", name) && after && strcmp(after, "all-warnings") == 0)
        return *rest += !value, "-Werror";
    for (const Spelling *known = spellings; known < spellings + COUNT_OF(spellings); known++) {
        if (!lists(arena, known->names, name)) continue;
        if (!known->takes_value) return value && known->ours ? word : known->ours;
        if (!value && !(value = next_word(rest))) die(EXIT_USAGE, "%s needs a value", name);
        if (known->values && !lists(arena, known->values, value))
            die(EXIT_USAGE, "%s cannot be '%s'; kjit takes:%s", name, value, known->values);
        if (starts_with(value, "arch=") && strstr(name, "gen")) value = generated_architecture(arena, value);
        return known->ours ? arena_printf(arena, "%s%s", known->ours, value) : NULL;
    }
    return word;
}
