// The files that a command reads and writes, so that no output replaces an input or another output.
#include "base/file.h"
#include "cli/cli.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const struct {
    const char *description;
    bool is_written;
} roles[] = {
    [FILE_SOURCE] = {"the source itself", false},
    [FILE_INCLUDE] = {"a file that the source includes", false},
    [FILE_ARRAY] = {"an array that is passed to the kernel", false},
    [FILE_OUTPUT] = {"the output itself", true},
    [FILE_RULE] = {"the dependency file", true},
    [FILE_SAVED_ARRAY] = {"where another array is saved", true},
};

// Where a file that does not exist yet would be made, or NULL if it exists or cannot be.
static const char *future_place(Arena *arena, const char *path) {
    struct stat status;
    char folder[PATH_MAX];
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    if (stat(path, &status) == 0) return NULL;
    if (!realpath(arena_printf(arena, "%.*s.", (int)(name - path), path), folder)) return NULL;
    return arena_printf(arena, "%s/%s", folder, name);
}

static bool is_one_place(Arena *arena, const char *a, const char *b) {
    const char *first = future_place(arena, a), *second = future_place(arena, b);
    return first && second ? strcmp(first, second) == 0 : is_same_file(a, b);
}

static void refuse_to_replace(Arena *arena, UsedFile output, UsedFile other) {
    // Arrays are all read before the launch, and saving over one is how a file is stepped forward.
    if (output.role == FILE_SAVED_ARRAY && other.role == FILE_ARRAY) return;
    if (!is_one_place(arena, output.path, other.path)) return;
    const char *description = roles[other.role].description;
    if (output.role == FILE_RULE)
        die(EXIT_USAGE, "the dependency file %s is %s; name another with -MF", output.path, description);
    die(EXIT_USAGE, "the output %s is %s; name another", output.path, description);
}

void use_file(Invocation *invocation, const char *path, FileRole role) {
    UsedFile added = {path, role};
    LIST_EACH (known, invocation->files) {
        if (roles[role].is_written)
            refuse_to_replace(&invocation->arena, added, *known);
        else if (roles[known->role].is_written)
            refuse_to_replace(&invocation->arena, *known, added);
    }
    LIST_ADD(&invocation->arena, invocation->files, added);
}

void use_includes(Invocation *invocation, const kjit_compile_info *info) {
    for (size_t i = 0; i < info->include_count; i++)
        use_file(invocation, arena_string(&invocation->arena, info->includes[i]), FILE_INCLUDE);
}
