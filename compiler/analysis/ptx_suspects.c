#include "compiler/analysis/ptx_suspects.h"

#include <string.h>

// Stands for a function that is no kernel, which any of them may call.
static const char every_kernel[] = "";

bool ptx_add_suspects(Arena *arena, const char *ptx, PtxJudge *judge, const void *data, Map *suspects) {
    uint32_t known = suspects->count;
    char *rest, *line = strtok_r(arena_string(arena, ptx), ";\n", &rest);
    while (line) {
        const char *entry = strstr(line, ".entry ");
        const char *name = entry ? entry + strlen(".entry ") : every_kernel;
        const char *symbol = arena_copy(arena, name, strcspn(name, "("));
        PtxLines lines = {0};
        while ((line = strtok_r(NULL, ";\n", &rest)) && !strstr(line, ".entry ") && !strstr(line, ".func "))
            LIST_ADD(arena, lines, line);
        if (!is_suspect(suspects, symbol) && judge(arena, lines, data))
            map_put(arena, suspects, bytes_of(symbol), symbol);
    }
    return suspects->count > known;
}

bool is_suspect(const Map *suspects, const char *symbol) {
    return map_get(suspects, bytes_of(symbol)) || map_get(suspects, bytes_of(every_kernel));
}
