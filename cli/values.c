#include "cli/values.h"

#include "base/dtype.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/narrow.h"
#include "cli/npy.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool is_real(kjit_type type) { return type >= KJIT_F32; }
static NarrowFormat format_of(kjit_type type) { return type == KJIT_F16 ? NARROW_HALF : NARROW_BFLOAT; }
static bool is_signed(kjit_type type) {
    return type == KJIT_I8 || type == KJIT_I16 || type == KJIT_I32 || type == KJIT_I64;
}
static unsigned bits_of(kjit_type type) { return type == KJIT_BOOL ? 1 : 8 * (unsigned)kjit_type_size(type); }
static uint64_t largest_of(kjit_type type) { return UINT64_MAX >> (64 - bits_of(type) + is_signed(type)); }

HostArray host_array_new(kjit_type type, size_t count) {
    HostArray array = {.type = type,
                       .count = count,
                       .data = calloc(count ? count : 1, kjit_type_size(type)),
                       .shape = {count},
                       .rank = 1};
    if (!array.data) die(EXIT_MACHINE, "out of host memory for %zu elements", count);
    return array;
}

static kjit_arg parse_integer(const kjit_parameter_info *parameter, const char *text) {
    if (strcmp(text, "true") == 0 || strcmp(text, "false") == 0) return kjit_arg_uint(text[0] == 't');
    bool is_negative = text[0] == '-';
    const char *digits = text + (is_negative || text[0] == '+');
    char *end;
    errno = 0;
    uint64_t size = strtoull(digits, &end, starts_with(digits, "0x") || starts_with(digits, "0X") ? 16 : 10);
    if (*digits < '0' || *digits > '9' || *end)
        die(EXIT_INPUT, "'%s' is %s, and '%s' is not an integer", parameter->name, parameter->type_name, text);
    uint64_t largest = !is_negative                 ? largest_of(parameter->type)
                       : is_signed(parameter->type) ? largest_of(parameter->type) + 1
                                                    : 0;
    if (errno || size > largest)
        die(EXIT_INPUT, "'%s' is %s, and %s does not fit", parameter->name, parameter->type_name, text);
    return is_negative ? kjit_arg_int((int64_t)-size) : kjit_arg_uint(size);
}

kjit_arg parse_scalar(const kjit_parameter_info *parameter, const char *text) {
    if (!is_real(parameter->type)) return parse_integer(parameter, text);
    char *end;
    errno = 0;
    double value = parameter->type == KJIT_F32 ? strtof(text, &end) : strtod(text, &end);
    if (end == text || (*end && strcmp(end, "f") != 0))
        die(EXIT_INPUT, "'%s' is %s, and '%s' is not a number", parameter->name, parameter->type_name, text);
    if (errno && isinf(value))
        die(EXIT_INPUT, "'%s' is %s, and %s does not fit", parameter->name, parameter->type_name, text);
    return kjit_arg_float(value);
}

static void set_element(HostArray *array, size_t index, kjit_arg value) {
    size_t size = kjit_type_size(array->type);
    if (array->type >= KJIT_F16) value = kjit_arg_uint(narrow_bits(format_of(array->type), value.as.f, ROUND_NEAREST));
    float single = array->type == KJIT_F32 ? (float)value.as.f : 0;
    memcpy(array->data + index * size, array->type == KJIT_F32 ? (const void *)&single : &value.as, size);
}

// N, or a shape such as 3x4.
static HostArray parse_shape(const kjit_parameter_info *parameter, const char *text, char terminator,
                             const char **rest) {
    HostArray shape = {.count = 1};
    for (char *end = NULL; !end || *end != terminator; text = end + 1) {
        errno = 0;
        size_t extent = strtoull(text, &end, 10);
        if (*text < '0' || *text > '9' || errno || (*end != terminator && *end != 'x') || shape.rank == MAX_RANK ||
            __builtin_mul_overflow(shape.count, extent, &shape.count))
            die(EXIT_INPUT, "'%s' needs arange:N, fill:N:V or random:N with a whole number N, or a shape such as 3x4",
                parameter->name);
        shape.shape[shape.rank++] = extent;
    }
    if (rest) *rest = text;
    return shape;
}

static HostArray shaped(HostArray array, HostArray shape) {
    return shape.type = array.type, shape.data = array.data, shape;
}

static HostArray counting(const kjit_parameter_info *parameter, size_t count) {
    if (count && !is_real(parameter->type) && count - 1 > largest_of(parameter->type))
        die(EXIT_INPUT, "'%s' is %s, and the end of arange:%zu does not fit", parameter->name, parameter->type_name,
            count);
    HostArray array = host_array_new(parameter->type, count);
    for (size_t i = 0; i < count; i++)
        set_element(&array, i, is_real(array.type) ? kjit_arg_float((double)i) : kjit_arg_uint(i));
    return array;
}

// Reals in [0, 1) and integers in [0, 100), the same on every run and different for each parameter.
static HostArray random_values(const kjit_parameter_info *parameter, size_t count) {
    HostArray array = host_array_new(parameter->type, count);
    uint64_t state = hash_bytes(bytes_of(parameter->name)).low;
    for (size_t i = 0; i < count; i++) {
        state = state * 6364136223846793005u + 1442695040888963407u;
        uint64_t bits = state >> 40;
        set_element(&array, i,
                    is_real(array.type) ? kjit_arg_float((double)bits * 0x1p-24)
                                        : kjit_arg_uint(bits % (array.type == KJIT_BOOL ? 2 : 100)));
    }
    return array;
}

static HostArray listed(const kjit_parameter_info *parameter, const char *text) {
    size_t count = 1;
    for (const char *at = text; *at; at++) count += *at == ',';
    HostArray array = host_array_new(parameter->type, count);
    Buffer item = {0};
    for (size_t i = 0; i < count; i++) {
        text += strspn(text, " ");
        size_t length = strcspn(text, ",");
        buffer_truncate(&item, 0);
        buffer_add(&item, text, length);
        set_element(&array, i, parse_scalar(parameter, buffer_string(&item)));
        text += length + 1;
    }
    buffer_free(&item);
    return array;
}

static HostArray from_file(const kjit_parameter_info *parameter, const char *path) {
    Buffer content = {0};
    int error = file_read(path, SIZE_MAX, &content);
    if (error) die(EXIT_INPUT, "cannot read %s for '%s': %s", path, parameter->name, strerror(error));
    HostArray array;
    char problem[NPY_PROBLEM_SIZE];
    if (!npy_read(buffer_bytes(&content), &array, problem))
        die(EXIT_INPUT, "cannot read %s for '%s': %s", path, parameter->name, problem);
    buffer_free(&content);
    bool are_bytes = kjit_type_size(array.type) == 1 && kjit_type_size(parameter->type) == 1 &&
                     array.type != KJIT_BOOL && parameter->type != KJIT_BOOL;
    // NumPy has no bfloat16, so it is stored as its bits.
    if (array.type == KJIT_U16 && parameter->type == KJIT_BF16) array.type = KJIT_BF16;
    if (dtype_component(array.type) != parameter->type && parameter->target_size && !are_bytes)
        die(EXIT_INPUT, "'%s' is %s, but %s holds %s (%s)", parameter->name, parameter->type_name, path,
            dtype_name(array.type), kjit_type_name(array.type));
    return array;
}

static bool starts_with_number(const char *text) {
    char *end;
    (void)strtod(text, &end);
    if (starts_with(text, "true") || starts_with(text, "false")) end = strchr(text, 'e') + 1;
    if (end != text && *end == 'f') end++;
    return end != text && (!*end || *end == ',');
}

// A word that can mean nothing else is a file if there is one, or if it ends as a file's name does.
bool names_file(const char *text) {
    if (ends_with(text, ".npy")) return true;
    if (starts_with(text, "arange:") || starts_with(text, "random:") || starts_with(text, "fill:") ||
        starts_with_number(text))
        return false;
    const char *dot = strrchr(text, '.');
    return access(text, F_OK) == 0 || (dot && isalpha((unsigned char)dot[1]) && !strchr(text, ','));
}

HostArray parse_array(const kjit_parameter_info *parameter, const char *text) {
    if (names_file(text)) return from_file(parameter, text);
    bool is_counting = starts_with(text, "arange:"), is_random = starts_with(text, "random:");
    bool is_generated = is_counting || is_random || starts_with(text, "fill:");
    if (!is_generated && isalpha((unsigned char)text[0]) && !starts_with_number(text))
        die(EXIT_INPUT,
            "'%s' is %s, and '%s' is not a number, a list of numbers, arange:N, fill:N:V, random:N or a file",
            parameter->name, parameter->type_name, text);
    if (!is_generated) return listed(parameter, text);
    HostArray shape = parse_shape(parameter, strchr(text, ':') + 1, is_counting || is_random ? '\0' : ':', &text);
    if (is_counting || is_random)
        return shaped((is_counting ? counting : random_values)(parameter, shape.count), shape);
    HostArray array = shaped(host_array_new(parameter->type, shape.count), shape);
    kjit_arg value = parse_scalar(parameter, text);
    for (size_t i = 0; i < array.count; i++) set_element(&array, i, value);
    return array;
}

// With the fewest digits that read back as the same value.
static void print_real(double value, bool is_single) {
    char text[40];
    for (int digits = is_single ? 7 : 15; digits <= 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if ((is_single ? strtof(text, NULL) : strtod(text, NULL)) == value) break;
    }
    if (fabs(value) < 0x1p53 && value == trunc(value))
        printf("%.0f", value);
    else
        fputs(isnan(value) ? "nan" : text, stdout);
}

void print_array(const HostArray *array) {
    if (array->type >= KJIT_C64) {
        print_array(&(HostArray){.type = dtype_component(array->type), .count = 2 * array->count, .data = array->data});
        return;
    }
    size_t size = kjit_type_size(array->type);
    unsigned spare = 64 - 8 * (unsigned)size;
    for (size_t i = 0; i < array->count; i++) {
        union {
            uint64_t bits;
            float single;
            double wide;
        } element = {0};
        memcpy(&element, array->data + i * size, size);
        if (i) putchar(' ');
        if (array->type >= KJIT_F16)
            print_real(narrow_value(format_of(array->type), (uint16_t)element.bits), true);
        else if (is_real(array->type))
            print_real(array->type == KJIT_F32 ? element.single : element.wide, array->type == KJIT_F32);
        else if (is_signed(array->type))
            printf("%" PRId64, (int64_t)(element.bits << spare) >> spare);
        else
            printf("%" PRIu64, element.bits);
    }
    putchar('\n');
}
