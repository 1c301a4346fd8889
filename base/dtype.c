#include "base/dtype.h"

#include <string.h>

static const struct {
    const char *typestr, *name;
} types[] = {
#define ELEMENT(type, size, c_name, typestr, name) [type] = {typestr, name},
#include "base/elements.def"
};

const char *dtype_typestr(kjit_type type) { return types[type].typestr; }
const char *dtype_name(kjit_type type) { return types[type].name; }

kjit_type dtype_of_code(const char *code, size_t length) {
    for (kjit_type type = KJIT_BOOL; type < sizeof types / sizeof *types; type++)
        if (strlen(types[type].typestr + 1) == length && memcmp(types[type].typestr + 1, code, length) == 0)
            return type;
    return KJIT_UNTYPED;
}
