// The state of turning clang's AST into IR, and what the front end's files share.
#ifndef COMPILER_FRONT_TRANSLATOR_H
#define COMPILER_FRONT_TRANSLATOR_H

#include "compiler/front/unit.h"
#include "compiler/ir/build.h"

typedef LIST(CXCursor) CursorList;

// What C++ knows about a record and the IR does not.
typedef struct {
    Type *type;
    CXCursor declaration;
    CursorList fields;
    bool has_constructors;
    bool has_default_constructor, has_copy_constructor, has_assignment; // each written by the user
    bool has_defaults;                                                  // it or a member is set without an initialiser
    bool members_have_defaults;
    bool copies_by_member, assigns_by_member; // a member has its own way
} Record;

typedef struct {
    Function *function;
    CXCursor definition;
} Pending;

// The function whose body is being translated.
typedef struct {
    Function *function;
    CXCursor definition;
    CXType result;
    const Type *selector;  // of the innermost switch
    Map labels, constants; // by name
    Map printed;           // what only the printed function shows, by cursor
    bool was_printed;
} Frame;

typedef struct {
    Unit *unit;
    Compilation *compilation;
    Arena *arena;
    Module *module;
    Map declarations; // cursor to Variable, Function or Record
    Map link_names;
    Map records;    // Type to Record
    Map wrappers;   // array Type to a record that holds one
    Map used_names; // of what kernels reach, other than kernels
    Map traits;     // Node or Variable to Trait
    LIST(Pending) pending;
    CursorList answers;
    jmp_buf ask_clang;
    Frame frame;
    Node *self;     // what `this` is
    bool is_static; // a variable's initial value is being translated, so only constants will do
    unsigned depth;
} Translator;

typedef enum {
    TRAIT_COPY = 1,    // a node that looks like a place, but is a value to C++
    TRAIT_CONSTRUCTED, // (effects, temporary), which may be moved to work on its real destination
    TRAIT_TEMPORARY,   // a variable that still needs declaring
} Trait;

// cursor.c
Position position_at(Translator *t, CXCursor cursor);
#define REFUSE_AT(t, cursor, ...) REFUSE((t)->compilation, position_at(t, cursor), __VA_ARGS__)
_Noreturn void refuse_construct(Translator *t, CXCursor cursor);
CursorList children_of(Translator *t, CXCursor cursor);
CXCursor last_child(Translator *t, CXCursor cursor);
const char *spelling_of(Translator *t, CXCursor cursor);
const char *type_name_of(Translator *t, CXType type);
// Finds the annotation that starts with `prefix`. Returns the rest of its name, or NULL.
const char *find_mark(Translator *t, CXCursor declaration, const char *prefix, CXCursor *mark);
bool has_mark(Translator *t, CXCursor declaration, const char *name);
// A literal of `type`, or NULL if clang cannot fold the expression. Side effects are ignored.
Node *evaluate(Translator *t, CXCursor expression, const Type *type);
uint64_t evaluate_integer(Translator *t, CXCursor expression, const char *what);
void *cursor_get(const Map *map, CXCursor cursor);
void cursor_put(Translator *t, Map *map, CXCursor cursor, void *value);
Trait trait_of(const Translator *t, const void *object);
void set_trait(Translator *t, const void *object, Trait trait);
void note_use(Translator *t, CXCursor declaration);
void descend(Translator *t, CXCursor cursor);

// types.c. `user` is where a refusal points. A reference becomes a pointer, unless it refers to an opaque type.
const Type *translate_type(Translator *t, CXType type, CXCursor user);
const Type *cursor_type(Translator *t, CXCursor cursor);
unsigned qualifiers_of(CXType type);
bool is_reference(Translator *t, CXType type);
Record *record_of(const Translator *t, const Type *type);
// The record that an array is made of, or that `type` is; else NULL.
Record *element_record(const Translator *t, const Type *type);
// The initialiser written beside a field, or a null cursor.
CXCursor field_default(Translator *t, CXCursor field);

// printed.c
typedef struct {
    bool has_part[3];     // of a `for`
    const char *pragma;   // the text after "#pragma ", for the statement that wraps a loop
    const char *assembly; // the text after "asm "
} Printed;
// Steps over one character, or over a whole word, string or character literal.
const char *printed_step(const char *at);
const Printed *printed_facts(Translator *t, CXCursor statement);
const char *print_declaration(Translator *t, CXCursor declaration, bool with_initializer);
bool has_written_initializer(Translator *t, CXCursor declaration);

// arithmetic.c. Evaluates one operand at the start of printed text, such as "(2 * kWidth)".
bool evaluate_text(Translator *t, const char *text, uint64_t *value);

// literals.c
Node *translate_string(Translator *t, CXCursor literal);
Node *string_from_spelling(Translator *t, Bytes spelled, Position position);

// assembly.c
Node *translate_assembly(Translator *t, CXCursor cursor);

// values.c
Variable *new_temporary(Translator *t, const Type *type, Position position);
// C++'s implicit conversions.
Node *coerce(Translator *t, Node *value, const Type *type);
// Also binds a reference.
Node *coerce_to(Translator *t, Node *value, CXType type, CXCursor user);
// The place that an lvalue names, or else a temporary that holds the value.
Node *as_place(Translator *t, Node *value);
bool is_lvalue(const Translator *t, const Node *node);
Node *as_copy(Translator *t, Node *value);
Node *constructed(Translator *t, Node *effects, Variable *temporary);
// The effects that initialise `place`, which must itself have none.
Node *store(Translator *t, Node *place, Node *value);
// A field or element of a copy of `whole`.
Node *part_of(Translator *t, const Node *whole, uint32_t index);
Node *select_field(Translator *t, Node *record, CXCursor field);

// expressions.c
Node *translate_expression(Translator *t, CXCursor cursor);
// The object of `a.b`, `a->b`, or a bare member name.
Node *member_object(Translator *t, CXCursor member);
// For a static member reached through an object, which is still evaluated.
Node *with_object_effects(Translator *t, CXCursor member, Node *value);
// Translates a part of an initialiser, folding it if the value must be static.
Node *translate_initial(Translator *t, CXCursor cursor);

// calls.c
Node *translate_call(Translator *t, CXCursor call);
// Calls with values that are not yet converted. The default arguments follow them.
Node *call_function(Translator *t, CXCursor callee, Node *object, NodeList values, Position position);
bool builtin_of(Translator *t, CXCursor declaration, BuiltinId *builtin, uint32_t *constant);

// objects.c
Node *construct(Translator *t, const Type *type, CXCursor constructor, NodeList values, Position position);
// Constructs from the expressions of a braced list, where clang does not show which constructor it chose.
Node *construct_from(Translator *t, const Type *type, CursorList arguments, CXCursor user);
// Whether one of kjit's classes, such as half, has a conversion that a braced list would call unseen; and that call.
bool converts_itself(Translator *t, const Node *value, const Type *type);
Node *convert_object(Translator *t, Node *value, const Type *type, CXCursor user);
Node *copy_object(Translator *t, Node *value, CXCursor user);
// What an object with no initialiser holds: NULL if nothing sets it and `zeroed` is false.
Node *default_value(Translator *t, const Type *type, bool zeroed, CXCursor user);
void initialize_members(Translator *t, Node *body);

// initializers.c
Node *translate_list(Translator *t, CXCursor list, const Type *type);
Node *initial_value(Translator *t, CXCursor initializer, CXType type, CXCursor user);
// Gives the parts that are missing their defaults.
Node *finish_aggregate(Translator *t, Node *aggregate, CXCursor user);

// statements.c
void translate_statement(Translator *t, CXCursor cursor, Node *block);

// variables.c
void declare_local(Translator *t, CXCursor declaration, Node *block);
Variable *declare_static(Translator *t, CXCursor declaration, CXCursor user);
Node *refer_to_variable(Translator *t, CXCursor declaration, CXCursor reference);
Variable *declare_parameter(Translator *t, CXCursor declaration, CXType type);

// functions.c
Function *require_function(Translator *t, CXCursor declaration, Position caller);
bool has_empty_body(Translator *t, CXCursor function);
void declare_temporaries(Translator *t, Function *function);
void translate_pending(Translator *t);

// front.c. Appends "<before> qN<after>" to the source and returns that declaration, parsing again if it is new.
CXCursor ask_clang(Translator *t, const char *before, const char *after, const char *failure, CXCursor user);

#endif
