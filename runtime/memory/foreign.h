// Arrays over other libraries' memory.
#ifndef RUNTIME_MEMORY_FOREIGN_H
#define RUNTIME_MEMORY_FOREIGN_H

#include "runtime/memory/array.h"

// `data` is the element whose indices are all zero. The owner is released only if this succeeds.
kjit_status array_borrow(kjit_array **array, kjit_context *context, uint64_t data, Layout *layout, bool is_read_only,
                         const kjit_wrap_options *options);
// For memory that is said to be on the context's GPU, and that its owner keeps until the work on it is done.
kjit_status array_on_trust(kjit_array **array, kjit_context *context, uint64_t data, Layout *layout, bool is_read_only);

#endif
