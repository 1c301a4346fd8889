// Turns kjit's statuses and diagnostics into the exceptions and warnings of kjit/_errors.py.
#include "python/extension/extension.h"

PyObject *text_of(const char *bytes) {
    return bytes ? PyUnicode_DecodeUTF8(bytes, (Py_ssize_t)strlen(bytes), "replace") : Py_NewRef(Py_None);
}

bool list_take(PyObject *list, PyObject *item) {
    bool is_added = list && item && PyList_Append(list, item) == 0;
    Py_XDECREF(item);
    return is_added;
}

PyObject *diagnostic_as_tuple(const kjit_diagnostic *d) {
    return Py_BuildValue("sNIINN", kjit_severity_name(d->severity), text_of(d->file), d->line, d->column,
                         text_of(d->message), text_of(d->excerpt));
}

static PyObject *list_diagnostics(const kjit_diagnostic *(*at)(size_t index)) {
    PyObject *list = PyList_New(0);
    for (size_t i = 0; list && at(i); i++)
        if (!list_take(list, diagnostic_as_tuple(at(i)))) Py_CLEAR(list);
    return list;
}

// Calls a function of kjit._errors. It takes over the message and the diagnostics.
static bool report(const char *function, kjit_status status, PyObject *message, PyObject *diagnostics) {
    PyObject *errors = message && diagnostics ? PyImport_ImportModule("kjit._errors") : NULL;
    PyObject *result = errors ? PyObject_CallMethod(errors, function, "iOO", status, message, diagnostics) : NULL;
    Py_XDECREF(errors);
    Py_XDECREF(message);
    Py_XDECREF(diagnostics);
    Py_XDECREF(result);
    return result;
}

// A collection could free a handle, and so replace the thread's last error while that is being read.
static bool report_latest(const char *function, kjit_status status, const char *message,
                          const kjit_diagnostic *(*at)(size_t index)) {
    int was_collecting = PyGC_Disable();
    PyObject *text = text_of(message);
    PyObject *diagnostics = text ? list_diagnostics(at) : NULL;
    if (was_collecting) PyGC_Enable();
    return report(function, status, text, diagnostics);
}

bool succeeded(kjit_status status) {
    return status == KJIT_OK || report_latest("raise_error", status, kjit_error_message(), kjit_error_diagnostic);
}

bool refuse(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    PyObject *message = PyUnicode_FromFormatV(format, arguments);
    va_end(arguments);
    report("raise_error", KJIT_ERROR_ARGUMENT, message, message ? PyList_New(0) : NULL);
    return false;
}

bool warn_of_launch(void) {
    return !kjit_check_warnings()[0] ||
           report_latest("warn", KJIT_ERROR_CHECK, kjit_check_warnings(), kjit_check_diagnostic);
}
