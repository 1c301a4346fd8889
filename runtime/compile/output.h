// What a compile gives: the artifact, and the memory that it lives in.
#ifndef RUNTIME_COMPILE_OUTPUT_H
#define RUNTIME_COMPILE_OUTPUT_H

#include "compiler/protocol/artifact.h"

struct kjit_output {
    Arena arena;
    Buffer storage; // what the artifact points into
    Artifact artifact;
    kjit_compile_info info;
    Buffer request; // a module's, packed, for its instances
    Buffer notes;   // where the runtime has added to the compiler's
    // A list of the runtime's own warnings, that a module lacks its spelled instances.
    Buffer left_out;
    Buffer warnings; // the text of the info's
    // The outputs of its sources, each leading to the next, until they have been linked.
    kjit_output *objects;
    bool no_cache, is_stored;
};

// Runs `work` on a new output, whose arena may run out of memory meanwhile. With no `output`, it is only scratch.
typedef kjit_status OutputWork(kjit_output *output, void *data);
kjit_status output_make(kjit_output **output, OutputWork *work, void *data);
void output_list_includes(kjit_output *output);
// Gives the info the artifact's warnings, and then the output's own.
kjit_status output_list_warnings(kjit_output *output);

#endif
