// One source, translated to be linked with others. It holds all that the source offers, since what will be used is not
// yet known. So what cannot be translated is kept as its diagnostics, a refusal, to be shown if a kernel reaches it.
#ifndef COMPILER_IR_OBJECT_H
#define COMPILER_IR_OBJECT_H

#include "compiler/ir/ir.h"

#define NO_ID UINT32_MAX

typedef enum { SYMBOL_FUNCTION, SYMBOL_VARIABLE, SYMBOL_RECORD, SYMBOL_KIND_COUNT } SymbolKind;

typedef enum {
    BINDING_LOCAL, // no other source can name it
    BINDING_UNDEFINED,
    BINDING_STRONG,
    BINDING_INLINE, // several sources may define it alike, as they may a template's instance or a struct
    BINDING_WEAK,   // it gives way to a strong definition
    BINDING_COUNT
} Binding;

typedef struct {
    SymbolKind kind;
    Binding binding;
    const char *mangled;     // or "", if it is there only to explain an error
    const char *name, *type; // as the user would write them
    uint32_t id;             // of its function, variable or type, or NO_ID
    Position position;
    bool is_for_device; // it is marked so, and is not merely something that a kernel might reach
    uint32_t body_hash; // of an inline function's definition, or 0
    Bytes refusal;      // a list of base/diagnostic.h
} Symbol;

typedef enum {
    KERNEL_PLAIN,
    KERNEL_TEMPLATE, // it has no function, and its signature is its head, such as `k<class T>`
    KERNEL_INSTANCE, // that the source spells out
    KERNEL_ASKED,    // for by a name that only clang can read
    KERNEL_KIND_COUNT
} KernelKind;

typedef struct {
    KernelKind kind;
    const char *name, *signature;
    uint32_t function; // or NO_ID
    Position position;
    Bytes refusal;
} ObjectKernel;
typedef LIST(ObjectKernel) ObjectKernelList;

// A file's text, for excerpts.
typedef struct {
    Bytes text;
    int line_shift;
} ObjectText;

typedef struct {
    ObjectKernelList kernels;
    Bytes refusal;          // of a module that is to hold every kernel
    Bytes template_refusal; // of a template kernel that does not compile, and so may not be listed
    LIST(Symbol) symbols;
    Bytes warnings;
    StringList includes;
    LIST(ObjectText) texts; // one for each of the IR's files
    Bytes ir;               // from module_pack_apart
} Object;

void object_pack(const Object *object, Buffer *bytes);
// What these give points into `bytes`.
bool object_unpack(Object *object, Arena *arena, Bytes bytes);
ObjectKernelList object_kernels(Arena *arena, Bytes bytes);

#endif
