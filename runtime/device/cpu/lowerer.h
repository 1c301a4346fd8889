// Turns the IR into closures. Scalars whose address is never taken live in registers; all else lives in memory.
#ifndef RUNTIME_DEVICE_CPU_LOWERER_H
#define RUNTIME_DEVICE_CPU_LOWERER_H

#include "runtime/device/cpu/meaning.h"

typedef struct {
    uint32_t address; // UINT32_MAX until placed
    LIST(uint32_t) jumps;
} Label;

// Registers and stack bytes are taken and given back like a stack.
typedef struct {
    uint32_t registers, stack_bytes;
} Usage;

typedef enum { HOME_REGISTER, HOME_OBJECT, HOME_ADDRESS_IN_REGISTER } HomeKind;

typedef struct {
    HomeKind kind;
    bool has_address_taken;
    Operand index; // of the register or the object
} Home;

typedef struct {
    Bytes text;
    uint64_t address;
} PlacedString;

typedef struct {
    Program *program;
    Arena *arena;
    jmp_buf refused;
    const char *refusal;
    Position refused_at;
    Map literals;
    LIST(PlacedString) strings;
    Home *homes; // by variable
    Routine *routine;
    Usage usage;
    Label *labels, *break_label, *continue_label;
    Map cases; // Node to Label
} Lowerer;

enum { LINK_REGISTER, RESULT_ADDRESS_REGISTER };

static inline bool is_held_by_address(const Type *type) {
    return type->kind == TYPE_RECORD || type->kind == TYPE_ARRAY;
}

// lower.c. A new op lasts only until the next is added.
Op *add_op(Lowerer *l, Closure *run, const Node *node);
Operand new_register(Lowerer *l);
Operand literal(Lowerer *l, Value value);
uint32_t new_object(Lowerer *l, const char *name, const Type *type, uint64_t alignment, const Node *user);
Operand object_operand(Lowerer *l, uint32_t object, const Node *user);
Label new_label(void);
void place_label(Lowerer *l, Label *label, const Node *node);
void jump(Lowerer *l, Closure *run, Label *label, Operand value, Value equal_to, const Node *node);
_Noreturn void refuse(Lowerer *l, const Node *node, const char *problem);
// Only the kernels that reach it are refused, when they are looked for.
void note_gpu_only(Lowerer *l, const Node *node);
void lower_routine(Lowerer *l, Routine *routine);

// lower_expression.c
Operand lower_value(Lowerer *l, const Node *node);
void lower_effect(Lowerer *l, const Node *node);
// Goes to `label` if the condition equals `when`.
void lower_branch(Lowerer *l, const Node *condition, bool when, Label *label);
void lower_initialization(Lowerer *l, Operand address, const Node *value);
void lower_move(Lowerer *l, Operand to, Operand from, const Node *node);
void lower_store(Lowerer *l, Operand address, const Type *type, Operand value, const Node *node);

// checker/flags.c. Marks the ops that are tested, once all are lowered.
void find_tested_reads(Program *program);

// program.c
uint64_t string_address(Lowerer *l, const Node *string);

#endif
