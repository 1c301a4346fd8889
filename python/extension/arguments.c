// Turns Python's values into the arguments of a launch. Only the common ones are handled here, for speed.
#include "python/extension/call.h"

#include <stddef.h>

// What kjit/_arguments.py says that a type is, and what it has made of a value. It numbers both alike.
typedef enum { TYPE_OTHER, TYPE_INTEGER, TYPE_REAL, TYPE_TORCH, TYPE_CUPY } TypeKind;
typedef enum { FORM_VALUE, FORM_BYTES, FORM_ADDRESS, FORM_CAPSULE, FORM_INTERFACE, FORM_MEMBERS } Form;

#define ARRAY "kjit.array"

// A program may make classes without end, and those that are remembered are kept alive.
enum { MOST_TYPES = 256 };

static PyObject *helpers, *kinds_of_types;

bool arguments_start(void) {
    helpers = PyImport_ImportModule("kjit._arguments");
    kinds_of_types = helpers ? PyDict_New() : NULL;
    return kinds_of_types;
}

PyObject *helper(const char *name) { return PyDict_GetItemString(PyModule_GetDict(helpers), name); }

bool call_keep(Call *call, PyObject *object) {
    if (object && !call->kept) call->kept = PyList_New(0);
    return list_take(call->kept, object);
}

bool call_note_stream(Call *call, void *handle) {
    if (call->stream_source == STREAM_UNKNOWN) {
        call->stream_source = STREAM_OF_ARRAYS;
        call->stream_handle = handle;
    }
    if (call->stream_source == STREAM_GIVEN || handle == call->stream_handle) return true;
    return refuse("its library's current stream is not that of the other arguments; say which with stream=");
}

static bool convert_integer(kjit_arg *arg, PyObject *value, const kjit_parameter_info *parameter) {
    int overflow;
    long long number = PyLong_AsLongLongAndOverflow(value, &overflow);
    if (number == -1 && PyErr_Occurred()) return false;
    // No address is this low, so a count that is out of place is still refused.
    bool is_address = parameter && parameter->kind == KJIT_PARAMETER_POINTER && number > UINT32_MAX;
    *arg = is_address ? kjit_arg_pointer((void *)(uintptr_t)number) : kjit_arg_int(number);
    if (!overflow) return true;
    PyObject *integer = PyNumber_Index(value);
    if (!integer) return false;
    *arg = kjit_arg_uint(PyLong_AsUnsignedLongLong(integer));
    Py_DECREF(integer);
    if (!PyErr_Occurred()) return true;
    PyErr_Clear();
    return refuse("%S does not fit in 64 bits", value);
}

static bool convert_real(kjit_arg *arg, PyObject *value) {
    *arg = kjit_arg_float(PyFloat_AsDouble(value));
    return arg->as.f != -1 || !PyErr_Occurred();
}

static bool convert(kjit_arg *arg, Call *call, PyObject *value, const kjit_parameter_info *parameter);

static void free_array(PyObject *capsule) {
    kjit_array *array = PyCapsule_GetPointer(capsule, ARRAY);
    (void)WITHOUT_GIL((kjit_array_free(array), KJIT_OK));
}

static bool store_member(void *bytes, size_t size, Call *call, PyObject *pair) {
    Py_ssize_t index;
    PyObject *value;
    kjit_arg arg = {0};
    if (!PyArg_ParseTuple(pair, "nO", &index, &value)) return false;
    if (!convert(&arg, call, value, kjit_kernel_member(call->kernel, (size_t)index))) return false;
    if (arg.kind == KJIT_ARG_ARRAY && !call_keep(call, PyCapsule_New(arg.as.array, ARRAY, free_array))) return false;
    return succeeded(kjit_member_store(bytes, size, call->kernel, (size_t)index, &arg));
}

// `pairs` has the number and the value of each member.
static bool convert_members(kjit_arg *arg, Call *call, PyObject *pairs, size_t size) {
    PyObject *room = PyByteArray_FromStringAndSize(NULL, (Py_ssize_t)size);
    if (!call_keep(call, room)) return false;
    void *bytes = memset(PyByteArray_AsString(room), 0, size);
    *arg = kjit_arg_struct(bytes, size);
    for (Py_ssize_t i = 0; i < PyList_Size(pairs); i++)
        if (!store_member(bytes, size, call, PyList_GetItem(pairs, i))) return false;
    return true;
}

static PyObject *stream_so_far(const Call *call) {
    return call->stream_source == STREAM_UNKNOWN ? Py_NewRef(Py_None) : PyLong_FromVoidPtr(call->stream_handle);
}

static bool convert_slowly(kjit_arg *arg, Call *call, PyObject *value, const kjit_parameter_info *parameter) {
    int gpu = call->device->kind == KJIT_DEVICE_GPU ? call->device->ordinal : -1, form;
    PyObject *content, *made = PyObject_CallFunction(helper("convert"), "ONOiN", value, parameter_as_tuple(parameter),
                                                     call->owner, gpu, stream_so_far(call));
    if (!call_keep(call, made) || !PyArg_ParseTuple(made, "iO", &form, &content)) return false;
    kjit_array *array = NULL;
    switch (form) {
    case FORM_VALUE: return convert(arg, call, content, parameter);
    case FORM_BYTES: *arg = kjit_arg_struct(PyBytes_AsString(content), (size_t)PyBytes_Size(content)); break;
    case FORM_ADDRESS: *arg = kjit_arg_pointer(PyLong_AsVoidPtr(content)); break;
    case FORM_MEMBERS: return parameter && convert_members(arg, call, content, parameter->size);
    default:
        if ((form == FORM_CAPSULE ? array_from_capsule : array_from_interface)(&array, call, content))
            *arg = kjit_arg_array(array);
    }
    return !PyErr_Occurred();
}

// A pair of a TypeKind and what that kind needs. The reference is borrowed.
static PyObject *kind_of_type(PyObject *type) {
    PyObject *kind = PyDict_GetItemWithError(kinds_of_types, type);
    if (kind || PyErr_Occurred()) return kind;
    if (PyDict_Size(kinds_of_types) >= MOST_TYPES) PyDict_Clear(kinds_of_types);
    PyObject *found = PyObject_CallFunctionObjArgs(helper("classify"), type, NULL);
    if (found && PyDict_SetItem(kinds_of_types, type, found) == 0) kind = found;
    Py_XDECREF(found);
    return kind;
}

// The parameter may be NULL. An array in `arg` is the caller's to free.
static bool convert(kjit_arg *arg, Call *call, PyObject *value, const kjit_parameter_info *parameter) {
    if (PyLong_CheckExact(value)) return convert_integer(arg, value, parameter);
    if (PyFloat_CheckExact(value)) return convert_real(arg, value);
    if (value == Py_None) {
        *arg = kjit_arg_pointer(NULL);
        return true;
    }
    PyObject *kind = kind_of_type((PyObject *)Py_TYPE(value));
    if (!kind) return false;
    kjit_array *array = NULL;
    bool is_sound = true;
    switch (PyLong_AsLong(PyTuple_GetItem(kind, 0))) {
    case TYPE_INTEGER: return convert_integer(arg, value, parameter);
    case TYPE_REAL: return convert_real(arg, value);
    case TYPE_TORCH: is_sound = array_from_torch(&array, call, value, PyTuple_GetItem(kind, 1)); break;
    case TYPE_CUPY:
        is_sound = array_from_cupy(&array, call, value, !parameter || parameter->rank, PyTuple_GetItem(kind, 1));
        break;
    default: break;
    }
    if (array) *arg = kjit_arg_array(array);
    return is_sound && (array || convert_slowly(arg, call, value, parameter));
}

// Makes the exception that has been raised say which argument it is about.
static bool blame(const Call *call, size_t index) {
    PyObject *type, *error, *traceback;
    PyErr_Fetch(&type, &error, &traceback);
    PyErr_NormalizeException(&type, &error, &traceback);
    if (traceback) PyException_SetTraceback(error, traceback);
    Py_XDECREF(PyObject_CallFunction(helper("blame"), "OOn", error, call->owner, (Py_ssize_t)index));
    Py_XDECREF(type);
    Py_XDECREF(error);
    Py_XDECREF(traceback);
    return false;
}

static bool convert_all(Call *call, PyObject *values) {
    size_t count = (size_t)PyTuple_Size(values);
    if (count > FEW_ARGUMENTS) call->args = PyMem_Calloc(count, sizeof *call->args);
    if (!call->args) return PyErr_NoMemory();
    for (size_t i = 0; i < count; i++) {
        call->args[call->count++] = (kjit_arg){0};
        PyObject *value = PyTuple_GetItem(values, (Py_ssize_t)i);
        if (!convert(&call->args[i], call, value, kjit_kernel_parameter(call->kernel, i))) return blame(call, i);
    }
    return true;
}

// Takes over the integer, which may be NULL after a failure.
static bool take_stream(Call *call, PyObject *handle) {
    if (!handle) return false;
    call->stream_source = STREAM_GIVEN;
    call->stream_handle = PyLong_AsVoidPtr(handle);
    Py_DECREF(handle);
    return !PyErr_Occurred();
}

// A framework may destroy its stream at any time, so the stream is adopted for this launch alone.
static bool adopt_stream(Call *call) {
    if (call->device->kind != KJIT_DEVICE_GPU) return true;
    if (call->stream_source == STREAM_UNKNOWN &&
        !take_stream(call, PyObject_CallFunction(helper("current_stream"), "i", call->device->ordinal)))
        return false;
    return !call->stream_handle || succeeded(kjit_stream_adopt(&call->stream, call->context, call->stream_handle));
}

bool call_begin(Call *call, kjit_context *context, kjit_kernel *kernel, PyObject *owner, PyObject *values,
                PyObject *stream) {
    memset(call, 0, offsetof(Call, few));
    call->context = context;
    call->device = kjit_context_device(context);
    call->kernel = kernel;
    call->owner = owner;
    call->args = call->few;
    if (stream != Py_None && !take_stream(call, PyObject_CallFunctionObjArgs(helper("stream_handle"), stream, NULL)))
        return false;
    if (PyList_Check(values)) {
        values = PyList_AsTuple(values);
        if (!call_keep(call, values)) return false;
    }
    if (!PyTuple_Check(values))
        return refuse("the kernel's arguments must be a tuple, such as (x,), not %R", Py_TYPE(values));
    return convert_all(call, values) && adopt_stream(call);
}

static kjit_status free_arrays(const Call *call) {
    for (size_t i = 0; i < call->count; i++)
        if (call->args[i].kind == KJIT_ARG_ARRAY) kjit_array_free(call->args[i].as.array);
    return KJIT_OK;
}

// The stream goes last, so that a free that must wait can see whether it is being captured.
void call_end(Call *call) {
    // A free can wait on the CPU device, and for an array that came the slow way.
    bool may_wait = call->kept || call->device->kind != KJIT_DEVICE_GPU;
    (void)(may_wait ? WITHOUT_GIL(free_arrays(call)) : free_arrays(call));
    Py_XDECREF(call->kept);
    kjit_stream_free(call->stream);
    if (call->args != call->few) PyMem_Free(call->args);
}
