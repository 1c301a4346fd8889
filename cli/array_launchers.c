// Lets the launch functions of a typed header take a kjit_array for a pointer. Each function stays as it is, since a
// program may take its address. A macro of its name sends calls to a twin, which takes the pointers as kjit_args.
#include "cli/cli.h"

#include <string.h>

#define LAUNCHER_START "\nstatic inline kjit_status "
#define POINTER_ARGUMENT "kjit_arg_pointer("

typedef struct {
    const char *declaration;
    // For a pointer, such as "arg2_x" and "const float *". Otherwise NULL.
    const char *name, *type;
} Parameter;

typedef struct {
    const char *name, *body;
    LIST(Parameter) parameters; // from the module and the config on
    bool has_pointer;
} Launcher;

// Copies the text before `end`, and moves past both.
static const char *take_until(Arena *arena, const char **text, const char *end) {
    const char *start = *text, *stop = strstr(start, end);
    *text = stop + strlen(end);
    return arena_copy(arena, start, (size_t)(stop - start));
}

// The kernel's parameter N is called argN_..., and the body shows which are pointers.
static Parameter read_parameter(Arena *arena, const Launcher *launcher, const char *declaration) {
    const char *argument =
        strstr(launcher->body, arena_printf(arena, POINTER_ARGUMENT "arg%d_", (int)launcher->parameters.count - 1));
    if (!argument) return (Parameter){declaration, NULL, NULL};
    argument += strlen(POINTER_ARGUMENT);
    const char *name = take_until(arena, &argument, ")");
    // A struct's name may hold it too, but comes before the first star.
    const char *place = strstr(strchr(declaration, '*'), name);
    const char *type = arena_printf(arena, "%.*s%s", (int)(place - declaration), declaration, place + strlen(name));
    return (Parameter){declaration, name, type};
}

static Launcher read_launcher(Arena *arena, const char *text) {
    Launcher launcher = {.name = take_until(arena, &text, "(")};
    const char *rest = arena_printf(arena, "%s, ", take_until(arena, &text, ") {\n"));
    launcher.body = take_until(arena, &text, "\n}\n");
    while (*rest) {
        Parameter parameter = read_parameter(arena, &launcher, take_until(arena, &rest, ", "));
        LIST_ADD(arena, launcher.parameters, parameter);
        launcher.has_pointer |= parameter.name != NULL;
    }
    return launcher;
}

static void write_twin(Arena *arena, const Launcher *launcher, Buffer *out) {
    const char *body = launcher->body;
    buffer_printf(out, "static inline kjit_status kjit_twin_%s(", launcher->name);
    LIST_EACH (parameter, launcher->parameters) {
        if (parameter != launcher->parameters.items) buffer_text(out, ", ");
        if (parameter->name)
            buffer_printf(out, "KJIT_POINTER_OR_ARRAY_(%s) %s", parameter->type, parameter->name);
        else
            buffer_text(out, parameter->declaration);
    }
    buffer_text(out, ") {\n");
    LIST_EACH (parameter, launcher->parameters) {
        if (!parameter->name) continue;
        const char *argument = arena_printf(arena, POINTER_ARGUMENT "%s)", parameter->name);
        buffer_printf(out, "%s%s", take_until(arena, &body, argument), parameter->name);
    }
    buffer_printf(out, "%s\n}\n", body);
}

static void write_macro_parameters(const Launcher *launcher, Buffer *out) {
    for (uint32_t i = 0; i < launcher->parameters.count; i++) buffer_printf(out, "%skjit_%u", i ? ", " : "", i);
}

// C converts each pointer with a function of its own, whose parameter keeps the compiler's check of the type.
static void write_c_call(const Launcher *launcher, Buffer *out) {
    const char *name = launcher->name;
    LIST_EACH (parameter, launcher->parameters)
        if (parameter->name)
            buffer_printf(out, "static inline kjit_arg kjit_%s_of_%s(%s) { return kjit_arg_pointer(%s); }\n",
                          parameter->name, name, parameter->declaration, parameter->name);
    buffer_printf(out, "#define kjit_call_%s(", name);
    write_macro_parameters(launcher, out);
    buffer_printf(out, ") kjit_twin_%s(", name);
    for (uint32_t i = 0; i < launcher->parameters.count; i++) {
        const char *pointer = launcher->parameters.items[i].name;
        if (i) buffer_text(out, ", ");
        if (pointer)
            buffer_printf(out, "KJIT_CONVERT_(kjit_%s_of_%s, kjit_%u)", pointer, name, i);
        else
            buffer_printf(out, "kjit_%u", i);
    }
    buffer_text(out, ")\n");
}

// A comma in a compound literal looks like a further argument to the preprocessor. Such a call goes to the function
// itself, as does one with too few arguments.
static void write_c_macro(const Launcher *launcher, Buffer *out) {
    const char *name = launcher->name;
    buffer_printf(out, "#define kjit_choose_%s(", name);
    write_macro_parameters(launcher, out);
    buffer_printf(out, ", kjit_next, ...) KJIT_IF_END_(kjit_next, kjit_call_%s, %s)\n", name, name);
    buffer_printf(out, "#define %s(...) kjit_choose_%s(__VA_ARGS__, KJIT_END_", name, name);
    for (uint32_t i = 0; i < launcher->parameters.count; i++) buffer_text(out, ", ~");
    buffer_text(out, ")(__VA_ARGS__)\n");
}

void write_array_launchers(Arena *arena, const char *declarations, Buffer *out) {
    for (const char *at = declarations; (at = strstr(at, LAUNCHER_START));) {
        at += strlen(LAUNCHER_START);
        Launcher launcher = read_launcher(arena, at);
        if (!launcher.has_pointer) continue;
        buffer_printf(out, "/* %s takes a kjit_array for a pointer too. */\n", launcher.name);
        buffer_text(out, "#ifdef KJIT_POINTER_OR_ARRAY_\n");
        write_twin(arena, &launcher, out);
        buffer_printf(out, "#ifdef __cplusplus\n#define %s(...) kjit_twin_%s(__VA_ARGS__)\n#else\n", launcher.name,
                      launcher.name);
        write_c_call(&launcher, out);
        write_c_macro(&launcher, out);
        buffer_text(out, "#endif\n#endif\n\n");
    }
}
