// The initial values of global and constant variables.
#ifndef COMPILER_IR_CONSTANT_H
#define COMPILER_IR_CONSTANT_H

#include "compiler/ir/ir.h"

// Whether it is made only of literals, and of addresses of strings and of global and constant variables.
bool is_static_value(const Node *value);

// Writes the bytes of a static initial value into zeroed memory. `address_of` gives the address of a string or
// variable; where it is NULL, a value that holds an address fails.
typedef uint64_t (*AddressOf)(void *data, const Node *object);
bool constant_bytes(const Node *value, unsigned char *bytes, AddressOf address_of, void *data);

#endif
