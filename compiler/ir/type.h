// The IR's types. Within a module, equal types are the same pointer.
#ifndef COMPILER_IR_TYPE_H
#define COMPILER_IR_TYPE_H

#include "base/arena.h"
#include "grammar/builtins.h"

typedef struct Module Module;
typedef struct Type Type;

// C's conversion ranks, with the reals above them. What is no number has none.
typedef enum {
    RANK_NONE,
    RANK_BOOL,
    RANK_CHAR,
    RANK_SHORT,
    RANK_INT,
    RANK_LONG,
    RANK_LLONG,
    RANK_FLOAT,
    RANK_DOUBLE
} Rank;

// SCALAR(kind, rank, its unsigned twin or VOID, spelling, size, is signed, suffix of a literal)
#define SCALAR_TYPES(SCALAR)                                             \
    SCALAR(VOID, NONE, VOID, "void", 0, false, NULL)                     \
    SCALAR(BOOL, BOOL, BOOL, "bool", 1, false, NULL)                     \
    SCALAR(CHAR, CHAR, UCHAR, "char", 1, (char)-1 < 0, NULL)             \
    SCALAR(SCHAR, CHAR, UCHAR, "signed char", 1, true, NULL)             \
    SCALAR(UCHAR, CHAR, UCHAR, "unsigned char", 1, false, NULL)          \
    SCALAR(SHORT, SHORT, USHORT, "short", 2, true, NULL)                 \
    SCALAR(USHORT, SHORT, USHORT, "unsigned short", 2, false, NULL)      \
    SCALAR(INT, INT, UINT, "int", 4, true, "")                           \
    SCALAR(UINT, INT, UINT, "unsigned", 4, false, "u")                   \
    SCALAR(LONG, LONG, ULONG, "long", 8, true, "l")                      \
    SCALAR(ULONG, LONG, ULONG, "unsigned long", 8, false, "ul")          \
    SCALAR(LLONG, LLONG, ULLONG, "long long", 8, true, "ll")             \
    SCALAR(ULLONG, LLONG, ULLONG, "unsigned long long", 8, false, "ull") \
    SCALAR(FLOAT, FLOAT, VOID, "float", 4, true, "f")                    \
    SCALAR(DOUBLE, DOUBLE, VOID, "double", 8, true, "")

typedef enum {
#define SCALAR(kind, ...) TYPE_##kind,
    SCALAR_TYPES(SCALAR)
#undef SCALAR
        TYPE_POINTER,
    TYPE_ARRAY,
    TYPE_RECORD,
    TYPE_OPAQUE,
    TYPE_KIND_COUNT
} TypeKind;

typedef struct {
    Rank rank;
    TypeKind as_unsigned;
    const char *spelling;
    unsigned size;
    bool is_signed;
    const char *literal_suffix;
} ScalarInfo;

// The rows of the other kinds are zero.
extern const ScalarInfo scalar_info[TYPE_KIND_COUNT];

// Values have no qualifiers. They belong to places: to variables, to fields, and to what a pointer points to.
enum { QUALIFIER_CONST = 1, QUALIFIER_VOLATILE = 2, QUALIFIER_ALL = 3 };

typedef struct {
    const char *name; // "" for an anonymous member or a padding bit-field
    const Type *type;
    uint64_t bit_offset;
    unsigned bit_width;
    unsigned qualifiers; // never const, so that constructors can assign
    bool is_bit_field;
} Field;

struct Type {
    TypeKind kind;
    uint32_t id;
    uint64_t size, alignment;
    const Type *target;  // of a pointer, or the element of an array
    unsigned qualifiers; // of a pointer's target
    uint64_t count;      // of an array, where 0 is unknown; or the parameter of an opaque type
    OpaqueId opaque;
    // Records. One that is only declared has size 0.
    const char *name;
    LIST(Field) fields;
    bool is_union;
    bool is_native; // NVRTC defines it, like float4
};

const Type *type_scalar(const Module *module, TypeKind kind);
const Type *type_pointer(Module *module, const Type *target, unsigned qualifiers);
const Type *type_array(Module *module, const Type *element, uint64_t count);
const Type *type_opaque(Module *module, OpaqueId opaque, uint64_t parameter);
// The caller fills in its layout.
Type *type_new_record(Module *module, const char *name);
void types_start(Module *module);

static inline bool kind_is_integer(TypeKind kind) { return scalar_info[kind].as_unsigned != TYPE_VOID; }
static inline bool type_is_integer(const Type *type) { return kind_is_integer(type->kind); }
// Whether it is a number that C's integer promotion leaves alone.
static inline bool type_is_promoted(const Type *type) { return scalar_info[type->kind].rank >= RANK_INT; }
static inline bool type_is_real(const Type *type) { return type->kind == TYPE_FLOAT || type->kind == TYPE_DOUBLE; }
static inline bool type_is_number(const Type *type) { return type_is_integer(type) || type_is_real(type); }
static inline bool type_is_scalar(const Type *type) { return type_is_number(type) || type->kind == TYPE_POINTER; }
static inline bool type_is_signed(const Type *type) {
    return type_is_integer(type) && scalar_info[type->kind].is_signed;
}
static inline bool field_is_padding(const Field *field) { return field->is_bit_field && !field->name[0]; }
// Whether it is a struct each of whose members could be a variable by itself.
bool type_can_split(const Type *type);
// Whether some of its bits may belong to no member.
bool type_has_padding(const Type *type);

// C's integer promotion, and its usual arithmetic conversions.
const Type *type_promoted(const Module *module, const Type *type);
const Type *type_common(const Module *module, const Type *a, const Type *b);
const Type *type_unsigned(const Module *module, const Type *integer);
// Cuts a value to an integer type, and extends it to 64 bits by the type's sign.
uint64_t type_wrap(const Type *type, uint64_t value);

// Spells a declaration of `name` as C does; with an empty name, just the type. `leaf` names records and opaque types,
// and NULL gives their names in the source.
typedef const char *(*LeafName)(void *data, const Type *type);
const char *type_declare(Arena *arena, const Type *type, unsigned qualifiers, const char *name, LeafName leaf,
                         void *data);

static inline const char *type_spelling(Arena *arena, const Type *type) {
    return type_declare(arena, type, 0, "", NULL, NULL);
}

#endif
