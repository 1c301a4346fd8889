// Host copies of arrays, and the text that describes them.
#ifndef CLI_VALUES_H
#define CLI_VALUES_H

#include "cli/cli.h"

enum { MAX_RANK = 64 };

typedef struct {
    kjit_type type;
    size_t count;
    unsigned char *data;
    size_t shape[MAX_RANK];
    int rank;
} HostArray;

// The elements start as zero, and the shape as one row.
HostArray host_array_new(kjit_type type, size_t count);

// Each exits, naming the parameter, if the text is not a value of its type.
kjit_arg parse_scalar(const kjit_parameter_info *parameter, const char *text);
HostArray parse_array(const kjit_parameter_info *parameter, const char *text);
// Whether parse_array takes the text for a path.
bool names_file(const char *text);

void print_array(const HostArray *array);

#endif
