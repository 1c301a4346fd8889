#include "runtime/launch/kernel_names.h"

#include "base/error.h"
#include "base/nearest.h"
#include "compiler/protocol/request.h"

#include <string.h>

// What follows `start` in `name`, or NULL if it does not start so.
static const char *rest_after(const char *name, const char *start) {
    // A bundle may hold names that were stored as they had been asked for.
    name = kernel_name_start(name);
    start = kernel_name_start(start);
    // In a character literal, a blank counts.
    if (strchr(start, '\'')) return starts_with(name, start) ? name + strlen(start) : NULL;
    for (bool is_in_word = false;; is_in_word = is_identifier_char(*name), name++, start++) {
        bool one_is_spaced = (*name == ' ') != (*start == ' ');
        name += strspn(name, " ");
        start += strspn(start, " ");
        if (!*start) return name;
        if (*name != *start || (one_is_spaced && is_in_word && is_identifier_char(*name))) return NULL;
    }
}

bool is_same_kernel_name(const char *a, const char *b) {
    // A typed header looks its kernel up at every launch, by its exact name.
    if (strcmp(a, b) == 0) return true;
    const char *rest = rest_after(a, b);
    return rest && !*rest;
}

bool kernel_name_needs_compiler(const char *name) { return strpbrk(name, "<("); }

static void list_overloads(Buffer *list, const Artifact *artifact, const char *name) {
    LIST_EACH (kernel, artifact->kernels) {
        const char *rest = rest_after(kernel->name, name);
        if (rest && *rest == '(') buffer_printf(list, "%s'%s'", list->size ? ", " : "", kernel->name);
    }
}

// A long signature would make any name seem far from it.
static size_t length_without_parameters(const char *name) {
    size_t length = strcspn(name, "<(");
    return name[length] == '(' ? length : strlen(name);
}

static void explain_absence(const Artifact *artifact, const char *name) {
    Nearest nearest = {.typed = kernel_name_start(name)};
    Buffer known = {0};
    LIST_EACH (kernel, artifact->kernels) {
        nearest_consider_start(&nearest, kernel->name, length_without_parameters(kernel->name));
        buffer_printf(&known, "%s%s", known.size ? ", " : "", kernel->name);
    }
    error_set("there is no kernel named '%s' (the module has: %s; a template is named with its arguments)%s", name,
              known.size ? known.data : "none", nearest_hint(&nearest));
    buffer_free(&known);
}

kjit_status no_such_kernel(const Artifact *artifact, const char *name) {
    Buffer overloads = {0};
    list_overloads(&overloads, artifact, name);
    if (overloads.size)
        error_set("the kernel '%s' is overloaded, so it is named with its parameters' types (the module has: %s)", name,
                  overloads.data);
    else
        explain_absence(artifact, name);
    buffer_free(&overloads);
    return KJIT_ERROR_NOT_FOUND;
}
