// Runs functions over many inputs with NVIDIA's headers and with kjit, and compares the bits that they give.
#ifndef TESTS_TRIAL_H
#define TESTS_TRIAL_H

#include "tests/harness.h"

enum { INPUTS = 1 << 16 };

typedef struct {
    const char *name, *body;
} TrialFunction;

typedef struct {
    const char *includes;
    const uint64_t *in; // rows of INPUTS words
    unsigned rows;
    // If set, it says which differences are no fault.
    bool (*is_excused)(const char *name, uint64_t given, uint64_t wanted, const char *device);
    LIST(TrialFunction) functions;
    const uint64_t *wanted; // a row for each function
} Trial;

// `body` returns the Word for one input, with these templates:
//   from_row<T>(in, row)   an argument, from the start of that row's word and from as many later rows as it needs
//   to_word(value)         a result's bits; the two words of a longer one are mixed
//   cast<T>(value), convert<T>(value) and assign<T>(value), which are the three ways to convert
void trial_add(Trial *trial, const char *name, const char *body);
// Its kernel is `k`.
const char *trial_source(const Trial *trial);

// Each fills in `wanted`, and needs the toolkit and a C++ compiler. The second is slower, and is for host code that
// only nvcc declares. The third runs on a GPU.
void trial_ask_host_code(Trial *trial);
void trial_ask_nvcc_for_host(Trial *trial);
void trial_ask_nvcc(Trial *trial);
// `source` is the trial's, or what kjit has written for it.
void trial_compare(const Trial *trial, const char *source, const char *device);

// For making inputs. They follow test_seed().
uint64_t sample_word(void);
unsigned sample_below(unsigned limit);

#endif
