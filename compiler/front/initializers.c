// Braced initialisers. libclang shows them as written, so designators, brace elision and defaults are worked out here.
#include "compiler/front/translator.h"
#include "compiler/ir/walk.h"

#include <string.h>

// The next part to be set in one of the aggregates that are open.
typedef struct {
    Node *aggregate;
    uint32_t index;
} Level;

typedef struct {
    Translator *t;
    CXCursor list;
    LIST(Level) levels;
    Map open; // aggregates that were entered without braces, and that a later designator may enter again
} Filler;

static uint64_t part_count(const Type *type) { return type->kind == TYPE_ARRAY ? type->count : type->fields.count; }

static bool is_aggregate(const Translator *t, const Type *type) {
    return type->kind == TYPE_ARRAY || (type->kind == TYPE_RECORD && !record_of(t, type)->has_constructors);
}

static Level *innermost(Filler *filler) { return &filler->levels.items[filler->levels.count - 1]; }

static const Type *part_type(Level level) {
    const Type *type = level.aggregate->type;
    return type->kind == TYPE_ARRAY ? type->target : type->fields.items[level.index].type;
}

static Node **part_slot(Module *module, Level level) {
    Node *aggregate = level.aggregate;
    uint32_t index = level.index;
    if (aggregate->type->is_union) {
        if (aggregate->field != index) aggregate->children.count = 0;
        aggregate->field = index;
        index = 0;
    }
    while (aggregate->children.count <= index) node_append(module, aggregate, NULL);
    return &CHILD(aggregate, index);
}

static void enter(Filler *filler) {
    Translator *t = filler->t;
    Level level = *innermost(filler);
    Node **slot = part_slot(t->module, level);
    if (*slot && (*slot)->kind != NODE_AGGREGATE)
        REFUSE_AT(t, filler->list, "setting a part of a member that is already initialised is not supported");
    if (!*slot) {
        *slot = build_zero(t->module, part_type(level), level.aggregate->position);
        map_put(t->arena, &filler->open, KEY_OF(*slot), filler);
    }
    LIST_ADD(t->arena, filler->levels, ((Level){*slot, 0}));
}

static void advance(Level *level) { level->index = level->aggregate->type->is_union ? UINT32_MAX : level->index + 1; }

// Leaves the aggregates that are full, and skips padding.
static void settle(Filler *filler, CXCursor item) {
    for (;;) {
        Level *level = innermost(filler);
        const Type *type = level->aggregate->type;
        while (level->index < type->fields.count && field_is_padding(&type->fields.items[level->index])) level->index++;
        if (level->index < part_count(type)) return;
        if (filler->levels.count == 1) REFUSE_AT(filler->t, item, "too many initialisers");
        filler->levels.count--;
        advance(innermost(filler));
    }
}

static bool designate_field(Filler *filler, const Type *type, CXCursor field, bool moves) {
    const Record *record = record_of(filler->t, type);
    for (uint32_t i = 0; record && i < record->fields.count; i++) {
        const Field *member = &type->fields.items[i];
        bool is_it = clang_equalCursors(record->fields.items[i], field);
        if (!is_it && (member->name[0] || !designate_field(filler, member->type, field, false))) continue;
        if (!moves) return true;
        innermost(filler)->index = i;
        if (is_it) return true;
        enter(filler);
        return designate_field(filler, member->type, field, true);
    }
    return false;
}

static bool has_range(Translator *t, CXCursor designated, CXCursor value) {
    CXSourceRange head = clang_getRange(clang_getRangeStart(clang_getCursorExtent(designated)),
                                        clang_getRangeStart(clang_getCursorExtent(value)));
    CXToken *tokens;
    unsigned count;
    bool found = false;
    clang_tokenize(t->unit->clang, head, &tokens, &count);
    for (unsigned i = 0; i < count; i++)
        found |= strcmp(take_string(t->arena, clang_getTokenSpelling(t->unit->clang, tokens[i])), "...") == 0;
    clang_disposeTokens(t->unit->clang, tokens, count);
    return found;
}

// Moves to the part that the item names, if it names one, and returns the item's value.
static CXCursor follow_designators(Filler *filler, CXCursor item) {
    Translator *t = filler->t;
    if (item.kind != CXCursor_UnexposedExpr) return item;
    CursorList parts = children_of(t, item);
    if (parts.count < 2 || clang_getCursorType(item).kind != CXType_Void) return item;
    CXCursor value = parts.items[parts.count - 1];
    if (parts.count > 2 && has_range(t, item, value)) REFUSE_AT(t, item, "a range in a designator is not supported");
    filler->levels.count = 1;
    for (uint32_t i = 0; i + 1 < parts.count; i++) {
        CXCursor part = parts.items[i];
        if (i) enter(filler);
        const Type *type = innermost(filler)->aggregate->type;
        if (part.kind != CXCursor_MemberRef && type->kind == TYPE_ARRAY)
            innermost(filler)->index = (uint32_t)evaluate_integer(t, part, "a designator");
        else if (!designate_field(filler, type, clang_getCursorReferenced(part), true))
            REFUSE_AT(t, item, "this designator is not supported");
    }
    return value;
}

static bool is_char_array(const Type *type) {
    return type->kind == TYPE_ARRAY && type->target->size == 1 && type_is_integer(type->target);
}

static Node *characters(Translator *t, const Node *string, const Type *type) {
    Node *array = build_zero(t->module, type, string->position);
    for (size_t i = 0; i < string->text.size && i < type->count; i++)
        node_append(t->module, array,
                    build_integer(t->module, type->target, (unsigned char)string->text.data[i], string->position));
    return array;
}

// Converts as the initialisation of one part does. clang has checked it, but does not show it.
static Node *convert_part(Translator *t, Node *value, const Type *type, CXCursor item) {
    if (value->kind == NODE_STRING && is_char_array(type)) return characters(t, value, type);
    if (value->type == type) return copy_object(t, value, item);
    if (converts_itself(t, value, type)) return convert_object(t, value, type, item);
    if (type->kind == TYPE_RECORD) return construct_from(t, type, (CursorList){&item, 1, 1}, item);
    value = coerce(t, value, type);
    if (!t->is_static || value->kind != NODE_CONVERT || !type_is_number(type)) return value;
    const Node *literal = CHILD(value, 0);
    bool is_signed = type_is_signed(literal->type);
    if (literal->kind == NODE_INTEGER && type->kind == TYPE_FLOAT)
        return build_real(t->module, type, is_signed ? (float)(int64_t)literal->integer : (float)literal->integer,
                          value->position);
    if (literal->kind == NODE_INTEGER)
        return build_real(t->module, type, is_signed ? (double)(int64_t)literal->integer : (double)literal->integer,
                          value->position);
    if (literal->kind != NODE_REAL || !(literal->real > -0x1p63 && literal->real < 0x1p63)) return value;
    return build_integer(t->module, type,
                         type->kind == TYPE_BOOL ? literal->real != 0 : (uint64_t)(int64_t)literal->real,
                         value->position);
}

static void fill(Filler *filler, CXCursor item) {
    Translator *t = filler->t;
    item = follow_designators(filler, item);
    settle(filler, item);
    Node *value;
    if (item.kind == CXCursor_InitListExpr) {
        value = translate_list(t, item, part_type(*innermost(filler)));
    } else {
        value = translate_initial(t, item);
        for (const Type *type;
             type = part_type(*innermost(filler)), is_aggregate(t, type) && part_count(type) && type != value->type &&
                                                       !converts_itself(t, value, type) &&
                                                       !(value->kind == NODE_STRING && is_char_array(type));) {
            enter(filler);
            settle(filler, item);
        }
        Level level = *innermost(filler);
        const Record *record = record_of(t, level.aggregate->type);
        CXType declared = clang_getCursorType(record ? record->fields.items[level.index] : item);
        value = record && is_reference(t, declared) ? coerce_to(t, value, declared, item)
                                                    : convert_part(t, value, part_type(level), item);
    }
    *part_slot(t->module, *innermost(filler)) = value;
    advance(innermost(filler));
}

static Node *finish_open(void *data, Node *node) {
    Filler *filler = data;
    return map_get(&filler->open, KEY_OF(node)) ? finish_aggregate(filler->t, node, filler->list) : node;
}

Node *translate_list(Translator *t, CXCursor list, const Type *type) {
    CursorList items = children_of(t, list);
    if (type->kind == TYPE_RECORD && !is_aggregate(t, type)) return construct_from(t, type, items, list);
    if (!items.count) return default_value(t, type, true, list);
    CXCursor first = items.items[0];
    if (!is_aggregate(t, type))
        return first.kind == CXCursor_InitListExpr
                   ? translate_list(t, first, type)
                   : as_copy(t, convert_part(t, translate_initial(t, first), type, first));
    // {"text"} for a string, and {other} for a copy.
    if (items.count == 1 && first.kind != CXCursor_InitListExpr &&
        (cursor_type(t, first) == type || (is_char_array(type) && cursor_type(t, first)->kind == TYPE_ARRAY)))
        return convert_part(t, translate_initial(t, first), type, first);

    descend(t, list);
    Filler filler = {.t = t, .list = list};
    Node *aggregate = build_zero(t->module, type, position_at(t, list));
    LIST_ADD(t->arena, filler.levels, ((Level){aggregate, 0}));
    LIST_EACH (item, items) fill(&filler, *item);
    if (filler.open.count) rewrite(aggregate, finish_open, &filler);
    t->depth--;
    return finish_aggregate(t, aggregate, list);
}

static void add_defaults(Translator *t, Node *aggregate, CXCursor user) {
    const Type *type = aggregate->type;
    const Record *record = record_of(t, type);
    if (type->is_union && aggregate->children.count) return;
    for (uint32_t i = 0; i < part_count(type); i++) {
        if (i < aggregate->children.count && CHILD(aggregate, i)) continue;
        Level level = {aggregate, i};
        CXCursor written = record ? field_default(t, record->fields.items[i]) : clang_getNullCursor();
        const Record *inner = element_record(t, part_type(level));
        Node *value = NULL;
        if (record && !clang_Cursor_isNull(written))
            value = initial_value(t, written, clang_getCursorType(record->fields.items[i]), user);
        else if (inner && inner->has_defaults && !type->is_union)
            value = default_value(t, part_type(level), true, user);
        if (value) *part_slot(t->module, level) = value;
    }
}

Node *finish_aggregate(Translator *t, Node *aggregate, CXCursor user) {
    Module *module = t->module;
    const Type *type = aggregate->type;
    const Record *record = element_record(t, type);
    // C++ has no braces for a union's later member, and an object that is constructed must be built in place.
    bool needs_steps = type->is_union && aggregate->field;
    Variable *object = NULL;
    if (record && record->has_defaults) {
        Node *outer_self = t->self;
        object = new_temporary(t, type, aggregate->position);
        t->self = build_address(module, build_variable(module, object, aggregate->position));
        add_defaults(t, aggregate, user);
        t->self = outer_self;
        needs_steps |= type->kind == TYPE_RECORD; // a default may read an earlier member
    }
    LIST_EACH (part, aggregate->children) needs_steps |= *part && trait_of(t, *part) == TRAIT_CONSTRUCTED;
    if (!needs_steps || t->is_static) return aggregate;

    if (!object) object = new_temporary(t, type, aggregate->position);
    Node *place = build_variable(module, object, aggregate->position);
    Node *effects = store(t, node_clone(module, place), build_zero(module, type, aggregate->position));
    for (uint32_t i = 0; i < aggregate->children.count; i++)
        if (CHILD(aggregate, i))
            effects =
                build_comma(module, effects,
                            store(t, part_of(t, place, type->is_union ? aggregate->field : i), CHILD(aggregate, i)));
    return constructed(t, effects, object);
}

Node *initial_value(Translator *t, CXCursor initializer, CXType type, CXCursor user) {
    if (is_reference(t, type)) return coerce_to(t, translate_expression(t, initializer), type, user);
    const Type *translated = translate_type(t, type, user);
    if (initializer.kind == CXCursor_InitListExpr) return translate_list(t, initializer, translated);
    // `member()` zeroes it, and shows as an empty node.
    if (initializer.kind == CXCursor_UnexposedExpr && !position_at(t, initializer).line &&
        !children_of(t, initializer).count)
        return default_value(t, translated, true, user);
    Node *value = translate_initial(t, initializer);
    if (value->kind == NODE_STRING && is_char_array(translated)) return characters(t, value, translated);
    // An array type with a pointer value is a parameter's type that libclang shows undecayed.
    return translated->kind == TYPE_ARRAY && value->type->kind == TYPE_POINTER ? value : coerce(t, value, translated);
}
