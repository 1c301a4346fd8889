// Runs kjit_tune for a Search of kjit/_tuner.py.
#include "python/extension/call.h"

#define TUNING "kjit.tuning"

typedef struct {
    PyObject *search;
    size_t knob_count;
    PyObject *type, *error, *traceback; // what one of its methods has raised
} Callbacks;

static PyObject *dim_as_tuple(kjit_dim dim) { return Py_BuildValue("KKK", dim.x, dim.y, dim.z); }

static PyObject *trial_as_tuple(const kjit_trial *trial, size_t knob_count) {
    PyObject *values = PyList_New(0);
    for (size_t i = 0; values && i < knob_count; i++)
        if (!list_take(values, text_of(trial->values[i]))) Py_CLEAR(values);
    return Py_BuildValue("nnNNNndNN", (Py_ssize_t)trial->number, (Py_ssize_t)trial->total, values,
                         dim_as_tuple(trial->config.grid), dim_as_tuple(trial->config.block),
                         (Py_ssize_t)trial->config.shared_bytes, trial->ms, text_of(trial->rejection),
                         PyBool_FromLong(trial->is_remembered));
}

// Gives NULL from the first exception on.
static PyObject *tell(Callbacks *callbacks, const char *method, const kjit_trial *trial) {
    if (callbacks->type) return NULL;
    return PyObject_CallMethod(callbacks->search, method, "(N)", trial_as_tuple(trial, callbacks->knob_count));
}

static void leave_python(Callbacks *callbacks, PyObject *result, PyGILState_STATE state) {
    if (PyErr_Occurred()) PyErr_Fetch(&callbacks->type, &callbacks->error, &callbacks->traceback);
    Py_XDECREF(result);
    PyGILState_Release(state);
}

static void configure(void *data, kjit_trial *trial) {
    Callbacks *callbacks = data;
    PyGILState_STATE state = PyGILState_Ensure();
    PyObject *grid, *block, *sizes = tell(callbacks, "configure", trial);
    Py_ssize_t shared_bytes;
    if (sizes && PyArg_ParseTuple(sizes, "OOn", &grid, &block, &shared_bytes) &&
        dim_read(&trial->config.grid, grid, "grid") && dim_read(&trial->config.block, block, "block"))
        trial->config.shared_bytes = (size_t)shared_bytes;
    else
        trial->config.size = 0; // which ends the search, so that no result is remembered
    leave_python(callbacks, sizes, state);
}

static void progress(void *data, const kjit_trial *trial) {
    PyGILState_STATE state = PyGILState_Ensure();
    leave_python(data, tell(data, "progress", trial), state);
}

// `given` has a pair of a name and values for each.
static bool knobs_read(kjit_tune_options *options, PyObject *given, PyObject *kept) {
    options->knob_count = (size_t)PyTuple_Size(given);
    kjit_knob *knobs = memory_kept(options->knob_count, sizeof *knobs, kept);
    options->knobs = knobs;
    for (size_t i = 0; knobs && i < options->knob_count; i++) {
        PyObject *values;
        if (!PyArg_ParseTuple(PyTuple_GetItem(given, (Py_ssize_t)i), "sO", &knobs[i].name, &values) ||
            !strings_read(&knobs[i].values, &knobs[i].value_count, values, kept))
            return false;
    }
    return knobs;
}

static bool blocks_read(kjit_tune_options *options, PyObject *given, PyObject *kept) {
    options->block_count = (size_t)PyTuple_Size(given);
    kjit_dim *blocks = memory_kept(options->block_count, sizeof *blocks, kept);
    options->blocks = blocks;
    for (size_t i = 0; blocks && i < options->block_count; i++)
        if (!dim_read(&blocks[i], PyTuple_GetItem(given, (Py_ssize_t)i), "block")) return false;
    return blocks;
}

static bool search_read(kjit_tune_options *options, kjit_compile_options *compile, PyObject *given, PyObject *kept) {
    const char *text;
    int is_path, retune;
    PyObject *compile_options, *knobs, *blocks, *outputs;
    if (!PyArg_ParseTuple(given, "ypsO!O!O!Odzp", &text, &is_path, &options->kernel, &PyDict_Type, &compile_options,
                          &PyTuple_Type, &knobs, &PyTuple_Type, &blocks, &outputs, &options->tolerance,
                          &options->problem, &retune))
        return false;
    *(is_path ? &options->path : &options->source) = text;
    options->retune = retune;
    options->compile = compile;
    return options_read(compile, compile_options, kept) && knobs_read(options, knobs, kept) &&
           blocks_read(options, blocks, kept) && strings_read(&options->outputs, &options->output_count, outputs, kept);
}

static bool launch_read(kjit_config *config, PyObject *given) {
    PyObject *grid, *block, *cluster;
    int cover;
    if (!PyArg_ParseTuple(given, "OOnOp", &grid, &block, &config->shared_bytes, &cluster, &cover)) return false;
    config->cover = cover;
    return dim_read(&config->grid, grid, "grid") && dim_read(&config->block, block, "block") &&
           (cluster == Py_None || dim_read(&config->cluster, cluster, "cluster"));
}

static void free_tuning(PyObject *capsule) {
    kjit_tuning *tuning = PyCapsule_GetPointer(capsule, TUNING);
    (void)WITHOUT_GIL((kjit_tuning_free(tuning), KJIT_OK));
}

// Takes over the tuning.
static PyObject *best_as_tuple(kjit_tuning *tuning, size_t knob_count) {
    const kjit_trial *best = kjit_tuning_best(tuning);
    PyObject *owner = PyCapsule_New(tuning, TUNING, free_tuning);
    if (!owner) {
        kjit_tuning_free(tuning);
        return NULL;
    }
    PyObject *result =
        Py_BuildValue("NNN", module_owned_by(best->module, owner), text_of(kjit_kernel_describe(best->kernel)->name),
                      trial_as_tuple(best, knob_count));
    Py_DECREF(owner);
    return result;
}

static PyObject *run_search(Call *call, PyObject *search, PyObject *settings, PyObject *launch) {
    Callbacks callbacks = {.search = search};
    kjit_tune_options options = {
        .size = sizeof options, .configure = configure, .progress = progress, .data = &callbacks};
    kjit_compile_options compile;
    kjit_config config = {.size = sizeof config, .stream = call->stream};
    kjit_tuning *tuning;
    if (!call_keep(call, Py_NewRef(settings)) || !search_read(&options, &compile, settings, call->kept) ||
        !launch_read(&config, launch))
        return NULL;
    callbacks.knob_count = options.knob_count;
    kjit_status status = WITHOUT_GIL(kjit_tune(&tuning, call->context, &options, &config, call->args, call->count));
    if (!callbacks.type) return succeeded(status) ? best_as_tuple(tuning, options.knob_count) : NULL;
    kjit_tuning_free(tuning);
    PyErr_Restore(callbacks.type, callbacks.error, callbacks.traceback);
    return NULL;
}

static PyObject *tune(PyObject *self, PyObject *args) {
    (void)self;
    PyObject *capsule, *search, *settings, *launch, *values, *stream;
    if (!PyArg_ParseTuple(args, "OOOOOO", &capsule, &search, &settings, &launch, &values, &stream)) return NULL;
    kjit_context *context = context_in(capsule);
    if (!context) return NULL;
    Call call;
    PyObject *best =
        call_begin(&call, context, NULL, Py_None, values, stream) ? run_search(&call, search, settings, launch) : NULL;
    call_end(&call);
    return best;
}

PyMethodDef tuner_functions[] = {{"tune", tune, METH_VARARGS, NULL}, {0}};
