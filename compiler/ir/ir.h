// The typed IR: C-shaped trees in which every conversion is explicit.
//
// Operands are evaluated left to right, except that an assignment evaluates its right side first. A place (variable,
// dereference, index, string, or member of a place) is read where a value is needed.
#ifndef COMPILER_IR_IR_H
#define COMPILER_IR_IR_H

#include "base/diagnostic.h"
#include "base/map.h"
#include "compiler/ir/parts.h"
#include "compiler/ir/type.h"

enum { MAX_TREE_DEPTH = 4096 };

typedef struct {
    uint32_t file, line, column; // line 0 is nowhere
} Position;

typedef enum {
    ROLE_EXPRESSION,
    ROLE_STRAIGHT, // a statement that only runs its children, in order
    ROLE_CONTROL,  // a statement that branches or is branched to, or may, as assembly can
} NodeRole;

// NODE(kind, name, role, least and most children). A child marked ? may be NULL. parts.h names the children.
#define MANY UINT32_MAX
#define NODE_KINDS(NODE)                                                                                      \
    NODE(INTEGER, "integer", EXPRESSION, 0, 0) /* also a bool, or the null pointer */                         \
    NODE(REAL, "real", EXPRESSION, 0, 0)                                                                      \
    NODE(STRING, "string", EXPRESSION, 0, 0)                                                                  \
    NODE(VARIABLE, "variable", EXPRESSION, 0, 0)                                                              \
    NODE(DEREFERENCE, "dereference", EXPRESSION, 1, 1)                                                        \
    NODE(INDEX, "index", EXPRESSION, 2, 2) /* pointer, integer */                                             \
    NODE(MEMBER, "member", EXPRESSION, 1, 1)                                                                  \
    NODE(ADDRESS, "address", EXPRESSION, 1, 1)                                                                \
    NODE(DECAY, "decay", EXPRESSION, 1, 1) /* from an array to a pointer to its first element */              \
    NODE(CONVERT, "convert", EXPRESSION, 1, 1)                                                                \
    NODE(UNARY, "unary", EXPRESSION, 1, 1)                                                                    \
    NODE(BINARY, "binary", EXPRESSION, 2, 2) /* in pointer arithmetic, either side may be the pointer */      \
    NODE(ASSIGN, "assign", EXPRESSION, 2, 2)                                                                  \
    NODE(UPDATE, "update", EXPRESSION, 2, 2)   /* place op= value, computed in `computed` */                  \
    NODE(POSTFIX, "postfix", EXPRESSION, 1, 1) /* place++ or place--; the prefix forms are updates */         \
    NODE(SELECT, "select", EXPRESSION, 3, 3)                                                                  \
    NODE(COMMA, "comma", EXPRESSION, 2, 2)                                                                    \
    NODE(CALL, "call", EXPRESSION, 0, MANY)                                                                   \
    NODE(BUILTIN, "builtin", EXPRESSION, 0, MANY)                                                             \
    NODE(AGGREGATE, "aggregate", EXPRESSION, 0, MANY) /* its parts in order; a NULL or missing one is zero */ \
    NODE(BLOCK, "block", STRAIGHT, 0, MANY)           /* an expression in it is evaluated and discarded */    \
    NODE(DECLARE, "declare", STRAIGHT, 1, 1)          /* initial value? */                                    \
    NODE(IF, "if", CONTROL, 3, 3)                     /* condition, block, block? */                          \
    NODE(LOOP, "loop", CONTROL, 3, 3)                 /* condition?, step?, block */                          \
    NODE(DO, "do", CONTROL, 2, 2)                     /* block, condition */                                  \
    NODE(SWITCH, "switch", CONTROL, 2, 2)                                                                     \
    NODE(CASE, "case", CONTROL, 1, 1) /* integer?, with none for the default */                               \
    NODE(LABEL, "label", CONTROL, 0, 0)                                                                       \
    NODE(GOTO, "goto", CONTROL, 0, 0)                                                                         \
    NODE(BREAK, "break", CONTROL, 0, 0)                                                                       \
    NODE(CONTINUE, "continue", CONTROL, 0, 0)                                                                 \
    NODE(RETURN, "return", CONTROL, 1, 1)   /* value? */                                                      \
    NODE(ASSEMBLY, "asm", CONTROL, 2, MANY) /* text, constraints that each end in a comma, operands */

typedef enum {
#define NODE(kind, ...) NODE_##kind,
    NODE_KINDS(NODE)
#undef NODE
        NODE_KIND_COUNT
} NodeKind;

typedef struct {
    const char *name;
    NodeRole role;
    uint32_t least_children, most_children;
} NodeInfo;

extern const NodeInfo node_info[NODE_KIND_COUNT];

typedef enum {
    GROUP_NONE,
    GROUP_UNARY,
    GROUP_ARITHMETIC,
    GROUP_BITS,
    GROUP_SHIFT,
    GROUP_COMPARE,
    GROUP_LOGIC
} OperatorGroup;

// OPERATOR(name, spelling, C precedence, group)
#define OPERATORS(OPERATOR)                    \
    OPERATOR(NONE, "", 0, NONE)                \
    OPERATOR(NEGATE, "-", 14, UNARY)           \
    OPERATOR(COMPLEMENT, "~", 14, UNARY)       \
    OPERATOR(NOT, "!", 14, UNARY)              \
    OPERATOR(MULTIPLY, "*", 13, ARITHMETIC)    \
    OPERATOR(DIVIDE, "/", 13, ARITHMETIC)      \
    OPERATOR(REMAINDER, "%", 13, BITS)         \
    OPERATOR(ADD, "+", 12, ARITHMETIC)         \
    OPERATOR(SUBTRACT, "-", 12, ARITHMETIC)    \
    OPERATOR(SHIFT_LEFT, "<<", 11, SHIFT)      \
    OPERATOR(SHIFT_RIGHT, ">>", 11, SHIFT)     \
    OPERATOR(LESS, "<", 10, COMPARE)           \
    OPERATOR(GREATER, ">", 10, COMPARE)        \
    OPERATOR(LESS_EQUAL, "<=", 10, COMPARE)    \
    OPERATOR(GREATER_EQUAL, ">=", 10, COMPARE) \
    OPERATOR(EQUAL, "==", 9, COMPARE)          \
    OPERATOR(NOT_EQUAL, "!=", 9, COMPARE)      \
    OPERATOR(BIT_AND, "&", 8, BITS)            \
    OPERATOR(BIT_XOR, "^", 7, BITS)            \
    OPERATOR(BIT_OR, "|", 6, BITS)             \
    OPERATOR(AND, "&&", 5, LOGIC)              \
    OPERATOR(OR, "||", 4, LOGIC)

typedef enum {
#define OPERATOR(name, ...) OP_##name,
    OPERATORS(OPERATOR)
#undef OPERATOR
        OP_COUNT
} Operator;

typedef struct {
    const char *spelling;
    int precedence;
    OperatorGroup group;
} OperatorInfo;

extern const OperatorInfo operator_info[OP_COUNT];

// For a left side that is below the right (-1), equal to it (0) or above it (1).
static inline bool comparison_holds(Operator op, int order) {
    if (op == OP_EQUAL || op == OP_NOT_EQUAL) return (order == 0) == (op == OP_EQUAL);
    if (order == 0) return op == OP_LESS_EQUAL || op == OP_GREATER_EQUAL;
    return (order < 0) == (op == OP_LESS || op == OP_LESS_EQUAL);
}

enum { UNROLL_UNSTATED = 0, UNROLL_FULLY = UINT32_MAX };

// An ASSEMBLY node keeps these flags in `integer`.
enum { ASSEMBLY_VOLATILE = 1, ASSEMBLY_CLOBBERS_MEMORY = 2 };
enum { ASSEMBLY_OPERANDS = 2 };

typedef struct Node Node;
typedef struct Variable Variable;
typedef struct Function Function;
typedef LIST(Node *) NodeList;
typedef LIST(Variable *) VariableList;

struct Node {
    NodeKind kind;
    Operator op;
    Position position;
    const Type *type; // void for a statement
    NodeList children;
    union {
        uint64_t integer;     // INTEGER, extended by its type's sign
        double real;          // REAL
        Bytes text;           // STRING, without its last NUL
        Variable *variable;   // VARIABLE, DECLARE
        Function *function;   // CALL
        const Type *computed; // UPDATE
        uint32_t field;       // MEMBER, and an AGGREGATE of a union, whose one child sets that field
        uint32_t label;       // LABEL, GOTO
        uint32_t unroll;      // LOOP, DO
        struct {
            BuiltinId builtin;
            uint32_t constant;
        };
    };
};

typedef enum { SPACE_LOCAL, SPACE_SHARED, SPACE_DYNAMIC_SHARED, SPACE_GLOBAL, SPACE_CONSTANT, SPACE_COUNT } Space;

struct Variable {
    const char *name;
    const char *link_name; // what the host and other instances know a global or constant variable by
    const char *type_name; // a kernel parameter's, as the source spells it
    uint32_t id;
    Position position;
    const Type *type;
    Space space;
    uint64_t alignment;
    unsigned qualifiers;
    uint32_t rank; // of the kjit::array that a kernel's pointer parameter came from; its extents and strides follow it
    bool is_restrict;
    bool is_grid_constant; // a kernel's parameter that all threads read in place, and that must never be copied
    bool is_known;         // a local whose value the language treats as a constant
    Node *member;          // of a struct parameter, where this one only repeats it; it is not serialised
    Node *initial;         // of a global or constant variable: aggregates of literals and addresses. NULL is zero.
};

typedef enum { INLINE_UNSTATED, INLINE_ALWAYS, INLINE_NEVER, INLINE_COUNT } Inlining;

struct Function {
    const char *name;
    uint32_t id;
    Position position;
    const Type *result;
    VariableList parameters;
    Node *body;
    bool is_kernel;
    Inlining inlining;
    uint32_t launch_bounds[3]; // zero where unstated
    uint32_t cluster_dims[3];  // likewise
    uint32_t max_registers;    // likewise
    bool needs_cluster;        // it has __cluster_dims__, with sizes or without
    uint32_t label_count;
    unsigned effects; // its own and those of all that it calls
};

typedef struct {
    const char *name;
    bool is_library; // one of kjit's own headers
} SourceFile;

struct Module {
    Arena *arena;
    LIST(SourceFile) files;
    LIST(Type *) types;
    VariableList variables; // locals too
    LIST(Function *) functions;
    Map derived_types;
};

static inline SourcePlace source_place(const Module *module, Position position) {
    SourcePlace place = {module->files.items[position.file].name, position.line, position.column};
    return place;
}

Module *module_new(Arena *arena);
Variable *variable_new(Module *module, const char *name, const Type *type, Space space, Position position);
Function *function_new(Module *module, const char *name, Position position);

static inline bool node_is_expression(const Node *node) { return node_info[node->kind].role == ROLE_EXPRESSION; }
bool node_is_place(const Node *node);
unsigned place_qualifiers(const Node *place);
// Whether it lies in a packed struct, so that a pointer to it would promise more alignment than it has.
bool place_is_misaligned(const Node *place);
// The field that a MEMBER names.
const Field *member_field(const Node *member);
static inline bool node_is_bit_field(const Node *node) {
    return node->kind == NODE_MEMBER && member_field(node)->is_bit_field;
}
// The type of child `index` of an AGGREGATE.
const Type *aggregate_part_type(const Node *aggregate, uint32_t index);

#endif
