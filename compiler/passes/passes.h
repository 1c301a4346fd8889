// The passes over the IR, one a file. pipeline.c gives their order.
#ifndef COMPILER_PASSES_PASSES_H
#define COMPILER_PASSES_PASSES_H

#include "compiler/compilation.h"

// What the copies of a kernel's local arrays may take, where several threads run in one. The driver sets that much
// aside for every thread that the GPU can hold, and a launch fails if it cannot.
enum { MOST_COPIED_BYTES = 4096 };

static inline bool may_get_variants(const Request *request) {
    return !request->assumptions && !request_why_no_variants(request)[0] &&
           (request->goal == GOAL_LOAD || request->goal == GOAL_INTERPRET);
}

// Reports each use of a builtin that the target lacks, at the user's line. Changes nothing.
void pass_gates(Compilation *compilation);
// Likewise for one thing that the source calls `name`. Returns whether the target has it.
bool check_feature(Compilation *compilation, FeatureId id, const char *name, Position position);

// Splits each kjit::array parameter of a kernel, and turns the accessors into arithmetic that checks each index if
// asked to.
void pass_arrays(Compilation *compilation);

// Leaves in each function the effects of its body and of all that it calls.
void pass_effects(Compilation *compilation);

// Needs the effects, and does nothing unless checks were asked for. Leaves no access whose position is in kjit's
// headers.
void pass_call_sites(Compilation *compilation);

// Turns each multiply that feeds an add into fma, so that the rounding is fixed before any device sees the code.
// Must come before any pass that specialises.
void pass_fuse(Compilation *compilation);

// In a variant, and in a module that may get variants, adds a parameter for each integer or pointer that a kernel reads
// from a struct argument. It decides from that kernel alone, so all of its variants get the same ones.
void pass_spread_members(Compilation *compilation);
// Needs the signatures. In the general kernel, turns those parameters into locals.
void pass_gather_members(Compilation *compilation);

// Needs the effects. Leaves each kernel's signature in the artifact, and refuses parameters that cannot be passed.
void pass_signatures(Compilation *compilation);

// Needs the signatures, and does nothing unless checks were asked for. Guards each access whose object it can follow,
// and gives each kernel the parameters that BoundsReport describes.
void pass_bounds(Compilation *compilation);

// In a variant, and in a module that may get variants, hides from NVRTC the operands that it would treat differently
// once it knew them. Must come before any pass that makes them known.
void pass_veil(Compilation *compilation);

// The passes that make a variant of one kernel, from the request's assumptions. Each notes what it did, or why not.
Function *variant_kernel(Compilation *compilation);
#define NOTE(compilation, ...) \
    LIST_ADD((compilation)->arena, (compilation)->artifact.notes, arena_printf((compilation)->arena, __VA_ARGS__))

// Makes no variant, and leaves only the note "not `what`: `reason`".
void decline_variant(Compilation *compilation, const char *what, const char *reason);

// Is given each of the request's fused kernels in a module of its own, veiled and isolated. Leaves one module, whose
// kernel calls them in turn.
void fuse_launches(Compilation *compilation, Module *const *modules, Function *const *kernels);

// Must follow the veil, which has to see what it saw in the general kernel. Does nothing in the plain variant. Given a
// bound block, turns the members of `thread_block` and of its tiles into plain indices and intrinsics.
void pass_ungroup(Compilation *compilation);

// Leaves only that kernel, and the functions and variables that it reaches.
void pass_isolate(Compilation *compilation);

// Turns the bound parameters and sizes into constants.
void pass_bind(Compilation *compilation);

// Needs a bound grid and block. If the assumptions ask for footprints, leaves them in the artifact, and makes no
// variant.
void pass_footprints(Compilation *compilation);

// In the plain variant, takes the pointers out of local structs and closures.
void pass_unwrap(Compilation *compilation);

// Needs a bound block, and threads that are independent. Jams neighbours along x, gives the kernel the launched
// gridDim.x as a last parameter, and leaves the number jammed in the artifact's `lanes`: zero if it declines.
void pass_coarsen(Compilation *compilation);

// Needs a bound grid and block. Remaps, jams, stages or merges as the assumptions ask, and leaves the new launch in the
// artifact's `blocks` and `threads`. If it declines, `lanes` is zero.
void pass_schedule(Compilation *compilation);

// Needs the effects, and must follow every pass that adds pointer variables. In a variant, marks a pointer parameter as
// restrict if nothing that overlaps it is written, or it is only written and overlaps nothing, and if no thread can
// learn through it what another did. In any kernel, takes the mark from a pointer that NVRTC would lose track of.
void pass_restrict(Compilation *compilation);

// Needs NVRTC's PTX. NVRTC merges the loads of `c ? in[i] : out[i]` into one, which stays read-only if `in` is. Takes
// restrict from each kernel where that has happened, and returns whether there was one: it must be compiled again.
bool restrict_audit(Compilation *compilation);

// In a grid that cannot fill the device, unrolls small innermost loops that load.
void pass_unroll(Compilation *compilation);
// Whether it is such a loop, and has no `#pragma unroll`.
bool loop_only_loads(const Node *loop);

// In the plain variant, gives such a loop a constant number of turns, if the threads that share it all make as many.
void pass_count_turns(Compilation *compilation);
// In the plain variant of a small grid, runs such a loop in unrolled strips if its length is not known.
void pass_strip_mine(Compilation *compilation);

// Tells NVRTC the ranges of the hardware's indices and the alignment of the pointers, and sets launch bounds.
void pass_promise(Compilation *compilation);

// For a GPU only, after restrict. Leaves no read-only load in a kernel that itself waits for the launch before it.
void pass_dependent_loads(Compilation *compilation);
// Takes `__restrict__` and `__ldg` from the kernel and from all that it calls.
void forget_read_only(Module *module, Function *kernel);

// For a GPU only, after restrict. If the assumptions ask for it, has the kernel wait for the launch before it.
void pass_overlap(Compilation *compilation);
// Needs NVRTC's PTX. Declines such a variant if it makes a read-only load of what that launch may be writing, since
// ptxas moves those freely.
void overlap_audit(Compilation *compilation);

// For a GPU only, after fusion. Lets NVRTC share the term that both arms of a branch add, with the same bits.
void pass_sink(Compilation *compilation);

// For a GPU only, after fusion. Takes a branch out of a loop's condition, where NVRTC would have but for the fusion.
// A variant does better without it, since NVRTC can then unroll the loop.
void pass_speculate(Compilation *compilation);

// For a GPU only. Keeps NVRTC from making misaligned stores where it initialises a packed struct.
void pass_packed(Compilation *compilation);

// Comes last, for the emitter. Leaves no call or operator whose result depends on the order of its operands.
void pass_sequence(Compilation *compilation);

// For a GPU only. Keeps ptxas from miscompiling a barrier or shuffle that follows a recursive call.
void pass_recursion(Compilation *compilation);

static inline bool has_register_cap(const Compilation *compilation, const Function *kernel) {
    return compilation->request->max_registers || kernel->max_registers;
}

#endif
