// The host's side of a checked launch.
#ifndef RUNTIME_LAUNCH_BOUNDS_H
#define RUNTIME_LAUNCH_BOUNDS_H

#include "runtime/launch/module.h"

// Adds the hidden arguments, launches, waits, and turns a report into an error.
kjit_status launch_with_checks(kjit_kernel *kernel, const Launch *launch, const kjit_arg *args);

#endif
