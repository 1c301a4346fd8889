// A module of several sources. Each is compiled to an object, which has its own entry in the cache. The request to link
// holds the objects' bytes, so its key changes whenever any source or header has a bearing on the result.
#ifndef RUNTIME_COMPILE_LINKING_H
#define RUNTIME_COMPILE_LINKING_H

#include "compiler/protocol/request.h"
#include "runtime/compile/output.h"
#include "runtime/context.h"

// Gives the request, which has its first source, the further ones of the options. It reads those that are files.
kjit_status read_linked_sources(Request *request, kjit_output *output, const kjit_compile_options *options);
// The request for the object of source `index`, where 0 is the first.
Request object_request(const Request *whole, uint32_t index);
// Makes the request to link. It points into the objects, which are added to the output's.
kjit_status compile_objects(Request *link, kjit_output *output, kjit_context *context, const Request *whole,
                            bool no_cache);
// Adds the further sources that are files to the includes of the output's info.
void list_linked_files(kjit_output *output, const Request *request);

#endif
