#include "cli/call.h"
#include "cli/npy.h"

#include <string.h>

static const HostArray *fetch(const Call *call, const char *word) {
    Binding *binding = call_array(call, word);
    if (call->args[binding - call->bindings].kind == KJIT_ARG_SURFACE)
        must(kjit_texture_read(binding->texture, binding->array));
    must(kjit_array_to_host(binding->array, binding->host.count, binding->host.data));
    return &binding->host;
}

static void save(const Call *call, const char *word) {
    Buffer file = {0};
    npy_write(fetch(call, word), &file);
    if (file.failed) die(EXIT_MACHINE, "out of host memory");
    write_output_file(strchr(word, '=') + 1, buffer_bytes(&file));
    buffer_free(&file);
}

static void explain(const Call *call) {
    size_t size = kjit_kernel_explain(call->kernel, NULL, 0) + 1;
    char *text = arena_alloc(&call->invocation->arena, size);
    kjit_kernel_explain(call->kernel, text, size);
    diagnose_note("", text);
}

// It comes after the results are out, since each run may change the arrays.
static void time_kernel(const Call *call) {
    enum { MOST_RUNS = 200, ENOUGH_MS = 500 };
    const kjit_config *config = &call->invocation->config;
    kjit_event *start, *end;
    double least = 0, total = 0, ms;
    int runs = 0;
    must(kjit_event_new(&start, call->context)), must(kjit_event_new(&end, call->context));
    if (kjit_context_device(call->context)->kind == KJIT_DEVICE_GPU)
        must(kjit_kernel_prepare(call->kernel, config, call->args, call->count));
    while (runs < MOST_RUNS && total < ENOUGH_MS) {
        must(kjit_event_record(start, NULL));
        must(kjit_launch(call->kernel, config, call->args, call->count));
        must(kjit_event_record(end, NULL));
        must(kjit_event_elapsed(&ms, start, end));
        if (!runs++ || ms < least) least = ms;
        total += ms;
    }
    diagnose_note("kjit: ",
                  arena_printf(&call->invocation->arena, "%.4f ms at best and %.4f on average, over %d runs\n", least,
                               total / runs, runs));
    kjit_event_free(start), kjit_event_free(end);
}

int command_run(Invocation *invocation) {
    static Call call;
    LIST_EACH (word, invocation->saves) {
        if (!strchr(*word, '=') || ends_with(*word, "="))
            die(EXIT_USAGE, "--save takes PARAMETER=FILE.npy, not '%s'", *word);
        use_file(invocation, strchr(*word, '=') + 1, FILE_SAVED_ARRAY);
    }
    settle_sizes(invocation);
    call_open(&call, invocation, NULL);
    call_load(&call, invocation->words.items[1], &invocation->compile);
    call_bind(&call, false);
    // A mistyped name should show before a long run, not after it.
    LIST_EACH (word, invocation->prints) call_array(&call, *word);
    LIST_EACH (word, invocation->saves) call_array(&call, *word);

    must(kjit_kernel_specialize(call.kernel, invocation->specialize));
    must(kjit_kernel_schedule(call.kernel, invocation->schedule));
    kjit_status status = kjit_launch(call.kernel, &invocation->config, call.args, call.count);
    diagnose_check_warnings();
    must(status);
    must(kjit_synchronize(call.context));
    if (invocation->explains) explain(&call);
    LIST_EACH (word, invocation->prints) print_array(fetch(&call, *word));
    LIST_EACH (word, invocation->saves) save(&call, *word);
    if (invocation->is_timed) time_kernel(&call);
    call_close(&call);
    return 0;
}
