#include "compiler/protocol/ptx.h"

#include "base/dtype.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Arena *arena;
    const char *at;
    Bytes token; // empty at the end
} Lexer;

static bool is_in_word(char c) { return is_identifier_char(c) || c == '$' || c == '%'; }

static void advance(Lexer *lexer) {
    const char *at = lexer->at;
    while (at += strspn(at, " \t\r\n"), starts_with(at, "//") || starts_with(at, "/*")) {
        const char *end = strstr(at + 2, at[1] == '/' ? "\n" : "*/");
        at = !end ? at + strlen(at) : *end == '\n' ? end : end + 2;
    }
    const char *start = at;
    if (*at == '"') at += 1 + strcspn(at + 1, "\"\n");
    at += *at != '\0';
    while ((is_in_word(*start) || *start == '.') && is_in_word(*at)) at++;
    lexer->token = (Bytes){start, (size_t)(at - start)};
    lexer->at = at;
}

static bool is(const Lexer *lexer, const char *text) {
    return lexer->token.size == strlen(text) && memcmp(lexer->token.data, text, lexer->token.size) == 0;
}

static bool accept(Lexer *lexer, const char *text) {
    bool is_there = is(lexer, text);
    if (is_there) advance(lexer);
    return is_there;
}

// So capped that no product of a few can overflow.
static uint64_t take_number(Lexer *lexer) {
    uint64_t number = strtoull(lexer->token.data, NULL, 0);
    advance(lexer);
    return number < UINT32_MAX ? number : UINT32_MAX;
}

static const char *take_name(Lexer *lexer) {
    const char *name = arena_copy(lexer->arena, lexer->token.data, lexer->token.size);
    advance(lexer);
    return name;
}

// Of a parameter or a variable, as in `.align 8 .b8 name[16]`.
typedef struct {
    const char *name;
    char kind; // 'u', 's', 'f' or 'b'; 0 if it has no type that is known here
    uint64_t size, alignment;
    bool is_array;
} Declarator;

static Declarator read_declarator(Lexer *lexer) {
    Declarator read = {0};
    uint64_t lanes = 1;
    bool points = false;
    while (lexer->token.data[0] == '.') {
        const char *word = take_name(lexer);
        char *end;
        uint64_t number = word[1] ? strtoull(word + 2, &end, 10) : 0;
        points |= strcmp(word, ".ptr") == 0;
        // After .ptr, an alignment is that of the target.
        if (strcmp(word, ".align") == 0)
            *(points ? &number : &read.alignment) = take_number(lexer);
        else if (strcmp(word, ".attribute") == 0)
            while (lexer->token.size && !accept(lexer, ")")) advance(lexer);
        else if (number && number <= 4 && word[1] == 'v')
            lanes = number;
        else if (number && number <= 128 && !*end && strchr("usfb", word[1]))
            read.kind = word[1], read.size = number / 8;
    }
    read.size *= lanes;
    if (!read.alignment) read.alignment = read.size ? read.size : 1;
    read.name = take_name(lexer);
    while (accept(lexer, "[")) {
        read.is_array = true;
        if (!is(lexer, "]") && __builtin_mul_overflow(read.size, take_number(lexer), &read.size)) read.kind = 0;
        accept(lexer, "]");
    }
    return read;
}

Signature opaque_kernel(const char *symbol) {
    return (Signature){.name = symbol, .symbol = symbol, .may_wait = true, .steps_back = UINT64_MAX};
}

kjit_parameter_info opaque_parameter(Arena *arena, uint32_t index, size_t offset, size_t size) {
    return (kjit_parameter_info){.name = arena_printf(arena, "arg%u", index),
                                 .type_name = arena_printf(arena, "a %zu-byte value", size),
                                 .kind = KJIT_PARAMETER_OPAQUE,
                                 .size = size,
                                 .offset = offset,
                                 .target_alignment = 1};
}

static void describe(Arena *arena, kjit_parameter_info *parameter, Declarator read) {
    if (read.is_array) {
        parameter->kind = KJIT_PARAMETER_STRUCT;
        parameter->type_name = arena_printf(arena, "a %zu-byte struct", parameter->size);
    } else if (read.kind == 'f' && (read.size == sizeof(float) || read.size == sizeof(double))) {
        parameter->kind = KJIT_PARAMETER_SCALAR;
        parameter->type = read.size == sizeof(float) ? KJIT_F32 : KJIT_F64;
        parameter->type_name = kjit_type_name(parameter->type);
    } else if (read.kind == 'u' || read.kind == 's') {
        parameter->type = dtype_integer(read.size, false);
        parameter->type_name = read.size == sizeof(void *)
                                   ? "a pointer or a 64-bit integer"
                                   : arena_printf(arena, "a %zu-bit integer", 8 * parameter->size);
    }
}

static const char *read_entry(Lexer *lexer, Artifact *artifact) {
    Arena *arena = lexer->arena;
    Signature kernel = opaque_kernel(take_name(lexer));
    uint64_t end = 0;
    if (accept(lexer, "(")) {
        while (accept(lexer, ".param")) {
            Declarator read = read_declarator(lexer);
            uint64_t offset = round_up(end, read.alignment);
            if (!read.kind || !read.size || read.size > MAX_PARAMETER_BYTES ||
                offset + read.size > MAX_PARAMETER_BYTES || kernel.parameters.count == MAX_PARAMETERS)
                return arena_printf(arena, "kjit cannot pass the parameter '%s'", read.name);
            kjit_parameter_info parameter = opaque_parameter(arena, kernel.parameters.count, offset, read.size);
            describe(arena, &parameter, read);
            LIST_ADD(arena, kernel.parameters, parameter);
            end = offset + read.size;
            accept(lexer, ",");
        }
        if (!accept(lexer, ")")) return arena_printf(arena, "the parameters of '%s' cannot be read", kernel.name);
    }
    while (lexer->token.size && !is(lexer, "{") && !is(lexer, ";")) {
        if (!accept(lexer, ".maxntid"))
            advance(lexer);
        else
            for (kernel.max_threads = (unsigned)take_number(lexer); accept(lexer, ",");)
                kernel.max_threads *= (unsigned)take_number(lexer);
    }
    if (is(lexer, "{")) LIST_ADD(arena, artifact->kernels, kernel);
    return NULL;
}

const char *ptx_read(Artifact *artifact, Arena *arena, const char *ptx) {
    Lexer lexer = {arena, ptx, {0}};
    const char *problem = NULL;
    int depth = 0;
    bool is_extern = false;
    artifact->is_native = true;
    advance(&lexer);
    if (!is(&lexer, ".version")) return "it does not start with .version";
    while (lexer.token.size && !problem) {
        bool is_constant = is(&lexer, ".const");
        if (!depth && accept(&lexer, ".entry")) {
            problem = read_entry(&lexer, artifact);
        } else if (!depth && !is_extern && (accept(&lexer, ".const") || accept(&lexer, ".global"))) {
            Declarator read = read_declarator(&lexer);
            Exported variable = {read.name, read.name, "", .size = read.size, .is_constant = is_constant};
            if (read.kind) LIST_ADD(arena, artifact->variables, variable);
        } else {
            depth += is(&lexer, "{") + is(&lexer, "(") - is(&lexer, "}") - is(&lexer, ")");
            is_extern = is(&lexer, ".extern");
            advance(&lexer);
        }
    }
    return problem ? problem : depth ? "it is cut short" : NULL;
}
