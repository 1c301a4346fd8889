// The values that each integer may take, whatever the order of the statements. The counter that a `for` declares has
// the range that it has in the loop's body.
#ifndef COMPILER_ANALYSIS_RANGES_H
#define COMPILER_ANALYSIS_RANGES_H

#include "compiler/ir/uses.h"
#include "compiler/protocol/assumptions.h"

typedef struct {
    __int128 least, most;
} Range;

typedef struct {
    const Use *uses;
    const Assumptions *assumptions;
    Range *of_variable;
} Ranges;

// The assumptions are those of `kernel`. With neither, it is taken on trust that no integer argument is negative and
// that no sum or product overflows.
Ranges ranges_of(const Module *module, const Use *uses, const Function *kernel, const Assumptions *assumptions);
Range range_of(const Ranges *ranges, const Node *integer);
Range range_of_type(const Type *type);
// Of the exact result, which may fit no type.
Range range_of_operation(Operator op, Range a, Range b);
// Whether the exact result of a binary operation may not fit its type.
bool may_overflow(const Ranges *ranges, const Node *operation);

static inline bool range_holds(Range range, __int128 value) { return range.least <= value && value <= range.most; }

#endif
