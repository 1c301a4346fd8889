// Whether two sides compute the same. Each check runs both, and prints what it found.
#ifndef BENCH_PROGRAMS_AGREEMENT_H
#define BENCH_PROGRAMS_AGREEMENT_H

#include "bench/programs/side.h"

// Every bit of the program's state must be the same.
bool graph_agrees_with_launches(const Side *graph, const Side *direct);
// The program's result must be within its tolerance.
bool kjit_agrees_with_nvcc(const Side *kjit, const Side *nvcc);

#endif
