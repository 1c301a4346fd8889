#include "compiler/emit/emitter.h"

#include <inttypes.h>
#include <string.h>

enum { DEEPEST_INDENT = 16 };

static void new_line(Emitter *e) {
    PUT(e, "\n");
    e->line.line += e->line.line != 0;
}

static void put_indent(Emitter *e) { PUT(e, "%*s", 4 * (e->indent < DEEPEST_INDENT ? e->indent : DEEPEST_INDENT), ""); }

// NVRTC passes the name on to ptxas, which reads no escaped quote.
static void put_file_name(Emitter *e, const char *name) {
    char *plain = arena_copy(e->module->arena, name, strlen(name));
    for (char *at = plain; (at = strpbrk(at, "\"\\\r\n"));) *at = '_';
    buffer_quote(e->out, bytes_of(plain));
}

// Statements that shared a line of the source share one here.
void start_line(Emitter *e, Position position) {
    bool same_file = e->line.line && position.file == e->line.file;
    if (same_file && position.line == e->line.line && e->indent) {
        PUT(e, " ");
        return;
    }
    new_line(e);
    if (position.line && (!same_file || position.line != e->line.line)) {
        PUT(e, "#line %u", position.line);
        if (!same_file) PUT(e, " "), put_file_name(e, e->module->files.items[position.file].name);
        PUT(e, "\n");
        e->line = position;
    }
    put_indent(e);
}

void emit_variable(Emitter *e, const Variable *variable, const char *name) {
    if (variable->is_grid_constant) PUT(e, "__grid_constant__ ");
    if (variable->alignment > variable->type->alignment) PUT(e, "__align__(%" PRIu64 ") ", variable->alignment);
    PUT(e, "%s",
        declare(e, variable->type, variable->qualifiers,
                variable->is_restrict ? arena_printf(e->arena, "__restrict__ %s", name) : name));
}

static void emit_declaration(Emitter *e, const Node *node) {
    emit_variable(e, node->variable, name_local(e, node->variable));
    if (!INITIAL(node)) return;
    PUT(e, " = ");
    emit_initializer(e, INITIAL(node));
}

static void emit_head(Emitter *e, const char *keyword, const Node *condition) {
    PUT(e, "%s (", keyword);
    emit_expression(e, condition, PRECEDENCE_COMMA);
    PUT(e, ")");
}

static void emit_if(Emitter *e, const Node *node) {
    for (;;) {
        emit_head(e, "if", CONDITION(node));
        emit_block(e, THEN(node));
        const Node *otherwise = ELSE(node);
        if (!otherwise) return;
        PUT(e, " else");
        if (otherwise->children.count != 1 || CHILD(otherwise, 0)->kind != NODE_IF) {
            emit_block(e, otherwise);
            return;
        }
        node = CHILD(otherwise, 0);
        start_line(e, node->position);
    }
}

static void emit_loop(Emitter *e, const Node *node) {
    if (node->unroll == UNROLL_FULLY)
        PUT(e, "_Pragma(\"unroll\") ");
    else if (node->unroll)
        PUT(e, "_Pragma(\"unroll %u\") ", node->unroll);
    if (node->kind == NODE_DO) {
        PUT(e, "do");
        emit_block(e, DO_BODY(node));
        emit_head(e, " while", DO_CONDITION(node));
        PUT(e, ";");
        return;
    }
    PUT(e, "for (; ");
    if (CONDITION(node)) emit_expression(e, CONDITION(node), PRECEDENCE_COMMA);
    PUT(e, "; ");
    if (LOOP_STEP(node)) emit_expression(e, LOOP_STEP(node), PRECEDENCE_COMMA);
    PUT(e, ")");
    emit_block(e, LOOP_BODY(node));
}

// In PTX text, a percent sign that names no operand is doubled, which every compiler accepts.
static void emit_assembly_text(Emitter *e, Bytes text, bool has_operands) {
    Buffer doubled = {0};
    for (const char *at = text.data; at < text.data + text.size; at++) {
        buffer_add(&doubled, at, 1);
        if (*at != '%' || !has_operands) continue;
        if (at[1] == '%' || at[1] > '9') buffer_text(&doubled, "%");
        at += at[1] == '%';
    }
    buffer_quote(e->out, buffer_bytes(&doubled));
    buffer_free(&doubled);
}

static void emit_assembly(Emitter *e, const Node *node) {
    const char *constraint = ASSEMBLY_CONSTRAINTS(node)->text.data;
    bool has_operands = constraint[0] || node->integer & ASSEMBLY_CLOBBERS_MEMORY;
    int section = 0;
    PUT(e, "asm%s(", node->integer & ASSEMBLY_VOLATILE ? " volatile" : "");
    emit_assembly_text(e, ASSEMBLY_TEXT(node)->text, has_operands);
    for (uint32_t i = ASSEMBLY_OPERANDS; i < node->children.count; i++) {
        int wanted = *constraint == '=' || *constraint == '+' ? 1 : 2;
        if (section == wanted) PUT(e, ", ");
        for (; section < wanted; section++) PUT(e, " : ");
        buffer_quote(e->out, (Bytes){constraint, strcspn(constraint, ",")});
        constraint += strcspn(constraint, ",") + 1;
        PUT(e, " (");
        (wanted == 1 ? emit_uncast : emit_expression)(e, CHILD(node, i), PRECEDENCE_COMMA);
        PUT(e, ")");
    }
    for (; node->integer & ASSEMBLY_CLOBBERS_MEMORY && section < 3; section++) PUT(e, " : ");
    PUT(e, "%s)", section == 3 ? "\"memory\"" : "");
}

static void emit_statement(Emitter *e, const Node *node) {
    start_line(e, node->position);
    if (map_get(&e->fenced, KEY_OF(node))) {
        need_helpers(e, "kjit_fence_branch");
        PUT(e, "kjit_fence_branch(); ");
    }
    switch (node->kind) {
    case NODE_BLOCK: emit_block(e, node); return;
    case NODE_IF: emit_if(e, node); return;
    case NODE_LOOP:
    case NODE_DO: emit_loop(e, node); return;
    case NODE_SWITCH: emit_head(e, "switch", SELECTOR(node)), emit_block(e, SWITCH_BODY(node)); return;
    case NODE_DECLARE: emit_declaration(e, node); break;
    case NODE_ASSEMBLY: emit_assembly(e, node); break;
    case NODE_CASE:
        PUT(e, CASE_VALUE(node) ? "case " : "default");
        if (CASE_VALUE(node)) emit_expression(e, CASE_VALUE(node), PRECEDENCE_SELECT);
        PUT(e, ":");
        break;
    case NODE_LABEL: PUT(e, "label_%u:", node->label); break;
    case NODE_GOTO: PUT(e, "goto label_%u", node->label); break;
    case NODE_BREAK:
    case NODE_CONTINUE: PUT(e, "%s", node_info[node->kind].name); break;
    case NODE_RETURN:
        PUT(e, "return");
        if (RETURNED(node)) PUT(e, " "), emit_expression(e, RETURNED(node), PRECEDENCE_COMMA);
        break;
    default: emit_uncast(e, node, PRECEDENCE_COMMA);
    }
    PUT(e, ";");
}

void emit_block(Emitter *e, const Node *block) {
    uint32_t first_line = e->line.line;
    PUT(e, ends_with(buffer_string(e->out) + e->out->size - 1, " ") ? "{" : " {");
    e->indent++;
    LIST_EACH (statement, block->children) emit_statement(e, *statement);
    e->indent--;
    if (e->line.line != first_line) new_line(e), put_indent(e);
    PUT(e, e->line.line == first_line ? " }" : "}");
}
