// NVIDIA's own compilers and headers, with no kjit between, for the tests that hold kjit to them.
#ifndef TESTS_TOOLKIT_H
#define TESTS_TOOLKIT_H

#include "base/map.h"
#include "tests/harness.h"

// For a test that needs the toolkit: the path of one of its files, such as "bin/nvcc".
const char *toolkit_path(const char *name);
// For a test that needs a GPU as well. As machine_has.
bool machine_has_nvcc(void);
// One of its headers, with blanks where the comments were.
const char *toolkit_header(const char *name);

// The NVRTC that kjit uses, and one of the older ones that `make test` fetches, such as "12.4".
const char *default_nvrtc(void);
int default_nvrtc_version(void);
const char *older_nvrtc(const char *version);

typedef struct {
    const char *ptx; // NULL if the source does not compile
    const char *log;
} Compiled;

// `flags` are parted by blanks. The toolkit's headers are found if there is one.
Compiled nvrtc_compile(const char *library, const char *source, const char *flags);
// The source must compile. Returns its PTX.
const char *nvrtc_accepts(const char *library, const char *source, const char *flags);
// The same through kjit, with flags of its command.
const char *kjit_accepts(const char *library, const char *source, const char *flags);

// What the PTX gives each `extern __device__ const char NAME[]`, by name.
Map strings_in_ptx(const char *ptx);

// Appends each identifier in the text that `is_wanted` and that is not yet in the list.
void add_identifiers(StringList *list, Bytes text, bool (*is_wanted)(const char *name));

// Defines Same<A, B>::value, for a source that both compilers read.
#define SAME_TRAIT                                                           \
    "template <class A, class B> struct Same { enum { value = false }; };\n" \
    "template <class A> struct Same<A, A> { enum { value = true }; };\n"

#endif
