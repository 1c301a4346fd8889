#include "cli/call.h"

int command_specialize(Invocation *invocation) {
    static Call call;
    kjit_output *output;
    settle_sizes(invocation);
    call_open(&call, invocation, "dry");
    const char *out = output_path(invocation);
    call_load(&call, invocation->words.items[1], &invocation->compile);
    call_bind(&call, true);
    must(kjit_kernel_schedule(call.kernel, invocation->schedule));
    must(kjit_kernel_emit(&output, call.kernel, &invocation->config, call.args, call.count,
                          invocation->has_emit ? invocation->emit : KJIT_EMIT_CUDA));
    use_includes(invocation, kjit_output_info(output));
    diagnose_note("", kjit_output_info(output)->notes);
    write_code(out, output);
    kjit_output_free(output);
    call_close(&call);
    return 0;
}
