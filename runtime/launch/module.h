#ifndef RUNTIME_LAUNCH_MODULE_H
#define RUNTIME_LAUNCH_MODULE_H

#include "runtime/compile/compile.h"
#include "runtime/profile/ledger.h"
#include "runtime/streams/deferred.h"

typedef struct Part Part;
typedef struct Specialiser Specialiser;

// A kernel lives inside its module, and a handle to one is a reference to the module.
struct kjit_kernel {
    kjit_module *module;
    Part *part;
    Device *device;
    const Signature *signature;
    void *entry; // NULL until first found
    kjit_kernel_info info;
    bool checks, has_variables;
    atomic_uint noted;        // among the device's suspects
    Specialiser *specialiser; // NULL if it gets no variants
    Account *account;         // NULL unless it is profiled
    // The last answers of the occupancy calculation, each packed with its question.
    atomic_uint_least64_t cover_memo, resident_memo;
};

// The bytes of a variable between the first and the last that the host has written.
typedef struct {
    uint64_t start, end;
} Written;

// One compile, loaded. A module starts with one, and gains another for each template instance and each variant.
struct Part {
    Part *next;
    kjit_output *output;
    void *program;
    bool is_variant;
    bool is_superseded;  // by a later one, which has all the variables
    uint64_t *addresses; // of the artifact's variables
    Written *written;    // likewise
    kjit_kernel kernels[];
};

struct kjit_module {
    atomic_uint references;
    kjit_context *context;
    Part *first;
    bool is_final;        // it came compiled, and there is no compiler for variants
    pthread_mutex_t lock; // guards the list of parts, the first finding of each kernel, and the report
    ForkGuard guard;      // a part joins the list, and a kernel gets its entry, only once it is whole
    uint64_t bounds_report;
    Deferred deferred;
};

// The caller holds the lock. Takes over `output`, and gives its one kernel.
kjit_status module_add_variant(kjit_kernel **kernel, kjit_module *module, kjit_output *output);

// variables.c. The caller holds the lock. Returns the variable as the earliest part has it, or NULL.
const Exported *module_variable(const kjit_module *module, const char *name, uint64_t *address);
// Repeats the host's writes in a part that has its own copy of each variable, and is not yet in the module.
kjit_status module_repeat_writes(const kjit_module *module, Part *part);

// native.c. The caller holds the lock. Loads a native part, which is not yet in the module.
kjit_status load_native_part(kjit_module *module, Part *part);

#endif
