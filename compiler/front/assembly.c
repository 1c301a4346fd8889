// Inline PTX. libclang shows only the operands, so the rest is read from the printed statement:
//     asm volatile ("text" : "=r" (output) : "r" (input) : "memory");
#include "compiler/front/translator.h"

#include <string.h>

// In kjit's own headers, "%@" stands for the next operand.
static Node *numbered(Translator *t, Node *text) {
    Buffer out = {0};
    unsigned next = 0;
    for (const char *at = text->text.data; *at; at++)
        if (*at == '@' && at > text->text.data && at[-1] == '%')
            buffer_printf(&out, "%u", next++);
        else
            buffer_add(&out, at, 1);
    return build_string(t->module, buffer_keep(&out, t->arena), text->position);
}

static Node *assembly_operand(Translator *t, CXCursor cursor, const char *constraint) {
    if (strcmp(constraint, "n") == 0)
        return build_integer(t->module, cursor_type(t, cursor),
                             evaluate_integer(t, cursor, "an operand with the constraint \"n\""),
                             position_at(t, cursor));
    Node *value = translate_expression(t, cursor);
    if (!type_is_scalar(value->type) && value->type->kind != TYPE_ARRAY)
        REFUSE_AT(t, cursor, "an operand of 'asm' must be a number or a pointer");
    if (constraint[0] == '=' || constraint[0] == '+') return as_place(t, value);
    return value->type->kind == TYPE_ARRAY ? build_decay(t->module, as_place(t, value)) : value;
}

Node *translate_assembly(Translator *t, CXCursor cursor) {
    const Printed *facts = printed_facts(t, cursor);
    if (!facts || !facts->assembly || starts_with(facts->assembly, "goto"))
        REFUSE_AT(t, cursor, "this form of 'asm' is not supported");
    Position position = position_at(t, cursor);
    CursorList operands = children_of(t, cursor);
    const char *at = strchr(facts->assembly, '"'), *constraints = "";
    Node *text = string_from_spelling(t, (Bytes){at, (size_t)(printed_step(at) - at)}, position);
    Node *node = STATEMENT_OF(t->module, NODE_ASSEMBLY, position,
                              t->module->files.items[position.file].is_library ? numbered(t, text) : text, NULL);
    node->integer = starts_with(facts->assembly, "volatile") ? ASSEMBLY_VOLATILE : 0;
    for (int depth = 0, section = 0; *(at = printed_step(at)) && depth >= 0;) {
        depth += (*at == '(') - (*at == ')');
        if (depth) continue;
        section += *at == ':';
        if (*at == '[') REFUSE_AT(t, cursor, "named operands of 'asm' are not supported; number them");
        if (*at != '"') continue;
        const char *word = arena_copy(t->arena, at + 1, strcspn(at + 1, "\""));
        uint32_t index = node->children.count - ASSEMBLY_OPERANDS;
        if (section > 2 && strcmp(word, "memory") == 0) node->integer |= ASSEMBLY_CLOBBERS_MEMORY;
        if (section > 2) continue;
        if (index == operands.count || strchr(word, ',')) REFUSE_AT(t, cursor, "this form of 'asm' is not supported");
        constraints = arena_printf(t->arena, "%s%s,", constraints, word);
        node_append(t->module, node, assembly_operand(t, operands.items[index], word));
    }
    CHILD(node, 1) = build_string(t->module, bytes_of(constraints), position);
    return node;
}
