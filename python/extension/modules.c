// Modules, and their variables.
#include "python/extension/extension.h"

#define MODULE "kjit.module"

kjit_module *module_in(PyObject *capsule) { return PyCapsule_GetPointer(capsule, MODULE); }

static void free_module(PyObject *capsule) {
    kjit_module *module = module_in(capsule);
    PyObject *owner = PyCapsule_GetContext(capsule);
    if (owner)
        Py_DECREF(owner);
    else
        (void)WITHOUT_GIL((kjit_module_free(module), KJIT_OK));
}

PyObject *module_owned_by(kjit_module *module, PyObject *owner) {
    PyObject *capsule = PyCapsule_New(module, MODULE, free_module);
    if (capsule) PyCapsule_SetContext(capsule, Py_NewRef(owner));
    return capsule;
}

// Takes over the module.
static PyObject *module_as_capsule(kjit_module *module) {
    PyObject *capsule = PyCapsule_New(module, MODULE, free_module);
    if (!capsule) kjit_module_free(module);
    return capsule;
}

static PyObject *compile_module(PyObject *self, PyObject *args) {
    (void)self;
    PyObject *capsule, *given;
    const char *text;
    int is_path;
    if (!PyArg_ParseTuple(args, "OypO!", &capsule, &text, &is_path, &PyDict_Type, &given)) return NULL;
    kjit_context *context = context_in(capsule);
    PyObject *kept = context ? PyList_New(0) : NULL;
    kjit_compile_options options;
    kjit_module *module;
    bool is_loaded = kept && options_read(&options, given, kept) &&
                     succeeded(WITHOUT_GIL((is_path ? kjit_module_from_file
                                                    : kjit_module_from_source)(&module, context, text, &options)));
    Py_XDECREF(kept);
    return is_loaded ? module_as_capsule(module) : NULL;
}

static PyObject *load_module(PyObject *self, PyObject *args) {
    (void)self;
    PyObject *capsule;
    const char *bytes;
    Py_ssize_t size;
    int is_bundle;
    if (!PyArg_ParseTuple(args, "Oy#p", &capsule, &bytes, &size, &is_bundle)) return NULL;
    kjit_context *context = context_in(capsule);
    kjit_module *module;
    bool is_loaded = context && succeeded(WITHOUT_GIL((is_bundle ? kjit_module_from_bundle : kjit_module_from_code)(
                                    &module, context, bytes, (size_t)size)));
    return is_loaded ? module_as_capsule(module) : NULL;
}

static PyObject *list_kernels(const kjit_module *module) {
    PyObject *names = PyList_New(0);
    for (size_t i = 0; names && kjit_module_kernel_name(module, i); i++)
        if (!list_take(names, text_of(kjit_module_kernel_name(module, i)))) Py_CLEAR(names);
    return names;
}

static PyObject *list_warnings(const kjit_compile_info *info) {
    PyObject *list = PyList_New(0);
    for (size_t i = 0; list && i < info->diagnostic_count; i++)
        if (!list_take(list, diagnostic_as_tuple(info->diagnostics[i]))) Py_CLEAR(list);
    return list;
}

static PyObject *describe_module(PyObject *self, PyObject *capsule) {
    (void)self;
    const kjit_module *module = module_in(capsule);
    if (!module) return NULL;
    const kjit_compile_info *info = kjit_module_info(module);
    return Py_BuildValue("NNNNd", list_kernels(module), text_of(info->warnings), list_warnings(info),
                         PyBool_FromLong(info->from_cache), info->total_ms);
}

static PyObject *variable_size(PyObject *self, PyObject *args) {
    (void)self;
    PyObject *capsule;
    const char *name;
    size_t size;
    if (!PyArg_ParseTuple(args, "Os", &capsule, &name)) return NULL;
    kjit_module *module = module_in(capsule);
    return module && succeeded(WITHOUT_GIL(kjit_variable_size(&size, module, name))) ? PyLong_FromSize_t(size) : NULL;
}

static PyObject *copy_variable(PyObject *args, bool writes) {
    PyObject *capsule;
    const char *name;
    Py_ssize_t offset;
    Py_buffer host;
    if (!PyArg_ParseTuple(args, writes ? "Osny*" : "Osnw*", &capsule, &name, &offset, &host)) return NULL;
    kjit_module *module = module_in(capsule);
    size_t size = (size_t)host.len;
    bool is_copied =
        module && succeeded(WITHOUT_GIL(writes ? kjit_variable_write(module, name, (size_t)offset, size, host.buf)
                                               : kjit_variable_read(module, name, (size_t)offset, size, host.buf)));
    PyBuffer_Release(&host);
    return none_if(is_copied);
}

static PyObject *write_variable(PyObject *self, PyObject *args) {
    (void)self;
    return copy_variable(args, true);
}

static PyObject *read_variable(PyObject *self, PyObject *args) {
    (void)self;
    return copy_variable(args, false);
}

PyMethodDef module_functions[] = {{"compile_module", compile_module, METH_VARARGS, NULL},
                                  {"load_module", load_module, METH_VARARGS, NULL},
                                  {"describe_module", describe_module, METH_O, NULL},
                                  {"variable_size", variable_size, METH_VARARGS, NULL},
                                  {"write_variable", write_variable, METH_VARARGS, NULL},
                                  {"read_variable", read_variable, METH_VARARGS, NULL},
                                  {0}};
