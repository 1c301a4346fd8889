#ifndef BASE_STAMP_H
#define BASE_STAMP_H

// Written by the Makefile. The stamp is a hash of kjit's sources: a library and a helper must share it.
extern const char build_stamp[], build_folder[], libclang_soname[], libclang_folder[];

#endif
