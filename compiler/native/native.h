// The native path: NVRTC gets the user's text, and kjit learns what it must from what NVRTC does.
#ifndef COMPILER_NATIVE_NATIVE_H
#define COMPILER_NATIVE_NATIVE_H

#include "compiler/worker/nvrtc.h"

// native.c. The stage, which leaves the code and fills in the artifact.
void native_compile(Compilation *compilation);
// suggest.c. Adds a note to a compile that has failed on something that the native path would take.
void native_suggest(Compilation *compilation);

// includes.c. Tells NVRTC where to look, and returns the toolkit's folders.
StringList native_add_headers(Compilation *compilation, NvrtcJob *job);
// kjit's own headers seem to be in this folder. As headers in memory, they would hide the user's of the same names.
#define SUPPLIED_FOLDER "/(kjit)"
// The text of the one at this path, or NULL.
const char *supplied_header(const char *path);
// The package that holds one of NVIDIA's headers, or NULL.
const char *package_of(const char *header);

// hooks.c. From now on, the result depends on each file that NVRTC opens or looks for.
void watch_files(Compilation *compilation, StringList toolkit);
void stop_watching_files(void);
// Looks at the user's files again, since NVRTC read each a moment after it was seen. False if one has changed.
bool confirm_files(Compilation *compilation);
// How many dependencies there were when NVRTC began to write a file, or zero if it has not.
uint32_t dependencies_when_written(void);

// precompiled.c. Runs the job, with the precompiled header that the request names, which is made if need be.
bool run_with_precompiled_header(Compilation *compilation, NvrtcJob *job);

// variables.c. Names the artifact's variables, and drops those that are not the user's, whose texts are given.
void keep_users_variables(Compilation *compilation, StringList texts);

// log.c. Turns NVRTC's log into diagnostics.
void report_log(Compilation *compilation, const char *log, bool has_failed);

// declarations.c. A kernel's definition, as far as a text shows it with no preprocessing.
typedef struct {
    const char *name; // with no namespace
    StringList parameters;
    bool is_plain_c; // it is extern "C", in no namespace and under no #if
} Declaration;
typedef LIST(Declaration) DeclarationList;

void find_declarations(DeclarationList *found, Arena *arena, const char *text);
bool mentions_name(const char *text, const char *name);
bool mentions_time(const char *text);

// signatures.c. Returns the symbol as C++ spells it, which is itself for one of C's.
const char *demangled(Arena *arena, const char *symbol);
// Of a demangled kernel or variable, with no result, parameters or anonymous namespace.
const char *plain_name(Arena *arena, const char *spelled);
// Gives the parameters their types, from the last list in brackets that `spelled` has. Returns that list as kjit
// spells it, or "" if it has none that fits.
const char *set_parameter_types(Arena *arena, Signature *kernel, const char *spelled);
void set_parameter_names(Arena *arena, const Artifact *artifact, Signature *kernel, DeclarationList declarations);

#endif
