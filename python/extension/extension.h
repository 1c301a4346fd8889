// What the files of the extension share. A function that fails has raised an exception, and returns NULL or false.
#ifndef PYTHON_EXTENSION_EXTENSION_H
#define PYTHON_EXTENSION_EXTENSION_H

#define Py_LIMITED_API 0x030B0000
#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <kjit.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

// Evaluates a call of kjit's that may compile or wait, and lets other threads run meanwhile.
#define WITHOUT_GIL(call)                             \
    ({                                                \
        PyThreadState *thread_ = PyEval_SaveThread(); \
        kjit_status status_ = (call);                 \
        PyEval_RestoreThread(thread_);                \
        status_;                                      \
    })

// errors.c. Raises the exception for a status that is not KJIT_OK.
bool succeeded(kjit_status status);
static inline PyObject *none_if(bool is_done) { return is_done ? Py_NewRef(Py_None) : NULL; }
// Raises ArgumentError, with a message as for PyUnicode_FromFormat.
bool refuse(const char *format, ...);
// Passes on what the thread's last checked or verified launch has warned of.
bool warn_of_launch(void);
PyObject *diagnostic_as_tuple(const kjit_diagnostic *diagnostic);
// Paths and excerpts need not be UTF-8. NULL gives None.
PyObject *text_of(const char *bytes);
// Appends the item, and takes over the reference to it, which may be NULL after a failure.
bool list_take(PyObject *list, PyObject *item);

// contexts.c. Handles other than kernels are capsules.
extern PyMethodDef context_functions[];
kjit_context *context_in(PyObject *capsule);

// modules.c
extern PyMethodDef module_functions[];
kjit_module *module_in(PyObject *capsule);
// A module that `owner` frees.
PyObject *module_owned_by(kjit_module *module, PyObject *owner);

// options.c. What these give lasts as long as the list `kept`.
bool options_read(kjit_compile_options *options, PyObject *given, PyObject *kept);
void *memory_kept(size_t count, size_t size, PyObject *kept);
// A tuple of bytes, as an array of strings.
bool strings_read(const char *const **strings, size_t *count, PyObject *given, PyObject *kept);

// kernel.c
extern PyType_Spec kernel_spec;
// An integer, or a sequence of up to three. None gives zeros.
bool dim_read(kjit_dim *dim, PyObject *given, const char *what);
PyObject *parameter_as_tuple(const kjit_parameter_info *parameter);

// tuner.c
extern PyMethodDef tuner_functions[];

#endif
