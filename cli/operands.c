#include "cli/operands.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static _Noreturn void bad_operand(const Flag *flag, const char *value) {
    die(EXIT_USAGE, "%s takes %s, not '%s'", flag->name, flag->operand, value);
}

static int choice(const Flag *flag, const char *value) {
    const char *at = flag->operand;
    for (int position = 0; *at; position++) {
        size_t length = strcspn(at, "|");
        if (strlen(value) == length && strncmp(at, value, length) == 0) return position;
        at += length + (at[length] == '|');
    }
    bad_operand(flag, value);
}

// Reads up to `most` whole numbers, and returns how many there were.
static int numbers(const Flag *flag, const char *value, char separator, uint64_t *into, int most) {
    const char *at = value;
    for (int count = 1; count <= most && *at >= '0' && *at <= '9'; count++) {
        char *end;
        errno = 0;
        into[count - 1] = strtoull(at, &end, 10);
        if (errno || (*end && *end != separator)) break;
        if (!*end) return count;
        at = end + 1;
    }
    bad_operand(flag, value);
}

uint64_t read_number(const Flag *flag, const char *value, uint64_t largest) {
    uint64_t read;
    numbers(flag, value, ',', &read, 1);
    if (read > largest) die(EXIT_USAGE, "%s is at most %" PRIu64 ", not %s", flag->name, largest, value);
    return read;
}

kjit_dim read_dimensions(const Flag *flag, const char *value) {
    uint64_t sizes[3] = {1, 1, 1};
    numbers(flag, value, ',', sizes, 3);
    return kjit_xyz(sizes[0], sizes[1], sizes[2]);
}

void set_true(Invocation *in, void *field, const Flag *flag, const char *value) {
    (void)in, (void)flag, (void)value;
    *(bool *)field = true;
}

void set_text(Invocation *in, void *field, const Flag *flag, const char *value) {
    (void)in, (void)flag;
    *(const char **)field = value;
}

void add_text(Invocation *in, void *field, const Flag *flag, const char *value) {
    (void)flag;
    LIST_ADD(&in->arena, *(StringList *)field, value);
}

void set_choice(Invocation *in, void *field, const Flag *flag, const char *value) {
    (void)in;
    memcpy(field, &(int){choice(flag, value)}, sizeof(int));
}

void set_switch(Invocation *in, void *field, const Flag *flag, const char *value) {
    (void)in;
    *(kjit_switch *)field = choice(flag, value) ? KJIT_SWITCH_OFF : KJIT_SWITCH_ON;
}

// The library undefines after it defines, so a later -D takes back an earlier -U.
void add_define(Invocation *in, void *field, const Flag *flag, const char *value) {
    const char *name = arena_copy(&in->arena, value, strcspn(value, "=("));
    uint32_t kept = 0;
    LIST_EACH (other, in->undefines)
        if (strcmp(*other, name) != 0) in->undefines.items[kept++] = *other;
    in->undefines.count = kept;
    add_text(in, field, flag, value);
}

void add_words(Invocation *in, void *field, const Flag *flag, const char *value) {
    for (char *rest = arena_string(&in->arena, value), *word; (word = strsep(&rest, ", "));)
        if (word[0]) add_text(in, field, flag, word);
}

void set_emit(Invocation *in, void *field, const Flag *flag, const char *value) {
    set_choice(in, field, flag, value);
    in->has_emit = true;
}

void set_mode(Invocation *in, void *field, const Flag *flag, const char *value) {
    (void)in;
    *(kjit_specialize *)field = (kjit_specialize)(KJIT_SPECIALIZE_AUTO + choice(flag, value));
}

// Build files name older standards, whose sources are read as C++17.
void set_standard(Invocation *in, void *field, const Flag *flag, const char *value) {
    static const char *const older[] = {"c++03", "c++11", "c++14"};
    for (size_t i = 0; i < COUNT_OF(older); i++)
        if (strcmp(value, older[i]) == 0) value = "c++17";
    set_choice(in, field, flag, value);
}

void set_grid(Invocation *in, void *field, const Flag *flag, const char *value) {
    set_text(in, field, flag, value);
    in->config.cover = false;
}

void set_cover(Invocation *in, void *field, const Flag *flag, const char *value) {
    set_text(in, field, flag, value);
    in->config.cover = true;
}

// To the library, zero is the default and a negative one is none.
void set_tolerance(Invocation *in, void *field, const Flag *flag, const char *value) {
    (void)in;
    char *end;
    double read = strtod(value, &end);
    if (end == value || *end || !(read >= 0)) bad_operand(flag, value);
    *(double *)field = read > 0 ? read : -1;
}

void set_version(Invocation *in, void *field, const Flag *flag, const char *value) {
    (void)in;
    uint64_t parts[3] = {0};
    numbers(flag, value, '.', parts, 3);
    if (parts[0] < 7 || parts[0] > 99 || parts[1] > 99) bad_operand(flag, value);
    *(int *)field = (int)(1000 * parts[0] + 10 * parts[1]);
}

void set_registers(Invocation *in, void *field, const Flag *flag, const char *value) {
    (void)in;
    *(unsigned *)field = (unsigned)read_number(flag, value, 255);
}

void set_timeout(Invocation *in, void *field, const Flag *flag, const char *value) {
    (void)in;
    *(unsigned *)field = 1000 * (unsigned)read_number(flag, value, 86400);
}

static const char *native_architecture(Arena *arena) {
    kjit_context *context = open_context("gpu");
    const char *arch = arena_printf(arena, "sm_%d", kjit_context_device(context)->arch);
    kjit_close(context);
    return arch;
}

static const char *architecture(Arena *arena, const Flag *flag, const char *value) {
    if (strcmp(value, "native") == 0) return native_architecture(arena);
    const char *digits = starts_with(value, "sm_")        ? value + strlen("sm_")
                         : starts_with(value, "compute_") ? value + strlen("compute_")
                                                          : value;
    size_t length = strspn(digits, "0123456789");
    if (length < 2 || length > 4 || strlen(digits + length) > 1 || !strchr("af", digits[length]))
        bad_operand(flag, value);
    return arena_printf(arena, "sm_%s", digits);
}

void add_architectures(Invocation *in, void *field, const Flag *flag, const char *value) {
    bool takes_list = strstr("bundle header", in->command);
    do {
        size_t length = strcspn(value, takes_list ? "," : "");
        in->compile.arch = architecture(&in->arena, flag, arena_copy(&in->arena, value, length));
        add_text(in, field, flag, in->compile.arch);
        value += length;
    } while (*value++);
}
