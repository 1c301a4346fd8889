// kjit._kjit, the part of the package that calls the library.
#include "python/extension/call.h"

static bool fill(PyObject *module) {
    PyObject *kernel = PyType_FromSpec(&kernel_spec);
    bool is_filled = kernel && PyModule_AddObjectRef(module, "Kernel", kernel) == 0 &&
                     PyModule_AddFunctions(module, context_functions) == 0 &&
                     PyModule_AddFunctions(module, module_functions) == 0 &&
                     PyModule_AddFunctions(module, tuner_functions) == 0 &&
                     PyModule_AddStringConstant(module, "version", kjit_version()) == 0;
    Py_XDECREF(kernel);
    return is_filled && arguments_start() && tensors_start();
}

PyMODINIT_FUNC PyInit__kjit(void) {
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "kjit._kjit", .m_size = -1};
    PyObject *module = PyModule_Create(&definition);
    if (module && !fill(module)) Py_CLEAR(module);
    return module;
}
