// Integers and addresses as sums of multiples of axes and loop counters, in a kernel that is in the normal form.
//
// A form is exact: each step that led to it was shown to fit its type, for all values of the axes and counters.
#ifndef COMPILER_ANALYSIS_AFFINE_H
#define COMPILER_ANALYSIS_AFFINE_H

#include "compiler/analysis/ranges.h"
#include "compiler/protocol/schedule.h"

enum { MAX_TERMS = 12 };

typedef struct {
    Variable *atom; // an axis or a counter, which runs from 0 to below its extent
    int64_t factor;
} Term;

typedef struct {
    bool is_known;
    Variable *base; // of an address: a kernel's parameter or a shared variable, to which the rest adds bytes
    int64_t constant;
    uint32_t count;
    Term terms[MAX_TERMS];
} Affine;

typedef struct {
    Variable *variable; // nothing declares it until the kernel is remapped
    int64_t extent;
    Node *digit;    // its value, from the `launched` of its dimension
    int64_t weight; // where blocks are kept, the launched threads from one value to the next; zero on the grid
} Axis;

// `block * size + thread` is `whole`.
typedef struct {
    Variable *block, *thread, *whole;
    Variable *launched; // the same, for a layout that keeps the launched order
    int64_t size, blocks;
} Dimension;

// A launch, as parallel loops around the kernel's body.
typedef struct {
    Module *module;
    Function *kernel;
    const Assumptions *assumptions;
    Axis axes[MAX_AXES]; // as launched, the fastest first
    uint32_t axis_count;
    Dimension dimensions[3];
    LIST(Axis) atoms;  // others, which the kernel declares
    bool keeps_blocks; // its threads work together, so the grid's axes come first, and then the block's
    Map shared_copies; // where blocks are merged, by variable and lane
    bool joins;        // threads and blocks count as atoms, so that they can be joined into one axis

    // What nest_survey finds, for the variables that there were then.
    uint32_t surveyed;
    Use *uses;
    int64_t *extents; // zero for what is no atom
    Affine **forms;

    // A division that would be affine if this axis were split in two, with `split_at` as the faster one's extent.
    Variable *to_split;
    int64_t split_at;
    int64_t split_multiple; // if not zero, the first axis is split only at a multiple of it

    Map asked_of_all; // the conditions that stand for their holding in every thread of a tile
} Nest;

// Must be called again when the kernel has changed.
void nest_survey(Nest *nest);
// Gives -1 for a variable that is no axis.
int axis_number(const Nest *nest, const Variable *variable);
// Gives zero unless it is a counted loop of the normal form.
int64_t loop_turns(const Node *loop);
Variable *loop_counter(const Node *loop);

Affine affine_of(Nest *nest, const Node *value);
Affine affine_address(Nest *nest, const Node *place);
Affine affine_sum(const Nest *nest, Affine left, int64_t factor, Affine right);
// For a comparison of integers, the left side less the right.
Affine affine_difference(Nest *nest, const Node *comparison);
Range affine_range(const Nest *nest, const Affine *form);
int64_t affine_factor(const Affine *form, const Variable *atom);
// Writes it out, less any base.
Node *affine_build(const Nest *nest, const Affine *form, const Type *type, Position position);

static inline Affine affine_constant(int64_t value) { return (Affine){.is_known = true, .constant = value}; }

static inline int64_t floor_remainder(int64_t value, int64_t divisor) { return (value % divisor + divisor) % divisor; }

#endif
