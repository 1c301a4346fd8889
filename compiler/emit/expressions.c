#include "compiler/emit/emitter.h"
#include "compiler/ir/uses.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static void emit_integer(Emitter *e, const Node *node) {
    const Type *type = node->type;
    const char *suffix = scalar_info[type->kind].literal_suffix;
    int64_t value = (int64_t)node->integer;
    if (type->kind == TYPE_BOOL)
        PUT(e, "%s", value ? "true" : "false");
    else if (!suffix)
        PUT(e, "(%s)%" PRId64, spell(e, type), value);
    else if (!type_is_signed(type))
        PUT(e, "%" PRIu64 "%s", node->integer, suffix);
    // The most negative value has no literal: its digits alone would take a wider type.
    else if (value == (type->size == 4 ? INT32_MIN : INT64_MIN))
        PUT(e, "(%" PRId64 "%s - 1)", value + 1, suffix);
    else
        PUT(e, "%" PRId64 "%s", value, suffix);
}

static void emit_real(Emitter *e, const Node *node) {
    bool is_float = node->type->kind == TYPE_FLOAT;
    if (!isfinite(node->real)) {
        float single = (float)node->real;
        uint32_t bits;
        memcpy(&bits, &single, sizeof bits);
        if (is_float)
            PUT(e, "__uint_as_float(%#" PRIx32 "u)", bits);
        else
            PUT(e, "__longlong_as_double((long long)%#" PRIx64 "ull)", node->integer);
        return;
    }
    // The fewest digits that read back as the same value.
    const char *text = "";
    for (int digits = 6; digits <= 17; digits++) {
        text = arena_printf(e->arena, "%.*g", digits, node->real);
        if (strtod(text, NULL) == node->real ||
            (is_float && strtof(text, NULL) == (float)node->real && (float)strtod(text, NULL) == (float)node->real))
            break;
    }
    PUT(e, "%s%s%s", text, strpbrk(text, ".e") ? "" : ".0", is_float ? "f" : "");
}

static void emit_braces(Emitter *e, const Node *aggregate) {
    const Type *type = aggregate->type;
    const char *separator = "";
    PUT(e, "{");
    for (uint32_t i = 0; i < aggregate->children.count; i++) {
        if (type->kind == TYPE_RECORD && field_is_padding(&type->fields.items[i])) continue;
        PUT(e, "%s", separator);
        separator = ", ";
        if (CHILD(aggregate, i))
            emit_initializer(e, CHILD(aggregate, i));
        else
            PUT(e, "{}");
    }
    PUT(e, "}");
}

void emit_initializer(Emitter *e, const Node *value) {
    if (value->kind == NODE_AGGREGATE)
        emit_braces(e, value);
    else
        emit_expression(e, value, PRECEDENCE_ASSIGN);
}

static bool is_prefix_step(const Node *node) {
    const Node *step = ASSIGNED(node);
    return (node->op == OP_ADD || node->op == OP_SUBTRACT) && step->kind == NODE_INTEGER && step->integer == 1 &&
           node->type->kind != TYPE_BOOL;
}

static int precedence_of(const Node *node) {
    switch (node->kind) {
    case NODE_INTEGER:
    case NODE_REAL:
    case NODE_DEREFERENCE:
    case NODE_ADDRESS:
    case NODE_CONVERT:
    case NODE_UNARY: return PRECEDENCE_UNARY;
    case NODE_DECAY: return precedence_of(OPERAND(node));
    case NODE_BINARY: return operator_info[node->op].precedence;
    case NODE_UPDATE: return is_prefix_step(node) ? PRECEDENCE_UNARY : PRECEDENCE_ASSIGN;
    case NODE_ASSIGN: return PRECEDENCE_ASSIGN;
    case NODE_SELECT: return PRECEDENCE_SELECT;
    case NODE_COMMA: return PRECEDENCE_COMMA;
    default: return PRECEDENCE_POSTFIX;
    }
}

static void emit_bare(Emitter *e, const Node *node);

void emit_uncast(Emitter *e, const Node *node, int precedence) {
    bool is_hidden = map_get(&e->hidden, KEY_OF(node));
    if (is_hidden) {
        need_helpers(e, "kjit_unranged");
        PUT(e, "kjit_unranged(");
        precedence = PRECEDENCE_ASSIGN;
    }
    bool wraps = precedence_of(node) < precedence;
    if (wraps) PUT(e, "(");
    emit_bare(e, node);
    if (wraps) PUT(e, ")");
    if (is_hidden) PUT(e, ")");
}

static void emit_infix(Emitter *e, const Node *node, const char *spelling, int left, int right) {
    (node_changes_place(node) ? emit_uncast : emit_expression)(e, LEFT(node), left);
    PUT(e, "%s", spelling);
    emit_expression(e, RIGHT(node), right);
}

static void emit_prefix(Emitter *e, const char *spelling, const Node *operand, int precedence) {
    PUT(e, "%s", spelling);
    emit_expression(e, operand, precedence);
}

static void emit_member(Emitter *e, const Node *node) {
    const Node *object = OBJECT(node);
    bool through_pointer = object->kind == NODE_DEREFERENCE;
    if (object->kind == NODE_BUILTIN && is_dim3(object->type))
        emit_builtin(e, object);
    else
        emit_expression(e, through_pointer ? POINTER(object) : object, PRECEDENCE_POSTFIX);
    PUT(e, "%s%s", through_pointer ? "->" : ".", field_name(e, object->type, node->field));
}

static void emit_variable_use(Emitter *e, const Variable *variable) {
    bool uses_link = is_linked(e, variable) && !e->is_in_initial_value;
    const char *name =
        uses_link ? arena_printf(e->arena, "kjit_link_%u", variable->id) : e->variable_names[variable->id];
    if (!e->is_raw[variable->id] && !uses_link)
        PUT(e, "%s", name);
    else
        PUT(e, "(*(%s)%s)",
            spell(e, &(Type){.kind = TYPE_POINTER, .target = variable->type, .qualifiers = variable->qualifiers}),
            name);
}

static void emit_call(Emitter *e, const Node *node) {
    PUT(e, "%s(", e->function_names[node->function->id]);
    for (uint32_t i = 0; i < node->children.count; i++)
        emit_prefix(e, i ? ", " : "", ARGUMENT(node, i), PRECEDENCE_ASSIGN);
    PUT(e, ")");
}

static void emit_bare(Emitter *e, const Node *node) {
    const char *op = operator_info[node->op].spelling;
    int precedence = precedence_of(node);
    switch (node->kind) {
    case NODE_INTEGER: emit_integer(e, node); break;
    case NODE_REAL: emit_real(e, node); break;
    case NODE_STRING: buffer_quote(e->out, node->text); break;
    case NODE_VARIABLE: emit_variable_use(e, node->variable); break;
    case NODE_DEREFERENCE: emit_prefix(e, "*", POINTER(node), PRECEDENCE_UNARY); break;
    case NODE_INDEX: emit_infix(e, node, "[", PRECEDENCE_POSTFIX, PRECEDENCE_ASSIGN), PUT(e, "]"); break;
    case NODE_MEMBER: emit_member(e, node); break;
    case NODE_ADDRESS:
        // The IR's types have no restrict, and C++ drops it from a pointer's target only in a cast.
        if (OPERAND(node)->kind == NODE_VARIABLE && OPERAND(node)->variable->is_restrict)
            PUT(e, "(%s)", spell(e, node->type));
        emit_prefix(e, "&", OPERAND(node), PRECEDENCE_UNARY);
        break;
    case NODE_DECAY: emit_bare(e, OPERAND(node)); break;
    case NODE_CONVERT:
        PUT(e, "(%s)", spell(e, node->type));
        emit_uncast(e, OPERAND(node), PRECEDENCE_UNARY);
        break;
    // Its operand is parenthesised so that two minus signs never touch.
    case NODE_UNARY:
        emit_prefix(e, op, OPERAND(node), node->op == OP_NEGATE ? PRECEDENCE_POSTFIX : PRECEDENCE_UNARY);
        break;
    case NODE_BINARY: emit_infix(e, node, arena_printf(e->arena, " %s ", op), precedence, precedence + 1); break;
    case NODE_ASSIGN: emit_infix(e, node, " = ", PRECEDENCE_UNARY, PRECEDENCE_ASSIGN); break;
    case NODE_UPDATE:
        if (is_prefix_step(node)) {
            PUT(e, "%s%s", op, op);
            emit_uncast(e, TARGET(node), PRECEDENCE_UNARY);
        } else {
            emit_infix(e, node, arena_printf(e->arena, " %s= ", op), PRECEDENCE_UNARY, PRECEDENCE_ASSIGN);
        }
        break;
    case NODE_POSTFIX: emit_uncast(e, TARGET(node), PRECEDENCE_POSTFIX), PUT(e, "%s%s", op, op); break;
    case NODE_SELECT:
        emit_infix(e, node, " ? ", PRECEDENCE_SELECT + 1, PRECEDENCE_SELECT + 1);
        emit_prefix(e, " : ", ELSE(node), PRECEDENCE_SELECT);
        break;
    case NODE_COMMA: emit_infix(e, node, ", ", PRECEDENCE_COMMA, PRECEDENCE_ASSIGN); break;
    case NODE_CALL: emit_call(e, node); break;
    case NODE_BUILTIN:
        PUT(e, "%s", is_dim3(node->type) ? "static_cast<uint3>(" : "");
        emit_builtin(e, node);
        PUT(e, "%s", is_dim3(node->type) ? ")" : "");
        break;
    default: PUT(e, "%s", spell(e, node->type)), emit_braces(e, node);
    }
}

// C++ promotes a narrow bit-field to int whatever its declared type, which is the one that it has in the IR.
void emit_expression(Emitter *e, const Node *node, int precedence) {
    if (!node_is_bit_field(node_changes_place(node) ? TARGET(node) : node)) {
        emit_uncast(e, node, precedence);
        return;
    }
    bool wraps = PRECEDENCE_UNARY < precedence;
    PUT(e, "%s(%s)", wraps ? "(" : "", spell(e, node->type));
    emit_uncast(e, node, PRECEDENCE_UNARY);
    if (wraps) PUT(e, ")");
}
