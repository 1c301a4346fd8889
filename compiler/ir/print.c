#include "compiler/ir/print.h"

#include <inttypes.h>

typedef struct {
    Arena *arena;
    Buffer *text;
} Printer;

static void print_variable(const Printer *printer, const Variable *variable) {
    const char *name =
        arena_printf(printer->arena, "%s%s.%u", variable->is_restrict ? "restrict " : "", variable->name, variable->id);
    if (variable->is_grid_constant) buffer_text(printer->text, "grid constant ");
    buffer_text(printer->text, type_declare(printer->arena, variable->type, variable->qualifiers, name, NULL, NULL));
}

static void print_payload(const Printer *printer, const Node *node) {
    Buffer *text = printer->text;
    switch (node->kind) {
    case NODE_INTEGER:
        buffer_printf(text, type_is_signed(node->type) ? " %" PRId64 : " %" PRIu64, node->integer);
        break;
    case NODE_REAL: buffer_printf(text, " %.17g", node->real); break;
    case NODE_STRING: buffer_text(text, " "), buffer_quote(text, node->text); break;
    case NODE_VARIABLE: buffer_printf(text, " %s.%u", node->variable->name, node->variable->id); break;
    case NODE_DECLARE: buffer_text(text, " "), print_variable(printer, node->variable); break;
    case NODE_MEMBER: buffer_printf(text, " .%s", member_field(node)->name); break;
    case NODE_CALL: buffer_printf(text, " %s.%u", node->function->name, node->function->id); break;
    case NODE_LABEL:
    case NODE_GOTO: buffer_printf(text, " %u", node->label); break;
    case NODE_BUILTIN:
        buffer_printf(text, " %s%s", scopes[builtins[node->builtin].scope].prefix, builtins[node->builtin].name);
        if (node->constant) buffer_printf(text, "<%u>", node->constant);
        break;
    case NODE_LOOP:
    case NODE_DO:
        if (node->unroll == UNROLL_FULLY)
            buffer_text(text, " unroll");
        else if (node->unroll)
            buffer_printf(text, " unroll %u", node->unroll);
        break;
    default:
        if (node->op) buffer_printf(text, " %s", operator_info[node->op].spelling);
    }
}

static void print_node(const Printer *printer, const Node *node, int indent) {
    if (!node) {
        buffer_text(printer->text, "-");
        return;
    }
    buffer_printf(printer->text, "(%s", node_info[node->kind].name);
    print_payload(printer, node);
    if (node_is_expression(node)) buffer_printf(printer->text, " : %s", type_spelling(printer->arena, node->type));
    bool is_block = node->kind == NODE_BLOCK;
    LIST_EACH (child, node->children) {
        if (is_block)
            buffer_printf(printer->text, "\n%4u %*s", (*child)->position.line, indent, "");
        else
            buffer_text(printer->text, " ");
        print_node(printer, *child, indent + 2 * is_block);
    }
    buffer_text(printer->text, ")");
}

static void print_record(const Printer *printer, const Type *record) {
    buffer_printf(printer->text, "%s %s, size %" PRIu64 ", alignment %" PRIu64 "\n",
                  record->is_union ? "union" : "struct", record->name, record->size, record->alignment);
    LIST_EACH (field, record->fields)
        buffer_printf(printer->text, "  at bit %" PRIu64 ": %s\n", field->bit_offset,
                      type_declare(printer->arena, field->type, field->qualifiers, field->name, NULL, NULL));
}

void module_print(const Module *module, Buffer *text) {
    static const char *const spaces[SPACE_COUNT] = {"local", "shared", "dynamic shared", "global", "constant"};
    Printer printer = {module->arena, text};
    LIST_EACH (type, module->types)
        if ((*type)->kind == TYPE_RECORD && !(*type)->is_native) print_record(&printer, *type);
    LIST_EACH (variable, module->variables) {
        if ((*variable)->space == SPACE_LOCAL) continue;
        buffer_printf(text, "%s ", spaces[(*variable)->space]);
        print_variable(&printer, *variable);
        if ((*variable)->initial) buffer_text(text, " = "), print_node(&printer, (*variable)->initial, 0);
        buffer_text(text, "\n");
    }
    LIST_EACH (each, module->functions) {
        const Function *function = *each;
        buffer_printf(text, "\n%s %s.%u(", function->is_kernel ? "kernel" : "function", function->name, function->id);
        LIST_EACH (parameter, function->parameters) {
            if (parameter != function->parameters.items) buffer_text(text, ", ");
            print_variable(&printer, *parameter);
        }
        buffer_printf(text, ") : %s, effects %#x ", type_spelling(module->arena, function->result), function->effects);
        print_node(&printer, function->body, 2);
        buffer_text(text, "\n");
    }
}
