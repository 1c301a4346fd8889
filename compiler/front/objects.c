// Constructors and copies, including those that C++ writes by itself and libclang does not show.
#include "compiler/front/translator.h"

#include <string.h>

Node *construct(Translator *t, const Type *type, CXCursor constructor, NodeList values, Position position) {
    Variable *object = new_temporary(t, type, position);
    Node *call = call_function(t, constructor, build_variable(t->module, object, position), values, position);
    return call->kind == NODE_AGGREGATE ? call : constructed(t, call, object);
}

static const char *nameable(Translator *t, CXType type) {
    static const char anonymous[] = "(anonymous namespace)::";
    char *name = arena_string(t->arena, type_name_of(t, clang_getCanonicalType(type)));
    for (char *at; (at = strstr(name, anonymous));)
        memmove(at, at + strlen(anonymous), strlen(at + strlen(anonymous)) + 1);
    return name;
}

// `parameters` declares the arguments that `arguments` passes.
static CXCursor ask_for_constructor(Translator *t, const Record *record, const char *parameters, const char *arguments,
                                    CXCursor user) {
    const char *name = nameable(t, clang_getCursorType(record->declaration));
    const char *failure =
        arena_printf(t->arena, "cannot tell which constructor of '%s' is meant; call it by name", name);
    CXCursor function = ask_clang(
        t, "void", arena_printf(t->arena, "(%s) { %s __object{%s}; }", parameters, name, arguments), failure, user);
    CXCursor call = clang_Cursor_getVarDeclInitializer(last_child(t, last_child(t, last_child(t, function))));
    while (call.kind == CXCursor_UnexposedExpr) call = last_child(t, call);
    if (clang_getCursorReferenced(call).kind != CXCursor_Constructor) REFUSE_AT(t, user, "%s", failure);
    return clang_getCursorReferenced(call);
}

// Saves a parse where the class shows its members, and serves local classes, which no question can name.
static CXCursor only_constructor(Translator *t, const Record *record, unsigned (*matches)(CXCursor)) {
    CursorList members = children_of(t, record->declaration), found = {0};
    LIST_EACH (member, members)
        if (matches(*member)) LIST_ADD(t->arena, found, *member);
    return found.count == 1 ? found.items[0] : clang_getNullCursor();
}

static unsigned is_any_constructor(CXCursor member) {
    return member.kind == CXCursor_Constructor || clang_getTemplateCursorKind(member) == CXCursor_Constructor;
}

static Node *call_default_constructor(Translator *t, const Record *record, CXCursor user) {
    CXCursor constructor = only_constructor(t, record, clang_CXXConstructor_isDefaultConstructor);
    if (clang_Cursor_isNull(constructor)) constructor = ask_for_constructor(t, record, "", "", user);
    if (t->is_static && has_empty_body(t, constructor) && !record->members_have_defaults)
        return build_zero(t->module, record->type, position_at(t, user));
    return construct(t, record->type, constructor, (NodeList){0}, position_at(t, user));
}

Node *construct_from(Translator *t, const Type *type, CursorList arguments, CXCursor user) {
    if (!arguments.count) return default_value(t, type, true, user);
    const Record *record = record_of(t, type);
    const char *parameters = "", *names = "";
    NodeList values = {0};
    LIST_EACH (argument, arguments) {
        if (argument->kind == CXCursor_InitListExpr)
            REFUSE_AT(t, *argument,
                      "a bare list inside a list that calls a constructor is not supported; name its type");
        const char *comma = values.count ? ", " : "";
        parameters = arena_printf(t->arena, "%s%s__typeof__(%s) &__a%u", parameters, comma,
                                  nameable(t, clang_getCursorType(*argument)), values.count);
        names = arena_printf(t->arena, "%s%s__a%u", names, comma, values.count);
        LIST_ADD(t->arena, values, translate_initial(t, *argument));
    }
    if (values.count == 1 && values.items[0]->type == type) return copy_object(t, values.items[0], user);
    CXCursor constructor = only_constructor(t, record, is_any_constructor);
    if (constructor.kind != CXCursor_Constructor) constructor = ask_for_constructor(t, record, parameters, names, user);
    return construct(t, type, constructor, values, position_at(t, user));
}

bool converts_itself(Translator *t, const Node *value, const Type *type) {
    const Record *record = record_of(t, value->type);
    // A program's class might convert to an enum, which the IR's type cannot tell from an integer.
    if (!record || !t->module->files.items[position_at(t, record->declaration).file].is_library) return false;
    CursorList members = children_of(t, record->declaration);
    LIST_EACH (member, members)
        if (member->kind == CXCursor_ConversionFunction &&
            translate_type(t, clang_getCursorResultType(*member), *member) == type)
            return true;
    return type_is_number(type);
}

Node *convert_object(Translator *t, Node *value, const Type *type, CXCursor user) {
    const char *from = nameable(t, clang_getCursorType(user)), *to = type_spelling(t->arena, type);
    const char *failure = arena_printf(t->arena, "cannot convert '%s' to '%s'", from, to);
    CXCursor function =
        ask_clang(t, "void", arena_printf(t->arena, "(%s &__a) { %s __object = __a; }", from, to), failure, user);
    CXCursor call = clang_Cursor_getVarDeclInitializer(last_child(t, last_child(t, last_child(t, function))));
    while (call.kind == CXCursor_UnexposedExpr) call = last_child(t, call);
    return coerce(t, call_function(t, clang_getCursorReferenced(call), value, (NodeList){0}, value->position), type);
}

static Node *copy_by_member(Translator *t, Node *value, CXCursor user) {
    Module *module = t->module;
    const Type *type = value->type;
    Node *address = build_address(module, as_place(t, value));
    Variable *source = new_temporary(t, address->type, value->position),
             *copy = new_temporary(t, type, value->position);
    Node *effects = build_assign(module, build_variable(module, source, value->position), address);
    Node *from = build_dereference(module, build_variable(module, source, value->position)),
         *to = build_variable(module, copy, value->position);
    for (uint32_t i = 0; i < (type->kind == TYPE_ARRAY ? type->count : type->fields.count); i++)
        if (type->kind == TYPE_ARRAY || !field_is_padding(&type->fields.items[i]))
            effects =
                build_comma(module, effects, store(t, part_of(t, to, i), copy_object(t, part_of(t, from, i), user)));
    return constructed(t, effects, copy);
}

Node *copy_object(Translator *t, Node *value, CXCursor user) {
    const Record *record = element_record(t, value->type);
    if (!record || !is_lvalue(t, value)) return as_copy(t, value);

    if (!record->has_copy_constructor && !record->copies_by_member) return as_copy(t, value);
    if (value->type != record->type || !record->has_copy_constructor) return copy_by_member(t, value, user);
    CXCursor constructor = only_constructor(t, record, clang_CXXConstructor_isCopyConstructor);
    if (clang_Cursor_isNull(constructor))
        constructor = ask_for_constructor(
            t, record, arena_printf(t->arena, "const %s &__a", nameable(t, clang_getCursorType(record->declaration))),
            "__a", user);
    NodeList values = {0};
    LIST_ADD(t->arena, values, value);
    return construct(t, value->type, constructor, values, value->position);
}

// A function with a loop, since the array may be long.
static Node *default_array(Translator *t, const Type *type, bool zeroed, CXCursor user) {
    Module *module = t->module;
    Position position = position_at(t, user);
    const Type *counter = type_scalar(module, TYPE_INT);
    Function *function = function_new(module, "construct_each", position);
    Variable *elements = variable_new(module, "elements", type_pointer(module, type->target, 0), SPACE_LOCAL, position);
    Variable *index = variable_new(module, "i", counter, SPACE_LOCAL, position);
    LIST_ADD(t->arena, function->parameters, elements);
    Node *element =
        build_index(module, build_variable(module, elements, position), build_variable(module, index, position));
    Node *loop = STATEMENT_OF(
        module, NODE_LOOP, position,
        build_binary(module, OP_LESS, build_variable(module, index, position),
                     build_integer(module, counter, type->count, position)),
        build_update(module, OP_ADD, build_variable(module, index, position),
                     build_integer(module, counter, 1, position)),
        STATEMENT_OF(module, NODE_BLOCK, position, store(t, element, default_value(t, type->target, zeroed, user))));
    function->body = STATEMENT_OF(module, NODE_BLOCK, position,
                                  build_declare(module, index, build_zero(module, counter, position)), loop);
    declare_temporaries(t, function);

    Variable *array = new_temporary(t, type, position);
    Node *call =
        STATEMENT_OF(module, NODE_CALL, position, build_decay(module, build_variable(module, array, position)));
    call->function = function;
    return constructed(t, call, array);
}

Node *default_value(Translator *t, const Type *type, bool zeroed, CXCursor user) {
    const Record *record = element_record(t, type);
    Node *zero = build_zero(t->module, type, position_at(t, user));
    if (!record || !record->has_defaults) return zeroed ? zero : NULL;
    if (type->kind == TYPE_ARRAY && !t->is_static) return default_array(t, type, zeroed, user);
    if (type->kind == TYPE_RECORD && record->has_default_constructor) return call_default_constructor(t, record, user);
    return finish_aggregate(t, zero, user);
}

typedef struct {
    CursorList parts; // the constructor's children
    Node *body;
} Construction;

static CXCursor written_initializer(const Construction *construction, CXCursor field) {
    CursorList parts = construction->parts;
    for (uint32_t i = 0; i + 1 < parts.count; i++)
        if (parts.items[i].kind == CXCursor_MemberRef &&
            clang_equalCursors(clang_getCursorReferenced(parts.items[i]), field))
            return parts.items[i + 1];
    return clang_getNullCursor();
}

static void initialize_fields(Translator *t, const Construction *construction, const Node *object) {
    const Record *record = record_of(t, object->type);
    bool member_chosen = false;
    LIST_EACH (field, record->fields)
        member_chosen |= record->type->is_union && !clang_Cursor_isNull(written_initializer(construction, *field));
    for (uint32_t i = 0; i < record->fields.count; i++) {
        CXCursor field = record->fields.items[i], initializer = written_initializer(construction, field);
        Node *place = part_of(t, object, i), *value = NULL;
        if (clang_Cursor_isNull(initializer) && !member_chosen) initializer = field_default(t, field);
        if (!clang_Cursor_isNull(initializer))
            value = initial_value(t, initializer, clang_getCursorType(field), field);
        else if (!member_field(place)->name[0] && place->type->kind == TYPE_RECORD)
            initialize_fields(t, construction, place);
        else if (!record->type->is_union)
            value = default_value(t, place->type, false, field);
        if (value) node_append(t->module, construction->body, store(t, place, value));
    }
}

void initialize_members(Translator *t, Node *body) {
    Construction construction = {children_of(t, t->frame.definition), body};
    Node *object = build_dereference(t->module, t->self);
    // A constructor that delegates has its call just before its body, with no member named.
    uint32_t count = construction.parts.count;
    CXCursor last = count > 1 ? construction.parts.items[count - 2] : clang_getNullCursor();
    bool names_member = count > 2 && construction.parts.items[count - 3].kind == CXCursor_MemberRef;
    if (clang_isExpression(last.kind) && !names_member)
        node_append(t->module, body, store(t, object, translate_expression(t, last)));
    else
        initialize_fields(t, &construction, object);
}
