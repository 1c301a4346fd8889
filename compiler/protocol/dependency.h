// What a result depends on in the file system. The compiler records what it saw at each path, and
// the cache looks at the same paths again.
#ifndef COMPILER_PROTOCOL_DEPENDENCY_H
#define COMPILER_PROTOCOL_DEPENDENCY_H

#include "base/hash.h"
#include "base/map.h"

typedef enum {
    DEPENDENCY_ABSENT,  // a file was looked for in vain. A folder is no file
    DEPENDENCY_PRESENT, // a file was there, and only that mattered
    DEPENDENCY_READ,
    DEPENDENCY_KINDS
} DependencyKind;

typedef struct {
    uint64_t device, inode;
} FileIdentity;

typedef struct {
    const char *path; // as it was opened, with its links and dots
    DependencyKind kind;
    // Of a file that was read. Its identity tells which paths lead to one file, as `#pragma once` does.
    Hash content;
    FileIdentity identity;
    // Of its identity, size and times, or zero if it was changed too lately for those to tell of another change.
    Hash stamp;
    bool is_installed; // it is one of the toolkit's headers, which are too many to read at each hit
} Dependency;

typedef LIST(Dependency) DependencyList;

// Zero is the empty set.
typedef struct {
    DependencyList list; // in the order of first sight
    Map indices;
    bool has_changed; // one path was seen in two states, so no state of the files gives this result
} DependencySet;

// Call it for every look at a path, and not only the first. It copies the path.
void dependency_record(DependencySet *set, Arena *arena, Dependency seen);
// Looks at the path now, and if `reads` is set, reads it into `scratch`. Returns false if its state
// cannot be told.
bool dependency_observe(Dependency *seen, const char *path, bool reads, Buffer *scratch);

// An open folder, with the length of its path and the slash after that. Paths are looked up faster from within it.
typedef struct {
    int descriptor;
    size_t length;
} Root;

// As dependency_observe, for an installed file under the root, of which `seen` has the path and an earlier stamp and
// content. It is read only if the stamp has changed.
bool dependency_observe_stamped(Dependency *seen, Root root, Buffer *scratch);

void dependencies_pack(Buffer *bytes, DependencyList list);
DependencyList dependencies_unpack(Reader *in, Arena *arena);
// Packs what must be the same for a result to hold. That includes which paths share a file, but no
// inode number, which a save, a checkout or another machine would change.
void dependencies_pack_key(Buffer *bytes, DependencyList list);

#endif
