// A message of NVRTC's is a line such as
//     k.cu(3): warning #177-D: variable "x" was declared but never referenced
// and then the source's line, a caret and perhaps more, up to the next message.
#include "compiler/native/native.h"

#include <stdlib.h>
#include <string.h>

// NVRTC indents the source's line by this much.
enum { INDENT = 2 };

typedef struct {
    SourcePlace place;
    kjit_severity severity;
    const char *message, *excerpt;
} Message;

static const struct {
    const char *word;
    kjit_severity severity;
} severities[] = {{"error", KJIT_SEVERITY_ERROR},
                  {"catastrophic error", KJIT_SEVERITY_ERROR},
                  {"internal error", KJIT_SEVERITY_ERROR},
                  {"Error", KJIT_SEVERITY_ERROR},
                  {"warning", KJIT_SEVERITY_WARNING},
                  {"Warning", KJIT_SEVERITY_WARNING},
                  {"note", KJIT_SEVERITY_NOTE},
                  {"remark", KJIT_SEVERITY_NOTE}};

static bool read_heading(Arena *arena, const char *line, Message *message) {
    const char *close = strstr(line, "): "), *open = close;
    while (open && open > line && open[-1] >= '0' && open[-1] <= '9') open--;
    if (!open || open == close || open == line || open[-1] != '(') return false;
    const char *rest = close + strlen("): "), *text = strstr(rest, ": ");
    for (size_t i = 0; text && i < COUNT_OF(severities); i++) {
        if (!starts_with(rest, severities[i].word)) continue;
        SourcePlace place = {arena_copy(arena, line, (size_t)(open - 1 - line)), (unsigned)strtoul(open, NULL, 10), 1};
        *message = (Message){place, severities[i].severity, text + strlen(": "), ""};
        return true;
    }
    return false;
}

static void add(Compilation *compilation, const Message *message, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    diagnostic_vadd(&compilation->packed_diagnostics, message->severity, message->place, message->excerpt, format,
                    arguments);
    va_end(arguments);
}

static const char *hint_for(Arena *arena, const char *text) {
    const char *quote = strchr(text, '"');
    if (strstr(text, "__host__ function is not allowed") || strstr(text, "device-side kernel launch"))
        return ": a native source may hold no host code; put that under #ifndef __CUDACC_RTC__";
    if (!quote || !strstr(text, "open source file")) return "";
    const char *package = package_of(quote + 1);
    return package ? arena_printf(arena,
                                  ": install NVIDIA's package %s beside NVRTC, from the toolkit, conda or pip, or give "
                                  "its folder with -I",
                                  package)
                   : ": NVRTC has none of the host's headers; give the folder of any other with -I";
}

static void finish(Compilation *compilation, const Message *message) {
    // The #line that follows a precompiled preamble draws a warning, though it comes too late to matter.
    if (!message->message || starts_with(message->message, "PCH creation disabled")) return;
    // libcu++ defines INFINITY and NAN without asking whether kjit's math.h has.
    if (strstr(message->message, "redefinition of macro") && strstr(message->message, SUPPLIED_FOLDER) &&
        strstr(message->place.file, "/cuda/std/"))
        return;
    compilation->error_count += message->severity == KJIT_SEVERITY_ERROR;
    add(compilation, message, "%s%s", message->message, hint_for(compilation->arena, message->message));
}

static bool is_caret(const char *line) { return strcmp(line + strspn(line, " \t"), "^") == 0 && line[0] == ' '; }

static bool is_chatter(const char *line) {
    return !line[0] || starts_with(line, "Remark: ") || starts_with(line, "Compilation terminated") ||
           strstr(line, " detected in the compilation of ") || starts_with(line, "ptxas info") ||
           strstr(line, " bytes stack frame");
}

void report_log(Compilation *compilation, const char *log, bool has_failed) {
    Arena *arena = compilation->arena;
    StringList lines = {0};
    for (char *rest = arena_string(arena, log), *line; (line = strsep(&rest, "\n"));) LIST_ADD(arena, lines, line);
    Message message = {0}, next;
    for (uint32_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i], *below = i + 1 < lines.count ? lines.items[i + 1] : "";
        if (message.message && !message.excerpt[0] && is_caret(below) && strlen(line) >= INDENT &&
            strlen(below) > INDENT) {
            message.place.column = (unsigned)strlen(below) - INDENT;
            message.excerpt = arena_printf(arena, "%s\n%s\n", line + INDENT, below + INDENT);
            i++;
        } else if (read_heading(arena, line, &next)) {
            finish(compilation, &message);
            message = next;
        } else if (!is_chatter(line) && message.message && line[0] == ' ') {
            message.message = arena_printf(arena, "%s\n%s", message.message, line);
        } else if (!is_chatter(line)) {
            finish(compilation, &message);
            bool is_error = has_failed && !strcasestr(line, "warning");
            message = (Message){WHOLE_FILE(compilation->request->source.name),
                                is_error ? KJIT_SEVERITY_ERROR : KJIT_SEVERITY_WARNING, line, ""};
        }
    }
    finish(compilation, &message);
    if (has_failed && !compilation->error_count) REPORT_ERROR(compilation, NOWHERE, "NVRTC refused it:\n%s", log);
}
