// Takes apart a one-line declaration, such as a row of the table of builtins or a prototype of NVIDIA's.
#ifndef TESTS_DECLARATION_H
#define TESTS_DECLARATION_H

#include "tests/harness.h"

typedef struct {
    const char *type, *name;
    bool has_default;
} Parameter;

typedef struct {
    const char *text;
    const char *template_head; // "" if it is no template
    const char *result, *name;
    LIST(Parameter) parameters; // without a final "..."
    bool is_static, is_function, is_variadic;
} Declaration;

Declaration declaration_of(const char *text);

#endif
