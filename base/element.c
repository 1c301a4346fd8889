// The element types of the public API.
#include "kjit.h"

static const struct {
    const char *name;
    size_t size;
} elements[] = {
#define ELEMENT(type, size, c_name, ...) [type] = {c_name, size},
#include "base/elements.def"
};

static bool is_known(kjit_type type) { return (size_t)type < sizeof elements / sizeof elements[0]; }

size_t kjit_type_size(kjit_type type) { return is_known(type) ? elements[type].size : 0; }

const char *kjit_type_name(kjit_type type) { return is_known(type) ? elements[type].name : "an unknown type"; }
