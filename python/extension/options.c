// Fills a kjit_compile_options from a dict, whose values kjit/_options.py has made integers, bytes or tuples of bytes.
#include "python/extension/extension.h"

#include <stddef.h>

typedef enum { OPTION_FLAG, OPTION_NUMBER, OPTION_STRING, OPTION_STRINGS, OPTION_PAIRS } OptionKind;

typedef struct {
    const char *name;
    OptionKind kind;
    size_t offset, count_offset;
} Option;

#define ONE(field, kind) {#field, kind, offsetof(kjit_compile_options, field), 0}
#define MANY(field, kind, count) \
    {#field, kind, offsetof(kjit_compile_options, field), offsetof(kjit_compile_options, count)}

static const Option known_options[] = {
    ONE(name, OPTION_STRING),
    MANY(include_dirs, OPTION_STRINGS, include_dir_count),
    MANY(defines, OPTION_STRINGS, define_count),
    MANY(headers, OPTION_PAIRS, header_count),
    MANY(kernels, OPTION_STRINGS, kernel_count),
    ONE(arch, OPTION_STRING),
    ONE(cuda_version, OPTION_NUMBER),
    ONE(lowering, OPTION_NUMBER),
    ONE(fmad, OPTION_NUMBER),
    ONE(max_registers, OPTION_NUMBER),
    ONE(timeout_ms, OPTION_NUMBER),
    ONE(fast_math, OPTION_FLAG),
    ONE(line_info, OPTION_FLAG),
    ONE(no_cache, OPTION_FLAG),
    ONE(allow_missing_includes, OPTION_FLAG),
    ONE(check, OPTION_FLAG),
    ONE(no_file_includes, OPTION_FLAG),
    ONE(spelled_instances, OPTION_FLAG),
    ONE(standard, OPTION_NUMBER),
    MANY(sources, OPTION_PAIRS, source_count),
    MANY(undefines, OPTION_STRINGS, undefine_count),
    MANY(pre_includes, OPTION_STRINGS, pre_include_count),
    MANY(ptxas_options, OPTION_STRINGS, ptxas_option_count),
    ONE(ftz, OPTION_NUMBER),
    ONE(prec_div, OPTION_NUMBER),
    ONE(prec_sqrt, OPTION_NUMBER),
    ONE(debug, OPTION_FLAG),
    ONE(native, OPTION_FLAG),
};

_Static_assert(sizeof(kjit_header) == 2 * sizeof(char *) && sizeof(kjit_source) == 2 * sizeof(char *),
               "a list of pairs is read as twice as many strings");

void *memory_kept(size_t count, size_t size, PyObject *kept) {
    PyObject *room = PyBytes_FromStringAndSize(NULL, (Py_ssize_t)((count + 1) * size));
    return list_take(kept, room) ? PyBytes_AsString(room) : NULL;
}

static bool string_read(const char **string, PyObject *given) {
    *string = NULL;
    return given == Py_None || PyBytes_AsStringAndSize(given, (char **)string, NULL) == 0;
}

bool strings_read(const char *const **strings, size_t *count, PyObject *given, PyObject *kept) {
    Py_ssize_t length = PyTuple_Size(given);
    const char **items = length < 0 ? NULL : (const char **)memory_kept((size_t)length, sizeof *items, kept);
    if (!items) return false;
    for (Py_ssize_t i = 0; i < length; i++)
        if (!string_read(&items[i], PyTuple_GetItem(given, i))) return false;
    *strings = items;
    *count = (size_t)length;
    return true;
}

static bool option_read(char *options, const Option *option, PyObject *value, PyObject *kept) {
    void *field = options + option->offset;
    size_t *count = (size_t *)(options + option->count_offset);
    switch (option->kind) {
    case OPTION_FLAG: *(bool *)field = value == Py_True; return true;
    case OPTION_NUMBER: return PyArg_Parse(value, "i", field);
    case OPTION_STRING: return string_read((const char **)field, value);
    default:
        if (!strings_read((const char *const **)field, count, value, kept)) return false;
        *count /= option->kind == OPTION_PAIRS ? 2 : 1;
        return true;
    }
}

bool options_read(kjit_compile_options *options, PyObject *given, PyObject *kept) {
    *options = (kjit_compile_options){.size = sizeof *options};
    for (const Option *option = known_options; option < known_options + COUNT_OF(known_options); option++) {
        PyObject *value = PyDict_GetItemString(given, option->name);
        if (value && !option_read((char *)options, option, value, kept)) return false;
    }
    return true;
}
