// A kernel and the arguments that the command line gives it.
#ifndef CLI_CALL_H
#define CLI_CALL_H

#include "cli/values.h"

// Of a parameter, or of a member of one.
typedef struct {
    const kjit_parameter_info *info;
    const char *text;
    HostArray host;
    kjit_array *array;
    kjit_texture *texture; // made from the array
} Binding;

typedef struct {
    Invocation *invocation;
    Input input;
    kjit_context *context;
    kjit_kernel *kernel;
    size_t count, members;
    Binding *bindings; // the members' follow the parameters'
    kjit_arg *args;    // likewise
} Call;

// Opens `device`, or with none the one that was asked for. Each of these exits on a mistake.
void call_open(Call *call, Invocation *invocation, const char *device);
void call_load(Call *call, const char *kernel, const kjit_compile_options *options);
// With `invents`, a pointer that has no value is aligned and overlaps nothing, and any other but an integer is zero.
// A member that is an integer is then left unbound.
void call_bind(Call *call, bool invents);
// The binding of the parameter that "name" or "name=..." refers to.
Binding *call_array(const Call *call, const char *word);
// The name of a pointer member that has been given an array, or NULL.
const char *call_array_in_struct(const Call *call);
void call_close(Call *call);

// Makes the binding's array from the host's. Without `has_shape`, it is one row.
void binding_upload(const Call *call, Binding *binding, bool has_shape);

// textures.c
bool names_texture(const char *text);
kjit_arg texture_argument(const Call *call, Binding *binding);

#endif
