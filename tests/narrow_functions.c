#include "tests/narrow_functions.h"

#include "tests/toolkit.h"

const char *narrow_header(NarrowFormat format) { return format == NARROW_HALF ? "cuda_fp16.h" : "cuda_bf16.h"; }

// Each prototype is a line that starts with macros such as __CUDA_HOSTDEVICE_FP16_DECL__.
NarrowFunctionList narrow_functions(NarrowFormat format) {
    NarrowFunctionList functions = {0};
    char *text = TEXT("%s", toolkit_header(narrow_header(format)));
    for (char *line; (line = strtok_r(text, "\n", &text));) {
        const char *prototype = line;
        while (starts_with(prototype, "__CUDA_") && strchr(prototype, ' ')) prototype = strchr(prototype, ' ') + 1;
        bool is_free = prototype != line && strstr(line, "_DECL__") && strchr(prototype, '(');
        if (!is_free || strstr(line, "DEPRECATED")) continue;
        ck_assert_msg(strchr(prototype, ';'), "this prototype takes more than a line: %s", line);
        LIST_ADD(&test_arena, functions, ((NarrowFunction){declaration_of(prototype), strstr(line, "HOSTDEVICE")}));
    }
    ck_assert_uint_gt(functions.count, 200);
    return functions;
}

const char *value_type(const char *type) {
    if (strchr(type, '*')) return TEXT("%.*s", (int)(strchr(type, '*') + 1 - type), type);
    type += starts_with(type, "const ") ? strlen("const ") : 0;
    size_t size = strcspn(type, "&");
    while (type[size - 1] == ' ') size--;
    return TEXT("%.*s", (int)size, type);
}
