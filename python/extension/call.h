// The arguments of one launch, as the library takes them, and the stream that they belong to.
#ifndef PYTHON_EXTENSION_CALL_H
#define PYTHON_EXTENSION_CALL_H

#include "python/extension/extension.h"

enum { FEW_ARGUMENTS = 24 };

typedef struct {
    kjit_context *context;
    const kjit_device_info *device;
    kjit_kernel *kernel; // NULL in the tuner, which has compiled none yet
    PyObject *owner;     // the kjit.Kernel, or None
    kjit_arg *args;
    size_t count;
    PyObject *kept; // a list of what the arguments point into, or NULL
    enum { STREAM_UNKNOWN, STREAM_OF_ARRAYS, STREAM_GIVEN } stream_source;
    void *stream_handle;
    kjit_stream *stream;
    bool has_asked_torch, has_asked_cupy; // for their current streams
    kjit_arg few[FEW_ARGUMENTS];          // last, since it is not cleared
} Call;

// arguments.c
bool arguments_start(void);
// A function of kjit/_arguments.py, which does whatever need not be fast. The reference is borrowed.
PyObject *helper(const char *name);
// The call must be ended whether or not this succeeds. `stream` may be None.
bool call_begin(Call *call, kjit_context *context, kjit_kernel *kernel, PyObject *owner, PyObject *values,
                PyObject *stream);
void call_end(Call *call);
// Takes over the reference, which may be NULL after a failure.
bool call_keep(Call *call, PyObject *object);
// Says that an array's library is working on this stream.
bool call_note_stream(Call *call, void *handle);

// tensors.c. Each makes an array that the caller frees.
bool tensors_start(void);
// These two leave the array NULL where it must go the slow way.
bool array_from_torch(kjit_array **array, Call *call, PyObject *tensor, PyObject *exchange_api);
bool array_from_cupy(kjit_array **array, Call *call, PyObject *given, bool needs_shape, PyObject *get_current_stream);
// These two take the tuples that kjit/_arrays.py makes.
bool array_from_capsule(kjit_array **array, Call *call, PyObject *described);
bool array_from_interface(kjit_array **array, Call *call, PyObject *described);

#endif
