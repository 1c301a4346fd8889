// Just enough lexing to cut declarations out of a source. The text ends in a NUL.
#ifndef COMPILER_FRONT_TEXT_H
#define COMPILER_FRONT_TEXT_H

#include "base/buffer.h"

size_t end_of_directive(const char *text, size_t at);
// Turns a range into spaces. Lines stay, and so may directives other than the pragmas of loops. Returns whether
// anything changed.
bool blank(char *text, size_t begin, size_t end, bool keeps_directives);
bool braces_balance(const char *text, size_t begin, size_t end);
// Of the declarations that follow `from`, finds the first that reaches `point`.
void find_declaration(Bytes text, unsigned from, unsigned point, unsigned *begin, unsigned *end);

#endif
