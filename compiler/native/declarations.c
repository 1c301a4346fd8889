// Compiled code keeps no names of parameters, and no types for a kernel that is extern "C". The text tells the first,
// and which kernels to ask NVRTC about for the second. A kernel that is missed here only costs a second compile.
#include "compiler/native/native.h"

#include <string.h>

typedef struct {
    const char *at;
    Bytes token; // empty at the end
    int conditionals;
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
        while (is_identifier_char(*at)) at++;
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
    return mentions_name(
        "bool char short int long unsigned signed float double void const volatile __restrict__ __restrict", word);
}

// From the opening bracket to the token after the closing one. A parameter's name is its last word outside brackets,
// or the one in `(*name)`.
static StringList read_parameters(Lexer *lexer, Arena *arena) {
    StringList names = {0};
    const char *name = NULL;
    int depth = 0, tokens = 0;
    bool is_settled = false, follows_star = false;
    for (advance(lexer); lexer->token.size; advance(lexer), tokens++) {
        if (!depth && (is(lexer, ",") || is(lexer, ")"))) {
            if (tokens > 1 || (name && strcmp(name, "void") != 0))
                LIST_ADD(arena, names, tokens > 1 && name && !is_type_word(name) ? name : "");
            if (is(lexer, ")")) break;
            name = NULL, tokens = -1, is_settled = false;
            continue;
        }
        is_settled |= !depth && is(lexer, "=");
        if (is_word(lexer) && !is_settled && (!depth || follows_star))
            name = arena_copy(arena, lexer->token.data, lexer->token.size), is_settled = depth;
        if (!depth && is(lexer, "*")) name = NULL;
        follows_star = is(lexer, "*") && lexer->token.data[-1] == '(';
        depth += is(lexer, "(") || is(lexer, "[") || is(lexer, "{") || (!is_settled && is(lexer, "<"));
        depth -= is(lexer, ")") || is(lexer, "]") || is(lexer, "}") || (!is_settled && depth && is(lexer, ">"));
    }
    advance(lexer);
    return names;
}

// From `__global__` to the body, or to the semicolon. The last brackets before the body hold the parameters.
static void read_kernel(Lexer *lexer, Arena *arena, DeclarationList *found, bool is_plain_c) {
    Declaration kernel = {.is_plain_c = is_plain_c};
    Bytes word = bytes_of("");
    while (lexer->token.size && !is(lexer, "{") && !is(lexer, ";")) {
        if (is(lexer, "(")) {
            kernel.name = arena_copy(arena, word.data, word.size);
            kernel.parameters = read_parameters(lexer, arena);
            continue;
        }
        word = is_word(lexer) ? lexer->token : bytes_of("");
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
