// The threads and turns that pass some guards, where those are just a range of each axis and counter.
#ifndef COMPILER_ANALYSIS_BOXES_H
#define COMPILER_ANALYSIS_BOXES_H

#include "compiler/analysis/affine.h"

// A condition that a statement is under, and those around it.
typedef struct Guard {
    const Node *condition;
    bool holds;
    const struct Guard *outer;
} Guard;

typedef struct {
    Variable *atom;
    Range range;
} Side;

// It lists only the atoms that the guards mention.
typedef LIST(Side) Box;

// Returns false unless exactly the points of a box pass, and there are some.
bool box_of_guards(Nest *nest, const Guard *guards, Box *box);
Range box_range(const Nest *nest, const Box *box, const Variable *atom);
// Holds every value that the form has where the guards pass, whatever they are. It is empty if none can.
Range range_under_guards(Nest *nest, const Guard *guards, Affine form);

#endif
