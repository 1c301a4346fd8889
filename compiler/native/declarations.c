// Compiled code keeps no names of parameters, and no types for a kernel that is extern "C". The text tells the first,
// and which kernels to ask NVRTC about for the second. A kernel that is missed here only costs a second compile.
#include "compiler/native/native.h"

#include <string.h>

typedef struct {
    const char *at;
    Bytes token; // empty at the end
    int conditionals;
    int alternatives; // each #else and #elif so far
} Lexer;

static bool is(const Lexer *lexer, const char *text) {
    return lexer->token.size == strlen(text) && memcmp(lexer->token.data, text, lexer->token.size) == 0;
}

static bool is_word(const Lexer *lexer) { return lexer->token.size && is_identifier_char(lexer->token.data[0]); }

static const char *end_of_line(const char *at) {
    while (*at && *at != '\n') at += *at == '\\' && at[1] ? 2 + (at[1] == '\r' && at[2] == '\n') : 1;
    return at;
}

static const char *after_blanks(Lexer *lexer, const char *at) {
    for (;;) {
        at += strspn(at, " \t\r\n\f\v");
        if (*at == '#') {
            const char *directive = at + 1 + strspn(at + 1, " \t");
            lexer->conditionals += starts_with(directive, "if") - starts_with(directive, "endif");
            lexer->alternatives += starts_with(directive, "el");
        }
        if (*at == '#' || starts_with(at, "//")) {
            at = end_of_line(at);
        } else if (starts_with(at, "/*")) {
            const char *end = strstr(at + 2, "*/");
            at = end ? end + 2 : at + strlen(at);
        } else {
            return at;
        }
    }
}

static void advance(Lexer *lexer) {
    const char *start = after_blanks(lexer, lexer->at), *at = start;
    if (is_identifier_char(*at)) {
        bool is_number = *at <= '9' && *at >= '0';
        while (is_identifier_char(*at) || (is_number && *at == '\'')) at++;
    } else if (*at == '"' || *at == '\'') {
        for (at++; *at && *at != *start && *at != '\n'; at++) at += *at == '\\' && at[1];
        at += *at != '\0';
    } else {
        at += *at != '\0';
    }
    lexer->token = (Bytes){start, (size_t)(at - start)};
    lexer->at = at;
}

static bool is_type_word(const char *word) {
    return mentions_name("bool char short int long unsigned signed float double void", word);
}

static bool is_qualifier(const char *word) {
    return mentions_name("const volatile __restrict__ __restrict __grid_constant__ struct class union enum typename",
                         word);
}

static bool is_followed_by(Lexer lexer, const char *text) {
    advance(&lexer);
    return is(&lexer, text);
}

static int nesting_step(const Lexer *lexer, bool counts_angles) {
    return (is(lexer, "(") || is(lexer, "[") || is(lexer, "{") || (counts_angles && is(lexer, "<"))) -
           (is(lexer, ")") || is(lexer, "]") || is(lexer, "}") || (counts_angles && is(lexer, ">")));
}

// Up to the comma or bracket that ends it. Its name is the last word outside brackets that follows a type, or the one
// in `(*name)`. A word before a round bracket is a macro or an attribute.
static const char *read_parameter(Lexer *lexer, Arena *arena) {
    const char *name = "";
    int depth = 0;
    bool has_type = false, is_settled = false, follows_star = false, follows_scope = false;
    for (; lexer->token.size && (depth > 0 || !(is(lexer, ",") || is(lexer, ")"))); advance(lexer)) {
        const char *word = arena_copy(arena, lexer->token.data, is_word(lexer) ? lexer->token.size : 0);
        is_settled |= !depth && is(lexer, "=");
        if (!is_settled && !depth && (is(lexer, "*") || is(lexer, ":"))) name = "";
        if (!is_settled && word[0] && !is_qualifier(word) && (!depth || follows_star)) {
            if (has_type && !follows_scope && !is_type_word(word) && !is_followed_by(*lexer, "(")) name = word;
            has_type = true, is_settled = follows_star;
        }
        follows_star = (is(lexer, "*") || is(lexer, "&")) && lexer->token.data[-1] == '(';
        follows_scope = is(lexer, ":");
        depth += nesting_step(lexer, !is_settled);
    }
    return name;
}

// From the opening bracket to the token after the closing one.
static StringList read_parameters(Lexer *lexer, Arena *arena) {
    StringList names = {0};
    int alternatives = lexer->alternatives;
    advance(lexer);
    if (is(lexer, "void") && is_followed_by(*lexer, ")")) advance(lexer);
    while (lexer->token.size && !is(lexer, ")")) {
        const char *name = read_parameter(lexer, arena);
        LIST_ADD(arena, names, name);
        if (is(lexer, ",")) advance(lexer);
    }
    // Which branch of an #if counts is not known.
    LIST_EACH (name, names)
        if (lexer->alternatives != alternatives) *name = "";
    advance(lexer);
    return names;
}

// From `__global__` to the body, or to the semicolon. The last brackets before the body hold the parameters, and the
// word before them is the name, though a specialisation has its arguments between.
static void read_kernel(Lexer *lexer, Arena *arena, DeclarationList *found, bool is_plain_c) {
    Declaration kernel = {.is_plain_c = is_plain_c};
    Bytes word = bytes_of("");
    int angles = 0;
    while (lexer->token.size && !is(lexer, "{") && !is(lexer, ";")) {
        if (is(lexer, "(")) {
            kernel.name = arena_copy(arena, word.data, word.size);
            kernel.parameters = read_parameters(lexer, arena);
            continue;
        }
        angles += is(lexer, "<");
        if (!angles) word = is_word(lexer) ? lexer->token : bytes_of("");
        angles -= angles && is(lexer, ">");
        advance(lexer);
    }
    if (is(lexer, "{") && kernel.name && kernel.name[0]) LIST_ADD(arena, *found, kernel);
}

void find_declarations(DeclarationList *found, Arena *arena, const char *text) {
    Lexer lexer = {.at = text};
    int depth = 0;            // in braces other than those of `extern "C"`
    bool is_in_block = false; // of `extern "C"`
    bool has_linkage = false, follows_linkage = false;
    for (advance(&lexer); lexer.token.size; advance(&lexer)) {
        if (is(&lexer, "__global__"))
            read_kernel(&lexer, arena, found, (has_linkage || is_in_block) && !depth && !lexer.conditionals);
        if (is(&lexer, "{") && follows_linkage)
            is_in_block = true;
        else if (is(&lexer, "}") && !depth)
            is_in_block = false;
        else
            depth += is(&lexer, "{") - is(&lexer, "}");
        follows_linkage = is(&lexer, "\"C\"");
        has_linkage = follows_linkage || (has_linkage && !is(&lexer, ";") && !is(&lexer, "{"));
    }
}

bool mentions_name(const char *text, const char *name) {
    for (const char *at = text; name[0] && (at = strstr(at, name)); at++)
        if ((at == text || !is_identifier_char(at[-1])) && !is_identifier_char(at[strlen(name)])) return true;
    return false;
}

bool mentions_time(const char *text) { return strstr(text, "__TIME") || strstr(text, "__DATE__"); }
