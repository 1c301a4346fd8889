#include "cli/npy.h"

#include "base/dtype.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAGIC "\x93NUMPY"
enum { MAGIC_SIZE = 6, LONGEST_HEADER = 65535 };

typedef struct {
    HostArray array;
    bool is_fortran, is_big_endian;
} Layout;

#define REJECT(...) (snprintf(problem, NPY_PROBLEM_SIZE, __VA_ARGS__), false)

// The text after 'key': in the header's dictionary, or "".
static const char *value_of(const char *header, const char *key) {
    const char *at = strstr(header, key);
    if (!at) return "";
    at += strlen(key);
    if (*at == '\'' || *at == '"') at++;
    return at + strspn(at, ": ");
}

static bool read_type(const char *header, Layout *layout, char *problem) {
    const char *text = value_of(header, "descr");
    if (*text != '\'' && *text != '"')
        return REJECT("its type is %s, and only plain numbers are supported", *text == '[' ? "a record" : "missing");
    int length = (int)strcspn(++text, "'\"");
    layout->is_big_endian = *text == '>';
    const char *code = text + (length && strchr("<>|=", *text));
    layout->array.type = dtype_of_code(code, (size_t)(text + length - code));
    if (layout->array.type) return true;
    return REJECT("its type '%.*s' is not supported", length < 20 ? length : 20, text);
}

static bool read_shape(const char *header, HostArray *array, char *problem) {
    const char *at = value_of(header, "shape");
    if (*at != '(') return REJECT("its header has no shape");
    array->count = 1;
    for (at++; at += strspn(at, " ,L"), *at != ')'; array->rank++) {
        char *end;
        if (*at < '0' || *at > '9' || array->rank == MAX_RANK) return REJECT("its shape is malformed");
        array->shape[array->rank] = strtoull(at, &end, 10);
        if (__builtin_mul_overflow(array->count, array->shape[array->rank], &array->count))
            return REJECT("its shape overflows");
        at = end;
    }
    return true;
}

static bool read_header(Bytes text, Layout *layout, char *problem) {
    char header[LONGEST_HEADER + 1];
    if (text.size > LONGEST_HEADER) return REJECT("its header is too long");
    memcpy(header, text.data, text.size);
    header[text.size] = '\0';
    const char *order = value_of(header, "fortran_order");
    layout->is_fortran = starts_with(order, "True");
    if (!layout->is_fortran && !starts_with(order, "False")) return REJECT("its header has no fortran_order");
    return read_type(header, layout, problem) && read_shape(header, &layout->array, problem);
}

// Where element `index`, counted in C order, lies in Fortran order.
static size_t fortran_position(const HostArray *array, size_t index) {
    size_t position = 0;
    for (int axis = array->rank; axis--; index /= array->shape[axis])
        position = position * array->shape[axis] + index % array->shape[axis];
    return position;
}

bool npy_read(Bytes file, HostArray *array, char problem[NPY_PROBLEM_SIZE]) {
    if (file.size < MAGIC_SIZE + 6 || memcmp(file.data, MAGIC, MAGIC_SIZE) != 0)
        return REJECT(file.size > 1 && starts_with(file.data, "PK")
                          ? "it is an .npz archive; save one array with numpy.save"
                          : "it is not a .npy file");
    int version = (unsigned char)file.data[MAGIC_SIZE];
    if (version < 1 || version > 3) return REJECT("its format version is %d, and only 1 to 3 are supported", version);
    size_t length_size = version == 1 ? 2 : 4, start = MAGIC_SIZE + 2 + length_size;
    uint32_t length = 0;
    memcpy(&length, file.data + MAGIC_SIZE + 2, length_size);
    if (length > file.size - start) return REJECT("it is cut short, inside its header");
    Layout layout = {0};
    if (!read_header((Bytes){file.data + start, length}, &layout, problem)) return false;

    const char *data = file.data + start + length;
    size_t size = kjit_type_size(layout.array.type), present = (file.size - start - length) / size;
    if (present < layout.array.count)
        return REJECT("it is cut short: it has %zu of its %zu elements", present, layout.array.count);
    *array = layout.array;
    array->data = host_array_new(array->type, array->count).data;
    for (size_t i = 0; i < array->count; i++) {
        const char *element = data + (layout.is_fortran ? fortran_position(array, i) : i) * size;
        for (size_t byte = 0; byte < size; byte++)
            array->data[i * size + byte] = (unsigned char)
                element[layout.is_big_endian ? byte ^ (kjit_type_size(dtype_component(array->type)) - 1) : byte];
    }
    return true;
}

void npy_write(const HostArray *array, Buffer *file) {
    size_t size = kjit_type_size(array->type);
    Buffer header = {0};
    buffer_printf(&header, "{'descr': '%s', 'fortran_order': False, 'shape': (", dtype_typestr(array->type));
    for (int axis = 0; axis < array->rank; axis++)
        buffer_printf(&header, "%s%zu", axis ? ", " : "", array->shape[axis]);
    buffer_text(&header, array->rank == 1 ? ",), }" : "), }");
    // The data starts at a multiple of 64 bytes.
    buffer_printf(&header, "%*s\n", (int)(63 - (MAGIC_SIZE + 4 + header.size) % 64), "");
    uint16_t length = (uint16_t)header.size;
    buffer_add(file, MAGIC "\1\0", MAGIC_SIZE + 2);
    buffer_add(file, &length, sizeof length);
    buffer_add(file, header.data, header.size);
    buffer_add(file, array->data, array->count * size);
    file->failed |= header.failed;
    buffer_free(&header);
}
