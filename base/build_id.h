#ifndef BASE_BUILD_ID_H
#define BASE_BUILD_ID_H

#include "base/hash.h"

// A hash of an ELF file's build id or, failing that, of its size and times. Zero if the file cannot be opened.
Hash build_id_of(const char *path);

#endif
