// Contexts, and their profiles.
#include "python/extension/extension.h"

#define CONTEXT "kjit.context"

kjit_context *context_in(PyObject *capsule) { return PyCapsule_GetPointer(capsule, CONTEXT); }

static void close_context(PyObject *capsule) {
    kjit_context *context = context_in(capsule);
    (void)WITHOUT_GIL((kjit_close(context), KJIT_OK));
}

static PyObject *open_context(PyObject *self, PyObject *args) {
    (void)self;
    kjit_options options = {.size = sizeof options};
    kjit_context *context;
    int specialize, profile;
    if (!PyArg_ParseTuple(args, "syyiKp", &options.device, &options.cache_dir, &options.nvrtc, &specialize,
                          &options.cache_bytes, &profile))
        return NULL;
    options.specialize = specialize;
    options.profile = profile;
    if (!succeeded(WITHOUT_GIL(kjit_open(&context, &options)))) return NULL;
    PyObject *capsule = PyCapsule_New(context, CONTEXT, close_context);
    if (!capsule) kjit_close(context);
    return capsule;
}

static PyObject *describe_device(PyObject *self, PyObject *capsule) {
    (void)self;
    kjit_context *context = context_in(capsule);
    if (!context) return NULL;
    const kjit_device_info *info = kjit_context_device(context);
    return Py_BuildValue("isiiinn", info->kind, info->name, info->ordinal, info->arch, info->multiprocessors,
                         (Py_ssize_t)info->max_shared_bytes, (Py_ssize_t)info->memory_bytes);
}

static PyObject *synchronize(PyObject *self, PyObject *capsule) {
    (void)self;
    kjit_context *context = context_in(capsule);
    return none_if(context && succeeded(WITHOUT_GIL(kjit_synchronize(context))));
}

static PyObject *wait_for_variants(PyObject *self, PyObject *capsule) {
    (void)self;
    kjit_context *context = context_in(capsule);
    return none_if(context && succeeded(WITHOUT_GIL(kjit_wait_for_variants(context))));
}

static PyObject *row_as_tuple(const kjit_profile_row *row) {
    return Py_BuildValue("NKKddddN", text_of(row->name), row->launches, row->timed_launches, row->gpu_ms,
                         row->compile_ms, row->variant_compile_ms, row->gain, text_of(row->reasons));
}

static PyObject *take_profile(PyObject *self, PyObject *capsule) {
    (void)self;
    kjit_context *context = context_in(capsule);
    kjit_profile *profile;
    if (!context || !succeeded(WITHOUT_GIL(kjit_profile_take(&profile, context)))) return NULL;
    PyObject *rows = PyList_New(0);
    for (size_t i = 0; rows && kjit_profile_at(profile, i); i++)
        if (!list_take(rows, row_as_tuple(kjit_profile_at(profile, i)))) Py_CLEAR(rows);
    PyObject *result = rows ? Py_BuildValue("NN", rows, text_of(kjit_profile_text(profile))) : NULL;
    kjit_profile_free(profile);
    return result;
}

PyMethodDef context_functions[] = {
    {"open_context", open_context, METH_VARARGS, NULL}, {"describe_device", describe_device, METH_O, NULL},
    {"synchronize", synchronize, METH_O, NULL},         {"wait_for_variants", wait_for_variants, METH_O, NULL},
    {"take_profile", take_profile, METH_O, NULL},       {0}};
