// The names that the libraries add to a program.
#include "tests/harness.h"

// The list is written by hand, so it is held to the headers, and the libraries to it.
TEST(the_libraries_export_what_the_headers_declare_and_no_more) {
    const char *declared = "cat include/*.h | grep -v '^#' | grep -Pzo 'KJIT_API[^(;]*\\b\\Kkjit_\\w+(?=\\()'";
    const char *names = "awk 'NF == 3 { print $3 }'";
    const char *compare = "LC_ALL=C sort | diff - packaging/symbols.txt";
    HAS(read_text("packaging/symbols.txt"), "\nkjit_open\n");
    SUCCEEDS(shell("%s | tr '\\0' '\\n' | %s", declared, compare));
    SUCCEEDS(shell("nm -D --defined-only %s/libkjit.so | %s | %s", build_dir, names, compare));
    SUCCEEDS(shell("nm -g --defined-only %s/libkjit.a | %s | %s", build_dir, names, compare));
}
