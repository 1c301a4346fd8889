// The one table of builtins. The parser's prelude, the gates, the effect analysis, the emitter and the reference page
// all derive from it. Its rows are in builtins/*.def.
#ifndef GRAMMAR_BUILTINS_H
#define GRAMMAR_BUILTINS_H

#include "grammar/features.h"

typedef enum {
    EFFECT_READS = 1 << 0,          // memory, through a pointer argument
    EFFECT_WRITES = 1 << 1,         // likewise
    EFFECT_BARRIER = 1 << 2,        // waits for other threads
    EFFECT_FENCE = 1 << 3,          // orders memory
    EFFECT_ATOMIC = 1 << 4,         //
    EFFECT_WARP = 1 << 5,           // exchanges values within a warp
    EFFECT_ASYNC = 1 << 6,          // starts or waits for an asynchronous copy
    EFFECT_COOPERATIVE = 1 << 7,    // needs a cooperative launch
    EFFECT_EXTERNAL = 1 << 8,       // prints, traps, sleeps or reads a clock
    EFFECT_APPROXIMATE = 1 << 9,    // its bits differ when NVRTC folds it at compile time
    EFFECT_ASSEMBLY = 1 << 10,      // inline PTX, which may do anything
    EFFECT_VOLATILE = 1 << 11,      // a volatile access
    EFFECT_CLUSTER = 1 << 12,       // depends on how the launch is cut into clusters
    EFFECT_GRID_BARRIER = 1 << 13,  // waits for the whole grid, or asks whether it can
    EFFECT_TENSOR = 1 << 14,        // reaches global memory through a tensor map
    EFFECT_TEXTURE = 1 << 15,       // uses a texture or a surface, which may stand for any memory
    EFFECT_SURFACE_WRITE = 1 << 16, // writes to a surface
    EFFECT_TENSOR_STORE = 1 << 17,  // writes through a tensor map
} Effect;

// A kernel with no others runs rightly whatever the order of its threads.
enum { EFFECTS_OF_INDEPENDENT_THREADS = EFFECT_READS | EFFECT_WRITES | EFFECT_APPROXIMATE };
// Likewise for the order of its blocks, if it reads no atomic's result.
enum {
    EFFECTS_OF_INDEPENDENT_BLOCKS =
        EFFECT_READS | EFFECT_WRITES | EFFECT_APPROXIMATE | EFFECT_BARRIER | EFFECT_WARP | EFFECT_ATOMIC
};

// Where a builtin is declared.
typedef enum {
    SCOPE_GLOBAL,
    SCOPE_VARIABLE, // a global read as a variable, such as threadIdx
    SCOPE_CLANG,    // clang declares it
    SCOPE_CG,       // namespace cooperative_groups
    SCOPE_BLOCK,    // a member of thread_block
    SCOPE_GRID,     // a member of grid_group
    SCOPE_TILE,
    SCOPE_COALESCED,
    SCOPE_COUNT
} Scope;

typedef enum {
#define BUILTIN(id, ...) BUILTIN_##id,
#include "grammar/builtins/all.def"
#undef BUILTIN
    BUILTIN_COUNT
} BuiltinId;

typedef struct {
    const char *name;
    // Declarations without the name, separated by ';', as in "float(float x)". Each is made once for each of `types`,
    // which stands in for T. One template parameter may be a number, N, which becomes the call's constant.
    const char *signatures;
    const char *types; // separated by ','
    Scope scope;
    FeatureId feature;
    unsigned effects;
    // The lowerings. $0 to $9 are the arguments, with the object first; $* is all of them and $+ all but the
    // first; $N is the constant and $R the result type; $B casts to bytes unless arguments 1 and 2 point to one type.
    // With no `direct`, a builtin is called by its own name; with no `cg`, both lowerings are the same. A name that
    // starts with kjit_ is a helper in emit/device.
    const char *direct, *cg;
    const char *cg_headers; // separated by ' '
    // What the signature leaves open, so that the error can say more than "no matching function". A letter for each
    // argument: g is a group, p one that can be cut into tiles, w one within a warp, d a destination pointer, s a
    // source pointer, 6 points to 16 aligned bytes, - is anything.
    const char *roles;
    // Set if other arithmetic arguments, such as sqrt(2), are taken as double.
    bool promotes;
    // Set for an atomic that leaves the same integer in memory, whichever thread comes first.
    bool commutes;
    // Set for a minimum or maximum. Of two zeros, NVRTC's folding may pick another than the GPU does.
    bool is_extreme;
    // Set for what kjit knows only in order to say why it is refused.
    const char *refusal;
    // Set if the CPU device has no meaning for it.
    bool is_gpu_only;
} Builtin;

extern const Builtin builtins[BUILTIN_COUNT];

typedef struct {
    const char *name;   // of its list of declarations, which stand-in headers include as <kjit/scope/NAME>
    const char *prefix; // how messages qualify a name
    bool is_class;
} ScopeInfo;

extern const ScopeInfo scopes[SCOPE_COUNT];

// Types whose contents only the emitter and the devices know.
typedef enum { OPAQUE_BLOCK, OPAQUE_GRID, OPAQUE_TILE, OPAQUE_COALESCED, OPAQUE_COUNT } OpaqueId;

typedef struct {
    const char *name;
    const char *direct, *cg;
} Opaque;

extern const Opaque opaques[OPAQUE_COUNT];

// Calls `visit` with each declaration of a builtin, complete with its name.
void builtin_declarations(const Builtin *builtin, void (*visit)(void *data, const char *declaration), void *data);

#endif
