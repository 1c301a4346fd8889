// A flag, and the ways of reading its operand. Each exits on a mistake.
#ifndef CLI_OPERANDS_H
#define CLI_OPERANDS_H

#include "cli/cli.h"

typedef struct Flag Flag;
// Stores the value in `field`, which is a part of the invocation.
typedef void Setter(Invocation *invocation, void *field, const Flag *flag, const char *value);

struct Flag {
    const char *name, *operand, *commands;
    Setter *set;
    size_t field_offset;
    const char *help;
};

Setter set_true, set_text, add_text, set_emit, set_mode, set_grid, set_cover, set_tolerance, set_version, set_registers,
    set_timeout, set_standard, add_architectures, set_switch, add_define, add_words;
// The operand lists the alternatives in the order of their enum.
Setter set_choice;

uint64_t read_number(const Flag *flag, const char *value, uint64_t largest);
kjit_dim read_dimensions(const Flag *flag, const char *value);

#endif
