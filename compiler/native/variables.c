// The PTX also has NVRTC's own variables, and the tables of NVIDIA's headers. Any other is the user's: the host can
// reach it, and a later instance must not get a copy of it.
#include "base/file.h"
#include "compiler/native/native.h"

#include <string.h>

typedef struct {
    Exported variable;
    const char *word;  // its name, with no scope or arguments
    bool is_unspelled; // by the user's text. A macro may have pasted it together
    bool is_nvidias;
} Candidate;
typedef LIST(Candidate) CandidateList;

// The user may have a namespace `cuda` too, but NVIDIA's objects are static or lie deeper.
static bool is_in_library(const Exported *variable) {
    static const char *const libraries[] = {"cuda::", "thrust::", "cub::", "cooperative_groups::", "nvcuda::"};
    for (size_t i = 0; i < COUNT_OF(libraries); i++)
        if (starts_with(variable->name, libraries[i]))
            return strstr(variable->symbol, "_INTERNAL_") || strstr(variable->name + strlen(libraries[i]), "::");
    return false;
}

static Candidate candidate_of(Arena *arena, Exported variable, StringList texts) {
    const char *name = variable.name = plain_name(arena, demangled(arena, variable.symbol));
    const char *word = arena_copy(arena, name, strcspn(name, ends_with(name, ">") ? "<" : ""));
    if (strrchr(word, ':')) word = strrchr(word, ':') + 1;
    bool is_spelled = false;
    LIST_EACH (text, texts) is_spelled = is_spelled || mentions_name(*text, word);
    bool is_nvrtcs = starts_with(variable.symbol, "_ZT") || starts_with(variable.symbol, "_ZG") ||
                     (!is_spelled && (starts_with(word, "__") || strchr(variable.symbol, '$')));
    return (Candidate){variable, word, !is_spelled, is_nvrtcs || is_in_library(&variable)};
}

static bool is_open(const Candidate *candidate) { return candidate->is_unspelled && !candidate->is_nvidias; }

static bool has_open(CandidateList candidates) {
    LIST_EACH (candidate, candidates)
        if (is_open(candidate)) return true;
    return false;
}

// cuRAND's tables are in no namespace.
static void look_in_toolkit(const Compilation *compilation, CandidateList candidates) {
    Buffer text = {0};
    LIST_EACH (file, compilation->dependencies.list) {
        if (file->kind != DEPENDENCY_READ || !file->is_installed || !has_open(candidates)) continue;
        buffer_truncate(&text, 0);
        if (file_read(file->path, SIZE_MAX, &text) != 0) continue;
        LIST_EACH (candidate, candidates)
            if (is_open(candidate)) candidate->is_nvidias = mentions_name(buffer_string(&text), candidate->word);
    }
    buffer_free(&text);
}

void keep_users_variables(Compilation *compilation, StringList texts) {
    Artifact *artifact = &compilation->artifact;
    CandidateList candidates = {0};
    LIST_EACH (variable, artifact->variables)
        LIST_ADD(compilation->arena, candidates, candidate_of(compilation->arena, *variable, texts));
    look_in_toolkit(compilation, candidates);
    artifact->variables.count = 0;
    LIST_EACH (candidate, candidates)
        if (!candidate->is_nvidias) artifact->variables.items[artifact->variables.count++] = candidate->variable;
}
