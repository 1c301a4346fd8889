// A launch function takes pointers, and stays a function since a program may take its address. A macro of its name
// sends calls to a twin, which takes each pointer as a kjit_arg, and so takes a kjit_array too.
#include "compiler/emit/launchers.h"

enum { LEADING_PARAMETERS = 2 }; // the module and the config

static void write_function(const Launcher *launcher, bool is_twin, Buffer *out) {
    uint32_t count = launcher->parameters.count;
    buffer_printf(out, "static inline kjit_status %s%s(kjit_module *kjit_from, kjit_config kjit_shape",
                  is_twin ? "kjit_twin_" : "", launcher->name);
    LIST_EACH (parameter, launcher->parameters) {
        if (is_twin && parameter->pointer_type)
            buffer_printf(out, ", KJIT_POINTER_OR_ARRAY_(%s) %s", parameter->pointer_type, parameter->name);
        else
            buffer_printf(out, ", %s", parameter->declaration);
    }
    buffer_text(out, ") {\n");
    LIST_EACH (parameter, launcher->parameters) {
        buffer_text(out, parameter == launcher->parameters.items ? "    kjit_arg kjit_args[] = {" : ", ");
        buffer_text(out, is_twin && parameter->pointer_type ? parameter->name : parameter->argument);
    }
    buffer_printf(out, "%s    return kjit_launch_named(kjit_from, ", count ? "};\n" : "");
    buffer_quote(out, bytes_of(launcher->kernel));
    buffer_printf(out, ", &kjit_shape, %s, %u);\n}\n", count ? "kjit_args" : "NULL", count);
}

static void write_macro_parameters(const Launcher *launcher, Buffer *out) {
    for (uint32_t i = 0; i < LEADING_PARAMETERS + launcher->parameters.count; i++)
        buffer_printf(out, "%skjit_%u", i ? ", " : "", i);
}

// C converts each pointer with a function of its own, whose parameter keeps the compiler's check of the type.
static void write_c_call(const Launcher *launcher, Buffer *out) {
    const char *name = launcher->name;
    LIST_EACH (parameter, launcher->parameters)
        if (parameter->pointer_type)
            buffer_printf(out, "static inline kjit_arg kjit_%s_of_%s(%s) { return %s; }\n", parameter->name, name,
                          parameter->declaration, parameter->argument);
    buffer_printf(out, "#define kjit_call_%s(", name);
    write_macro_parameters(launcher, out);
    buffer_printf(out, ") kjit_twin_%s(kjit_0, kjit_1", name);
    unsigned number = LEADING_PARAMETERS;
    LIST_EACH (parameter, launcher->parameters) {
        if (parameter->pointer_type)
            buffer_printf(out, ", KJIT_CONVERT_(kjit_%s_of_%s, kjit_%u)", parameter->name, name, number++);
        else
            buffer_printf(out, ", kjit_%u", number++);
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
    for (uint32_t i = 0; i < LEADING_PARAMETERS + launcher->parameters.count; i++) buffer_text(out, ", ~");
    buffer_text(out, ")(__VA_ARGS__)\n");
}

void write_launcher(const Launcher *launcher, Buffer *out) {
    const char *name = launcher->name;
    bool has_pointer = false;
    LIST_EACH (parameter, launcher->parameters) has_pointer |= parameter->pointer_type != NULL;
    buffer_text(out, "\n");
    write_function(launcher, false, out);
    if (!has_pointer) return;
    buffer_printf(out, "\n/* %s takes a kjit_array for a pointer too. */\n#ifdef KJIT_POINTER_OR_ARRAY_\n", name);
    write_function(launcher, true, out);
    buffer_printf(out, "#ifdef __cplusplus\n#define %s(...) kjit_twin_%s(__VA_ARGS__)\n#else\n", name, name);
    write_c_call(launcher, out);
    write_c_macro(launcher, out);
    buffer_text(out, "#endif\n#endif\n");
}
