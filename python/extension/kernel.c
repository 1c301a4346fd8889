// The base of kjit.Kernel. It is a type of the extension's so that a launch runs no Python code.
#include "python/extension/call.h"

typedef struct {
    PyObject_HEAD kjit_context *context; // which the kernel keeps alive
    kjit_kernel *kernel;
    bool warns; // its launches are checked or verified
} Kernel;

static PyObject *kernel_new(PyTypeObject *type, PyObject *args, PyObject *keywords) {
    (void)keywords;
    PyObject *context_capsule, *module_capsule;
    const char *name;
    if (!PyArg_ParseTuple(args, "OOs", &context_capsule, &module_capsule, &name)) return NULL;
    kjit_context *context = context_in(context_capsule);
    kjit_module *module = context ? module_in(module_capsule) : NULL;
    Kernel *self = module ? (Kernel *)PyType_GenericAlloc(type, 0) : NULL;
    if (!self) return NULL;
    self->context = context;
    if (!succeeded(WITHOUT_GIL(kjit_kernel_find(&self->kernel, module, name)))) Py_CLEAR(self);
    return (PyObject *)self;
}

static void kernel_dealloc(Kernel *self) {
    PyTypeObject *type = Py_TYPE((PyObject *)self);
    (void)WITHOUT_GIL((kjit_kernel_free(self->kernel), KJIT_OK));
    ((freefunc)PyType_GetSlot(type, Py_tp_free))(self);
    Py_DECREF(type);
}

static bool size_read(uint64_t *size, PyObject *item, const char *what) {
    if (!PyLong_CheckExact(item) && !PyIndex_Check(item))
        return refuse("the %s must be made of integers, not %R", what, item);
    int overflow;
    long long number = PyLong_AsLongLongAndOverflow(item, &overflow);
    *size = (uint64_t)number;
    return number >= 0 || (!PyErr_Occurred() && refuse("the %s cannot have the size %S", what, item));
}

bool dim_read(kjit_dim *dim, PyObject *given, const char *what) {
    uint64_t sizes[3] = {0, 1, 1};
    bool is_tuple = PyTuple_Check(given), is_list = !is_tuple && PyList_Check(given);
    if (is_tuple || is_list) {
        Py_ssize_t length = is_tuple ? PyTuple_Size(given) : PyList_Size(given);
        if (length < 1 || length > 3) return refuse("the %s must have 1 to 3 sizes, not %zd", what, length);
        for (Py_ssize_t axis = 0; axis < length; axis++) {
            PyObject *item = is_tuple ? PyTuple_GetItem(given, axis) : PyList_GetItem(given, axis);
            if (!item || !size_read(&sizes[axis], item, what)) return false;
        }
    } else if (given != Py_None && !size_read(&sizes[0], given, what)) {
        return false;
    }
    *dim = kjit_xyz(sizes[0], sizes[1], sizes[2]);
    return true;
}

typedef struct {
    PyObject *grid, *block, *values, *shared_mem, *stream, *cluster;
    int cover, cooperative, overlaps;
} Given;

static bool given_read(Given *given, PyObject *args, PyObject *keywords) {
    static char *names[] = {"grid",    "block", "args",        "shared_mem", "stream",
                            "cluster", "cover", "cooperative", "overlaps",   NULL};
    *given = (Given){.stream = Py_None, .cluster = Py_None};
    if (keywords || PyTuple_Size(args) != 3)
        return PyArg_ParseTupleAndKeywords(args, keywords, "OOO|$OOOppp:Kernel", names, &given->grid, &given->block,
                                           &given->values, &given->shared_mem, &given->stream, &given->cluster,
                                           &given->cover, &given->cooperative, &given->overlaps);
    given->grid = PyTuple_GetItem(args, 0);
    given->block = PyTuple_GetItem(args, 1);
    given->values = PyTuple_GetItem(args, 2);
    return true;
}

static bool config_read(kjit_config *config, const Given *given) {
    uint64_t shared_bytes = 0;
    *config = (kjit_config){
        .size = sizeof *config, .cover = given->cover, .overlaps = given->overlaps, .cooperative = given->cooperative};
    if (given->grid == Py_None) return refuse("the grid must be made of integers, not None");
    if (given->shared_mem && !size_read(&shared_bytes, given->shared_mem, "shared memory")) return false;
    config->shared_bytes = shared_bytes;
    return dim_read(&config->grid, given->grid, "grid") && dim_read(&config->block, given->block, "block") &&
           (given->cluster == Py_None || dim_read(&config->cluster, given->cluster, "cluster"));
}

static PyObject *launch_or_prepare(Kernel *self, PyObject *args, PyObject *keywords, bool launches) {
    Given given;
    kjit_config config;
    Call call;
    if (!given_read(&given, args, keywords) || !config_read(&config, &given)) return NULL;
    bool is_done = call_begin(&call, self->context, self->kernel, (PyObject *)self, given.values, given.stream);
    config.stream = call.stream;
    is_done = is_done && succeeded(WITHOUT_GIL((launches ? kjit_launch : kjit_kernel_prepare)(self->kernel, &config,
                                                                                              call.args, call.count)));
    if (is_done && launches && self->warns && config.grid.x) is_done = warn_of_launch();
    call_end(&call);
    return none_if(is_done);
}

static PyObject *kernel_call(Kernel *self, PyObject *args, PyObject *keywords) {
    return launch_or_prepare(self, args, keywords, true);
}

static PyObject *kernel_prepare(Kernel *self, PyObject *args, PyObject *keywords) {
    return launch_or_prepare(self, args, keywords, false);
}

// The text may grow between two calls, since variants are made in the background.
static PyObject *kernel_explain(Kernel *self, PyObject *unused) {
    (void)unused;
    for (size_t size = 4096, length;; size = length + 1) {
        char *text = PyMem_Malloc(size);
        if (!text) return PyErr_NoMemory();
        (void)WITHOUT_GIL((length = kjit_kernel_explain(self->kernel, text, size), KJIT_OK));
        PyObject *result = length < size ? text_of(text) : NULL;
        PyMem_Free(text);
        if (length < size) return result;
    }
}

static PyObject *kernel_specialize(Kernel *self, PyObject *args) {
    int mode, warns;
    if (!PyArg_ParseTuple(args, "ip", &mode, &warns)) return NULL;
    self->warns = warns;
    return none_if(succeeded(kjit_kernel_specialize(self->kernel, mode)));
}

static PyObject *kernel_bind(Kernel *self, PyObject *args) {
    const char *parameter;
    int binding;
    return none_if(PyArg_ParseTuple(args, "si", &parameter, &binding) &&
                   succeeded(WITHOUT_GIL(kjit_kernel_bind(self->kernel, parameter, binding))));
}

static PyObject *kernel_schedule(Kernel *self, PyObject *args) {
    const char *schedule;
    return none_if(PyArg_ParseTuple(args, "z", &schedule) && succeeded(kjit_kernel_schedule(self->kernel, schedule)));
}

static PyObject *kernel_resident_blocks(Kernel *self, PyObject *args) {
    int threads;
    unsigned blocks;
    Py_ssize_t shared_bytes = 0;
    bool is_known =
        PyArg_ParseTuple(args, "i|n", &threads, &shared_bytes) &&
        succeeded(kjit_kernel_resident_blocks(&blocks, self->kernel, (unsigned)threads, (size_t)shared_bytes));
    return is_known ? PyLong_FromUnsignedLong(blocks) : NULL;
}

static PyObject *kernel_variants(Kernel *self, PyObject *unused) {
    (void)unused;
    kjit_variant_counts counts = {.size = sizeof counts};
    if (!succeeded(WITHOUT_GIL(kjit_kernel_variants(&counts, self->kernel)))) return NULL;
    return Py_BuildValue("IIKK", counts.compiled, counts.pending, counts.launches, counts.specialized_launches);
}

PyObject *parameter_as_tuple(const kjit_parameter_info *p) {
    if (!p) return Py_NewRef(Py_None);
    return Py_BuildValue("NNiinnn", text_of(p->name), text_of(p->type_name), p->kind, p->type, (Py_ssize_t)p->size,
                         (Py_ssize_t)p->offset, (Py_ssize_t)p->target_size);
}

static PyObject *list_parameters(const kjit_kernel *kernel,
                                 const kjit_parameter_info *(*at)(const kjit_kernel *kernel, size_t index)) {
    PyObject *list = PyList_New(0);
    for (size_t i = 0; list && at(kernel, i); i++)
        if (!list_take(list, parameter_as_tuple(at(kernel, i)))) Py_CLEAR(list);
    return list;
}

static PyObject *kernel_describe(Kernel *self, PyObject *unused) {
    (void)unused;
    const kjit_kernel_info *info = kjit_kernel_describe(self->kernel);
    return Py_BuildValue("NNNiinn", text_of(info->name), list_parameters(self->kernel, kjit_kernel_parameter),
                         list_parameters(self->kernel, kjit_kernel_member), info->max_block_threads, info->registers,
                         (Py_ssize_t)info->static_shared_bytes, (Py_ssize_t)info->local_bytes);
}

#define METHOD(function) ((PyCFunction)(void (*)(void))(function))

static PyMethodDef methods[] = {
    {"prepare", METHOD(kernel_prepare), METH_VARARGS | METH_KEYWORDS,
     "Compiles and loads the variants for a launch now, without launching. It takes what a launch takes."},
    {"explain", METHOD(kernel_explain), METH_NOARGS,
     "Says what was done for each recurring launch and, where something was not, why."},
    {"schedule", METHOD(kernel_schedule), METH_VARARGS,
     "Forces a schedule, such as 'axes=0,1 tile=4,8 block=16,8'. None lets kjit choose again."},
    {"resident_blocks", METHOD(kernel_resident_blocks), METH_VARARGS,
     "How many blocks of so many threads, and bytes of dynamic shared memory, the device holds at once."},
    {"_specialize", METHOD(kernel_specialize), METH_VARARGS, NULL},
    {"_bind", METHOD(kernel_bind), METH_VARARGS, NULL},
    {"_variants", METHOD(kernel_variants), METH_NOARGS, NULL},
    {"_describe", METHOD(kernel_describe), METH_NOARGS, NULL},
    {0}};

static PyType_Slot slots[] = {
    {Py_tp_new, kernel_new}, {Py_tp_dealloc, kernel_dealloc}, {Py_tp_call, kernel_call}, {Py_tp_methods, methods}, {0}};

PyType_Spec kernel_spec = {"kjit._kjit.Kernel", sizeof(Kernel), 0, Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE, slots};
