// Makes a kjit_array of another library's array, with no copy.
#include "python/extension/call.h"

#include <dlpack/dlpack.h>

#define VERSIONED "dltensor_versioned"
#define LEGACY "dltensor"

typedef enum {
    NAME_DATA,
    NAME_PTR,
    NAME_DEVICE_ID,
    NAME_SHAPE,
    NAME_STRIDES,
    NAME_DTYPE,
    NAME_SIZE,
    NAME_C_CONTIGUOUS,
    NAME_IS_NEG,
    NAME_IS_CONJ,
    NAME_COUNT
} Name;

static PyObject *names[NAME_COUNT], *dlpack_types;

bool tensors_start(void) {
    static const char *const spellings[NAME_COUNT] = {"data",  "ptr",  "device_id",     "shape",  "strides",
                                                      "dtype", "size", "_c_contiguous", "is_neg", "is_conj"};
    for (Name name = 0; name < NAME_COUNT; name++) {
        names[name] = PyUnicode_InternFromString(spellings[name]);
        if (!names[name]) return false;
    }
    dlpack_types = helper("dlpack_types");
    return true;
}

static bool borrow(kjit_array **array, const Call *call, DLManagedTensorVersioned *tensor) {
    tensor->version = (DLPackVersion){DLPACK_MAJOR_VERSION, DLPACK_MINOR_VERSION};
    // The CPU device makes this wait for the launches of other threads.
    return succeeded(call->device->kind == KJIT_DEVICE_GPU
                         ? kjit_array_borrow_dlpack(array, call->context, tensor)
                         : WITHOUT_GIL(kjit_array_borrow_dlpack(array, call->context, tensor)));
}

static bool needs_stream(const Call *call, bool has_asked) {
    return call->device->kind == KJIT_DEVICE_GPU && call->stream_source != STREAM_GIVEN && !has_asked;
}

// PyTorch may note that a tensor is negated or conjugated, and leave its memory as it was. Gives -1 on failure.
static int has_mark(PyObject *tensor, Name question) {
    PyObject *answer = PyObject_CallMethodObjArgs(tensor, names[question], NULL);
    int is_marked = answer ? answer == Py_True : -1;
    Py_XDECREF(answer);
    return is_marked;
}

bool array_from_torch(kjit_array **array, Call *call, PyObject *tensor, PyObject *exchange_api) {
    const DLPackExchangeAPI *api = PyCapsule_GetPointer(exchange_api, "dlpack_exchange_api");
    if (!api) return false;
    if (api->header.version.major != DLPACK_MAJOR_VERSION || !api->dltensor_from_py_object_no_sync) return true;
    DLManagedTensorVersioned view = {0};
    if (api->dltensor_from_py_object_no_sync(tensor, &view.dl_tensor) != 0) return false;
    DLDataTypeCode code = view.dl_tensor.dtype.code;
    bool is_here = view.dl_tensor.device.device_type == (call->device->kind == KJIT_DEVICE_GPU ? kDLCUDA : kDLCPU);
    int is_marked = has_mark(tensor, NAME_IS_NEG);
    if (!is_marked && code == kDLComplex) is_marked = has_mark(tensor, NAME_IS_CONJ);
    // The codes after that of bool are of small floats.
    if (is_marked || !is_here || code > kDLBool) return is_marked >= 0;
    if (needs_stream(call, call->has_asked_torch)) {
        void *stream;
        call->has_asked_torch = true;
        if (api->current_work_stream(kDLCUDA, call->device->ordinal, &stream) != 0) return false;
        if (!call_note_stream(call, stream)) return false;
    }
    return borrow(array, call, &view);
}

// The object may be NULL after a failure.
static bool read_integer(int64_t *value, PyObject *object, Name name) {
    PyObject *attribute = object ? PyObject_GetAttr(object, names[name]) : NULL;
    if (!attribute) return false;
    *value = PyLong_AsSsize_t(attribute);
    Py_DECREF(attribute);
    return *value != -1 || !PyErr_Occurred();
}

// Gives their number, or -1.
static int read_sizes(int64_t sizes[KJIT_MAX_RANK], PyObject *tuple) {
    Py_ssize_t rank = tuple ? PyTuple_Size(tuple) : -1;
    if (rank > KJIT_MAX_RANK) refuse("a rank of %zd is more than the limit of %d", rank, KJIT_MAX_RANK);
    for (Py_ssize_t axis = 0; axis < rank && rank <= KJIT_MAX_RANK; axis++)
        sizes[axis] = PyNumber_AsSsize_t(PyTuple_GetItem(tuple, axis), PyExc_OverflowError);
    return PyErr_Occurred() ? -1 : (int)rank;
}

static int read_sizes_of(int64_t sizes[KJIT_MAX_RANK], PyObject *object, Name name) {
    PyObject *tuple = PyObject_GetAttr(object, names[name]);
    int rank = read_sizes(sizes, tuple);
    Py_XDECREF(tuple);
    return rank;
}

// It has no bits if DLPack has no such type. Most arrays have the dtype of the one before.
static bool read_cupy_type(DLDataType *type, PyObject *given) {
    static PyObject *last_dtype;
    static DLDataType last_type = {.lanes = 1};
    PyObject *dtype = PyObject_GetAttr(given, names[NAME_DTYPE]);
    if (!dtype) return false;
    if (dtype != last_dtype) {
        PyObject *pair = PyObject_GetItem(dlpack_types, dtype);
        bool is_read = pair && PyArg_ParseTuple(pair, "bb", &last_type.code, &last_type.bits);
        Py_XDECREF(pair);
        PyObject *former = last_dtype;
        last_dtype = is_read ? Py_NewRef(dtype) : NULL;
        Py_XDECREF(former);
    }
    *type = last_type;
    Py_DECREF(dtype);
    return last_dtype;
}

// Gives -1 on failure.
static int is_in_c_order(PyObject *given) {
    PyObject *answer = PyObject_GetAttr(given, names[NAME_C_CONTIGUOUS]);
    Py_XDECREF(answer);
    return answer ? answer == Py_True : -1;
}

static bool read_cupy_memory(DLTensor *tensor, PyObject *given) {
    int64_t address = 0, ordinal = 0;
    PyObject *memory = PyObject_GetAttr(given, names[NAME_DATA]);
    bool is_read = read_integer(&address, memory, NAME_PTR) && read_integer(&ordinal, memory, NAME_DEVICE_ID);
    Py_XDECREF(memory);
    tensor->data = (void *)(uintptr_t)address;
    tensor->device = (DLDevice){kDLCUDA, (int32_t)ordinal};
    return is_read;
}

static bool note_cupy_stream(Call *call, PyObject *get_current_stream) {
    if (!needs_stream(call, call->has_asked_cupy)) return true;
    call->has_asked_cupy = true;
    int64_t handle;
    PyObject *ordinal = PyLong_FromLong(call->device->ordinal);
    PyObject *stream = ordinal ? PyObject_CallFunctionObjArgs(get_current_stream, ordinal, NULL) : NULL;
    Py_XDECREF(ordinal);
    bool is_read = read_integer(&handle, stream, NAME_PTR);
    Py_XDECREF(stream);
    return is_read && call_note_stream(call, (void *)(uintptr_t)handle);
}

// Its attributes are several times as quick to read as either of its protocols.
bool array_from_cupy(kjit_array **array, Call *call, PyObject *given, bool needs_shape, PyObject *get_current_stream) {
    int64_t shape[KJIT_MAX_RANK], strides[KJIT_MAX_RANK];
    DLManagedTensorVersioned view = {.dl_tensor = {.shape = shape, .strides = strides}};
    DLTensor *tensor = &view.dl_tensor;
    if (!read_cupy_type(&tensor->dtype, given) || !note_cupy_stream(call, get_current_stream)) return false;
    if (!tensor->dtype.bits) return true;
    int is_flat = needs_shape ? 0 : is_in_c_order(given);
    if (is_flat < 0 || !read_cupy_memory(tensor, given)) return false;
    if (is_flat) {
        tensor->ndim = 1;
        tensor->strides = NULL;
        return read_integer(shape, given, NAME_SIZE) && borrow(array, call, &view);
    }
    if (read_sizes_of(shape, given, NAME_SHAPE) < 0) return false;
    tensor->ndim = read_sizes_of(strides, given, NAME_STRIDES);
    for (int axis = 0, bytes = tensor->dtype.bits / 8; axis < tensor->ndim; axis++) {
        if (strides[axis] % bytes) return true;
        strides[axis] /= bytes;
    }
    return tensor->ndim >= 0 && borrow(array, call, &view);
}

// The capsule keeps the tensor, and deletes it.
static bool borrow_from_capsule(kjit_array **array, const Call *call, void *tensor, bool is_versioned) {
    DLManagedTensorVersioned view = {0};
    if (is_versioned) view.flags = ((DLManagedTensorVersioned *)tensor)->flags;
    view.dl_tensor =
        is_versioned ? ((DLManagedTensorVersioned *)tensor)->dl_tensor : ((DLManagedTensor *)tensor)->dl_tensor;
    return borrow(array, call, &view);
}

bool array_from_capsule(kjit_array **array, Call *call, PyObject *described) {
    PyObject *capsule;
    unsigned long long stream;
    int is_kept_by_library;
    if (!PyArg_ParseTuple(described, "OKp", &capsule, &stream, &is_kept_by_library)) return false;
    if (call->device->kind == KJIT_DEVICE_GPU && !call_note_stream(call, (void *)(uintptr_t)stream)) return false;
    bool is_versioned = PyCapsule_IsValid(capsule, VERSIONED);
    void *tensor = PyCapsule_GetPointer(capsule, is_versioned ? VERSIONED : LEGACY);
    if (!tensor) return false;
    if (is_kept_by_library) return borrow_from_capsule(array, call, tensor, is_versioned);
    kjit_status status = WITHOUT_GIL(is_versioned ? kjit_array_from_dlpack(array, call->context, tensor)
                                                  : kjit_array_from_dlpack_legacy(array, call->context, tensor));
    if (status == KJIT_OK) PyCapsule_SetName(capsule, is_versioned ? "used_" VERSIONED : "used_" LEGACY);
    return succeeded(status);
}

bool array_from_interface(kjit_array **array, Call *call, PyObject *described) {
    int64_t shape[KJIT_MAX_RANK], strides[KJIT_MAX_RANK];
    kjit_array_interface interface = {.size = sizeof interface, .shape = shape};
    unsigned long long data, stream;
    int is_read_only;
    PyObject *given_shape, *given_strides;
    if (!PyArg_ParseTuple(described, "iKpsOOK", &interface.version, &data, &is_read_only, &interface.typestr,
                          &given_shape, &given_strides, &stream))
        return false;
    int rank = read_sizes(shape, given_shape);
    int stride_count = rank < 0 || given_strides == Py_None ? 0 : read_sizes(strides, given_strides);
    if (rank < 0 || stride_count < 0) return false;
    interface.data = (void *)(uintptr_t)data;
    interface.is_read_only = is_read_only;
    interface.rank = (size_t)rank;
    interface.strides = given_strides == Py_None ? NULL : strides;
    interface.stride_count = (size_t)stride_count;
    interface.stream = (void *)(uintptr_t)stream;
    return succeeded(WITHOUT_GIL(kjit_array_from_interface(array, call->context, &interface, NULL)));
}
